package dev.snowfence.connectors.actuator;

import static dev.snowfence.connectors.snowflake.SandboxExtension.at;
import static dev.snowfence.connectors.snowflake.SandboxExtension.time;
import static dev.snowfence.events.Outcome.DONE;
import static dev.snowfence.events.Outcome.FAILED;
import static dev.snowfence.events.Outcome.REFUSED;
import static dev.snowfence.events.Outcome.STARTED;
import static dev.snowfence.events.Outcome.WAITING;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.snowfence.connectors.actions.ProtectedObjects;
import dev.snowfence.connectors.actions.WarehousePermission;
import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.Command;
import dev.snowfence.events.EarlierSettings;
import dev.snowfence.topics.Topics;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** SALES is read by REGIONS, and that by WORLD. They first refresh 20 hours in. */
class DynamicTableActionsTest extends ActuatorFixture {
  private static final String REGIONS = "SHOP.MARTS.REGIONS";
  private static final String WORLD = "SHOP.MARTS.WORLD";

  @Test
  void aSuspensionEndsBeforeTheSourcesForgetTheirChanges() {
    setLag(SALES, "1 hour");
    account.moveTo(at("10m"));
    check(send(suspendTable("ETL", SALES)), DONE, "It is released at " + at("12h10m"));

    assertThat(runAt("12h9m")).isEmpty();
    check(Iterables.getOnlyElement(runAt("12h10m")), DONE, "Resumed the table");

    account.moveTo(at("30h30m"));
    assertThat(lastRefresh(SALES)).isEqualTo(at("30h"));
    assertThat(isSuspended(WORLD)).isFalse();
  }

  @Test
  void theRetentionIsCountedFromTheOldestRefreshDownstream() {
    setLag(SALES, "1 hour");
    account.moveTo(at("36h"));

    ActionRecord suspended = send(suspendTable("ETL", SALES));
    assertThat(suspended.getEndsAt()).isEqualTo(at("42h"));

    check(Iterables.getOnlyElement(runAt("42h")), DONE);
    check(send(suspendTable("ETL", SALES)), FAILED, REGIONS, "recreated");
    assertThat(isSuspended(SALES)).isFalse();
  }

  @Test
  void aSuspensionThatWasRecordedWithNoDeadlineGetsOne() {
    sandbox.admin("ALTER DYNAMIC TABLE " + SALES + " SUSPEND");
    ActionRecord.Builder old =
        recorded(Action.SUSPEND_DYNAMIC_TABLE, SALES, EarlierSettings.newBuilder().build());
    log.add(Topics.ACTIONS, old.setOutcome(STARTED).build());
    log.add(Topics.ACTIONS, old.setOutcome(DONE).build());

    assertThat(runAt("11h59m")).isEmpty();
    check(Iterables.getOnlyElement(runAt("25h")), DONE, "expired at " + at("12h"), "002841");
    assertThat(isSuspended(SALES)).isFalse();
  }

  @Test
  void aTableThatAPersonSuspendedMinutesAfterTheActionIsLeftToThem() {
    send(suspendTable("ETL", SALES));
    account.moveTo(at("3m"));
    sandbox.admin(
        "ALTER DYNAMIC TABLE %1$s RESUME; ALTER DYNAMIC TABLE %1$s SUSPEND".formatted(SALES));

    assertThat(Iterables.getOnlyElement(runAt("12h")).getLeftToDo()).hasSize(1);
    assertThat(isSuspended(SALES)).isTrue();
  }

  @Test
  void aTableThatCanNoLongerBeSeenIsLeftToAPerson() {
    send(suspendTable("ETL", SALES));
    revoke("OPERATE, MONITOR", SALES);

    assertThat(Iterables.getOnlyElement(runAt("12h")).getLeftToDo())
        .containsExactly("ALTER DYNAMIC TABLE \"SHOP\".\"MARTS\".\"SALES\" RESUME;");
    assertThat(runAt("13h")).isEmpty();
  }

  @Test
  void aDeniedActionLeavesNothingInForce() {
    revoke("OPERATE", SALES);

    ActionRecord denied = send(suspendTable("ETL", SALES));

    check(denied, FAILED, "GRANT OPERATE ON DYNAMIC TABLE");
    assertThat(denied.getReason()).doesNotContain("undo", "released");
    assertThat(runAt("13h")).isEmpty();
  }

  @Test
  void aLagIsRaisedAndPutBackAtItsDeadline() {
    setLag(SALES, "1 minute");

    check(send(raiseLag()), DONE, "59 minutes on SHOP.MARTS.SALES (was 1 minute).");
    assertThat(lags()).containsExactly(59L, 1440L, 1440L);

    check(Iterables.getOnlyElement(runAt("12h")), DONE, "back to 1 minute");
    assertThat(lags()).containsExactly(1L, 1440L, 1440L);
  }

  @Test
  void shortLagsDownstreamAreRaisedTooAndNoFurtherThanTheNextTableAllows() {
    setLag(SALES, "1 minute");
    setLag(REGIONS, "2 minutes");
    setLag(WORLD, "30 minutes");

    ActionRecord raised = send(raiseLag());
    assertThat(lags()).containsExactly(29L, 29L, 30L);
    assertThat(raised.getStatements()).hasSize(2);

    check(undo(raised), DONE);
    assertThat(lags()).containsExactly(1L, 2L, 30L);
  }

  @Test
  void aTableThatFollowsItsReaderIsSlowedThroughThatReader() {
    setLag(SALES, "DOWNSTREAM");
    setLag(REGIONS, "1 minute");
    revoke("OPERATE", REGIONS);
    check(send(raiseLag()), FAILED, "OPERATE ON DYNAMIC TABLE \"SHOP\".\"MARTS\".\"REGIONS\"");

    sandbox.admin("GRANT OPERATE ON DYNAMIC TABLE " + REGIONS + " TO ROLE SNOWFENCE_ACTUATOR");
    account.moveTo(at("10m"));

    check(send(raiseLag()), DONE);
    assertThat(lags()).containsExactly(0L, 59L, 1440L);
  }

  @Test
  void aLagThatSomeoneHasChangedStaysAndWhatItBlocksIsLeftToThem() {
    setLag(SALES, "1 minute");
    setLag(REGIONS, "1 minute");
    send(raiseLag());
    setLag(SALES, "20 minutes");

    ActionRecord release = Iterables.getOnlyElement(runAt("12h"));

    check(release, DONE, "Left SHOP.MARTS.SALES as it is");
    assertThat(lags()).containsExactly(20L, 59L, 1440L);
    assertThat(release.getLeftToDo())
        .containsExactly(
            "ALTER DYNAMIC TABLE \"SHOP\".\"MARTS\".\"REGIONS\" SET TARGET_LAG = '1 minute';");
  }

  @Test
  void anOwnersLagOfAnHourIsNotTakenForTheRaisedOne() {
    setLag(SALES, "1 minute");
    send(raiseLag());
    setLag(SALES, "1 hour");

    check(Iterables.getOnlyElement(runAt("12h")), DONE, "Left SHOP.MARTS.SALES as it is");
    assertThat(lags()).startsWith(60L);
  }

  @Test
  void aHalfRaisedChainIsPutBack() {
    setLag(SALES, "1 minute");
    setLag(REGIONS, "1 minute");
    revoke("OPERATE", SALES);

    check(send(raiseLag()), FAILED, "Only partly done");
    assertThat(lags()).containsExactly(1L, 59L, 1440L);

    check(Iterables.getOnlyElement(runAt("12h")), DONE);
    assertThat(lags()).containsExactly(1L, 1L, 1440L);
  }

  @Test
  void raisesThatOverlapAreNeitherStackedNorLeftBehind() {
    permits.put("BI", HOLDS_AN_HOUR);
    setLag(SALES, "1 minute");
    setLag(REGIONS, "1 minute");
    send(suspendTable("BI", REGIONS).setAction(Action.RAISE_TARGET_LAG));
    account.moveTo(at("20m"));
    send(raiseLag());
    account.moveTo(at("40m"));

    check(send(raiseLag()), DONE, "raised already, by c2");
    assertThat(lags()).containsExactly(58L, 59L, 1440L);

    assertThat(runAt("12h")).hasSize(2).allMatch(release -> release.getLeftToDo().isEmpty());
    assertThat(lags()).containsExactly(1L, 1L, 1440L);
  }

  @Test
  void aTableThatFollowsItsReaderIsNotSlowedTwice() {
    setLag(SALES, "DOWNSTREAM");
    setLag(REGIONS, "1 minute");
    send(raiseLag());
    account.moveTo(at("3h"));

    check(send(raiseLag()), DONE, "raised already, by c1");
    runAt("12h");
    assertThat(lags()).containsExactly(0L, 1L, 1440L);
  }

  @Test
  void aSecondRaisePutsBackWhatTheFirstHadRaisedDownstream() {
    setLag(SALES, "1 minute");
    setLag(REGIONS, "3 minutes");
    send(raiseLag());
    account.moveTo(at("3h"));
    setLag(SALES, "2 minutes");

    assertThat(send(raiseLag()).getStatements()).hasSize(1);
    runAt("12h");
    assertThat(lags()).containsExactly(2L, 3L, 1440L);
  }

  @Test
  void aLagThatWasRaisedTwiceGoesBackToItsOwners() {
    setLag(SALES, "1 minute");
    setLag(REGIONS, "1 minute");
    send(raiseLag());
    account.moveTo(at("3h"));
    setLag(SALES, "20 minutes");

    send(raiseLag());
    assertThat(lags()).containsExactly(79L, 79L, 1440L);
    setLag(SALES, "1 minute");
    runAt("12h");
    assertThat(lags()).containsExactly(1L, 1L, 1440L);
  }

  @Test
  void aSuspensionUpstreamDoesNotKeepASuspendedTablePastItsRetention() {
    permits.put("BI", HOLDS_AN_HOUR);
    List.of(SALES, REGIONS, WORLD).forEach(table -> setLag(table, "1 hour"));
    account.moveTo(at("30m"));
    send(suspendTable("BI", REGIONS));
    account.moveTo(at("12h"));

    assertThat(send(suspendTable("ETL", SALES)).getEndsAt())
        .isEqualTo(lastRefresh(REGIONS).plus(time("22h")));
  }

  @Test
  void aSuspensionOnTopOfARaisedLagDoesNotHideIt() {
    setLag(SALES, "1 minute");
    send(raiseLag());
    ActionRecord suspended = send(suspendTable("ETL", SALES));

    check(undo(suspended), DONE, "Resumed");
    check(Iterables.getOnlyElement(runAt("12h")), DONE);
    assertThat(lags()).startsWith(1L);
  }

  @Test
  void aRaiseMeetsTheSameGatesAsASuspension() {
    check(send(raiseLag()), FAILED, "too long to raise");
    setLag(SALES, "1 minute");
    check(send(raiseLag().setUsers(List.of("ANA"))), REFUSED, "not its refreshes");
    permits.put("ETL", WarehousePermission.of(WarehousePermission.Mode.APPROVAL));
    check(send(raiseLag()), WAITING);
    protection = new ProtectedObjects(List.of("BI"), List.of(), List.of());
    check(send(raiseLag()), REFUSED, "protected warehouse BI");
    assertNothingWasChanged();
  }

  @Test
  void aRefreshMayRunAsAUserAndOnAnInitializationWarehouse() {
    permits.put("etl", HOLDS_AN_HOUR);
    sandbox.arrange(
        it -> {
          it.dynamicTables().named(SALES).executeAs("ETL_SVC");
          it.dynamicTables().named(SALES).rebuildOn("etl");
        });
    check(send(suspendTable("etl", SALES).setUsers(List.of("ANA"))), REFUSED, "not its refreshes");
    protection = new ProtectedObjects(List.of(), List.of("etl_svc"), List.of());
    check(send(suspendTable("etl", SALES)), REFUSED, "protected user ETL_SVC");
    protection = ProtectedObjects.NONE;

    check(send(suspendTable("etl", SALES).setUsers(List.of("ETL_SVC"))), DONE);
    assertThat(isSuspended(SALES)).isTrue();
  }

  private Command.Builder raiseLag() {
    return suspendTable("ETL", SALES).setAction(Action.RAISE_TARGET_LAG);
  }

  private void setLag(String table, String lag) {
    sandbox.admin("ALTER DYNAMIC TABLE %s SET TARGET_LAG = '%s'".formatted(table, lag));
  }

  private void revoke(String privileges, String table) {
    sandbox.admin(
        "REVOKE %s ON DYNAMIC TABLE %s FROM ROLE SNOWFENCE_ACTUATOR".formatted(privileges, table));
  }

  /** In minutes, and 0 for DOWNSTREAM. */
  private List<Long> lags() {
    return sandbox.read(
        it ->
            Stream.of(SALES, REGIONS, WORLD)
                .map(name -> it.dynamicTables().named(name).lag().orElse(time("0s")).toMinutes())
                .toList());
  }

  private Instant lastRefresh(String table) {
    return sandbox.read(it -> it.dynamicTables().named(table).dataTimestamp());
  }
}
