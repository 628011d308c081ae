package dev.snowfence.cli.history;

import static dev.snowfence.cli.history.RunawayEvents.START;
import static dev.snowfence.cli.history.RunawayEvents.USUAL;
import static dev.snowfence.cli.history.RunawayEvents.history;
import static dev.snowfence.cli.history.RunawayEvents.poll;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.snowfence.connectors.actions.ArmingSettings;
import dev.snowfence.connectors.actions.ProtectedObjects;
import dev.snowfence.connectors.actions.WarehousePermission;
import dev.snowfence.connectors.actuator.Actuator;
import dev.snowfence.connectors.actuator.ActuatorSettings;
import dev.snowfence.connectors.notifier.Notifier;
import dev.snowfence.connectors.operations.Requester;
import dev.snowfence.connectors.snowflake.Credential;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.events.Action;
import dev.snowfence.events.Command;
import dev.snowfence.sandbox.Identity;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import dev.snowfence.secrets.Secret;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class IncidentTimelineTest extends DeploymentFixture {
  private volatile Instant now = START.plus(Duration.ofMinutes(46));

  @Test
  @Tag("slow")
  void itTellsWhoWasPagedWhoApprovedAndWhoUndid() throws Exception {
    service.start();
    service.send(history("ETL"));
    service.settle(poll("ETL", 45, USUAL));
    service.stop();
    Command cancel = service.read(Topics.COMMANDS).get(0).value();
    Command hold =
        Command.newBuilder(cancel).setId("hold").setAction(Action.HOLD_WAREHOUSE).build();
    service.forge(Topics.COMMANDS, null, "hold", Topics.COMMANDS.serde().encode(hold));

    page();
    approveAndUndo("hold");

    assertThat(service.terminal.succeed("audit", cancel.getIncidentId()))
        .contains(
            "delivery  opened to team: delivered. HTTP 200",
            "delivery  opened to gone: rejected. HTTP 404")
        .containsSubsequence(
            "action    hold hold_warehouse on ETL as SNOWFENCE_ACTUATOR: waiting.",
            "Under: mode approval",
            "request   sam (not verified) asked to approve hold",
            "for sam: started.",
            "for sam: done.",
            "ALTER WAREHOUSE \"ETL\" SET AUTO_RESUME = FALSE",
            "request   kim (not verified) asked to undo hold",
            "undo on ETL as SNOWFENCE_ACTUATOR for kim: done.",
            "ALTER WAREHOUSE \"ETL\" SET AUTO_RESUME = TRUE");
  }

  @Test
  @Tag("slow")
  void aLogWithARetryPassesItsAuditAndIsReplayedWithNoNewCommand() throws Exception {
    service.start();
    service.send(history("ETL"));
    service.settle(poll("ETL", 45, USUAL));
    ActuatorSettings dryRun = new ActuatorSettings("acme", null, ArmingSettings.DRY_RUN, null);
    try (Sandbox sandbox = Sandbox.start(() -> now)) {
      for (ActuatorSettings settings : List.of(dryRun, awaitingApproval(sandbox))) {
        try (Actuator actuator = new Actuator(settings, service.cluster, () -> now)) {
          actuator.catchUp();
        }
      }
    }
    service.settle(poll("ETL", 47, USUAL));
    service.stop();
    String id = service.read(Topics.COMMANDS).get(0).value().getIncidentId();

    service.terminal.succeed("audit");
    service.terminal.succeed("replay");
    service.terminal.succeed("audit");

    assertThat(service.read(Topics.COMMANDS)).hasSize(2);
    assertThat(service.terminal.succeed("audit", id))
        .containsSubsequence("dry_run", "-1-retry retry on ETL", "command   " + id + "-2");
  }

  private void page() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          exchange.sendResponseHeaders(
              exchange.getRequestURI().getPath().equals("/team") ? 200 : 404, -1);
          exchange.close();
        });
    server.start();
    String address = "http://127.0.0.1:" + server.getAddress().getPort();
    Files.writeString(folder.resolve("team"), address + "/team");
    Files.writeString(folder.resolve("gone"), address + "/gone");
    Path receivers =
        Files.writeString(
            folder.resolve("receivers.yaml"),
            "alerts: {receivers: {team: {type: slack, url: {file: team}}, gone: {type: slack, url: {file: gone}}}}");
    try (Notifier notifier =
        new Notifier(
            Configuration.read(receivers).alerts(), List.of(), service.cluster, () -> now)) {
      notifier.catchUp();
      now = now.plusSeconds(10); // No actuator answers.
      notifier.catchUp();
    } finally {
      server.stop(0);
    }
  }

  private void approveAndUndo(String id) throws InterruptedException {
    try (Sandbox sandbox = Sandbox.start(() -> now);
        Actuator actuator = new Actuator(awaitingApproval(sandbox), service.cluster, () -> now)) {
      actuator.catchUp();
      now = now.plusSeconds(60);
      service.cluster.write(
          Topics.REQUESTS,
          "approve",
          Requester.unverified("sam").request(Action.APPROVE, null, now).setCommandId(id).build());
      actuator.catchUp();
      now = now.plusSeconds(60);
      service.cluster.write(
          Topics.REQUESTS,
          "undo",
          Requester.unverified("kim").request(Action.UNDO, null, now).setCommandId(id).build());
      actuator.catchUp();
    }
  }

  private static ActuatorSettings awaitingApproval(Sandbox sandbox) {
    sandbox.createWarehouse("ETL", WarehouseSize.LARGE);
    sandbox.createReader();
    Identity user = sandbox.createActuator();
    Credential token = Credential.accessToken(Secret.of(user.accessToken()));
    return new ActuatorSettings(
        "acme",
        new SnowflakeLogin(sandbox.jdbcUrl(), user.user(), token, null, null, Map.of()),
        new ArmingSettings(
            Map.of("ETL", new WarehousePermission(WarehousePermission.Mode.APPROVAL, true, null)),
            Map.of(),
            Map.of(),
            ProtectedObjects.NONE,
            Duration.ofMinutes(10),
            6),
        null);
  }
}
