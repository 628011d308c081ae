package dev.snowfence.service.sink;

import static java.util.stream.Collectors.joining;

import dev.snowfence.connectors.snowflake.Credential;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.connectors.snowflakesink.SnowflakeSink;
import dev.snowfence.sandbox.Identity;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import dev.snowfence.secrets.Secret;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The sandbox's schema FINOPS.PUBLIC, and a user with just the documented grants. */
public record SnowflakeSinkFixture(Sandbox sandbox, Identity writer) {
  public static SnowflakeSinkFixture in(Sandbox sandbox) {
    sandbox.createWarehouse("LOAD", WarehouseSize.XSMALL);
    Identity writer = sandbox.createUser("WRITER", "WRITER", "LOAD");
    sandbox.admin(
        """
        CREATE DATABASE finops;
        GRANT USAGE ON DATABASE finops TO ROLE writer;
        GRANT USAGE, CREATE TABLE ON SCHEMA finops.public TO ROLE writer
        """);
    return new SnowflakeSinkFixture(sandbox, writer);
  }

  public SnowflakeSink.Settings settings() {
    Credential token = Credential.accessToken(Secret.of(writer.accessToken()));
    return new SnowflakeSink.Settings(
        new SnowflakeLogin(sandbox.jdbcUrl(), writer.user(), token, null, "LOAD", Map.of()),
        List.of("FINOPS", "PUBLIC"),
        Duration.ofHours(1));
  }

  /** Each row's cells apart by spaces. The table's name is written bare. */
  public List<String> select(String columns, String from) {
    return sandbox.admin("SELECT " + columns + " FROM finops.public." + from).rows().stream()
        .map(row -> row.stream().map(String::valueOf).collect(joining(" ")))
        .toList();
  }
}
