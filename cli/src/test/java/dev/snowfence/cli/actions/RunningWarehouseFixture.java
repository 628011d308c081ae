package dev.snowfence.cli.actions;

import dev.snowfence.connectors.actions.ArmingSettings;
import dev.snowfence.connectors.actions.ProtectedObjects;
import dev.snowfence.connectors.actions.WarehousePermission;
import dev.snowfence.connectors.actions.WarehousePermission.Mode;
import dev.snowfence.connectors.actuator.Actuator;
import dev.snowfence.connectors.actuator.ActuatorSettings;
import dev.snowfence.connectors.snowflake.Credential;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.Command;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.KafkaUsageWriter;
import dev.snowfence.kafka.TopicClients;
import dev.snowfence.kafka.UsageWriter;
import dev.snowfence.sandbox.Identity;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import dev.snowfence.secrets.Secret;
import dev.snowfence.topics.Topics;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;

/** A sandbox with one running warehouse, ETL, and a cluster that carries commands to hold it. */
record RunningWarehouseFixture(
    Sandbox sandbox, Identity reader, Identity operator, KafkaCluster cluster)
    implements AutoCloseable {
  static RunningWarehouseFixture on(KafkaCluster cluster) {
    Sandbox sandbox = Sandbox.start(InstantSource.system());
    sandbox.createWarehouse("ETL", WarehouseSize.LARGE);
    sandbox.admin("ALTER WAREHOUSE ETL SET AUTO_SUSPEND = 0; ALTER WAREHOUSE ETL RESUME");
    return new RunningWarehouseFixture(
        sandbox, sandbox.createReader(), sandbox.createActuator(), cluster);
  }

  static Command.Builder hold(String id) {
    Instant now = Instant.now();
    return Command.newBuilder()
        .setId(id)
        .setIncidentId("incident-" + id)
        .setAccount("acme")
        .setWarehouse("ETL")
        .setAction(Action.HOLD_WAREHOUSE)
        .setIssuedAt(now)
        .setEvidenceAt(now)
        .setExpiresAt(now.plusSeconds(1800))
        .setReason("");
  }

  void send(Command.Builder command) {
    try (UsageWriter writer = new KafkaUsageWriter(cluster, "policy")) {
      writer.send(Topics.COMMANDS, command.getId(), command.build());
      writer.commit();
    }
  }

  /** With no cooldown, so that only the memory of what was handled can prevent a repeat. */
  Actuator actuator(Mode mode, TopicClients log) {
    Credential token = Credential.accessToken(Secret.of(operator.accessToken()));
    SnowflakeLogin signIn =
        new SnowflakeLogin(sandbox.jdbcUrl(), operator.user(), token, null, null, Map.of());
    ArmingSettings arming =
        new ArmingSettings(
            Map.of("ETL", new WarehousePermission(mode, true, null)),
            Map.of(),
            Map.of(),
            ProtectedObjects.NONE,
            Duration.ZERO,
            100);
    return new Actuator(
        new ActuatorSettings("acme", signIn, arming, null), log, InstantSource.system());
  }

  List<ActionRecord> runOnce(Mode mode) {
    try (Actuator actuator = actuator(mode, cluster)) {
      return actuator.catchUp();
    }
  }

  List<String> alterations() {
    return sandbox.statements().stream()
        .map(sent -> sent.sql())
        .filter(sql -> sql.startsWith("ALTER"))
        .toList();
  }

  boolean resumesItself() {
    return sandbox.read(it -> it.warehouse("ETL").settings().autoResume());
  }

  @Override
  public void close() {
    sandbox.close();
  }
}
