<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.snowfence</groupId>
    <artifactId>snowfence</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>snowfence-core</artifactId>
  <description>Every definition and rule, with no Kafka, clock or I/O</description>

  <dependencies>
    <dependency>
      <groupId>dev.snowfence</groupId>
      <artifactId>snowfence-schemas</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
