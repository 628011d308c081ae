package dev.snowfence.connectors.actuator;

import static dev.snowfence.connectors.snowflake.SandboxExtension.at;
import static dev.snowfence.connectors.snowflake.SandboxExtension.time;
import static dev.snowfence.events.Outcome.DONE;
import static dev.snowfence.events.Outcome.DRY_RUN;
import static dev.snowfence.events.Outcome.FAILED;
import static dev.snowfence.events.Outcome.REFUSED;
import static dev.snowfence.events.Outcome.STARTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.connectors.actions.GrantScript;
import dev.snowfence.connectors.actions.ProtectedObjects;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.Writer;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import dev.snowfence.secrets.Secret;
import dev.snowfence.topics.Topics;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ActionsTest extends ActuatorFixture {
  @Test
  void aPlainSuspendFailsToStopARunawayAndACancelStopsItAlone() {
    String runaway = runaway("ETL");
    String innocent = runaway("ETL");

    check(send(suspend("ETL")), DONE);
    account.moveTo(at("1h"));
    assertThat(isRunning(runaway)).isTrue();
    assertThat(sandbox.creditsBurned("ETL")).isGreaterThanOrEqualTo(BigDecimal.valueOf(8));

    check(send(cancel("ETL", runaway)), DONE, "Cancelled 1 of 1");
    assertThat(isRunning(runaway)).isFalse();
    assertThat(isRunning(innocent)).isTrue();
  }

  @Test
  void thePolicyHearsOfEveryStep() {
    send(cancel("ETL", runaway("ETL")));

    assertThat(log.values(Topics.ACTIONS))
        .extracting(ActionRecord::getOutcome)
        .containsExactly(STARTED, DONE);
    assertThat(log.values(Topics.USAGE))
        .allMatch(
            event ->
                event.getWarehouse().equals("ETL")
                    && event.getOrigin().getWriter() == Writer.ACTUATOR)
        .extracting(UsageEvent::getFact)
        .isEqualTo(log.values(Topics.ACTIONS));
  }

  @Test
  void whatIsOverAlreadyIsDone() {
    String finished = account.run("ETL", "0s", "10s");
    account.moveTo(at("1m"));
    sandbox.admin("ALTER WAREHOUSE ETL SUSPEND; ALTER DYNAMIC TABLE " + SALES + " SUSPEND");

    check(send(cancel("ETL", finished)), DONE, "finished already");
    check(send(suspend("ETL")), DONE, "Already suspended");
    check(send(suspendTable("ETL", SALES)), DONE, "Already suspended");
    assertNothingWasChanged();
  }

  @Test
  void exactlyTheNamedWarehousesAreArmedWhateverTheirNames() {
    permits.put(ODD_NAME, HOLDS_AN_HOUR);

    check(send(suspend("etl")), DRY_RUN);
    check(send(cancel(ODD_NAME, runaway(ODD_NAME))), DONE, "Cancelled 1");
    check(send(hold(ODD_NAME)), DONE);

    assertThat(Stream.of("ETL", "etl", ODD_NAME).filter(this::isStarted))
        .containsExactly("ETL", "etl");
  }

  @Test
  void aDynamicTableIsSuspendedWithThoseDownstreamNamed() {
    ActionRecord done = send(suspendTable("ETL", "shop.\"MARTS\".sales"));

    check(done, DONE, "also stops SHOP.MARTS.REGIONS, SHOP.MARTS.WORLD.");
    assertThat(done.getTarget()).isEqualTo(SALES);
    assertThat(isSuspended("SHOP.MARTS.WORLD")).isTrue();

    check(undo(done), DONE, "Resumed");
    assertThat(isSuspended("SHOP.MARTS.WORLD")).isFalse();
  }

  @Test
  void aTablesNameIsOnlyAClaim() {
    check(send(suspendTable("ETL", "SHOP.MARTS.REGIONS")), REFUSED, "refreshes on BI");
    check(
        send(suspendTable("ETL", "SHOP.MARTS.\"x\"\" SUSPEND; --\"")), FAILED, "no dynamic table");
    check(send(suspendTable("ETL", "SALES")), REFUSED, "database and schema");
    check(send(suspendTable("ETL", SALES).setUsers(List.of("ANA"))), REFUSED, "not its refreshes");
    protection = new ProtectedObjects(List.of("BI"), List.of(), List.of());
    check(send(suspendTable("ETL", SALES)), REFUSED, "REGIONS", "protected warehouse BI");
    assertNothingWasChanged();
  }

  @Test
  void otherKindsOfComputeGetWhatIsValidForThem() {
    List.of("ADAPTIVE", "INTERACTIVE", "COMPUTE_SERVICE_WH_TASKS")
        .forEach(name -> permits.put(name, HOLDS_AN_HOUR));

    check(send(suspend("ADAPTIVE")), REFUSED, "adaptive");
    check(send(hold("INTERACTIVE")), REFUSED, "interactive");
    check(send(cancel("COMPUTE_SERVICE_WH_TASKS", "q")), REFUSED, "serverless");
    assertNothingWasChanged();
    check(send(cancel("ADAPTIVE", runaway("ADAPTIVE"))), DONE, "Cancelled 1");
  }

  @Test
  void anInvalidStateIsNotDoneWhileTheWarehouseStillRuns() {
    sandbox.failStatement(3, new SqlError("090064", "22000", "Invalid state."));

    check(send(suspend("ETL")), FAILED, "SUSPEND failed");
  }

  @Test
  void aMissingGrantIsNamedAndAHiddenQueryDoesNotPassForAFinishedOne() {
    sandbox.admin("REVOKE OPERATE ON WAREHOUSE ETL FROM ROLE SNOWFENCE_ACTUATOR");
    String grant = "GRANT OPERATE ON WAREHOUSE \"ETL\" TO ROLE SNOWFENCE_ACTUATOR";

    check(send(suspend("ETL")), FAILED, grant);
    check(send(cancel("ETL", runaway("ETL"))), REFUSED, grant);
    check(send(hold("ETL")), FAILED, "cannot see whose", grant);
    assertThat(resumesItself("ETL")).isTrue();
  }

  @Test
  void aTasksQueryIsCancelledOnceTheScriptHasGrantedOnThatWarehousesTasks() {
    String odd = "a$$'b";
    permits.put(odd, HOLDS_AN_HOUR);
    sandbox.createWarehouse(odd, WarehouseSize.LARGE);
    sandbox.admin("GRANT OPERATE ON WAREHOUSE \"a$$'b\" TO ROLE SNOWFENCE_ACTUATOR");
    sandbox.arrange(
        it -> {
          it.tasks()
              .create(
                  "LAKE.raw.Load", time("1m"), SubmittedStatement.on(odd, time("6h")).by("SYSTEM"));
          it.tasks()
              .create(
                  "LAKE.raw.OTHER",
                  time("1m"),
                  SubmittedStatement.on("BI", time("6h")).by("SYSTEM"));
        });
    account.moveTo(at("2m"));
    String query =
        sandbox.read(
            it ->
                it.live()
                    .rows(at("0s"), null, job -> job.warehouse().equals(odd), 1)
                    .get(0)
                    .get("QUERY_ID")
                    .toString());
    check(send(cancel(odd, query)), FAILED, "If a task runs the query", "GRANT OPERATE ON TASK");

    sandbox.admin(GrantScript.onTasks(List.of(odd), "SNOWFENCE_ACTUATOR"));
    account.moveTo(at("12m"));

    check(send(cancel(odd, query)), DONE, "Cancelled 1 of 1");
    assertThat(sandbox.admin("SHOW GRANTS TO ROLE SNOWFENCE_ACTUATOR").rows().toString())
        .contains("LAKE.raw.Load")
        .doesNotContain("OTHER");
  }

  @Test
  void ifTheLiveStateCannotBeReadNothingHappens() {
    sandbox.timeOutStatement(1);
    check(send(cancel("ETL", runaway("ETL"))), FAILED, "cannot be read");

    sandbox.admin("REVOKE USAGE ON WAREHOUSE SNOWFENCE_WH FROM ROLE SNOWFENCE_ACTUATOR");
    check(send(hold("ETL")), FAILED, "GRANT USAGE ON WAREHOUSE \"SNOWFENCE_WH\"");

    try (Sandbox gone = Sandbox.start(account)) {
      signIn =
          new SnowflakeLogin(
              gone.jdbcUrl(),
              "ANA",
              signIn.credential(),
              null,
              null,
              Map.of("loginTimeout", Secret.of("1")));
    }
    check(send(suspend("ETL")), FAILED, "Cannot sign in as ANA");
    assertNothingWasChanged();
  }
}
