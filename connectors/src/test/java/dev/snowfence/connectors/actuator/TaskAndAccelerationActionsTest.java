package dev.snowfence.connectors.actuator;

import static dev.snowfence.connectors.snowflake.SandboxExtension.at;
import static dev.snowfence.connectors.snowflake.SandboxExtension.time;
import static dev.snowfence.events.Outcome.DONE;
import static dev.snowfence.events.Outcome.DRY_RUN;
import static dev.snowfence.events.Outcome.FAILED;
import static dev.snowfence.events.Outcome.REFUSED;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.snowfence.connectors.actions.WarehousePermission;
import dev.snowfence.connectors.actions.WarehousePermission.Mode;
import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.connectors.snowflake.SnowflakeSession;
import dev.snowfence.connectors.snowflake.TaskRun;
import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.Command;
import dev.snowfence.events.Labels;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TaskAndAccelerationActionsTest extends ActuatorFixture {
  private static final String ROOT = "SHOP.MARTS.ROOT";
  private static final String CHILD = "SHOP.MARTS.CHILD";
  private static final String POOL = "COMPUTE_SERVICE_WH_USER_TASKS_POOL_LARGE";

  private static SubmittedStatement job(String warehouse, String role) {
    return SubmittedStatement.on(warehouse, time("20s")).by("SYSTEM").as(role);
  }

  /** A root and its child, which have run for a while. */
  private void graph(String warehouse, String rootsRole, String period, String until) {
    sandbox.arrange(
        it ->
            it.tasks()
                .create(ROOT, time(period), job(warehouse, rootsRole))
                .then(CHILD, job(warehouse, "LOADER")));
    List.of(ROOT, CHILD)
        .forEach(task -> sandbox.admin("GRANT OPERATE ON TASK " + task + " TO SNOWFENCE_ACTUATOR"));
    account.moveTo(at(until));
  }

  private Command.Builder suspendChild(String warehouse) {
    return command(Action.SUSPEND_TASK, warehouse)
        .setLabels(Labels.newBuilder().setTask(CHILD).build());
  }

  private boolean isStopped(String task) {
    return sandbox.read(it -> it.tasks().named(task).suspension().reason() != null);
  }

  @Test
  void onlyTheRootIsSuspendedAndItIsResumedAtTheDeadline() {
    graph("ETL", "LOADER", "1m", "10m");

    check(send(suspendChild("ETL")), DONE, "No further run of " + ROOT + ", " + CHILD);
    assertThat(List.of(isStopped(ROOT), isStopped(CHILD))).containsExactly(true, false);

    assertThat(runAt("12h9m")).isEmpty();
    check(Iterables.getOnlyElement(runAt("12h10m")), DONE, "Resumed " + ROOT);
    assertThat(isStopped(ROOT)).isFalse();
  }

  @Test
  void aTaskThatSomeoneElseSuspendedIsNeverResumed() {
    graph("ETL", "LOADER", "1m", "10m");
    ActionRecord ours = send(suspendChild("ETL"));
    account.moveTo(at("25m"));
    sandbox.admin("ALTER TASK %1$s RESUME; ALTER TASK %1$s SUSPEND".formatted(ROOT));
    check(undo(ours), DONE, "someone else suspended it");

    ActionRecord late = send(suspendChild("ETL"));
    check(late, DONE, "Already suspended");
    check(undo(late), DONE, "changed nothing");
    assertThat(runAt("13h")).isEmpty();
    assertThat(isStopped(ROOT)).isTrue();
  }

  @Test
  void aGraphWithAProtectedTaskOrOnAnotherWarehouseIsLeftAlone() {
    graph("ETL", "FINANCE_JOBS", "1m", "10m");
    tasks.put(CHILD, Mode.AUTOMATIC);

    check(send(suspendChild("ETL")), REFUSED, "the protected role FINANCE_JOBS");
    check(send(suspendChild("")), REFUSED, "The task runs on ETL");
    assertNothingWasChanged();
  }

  @Test
  void theScheduleIsResumedInTimeForAStream() {
    graph("ETL", "LOADER", "11h", "22h1m");
    ActionRecord suspended = send(suspendChild("ETL"));

    // Its last good run was at 22h, and its next comes 11 hours after it is resumed.
    assertThat(suspended.getEndsAt()).isEqualTo(at("33h"));
  }

  @Test
  void aDailyTaskIsNotSuspended() {
    graph("ETL", "LOADER", "24h", "24h1m");

    check(send(suspendChild("ETL")), FAILED, "could go stale");
    assertNothingWasChanged();
  }

  @Test
  void aServerlessTaskMustBeArmedByNameAndStillBeBusy() {
    sandbox.createWarehouse(POOL, WarehouseSize.LARGE);
    graph(POOL, "LOADER", "1m", "5h");
    check(send(suspendChild("").setEvidenceAt(at("1h"))), DRY_RUN, "Not armed for this task");

    tasks.put(CHILD, Mode.AUTOMATIC);
    check(send(suspendChild("").setEvidenceAt(at("1h"))), REFUSED, ROOT, "is dry_run");

    tasks.put(ROOT, Mode.AUTOMATIC);
    ActionRecord suspended = send(suspendChild("").setEvidenceAt(at("1h")));
    check(suspended, DONE);
    check(undo(suspended), DONE, "Resumed " + ROOT);

    sandbox.arrange(it -> it.tasks().named(ROOT).schedule(time("10m"), at("5h1m")));
    account.moveTo(at("6h"));
    check(send(suspendChild("").setEvidenceAt(at("2h"))), REFUSED, "under half as busy");
  }

  private Command.Builder disableAcceleration() {
    return command(Action.DISABLE_ACCELERATION, "ETL")
        .setUsers(List.of("ANA"))
        .setEvidenceAt(at("-9h"));
  }

  private void acceleratedQueryBy(String user) {
    sandbox.submit(
        account.instant(), SubmittedStatement.on("ETL", time("1s")).by(user).accelerated(2));
    account.moveTo(account.instant().plus(time("1m")));
  }

  private String acceleration() {
    return sandbox.read(it -> it.warehouse("ETL").settings().text("ENABLE_QUERY_ACCELERATION"));
  }

  @Test
  void accelerationIsTurnedOffOnlyWhileItIsUsedAndComesBackApartFromAHold() {
    sandbox.admin("ALTER WAREHOUSE ETL SET ENABLE_QUERY_ACCELERATION = TRUE");
    acceleratedQueryBy("BO");
    check(send(disableAcceleration()), REFUSED, "No query of the culprit's users");

    acceleratedQueryBy("ANA");
    ActionRecord off = send(disableAcceleration());
    check(off, DONE);
    assertThat(off.getEndsAt()).isEqualTo(at("12h2m"));
    assertThat(acceleration()).isEqualTo("FALSE");

    check(send(hold("ETL")), DONE);
    check(undo(off), DONE, "on again");
    assertThat(acceleration()).isEqualTo("TRUE");
    assertThat(resumesItself("ETL")).isFalse();
  }

  @Test
  void aGraphIsNotStoppedOnAWarehouseThatIsArmedLessThanTheCulprits() {
    sandbox.createWarehouse("OTHER", WarehouseSize.LARGE);
    sandbox.arrange(
        it ->
            it.tasks()
                .create(ROOT, time("1m"), job("OTHER", "LOADER"))
                .then(CHILD, job("ETL", "LOADER")));
    List.of(ROOT, CHILD)
        .forEach(task -> sandbox.admin("GRANT OPERATE ON TASK " + task + " TO SNOWFENCE_ACTUATOR"));
    account.moveTo(at("10m"));

    check(send(suspendChild("ETL")), REFUSED, "its warehouse OTHER is dry_run");
    permits.put("OTHER", WarehousePermission.of(Mode.APPROVAL));
    check(send(suspendChild("ETL")), REFUSED, "its warehouse OTHER is approval");
    assertNothingWasChanged();

    permits.put("OTHER", WarehousePermission.of(Mode.AUTOMATIC));
    check(send(suspendChild("ETL")), DONE);
  }

  @Test
  void oldEvidenceDoesNotSuspendATaskThatHasBeenChangedSince() {
    sandbox.createWarehouse(POOL, WarehouseSize.LARGE);
    graph(POOL, "LOADER", "1m", "2h");
    tasks.putAll(Map.of(ROOT, Mode.AUTOMATIC, CHILD, Mode.AUTOMATIC));
    assertThat(isStopped(ROOT)).isFalse();
    sandbox.arrange(it -> it.tasks().named(ROOT).schedule(time("1m"), at("2h1m")));
    account.moveTo(at("3h"));

    check(send(suspendChild("").setEvidenceAt(at("1h"))), REFUSED, "has been changed");
    assertNothingWasChanged();
  }

  @Test
  void oldEvidenceDoesNotTurnOffAccelerationThatIsBackToOrdinaryUse() {
    sandbox.admin("ALTER WAREHOUSE ETL SET ENABLE_QUERY_ACCELERATION = TRUE");
    IntStream.range(0, 8).forEach(i -> acceleratedQueryBy("ANA"));
    account.moveTo(at("9h"));
    acceleratedQueryBy("ANA");
    check(send(disableAcceleration().setEvidenceAt(at("10m"))), REFUSED, "under half as much");

    IntStream.range(0, 2).forEach(i -> acceleratedQueryBy("ANA"));
    check(send(disableAcceleration().setEvidenceAt(at("10m"))), DONE);
  }

  @Test
  void runsThatAPersonStartsAreNoReasonToSuspend() throws SnowflakeException {
    List<String> asked = new ArrayList<>();
    try (SnowflakeSession session = new SnowflakeSession(signIn, "test")) {
      for (String cause :
          List.of("EXECUTE_TASK", "EXECUTE TASK", "MANUAL RETRY", "SCHEDULE", "AUTOMATIC RETRY")) {
        if (new TaskRun(session.rows("SELECT '" + cause + "' AS SCHEDULED_FROM").get(0))
            .wasAskedFor()) {
          asked.add(cause);
        }
      }
    }

    assertThat(asked).containsExactly("EXECUTE_TASK", "EXECUTE TASK", "MANUAL RETRY");
  }

  @Test
  void accelerationThatWasOffStaysOffAndAProtectedUserKeepsIt() {
    check(undo(send(disableAcceleration())), DONE, "changed nothing");
    assertThat(acceleration()).isEqualTo("FALSE");

    sandbox.admin("ALTER WAREHOUSE ETL SET ENABLE_QUERY_ACCELERATION = TRUE");
    acceleratedQueryBy("ANA");
    acceleratedQueryBy("CFO");
    check(send(disableAcceleration()), REFUSED, "the protected user CFO");
  }
}
