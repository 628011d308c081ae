package dev.snowfence.connectors.actuator;

import static dev.snowfence.connectors.snowflake.SandboxExtension.at;
import static dev.snowfence.connectors.snowflake.SandboxExtension.time;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.snowfence.connectors.actions.ArmingSettings;
import dev.snowfence.connectors.actions.ProtectedObjects;
import dev.snowfence.connectors.actions.WarehousePermission;
import dev.snowfence.connectors.actions.WarehousePermission.Mode;
import dev.snowfence.connectors.operations.Requester;
import dev.snowfence.connectors.snowflake.SandboxExtension;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.ActionRequest;
import dev.snowfence.events.Command;
import dev.snowfence.events.EarlierSettings;
import dev.snowfence.events.Labels;
import dev.snowfence.events.Outcome;
import dev.snowfence.kafka.MemoryLog;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import dev.snowfence.sandbox.warehouse.WarehouseType;
import dev.snowfence.topics.Topics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An actuator that is started afresh for every step, so all that it remembers is in its topics. */
abstract class ActuatorFixture {
  static final String ODD_NAME = "it's \\ etl\" RESUME?; --";
  static final String SALES = "SHOP.MARTS.SALES";
  static final WarehousePermission HOLDS_AN_HOUR =
      new WarehousePermission(Mode.AUTOMATIC, true, time("1h"));

  @RegisterExtension final SandboxExtension account = new SandboxExtension();
  final Sandbox sandbox = account.sandbox;
  final MemoryLog log = new MemoryLog();
  final Map<String, WarehousePermission> permits = new HashMap<>(Map.of("ETL", HOLDS_AN_HOUR));
  final Map<String, Mode> tasks = new HashMap<>();
  final Map<String, Mode> suspendIdle = new HashMap<>();
  ProtectedObjects protection =
      new ProtectedObjects(List.of("vault_*"), List.of("cfo"), List.of("FINANCE_*"));
  int mostPerHour = 6;
  SnowflakeLogin signIn;

  /** As the actuator told it after the latest step. */
  String trouble;

  private int commands;

  @BeforeEach
  void runningWarehousesAndThreeChainedTables() {
    for (String name : List.of("ETL", "etl", ODD_NAME, "BI", "VAULT_1")) {
      sandbox.createWarehouse(name, WarehouseSize.LARGE);
      sandbox.arrange(it -> it.warehouse(name).set(Map.of("AUTO_SUSPEND", "0")).resume());
    }
    sandbox.arrange(
        it -> {
          it.createWarehouse("ADAPTIVE", WarehouseType.ADAPTIVE).resume();
          it.createWarehouse("INTERACTIVE", WarehouseType.INTERACTIVE).resume();
          var tables = it.dynamicTables();
          var sales =
              tables.create(
                  SALES, time("24h"), () -> SubmittedStatement.on("ETL", time("1s")), at("20h"));
          var regions =
              tables.create(
                  "SHOP.MARTS.REGIONS",
                  time("24h"),
                  () -> SubmittedStatement.on("BI", time("1s")),
                  at("20h"),
                  sales);
          tables.create(
              "SHOP.MARTS.WORLD",
              time("24h"),
              () -> SubmittedStatement.on("BI", time("1s")),
              at("20h"),
              regions);
        });
    sandbox.createReader();
    signIn = account.signIn(sandbox.createActuator());
  }

  Command.Builder command(Action action, String warehouse) {
    commands++;
    return Command.newBuilder()
        .setId("c" + commands)
        .setIncidentId("i" + commands)
        .setAccount("acme")
        .setWarehouse(warehouse)
        .setAction(action)
        .setIssuedAt(account.instant())
        .setEvidenceAt(account.instant())
        .setExpiresAt(account.instant().plus(time("30m")))
        .setReason("orders costs 61 credits, usually 9.");
  }

  Command.Builder suspend(String warehouse) {
    return command(Action.SUSPEND_WAREHOUSE, warehouse);
  }

  Command.Builder hold(String warehouse) {
    return command(Action.HOLD_WAREHOUSE, warehouse);
  }

  Command.Builder cancel(String warehouse, String... queries) {
    return command(Action.CANCEL_QUERIES, warehouse).setQueryIds(List.of(queries));
  }

  Command.Builder suspendTable(String warehouse, String table) {
    return command(Action.SUSPEND_DYNAMIC_TABLE, warehouse)
        .setLabels(Labels.newBuilder().setDynamicTable(table).build());
  }

  /** A step that an earlier actuator recorded just now, with no deadline. */
  ActionRecord.Builder recorded(Action action, String target, EarlierSettings earlier) {
    return ActionRecord.newBuilder()
        .setCommandId("old")
        .setIncidentId("i")
        .setAccount("acme")
        .setWarehouse("ETL")
        .setAction(action)
        .setTarget(target)
        .setAt(account.instant())
        .setActor("SNOWFENCE_ACTUATOR")
        .setReason("")
        .setEarlier(earlier);
  }

  /** Starts a six-hour query now. */
  String runaway(String warehouse, String user, String role) {
    return sandbox.submit(
        account.instant(), SubmittedStatement.on(warehouse, time("6h")).by(user).as(role));
  }

  String runaway(String warehouse) {
    return runaway(warehouse, "ANA", "ANALYST");
  }

  List<ActionRecord> run() {
    ArmingSettings arming =
        new ArmingSettings(permits, tasks, suspendIdle, protection, time("10m"), mostPerHour);
    try (Actuator actuator =
        new Actuator(new ActuatorSettings("acme", signIn, arming, "snowfence_wh"), log, account)) {
      List<ActionRecord> outcomes = actuator.catchUp();
      trouble = actuator.trouble().orElse("");
      return outcomes;
    }
  }

  List<ActionRecord> runAt(String elapsed) {
    account.moveTo(at(elapsed));
    return run();
  }

  ActionRecord send(Command.Builder command) {
    log.add(Topics.COMMANDS, command.build());
    return Iterables.getLast(run());
  }

  ActionRequest.Builder request(Action action, String commandId) {
    return Requester.unverified("sam")
        .request(action, null, account.instant())
        .setCommandId(commandId);
  }

  ActionRecord ask(ActionRequest.Builder request) {
    log.add(Topics.REQUESTS, request.build());
    return Iterables.getLast(run());
  }

  ActionRecord undo(ActionRecord action) {
    return ask(request(Action.UNDO, action.getCommandId()));
  }

  static void check(ActionRecord record, Outcome outcome, String... reason) {
    assertThat(record.getOutcome()).as(record.getReason()).isEqualTo(outcome);
    assertThat(List.of(reason)).allSatisfy(part -> assertThat(record.getReason()).contains(part));
  }

  void assertNothingWasChanged() {
    assertThat(account.statementsWith("ALTER")).isEmpty();
    assertThat(account.statementsWith("CANCEL")).isEmpty();
  }

  boolean isRunning(String query) {
    return sandbox.read(it -> it.live().unfinished(query).isPresent());
  }

  boolean isStarted(String warehouse) {
    return sandbox.read(it -> it.warehouse(warehouse).status().started());
  }

  boolean resumesItself(String warehouse) {
    return sandbox.read(it -> it.warehouse(warehouse).settings().autoResume());
  }

  boolean isSuspended(String table) {
    return sandbox.read(it -> it.dynamicTables().named(table).isSuspended());
  }
}
