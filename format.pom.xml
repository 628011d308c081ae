<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.snowfence</groupId>
    <artifactId>snowfence</artifactId>
    <version>0.1.0</version>
    <relativePath>pom.xml</relativePath>
  </parent>

  <!-- A module of its own, so that no other waits for it. Spotless sees only files beneath its POM. -->
  <artifactId>snowfence-format</artifactId>
  <packaging>pom</packaging>
  <description>Checks the format of every module's sources</description>

  <properties>
    <!-- The last that runs on JDK 17. -->
    <google-java-format.version>1.28.0</google-java-format.version>
  </properties>

  <dependencies>
    <!-- Only sets the order: the check then takes the processor that is free while snowfence-core compiles. -->
    <dependency>
      <groupId>dev.snowfence</groupId>
      <artifactId>snowfence-schemas</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <includes>
              <include>*/src/*/java/**/*.java</include>
            </includes>
            <googleJavaFormat>
              <version>${google-java-format.version}</version>
            </googleJavaFormat>
          </java>
        </configuration>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>check</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Spotless refuses an older formatter on JDK 25. -->
    <profile>
      <id>jdk25</id>
      <activation>
        <jdk>[25,)</jdk>
      </activation>
      <properties>
        <google-java-format.version>1.30.0</google-java-format.version>
      </properties>
    </profile>
  </profiles>
</project>
