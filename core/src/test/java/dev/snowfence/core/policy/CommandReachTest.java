package dev.snowfence.core.policy;

import static dev.snowfence.core.TestRows.at;
import static dev.snowfence.events.Action.CANCEL_QUERIES;
import static dev.snowfence.events.Action.HOLD_WAREHOUSE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.snowfence.core.CoreFixture;
import dev.snowfence.core.TestRows;
import dev.snowfence.core.UsualWeeks;
import dev.snowfence.core.allowances.Expectations;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.Command;
import dev.snowfence.events.Expectation;
import dev.snowfence.events.Labels;
import dev.snowfence.events.Outcome;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A command stops the waste that it names, and nothing beside it. Times are hours of day 21. */
class CommandReachTest {
  private static final Labels LOADER = TestRows.user("LOADER");
  private static final Labels SALES = TestRows.dashboard("sales");

  private final UsualWeeks weeks = new UsualWeeks(21).nightly("orders", 2, day -> 1);

  @Test
  void aLoopThatIsBetweenTwoTriesWaitsForItsCancelAndIsNotHeld() {
    CoreFixture pipeline = weeks.imported();
    pipeline.live(at(21, 13.02), tries(TestRows.model("orders"), 24).toArray());
    assertThat(pipeline.commands).isEmpty();

    pipeline.live(at(21, 13.1), running("next", TestRows.model("orders"), 13.05, 13.1).build());
    assertThat(pipeline.commands).extracting(Command::getAction).containsExactly(CANCEL_QUERIES);
  }

  @Test
  void theUsualRunAfterALoopHasEndedIsNotCancelled() {
    CoreFixture pipeline = weeks.nightly("items", 15, day -> 4).imported();
    pipeline.live(at(21, 13.02), tries(TestRows.model("items"), 24).toArray());
    pipeline.live(
        at(21, 15.45), running("usual", TestRows.nightly("items", 21), 15, 15.45).build());

    assertThat(pipeline.alerts).isNotEmpty();
    assertThat(pipeline.commands).isEmpty();
  }

  @Test
  void aUsersLoopIsCancelledButNotItsUsualOrItsOneOffStatement() {
    for (int day = 0; day < 21; day++) {
      weeks.add(TestRows.query("u" + day, LOADER, at(day, 12.8), 2).setQueryHash("usual").build());
    }
    CoreFixture pipeline = weeks.imported();
    List<QueryRow> rows = tries(LOADER, 24);
    rows.add(running("next", LOADER, 13, 13.05).setQueryHash("loop").build());
    rows.add(running("usual", LOADER, 12.8, 13.05).setQueryHash("usual").setCluster(2).build());
    rows.add(running("once", LOADER, 12.9, 13.05).setQueryHash("once").setCluster(3).build());
    pipeline.live(at(21, 13.05), rows.toArray());

    assertThat(Iterables.getOnlyElement(pipeline.commands).getQueryIds()).containsExactly("next");
  }

  @Test
  void anOrdinaryRunIsNotCancelledBesideADearRunOfTheSameModel() {
    CoreFixture pipeline = weeks.imported();
    pipeline.live(
        at(21, 13),
        running("dear", TestRows.nightly("orders", 21), 10, 13).build(),
        running("normal", TestRows.nightly("orders", 22), 12.95, 13).setCluster(2).build());

    assertThat(Iterables.getOnlyElement(pipeline.commands).getQueryIds()).containsExactly("dear");
  }

  @Test
  void aDagsCancelSparesItsOrdinaryAndItsAnnouncedMembers() {
    List<QueryRow> rows = new ArrayList<>();
    for (int model = 0; model < 12; model++) {
      weeks.nightly("m" + model, 10 + model / 10.0, day -> 0.2);
      rows.add(
          running(
                  "m" + model,
                  TestRows.nightly("m" + model, 21),
                  10 + model / 4.0,
                  10.25 + model / 4.0)
              .setStatus(model < 11 ? QueryStatus.SUCCEEDED : QueryStatus.RUNNING)
              .build());
    }
    CoreFixture pipeline = weeks.nightly("items", 3, day -> 0.2).imported();
    announce(pipeline, "items");
    rows.add(running("ordinary", TestRows.nightly("orders", 21), 12.9, 13).setCluster(2).build());
    rows.add(running("announced", TestRows.nightly("items", 21), 12.7, 13).setCluster(3).build());
    pipeline.live(at(21, 13), rows.toArray());

    Command command = Iterables.getOnlyElement(pipeline.commands);
    assertThat(command.getReason()).startsWith("nightly: ");
    assertThat(command.getQueryIds()).containsExactly("m11");
  }

  @Test
  void usualQueriesLaterInTheHourOfABurstAreNotCancelled() {
    CoreFixture pipeline = busyDashboard();
    pipeline.live(at(21, 0.2), burst(QueryStatus.SUCCEEDED));
    usualMinutes(pipeline, 24, 58);

    assertThat(pipeline.alerts).isNotEmpty();
    assertThat(pipeline.commands).isEmpty();
  }

  @Test
  void usualQueriesAfterACancelAreNoReasonForAHold() {
    CoreFixture pipeline = busyDashboard();
    pipeline.live(at(21, 0.2), burst(QueryStatus.RUNNING));
    carryOutCancel(pipeline, 0.2);
    pipeline.live(at(21, 0.21), burst(QueryStatus.CANCELLED));
    usualMinutes(pipeline, 13, 58);

    assertThat(pipeline.commands).extracting(Command::getAction).containsExactly(CANCEL_QUERIES);
    assertThat(pipeline.incidents().get(0).getSetback()).isNull();
  }

  /** It spends 32 credits in every hour. */
  private CoreFixture busyDashboard() {
    for (int hour = 0; hour < 21 * 24; hour++) {
      weeks.add(
          TestRows.query("h" + hour, SALES, at(0, hour), 2)
              .setNanocreditsPerHour(16 * TestRows.LARGE)
              .setCluster(2)
              .build());
    }
    return weeks.imported();
  }

  /** Four clusters for twelve minutes, which is 102 credits. */
  private static Object[] burst(QueryStatus status) {
    return IntStream.rangeClosed(1, 4)
        .mapToObj(
            cluster ->
                running("burst" + cluster, SALES, 0, 0.2)
                    .setStatus(status)
                    .setNanocreditsPerHour(16 * TestRows.LARGE)
                    .setCluster(cluster)
                    .build())
        .toArray();
  }

  private static void usualMinutes(CoreFixture pipeline, int from, int to) {
    for (int minute = from; minute < to; minute++) {
      double now = (minute + 0.25) / 60;
      QueryRow.Builder row =
          running("m" + minute, SALES, minute / 60.0, now)
              .setNanocreditsPerHour(16 * TestRows.LARGE);
      pipeline.live(at(21, now), row.build());
      pipeline.live(at(21, now + 0.005), row.setStatus(QueryStatus.SUCCEEDED).build());
    }
  }

  @Test
  void aWarehouseWithAnnouncedWorkIsNotHeld() {
    assertThat(afterACancelThatStopsNothing("orders"))
        .extracting(Command::getAction)
        .containsOnly(CANCEL_QUERIES);
    assertThat(afterACancelThatStopsNothing("elsewhere"))
        .extracting(Command::getAction)
        .containsExactly(CANCEL_QUERIES, HOLD_WAREHOUSE);
  }

  @Test
  void aHoldThatIsOnItsWayMayStopAnyWorkThatIsAnnouncedMeanwhile() {
    List<Command> commands = afterACancelThatStopsNothing("elsewhere");

    assertThat(Expectations.mayCover(announcement("orders"), commands.get(0), at(21, 14)))
        .isFalse();
    assertThat(Expectations.mayCover(announcement("orders"), commands.get(1), at(21, 14))).isTrue();
  }

  private List<Command> afterACancelThatStopsNothing(String announced) {
    CoreFixture pipeline = weeks.imported();
    announce(pipeline, announced);
    pipeline.live(at(21, 13), running("runaway", LOADER, 10, 13).build());
    carryOutCancel(pipeline, 13.01);
    for (double now : List.of(13.1, 13.6)) {
      pipeline.live(at(21, now), running("runaway", LOADER, 10, now).build());
    }
    return pipeline.commands;
  }

  private static void carryOutCancel(CoreFixture pipeline, double now) {
    Command cancel = pipeline.commands.get(0);
    pipeline.accept(
        CoreFixture.event(
            CoreFixture.origin(Writer.ACTUATOR, at(21, now), true),
            ActionRecord.newBuilder()
                .setCommandId(cancel.getId())
                .setIncidentId(cancel.getIncidentId())
                .setAccount(cancel.getAccount())
                .setWarehouse(cancel.getWarehouse())
                .setAction(CANCEL_QUERIES)
                .setTarget("")
                .setAt(at(21, now))
                .setActor("ACTUATOR")
                .setOutcome(Outcome.DONE)
                .setReason("")
                .build()));
  }

  private static void announce(CoreFixture pipeline, String workload) {
    pipeline.accept(Expectations.event(announcement(workload), at(21, 0)));
  }

  private static Expectation announcement(String workload) {
    return Expectation.newBuilder()
        .setId("e1")
        .setAccount(CoreFixture.ACCOUNT)
        .setWorkload(workload)
        .setFrom(at(21, 0))
        .setUntil(at(22, 0))
        .setAskedAt(at(21, 0))
        .setWho("kim")
        .setWhy("Backfill")
        .build();
  }

  /** One statement, back to back from 10:00, at a credit a try. */
  private static List<QueryRow> tries(Labels labels, int count) {
    List<QueryRow> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      rows.add(
          TestRows.query("try" + i, labels, at(21, 10 + i / 8.0), 1).setQueryHash("loop").build());
    }
    return rows;
  }

  private static QueryRow.Builder running(String id, Labels labels, double from, double now) {
    return TestRows.query(id, labels, at(21, from), 8 * (now - from))
        .setStatus(QueryStatus.RUNNING);
  }
}
