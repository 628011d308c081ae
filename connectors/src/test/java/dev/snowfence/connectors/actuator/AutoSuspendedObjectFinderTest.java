package dev.snowfence.connectors.actuator;

import static dev.snowfence.connectors.snowflake.SandboxExtension.at;
import static dev.snowfence.connectors.snowflake.SandboxExtension.time;
import static dev.snowfence.events.Outcome.DONE;
import static dev.snowfence.events.Outcome.FAILED;
import static dev.snowfence.events.Outcome.REFUSED;
import static dev.snowfence.events.Outcome.STARTED;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.snowfence.connectors.actions.ProtectedObjects;
import dev.snowfence.connectors.actions.WarehousePermission;
import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.EarlierSettings;
import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.topics.Topics;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Other teams' tables and tasks run on ETL every minute, and fail while it is held. */
class AutoSuspendedObjectFinderTest extends ActuatorFixture {
  private static final String REGIONS = "SHOP.MARTS.REGIONS";
  private static final String LOAD = "SHOP.MARTS.LOAD";
  private static final String RESUME_LOAD = "ALTER TASK \"SHOP\".\"MARTS\".\"LOAD\" RESUME;";
  private static final SubmittedStatement RUN =
      SubmittedStatement.on("ETL", time("1s")).by("SYSTEM").as("LOADER");

  @BeforeEach
  void aBusyTableAndABusyTask() {
    sandbox.admin("ALTER DYNAMIC TABLE " + SALES + " SET TARGET_LAG = '1 minute'");
    sandbox.arrange(it -> it.tasks().create(LOAD, time("1m"), RUN));
    grant("OPERATE ON TASK " + LOAD);
    account.moveTo(at("30s"));
  }

  @Test
  void whatSuspendedItselfIsResumedAtTheDeadline() {
    ActionRecord held = send(hold("ETL"));
    check(
        held,
        DONE,
        "also stops SHOP.MARTS.SALES, SHOP.MARTS.REGIONS, SHOP.MARTS.WORLD, SHOP.MARTS.LOAD.");
    assertThat(held.getEarlier().getActiveTasks()).containsExactly(LOAD);
    account.moveTo(at("30m"));
    assertThat(isSuspended(REGIONS)).isTrue();
    assertThat(isStopped(LOAD)).isTrue();

    ActionRecord release = Iterables.getOnlyElement(runAt("1h1m"));

    check(release, DONE, "Resumed SHOP.MARTS.SALES", "Resumed SHOP.MARTS.LOAD");
    assertThat(release.getLeftToDo()).isEmpty();
    assertAllRunAt("2h");
  }

  @Test
  void anUndoResumesThemAlsoAfterTheHoldWasLiftedByHand() {
    ActionRecord held = send(hold("ETL"));
    account.moveTo(at("30m"));
    sandbox.admin("ALTER WAREHOUSE ETL SET AUTO_RESUME = TRUE");

    check(undo(held), DONE, "Resumed SHOP.MARTS.LOAD");
    assertAllRunAt("1h");
  }

  @Test
  void aPlainSuspendAfterAHoldWasLiftedByHandDoesNotTakeItsPlace() {
    send(hold("ETL"));
    account.moveTo(at("30m"));
    sandbox.admin("ALTER WAREHOUSE ETL SET AUTO_RESUME = TRUE; ALTER WAREHOUSE ETL RESUME");
    check(send(suspend("ETL")), DONE);

    check(Iterables.getOnlyElement(runAt("1h1m")), DONE);
    assertAllRunAt("2h");
  }

  @Test
  void aReleaseThatWasCutShortIsFinished() {
    ActionRecord held = send(hold("ETL"));
    account.moveTo(at("1h1m"));
    sandbox.admin("ALTER WAREHOUSE ETL SET AUTO_RESUME = TRUE");
    log.add(
        Topics.ACTIONS,
        recorded(Action.RELEASE, "ETL", null)
            .setCommandId("c1-release")
            .setUndoes(held.getCommandId())
            .setOutcome(STARTED)
            .build());

    check(Iterables.getOnlyElement(run()), FAILED, "stopped before");
    check(Iterables.getOnlyElement(runAt("1h6m")), DONE);
    assertAllRunAt("2h");
  }

  @Test
  void aHoldThatRecordedNothingHasADeadlineAndIsRecoveredFromToo() {
    sandbox.admin("ALTER WAREHOUSE ETL SET AUTO_RESUME = FALSE; ALTER WAREHOUSE ETL SUSPEND");
    Instant created = sandbox.read(it -> it.warehouse("ETL").status().createdOn());
    ActionRecord.Builder old =
        recorded(
            Action.HOLD_WAREHOUSE,
            "ETL",
            EarlierSettings.newBuilder().setCreatedOn(created).setHeld(true).build());
    log.add(Topics.ACTIONS, old.setOutcome(STARTED).build());
    log.add(Topics.ACTIONS, old.setOutcome(DONE).build());

    assertThat(runAt("168h")).isEmpty();
    check(Iterables.getOnlyElement(runAt("168h1m")), DONE, "Resumed SHOP.MARTS.SALES");
    assertThat(resumesItself("ETL")).isTrue();
    assertThat(isStopped(LOAD)).isFalse();
  }

  @Test
  void whatAPersonSuspendedOrWhatWasBrokenBeforeStaysSuspended() {
    sandbox.arrange(
        it -> it.tasks().create("SHOP.MARTS.BROKEN", time("1m"), RUN.failing(SqlError.syntax(""))));
    grant("OPERATE ON TASK SHOP.MARTS.BROKEN");
    account.moveTo(at("15m"));
    send(hold("ETL"));
    account.moveTo(at("17m"));
    sandbox.admin("ALTER TASK %s SUSPEND; ALTER DYNAMIC TABLE %s SUSPEND".formatted(LOAD, SALES));

    ActionRecord release = Iterables.getOnlyElement(runAt("1h15m"));

    check(release, DONE, "Left SHOP.MARTS.LOAD suspended", "Left SHOP.MARTS.SALES suspended");
    assertThat(release.getStatements()).hasSize(1);
    assertThat(release.getLeftToDo()).isEmpty();
  }

  @Test
  void aChainOfTablesIsResumedFromTheTop() {
    sandbox.arrange(
        it -> {
          var sales = it.dynamicTables().named(SALES);
          it.dynamicTables().create("SHOP.MARTS.AGED", time("1m"), () -> RUN, at("40s"), sales);
        });
    grant("OPERATE ON DYNAMIC TABLE SHOP.MARTS.AGED");
    send(hold("ETL"));

    assertThat(Iterables.getOnlyElement(runAt("1h1m")).getLeftToDo()).isEmpty();
    assertThat(isSuspended("SHOP.MARTS.AGED")).isFalse();
  }

  @Test
  void theRootOfAGraphIsResumedThoughItRunsElsewhere() {
    sandbox.arrange(
        it -> {
          SubmittedStatement elsewhere =
              SubmittedStatement.on("BI", time("1s")).by("SYSTEM").as("LOADER");
          it.tasks().create("SHOP.MARTS.ROOT", time("1m"), elsewhere).then("SHOP.MARTS.LEAF", RUN);
          it.tasks().create("SHOP.MARTS.HIDDEN", time("1m"), elsewhere).then("SHOP.MARTS.END", RUN);
        });
    List.of("ROOT", "LEAF", "END").forEach(name -> grant("OPERATE ON TASK SHOP.MARTS." + name));
    send(hold("ETL"));

    ActionRecord release = Iterables.getOnlyElement(runAt("1h1m"));

    check(release, DONE, "Resumed SHOP.MARTS.ROOT");
    assertThat(release.getLeftToDo())
        .containsExactly("ALTER TASK \"SHOP\".\"MARTS\".\"HIDDEN\" RESUME;");
  }

  @Test
  void whatMayNotBeResumedIsNamedWithItsSql() {
    grant("MONITOR ON TASK " + LOAD);
    sandbox.admin("REVOKE OPERATE ON TASK " + LOAD + " FROM ROLE SNOWFENCE_ACTUATOR");
    send(hold("ETL"));

    ActionRecord release = Iterables.getOnlyElement(runAt("1h1m"));

    check(release, DONE, RESUME_LOAD, "GRANT OPERATE ON TASK");
    assertThat(release.getLeftToDo()).containsExactly(RESUME_LOAD);
    assertThat(isSuspended(SALES)).isFalse();
    assertThat(runAt("2h")).isEmpty();
  }

  @Test
  void workThatTheRoleCannotSeeIsPointedOut() {
    sandbox.admin("REVOKE OPERATE ON TASK " + LOAD + " FROM ROLE SNOWFENCE_ACTUATOR");
    send(hold("ETL"));

    ActionRecord release = Iterables.getOnlyElement(runAt("1h1m"));

    check(release, DONE, "of the role LOADER run here");
    assertThat(release.getLeftToDo()).contains("SHOW TASKS IN ACCOUNT;");
  }

  @Test
  void aFailureToLookNeitherKeepsTheHoldNorResumesBlindly() {
    send(hold("ETL"));
    sandbox.timeOutStatement(2);

    ActionRecord release = Iterables.getOnlyElement(runAt("1h1m"));

    check(release, DONE, "were not checked");
    assertThat(release.getLeftToDo()).contains(RESUME_LOAD);
    assertThat(resumesItself("ETL")).isTrue();
    assertThat(isStopped(LOAD)).isTrue();
  }

  @Test
  void aLongHoldEndsBeforeItsTablesHaveToBeRecreated() {
    permits.put("ETL", new WarehousePermission(WarehousePermission.Mode.AUTOMATIC, true, null));
    permits.put("etl", permits.get("ETL"));

    assertThat(send(hold("ETL")).getEndsAt()).isEqualTo(at("12h30s"));
    assertThat(send(hold("etl")).getEndsAt()).isEqualTo(at("168h30s"));
  }

  @Test
  void aHoldOnTopOfASuspendedTableEndsInTimeForThatTable() {
    permits.put("ETL", new WarehousePermission(WarehousePermission.Mode.AUTOMATIC, true, null));
    send(suspendTable("ETL", SALES));
    account.moveTo(at("1h"));

    assertThat(send(hold("ETL")).getEndsAt()).isEqualTo(at("13h"));
    runAt("12h30s");
    runAt("13h");
    assertAllRunAt("14h");
  }

  @Test
  void aHoldCountsTheTablesDownstreamOnOtherWarehouses() {
    permits.put("ETL", new WarehousePermission(WarehousePermission.Mode.AUTOMATIC, true, null));
    account.moveTo(at("36h"));
    protection = new ProtectedObjects(List.of("BI"), List.of(), List.of());
    check(send(hold("ETL")), REFUSED, REGIONS, "protected warehouse BI");

    protection = ProtectedObjects.NONE;
    assertThat(send(hold("ETL")).getEndsAt()).isEqualTo(at("42h"));
  }

  @Test
  void whatBrokeLongAfterAHoldWasLiftedByHandIsLeftToAPerson() {
    send(hold("ETL"));
    sandbox.admin("ALTER WAREHOUSE ETL SET AUTO_RESUME = TRUE");
    assertAllRunAt("2h");
    sandbox.arrange(
        it -> it.tasks().create("SHOP.MARTS.BROKEN", time("1m"), RUN.failing(SqlError.syntax(""))));
    grant("OPERATE ON TASK SHOP.MARTS.BROKEN");

    ActionRecord release = Iterables.getOnlyElement(runAt("3h"));

    check(release, DONE, "cannot tell whether the hold stopped SHOP.MARTS.BROKEN");
    assertThat(isStopped("SHOP.MARTS.BROKEN")).isTrue();
  }

  @Test
  void aProtectedRolesTaskPreventsAHoldThoughItIsNotRunning() {
    sandbox.arrange(it -> it.tasks().create("SHOP.MARTS.CLOSE", time("6h"), RUN.as("FINANCE_EU")));
    grant("MONITOR ON TASK SHOP.MARTS.CLOSE");

    check(send(hold("ETL")), REFUSED, "SHOP.MARTS.CLOSE", "protected role FINANCE_EU");
    assertNothingWasChanged();
  }

  private void grant(String what) {
    sandbox.admin("GRANT " + what + " TO ROLE SNOWFENCE_ACTUATOR");
  }

  private boolean isStopped(String task) {
    return sandbox.read(it -> it.tasks().named(task).suspension().reason() != null);
  }

  private void assertAllRunAt(String elapsed) {
    account.moveTo(at(elapsed));
    assertThat(isSuspended(REGIONS)).isFalse();
    assertThat(isStopped(LOAD)).isFalse();
  }
}
