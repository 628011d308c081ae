package dev.snowfence.core.detection;

import static dev.snowfence.core.TestRows.at;
import static dev.snowfence.core.TestRows.credits;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.CoreFixture;
import dev.snowfence.core.TestRows;
import dev.snowfence.core.UsualWeeks;
import dev.snowfence.events.Action;
import dev.snowfence.events.Alert;
import dev.snowfence.events.Command;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.RunNotes;
import dev.snowfence.events.Settings;
import dev.snowfence.events.Tuning;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An alert may be a guess. A command may not. Queries cost 8 credits an hour. */
class ProofTest {
  @Test
  void belowTwiceItsRecordThereIsOnlyAnAlertWhichSaysWhatWouldBringACommand() {
    CoreFixture pipeline =
        new UsualWeeks(26).nightly("orders", 2, day -> day == 25 ? 36 : 20).watchedFrom(25);

    assertThat(pipeline.commands).isEmpty();
    assertThat(pipeline.alerts.get(0).getSummary())
        .endsWith(
            "; a command to cancel its queries follows if one run reaches 40 credits, where its record explains 20");
  }

  @Test
  void atTwiceItsRecordTheRunIsCancelled() {
    CoreFixture pipeline =
        new UsualWeeks(26).nightly("orders", 2, day -> day == 25 ? 60 : 20).watchedFrom(25);

    Command command = pipeline.commands.get(0);
    assertThat(command.getAction()).isEqualTo(Action.CANCEL_QUERIES);
    assertThat(command.getIssuedAt()).isBetween(at(25, 7), at(25, 7.5));
    assertThat(pipeline.incidents().get(0).getNextAction()).isNull();
  }

  @Test
  void theMultipleIsSetPerWorkload() {
    UsualWeeks weeks = new UsualWeeks(26).nightly("orders", 2, day -> day == 25 ? 60 : 20);
    weeks.settings =
        Settings.newBuilder()
            .setTunings(List.of(new Tuning(null, "orders", null, null, 4.0)))
            .build();

    assertThat(weeks.watchedFrom(25).commands).isEmpty();
  }

  @Test
  void aYearEndThatWasSeenOnlyOnceIsAlertedButNotCancelled() {
    CoreFixture pipeline =
        new UsualWeeks(376).nightly("close", 2, day -> day % 365 == 10 ? 60 : 8).watchedFrom(375);

    assertThat(pipeline.alerts).isNotEmpty();
    assertThat(pipeline.commands).isEmpty();
  }

  @Test
  void aQuarterEndIsNotCancelledForAnEstimateThatAlwaysRunsHigh() {
    UsualWeeks weeks = new UsualWeeks(100);
    for (int day = 0; day < 100; day++) {
      double attributed = day == 9 ? 20 : 2;
      QueryRow row =
          TestRows.query("q" + day, TestRows.nightly("close", day), at(day, 2), 3 * attributed)
              .build();
      weeks.add(row).add(TestRows.attribution(row, attributed).build());
    }
    CoreFixture pipeline = weeks.imported();
    pipeline.live(
        at(100, 9),
        TestRows.query("now", TestRows.nightly("close", 100), at(100, 2), 56)
            .setStatus(QueryStatus.RUNNING)
            .build());

    assertThat(pipeline.alerts).isNotEmpty();
    assertThat(pipeline.commands).isEmpty();
  }

  /** dbt renders a tag in its project file once, and repeats it until the next deployment. */
  @Test
  void hourlyRunsThatRepeatOneInvocationAreNotOneDearRun() {
    UsualWeeks weeks = new UsualWeeks(17);
    for (int hour = 0; hour < 17 * 24; hour++) {
      RunNotes notes =
          RunNotes.newBuilder(TestRows.NO_NOTES)
              .setInvocation("deployment" + Math.min(hour, 14 * 24) / 4)
              .build();
      weeks.add(
          TestRows.query("q" + hour, TestRows.model("orders"), at(0, hour), 2)
              .setNotes(notes)
              .build());
    }

    assertThat(weeks.watchedFrom(14).alerts).extracting(Alert::getSummary).isEmpty();
  }

  @Test
  void aRunThatWasCancelledDoesNotRaiseTheThreshold() {
    UsualWeeks weeks =
        new UsualWeeks(26).nightly("orders", 2, day -> day == 15 ? 0 : day == 25 ? 60 : 20);
    weeks.add(
        TestRows.query("stopped", TestRows.nightly("orders", 15), at(15, 2), 42)
            .setStatus(QueryStatus.CANCELLED)
            .build());

    assertThat(weeks.watchedFrom(25).commands.get(0).getIssuedAt()).isBefore(at(25, 7.5));
  }

  @Test
  void aModelWithNoRecordIsHeldAgainstTheAccountsDearestModel() {
    for (int cost : List.of(70, 100)) {
      CoreFixture pipeline =
          new UsualWeeks(26)
              .nightly("wide", 2, day -> 40)
              .on("OTHER")
              .nightly("new", 2, day -> day == 25 ? cost : 0)
              .watchedFrom(25);

      assertThat(pipeline.alerts).isNotEmpty();
      assertThat(pipeline.commands.isEmpty()).isEqualTo(cost < 80);
    }
  }

  @Test
  void onePersonsRunawayDoesNotExcuseAnothers() {
    CoreFixture pipeline =
        new UsualWeeks(26)
            .nightly("orders", 2, day -> 2)
            .run(TestRows.user("ANA"), at(15, 3), 150)
            .run(TestRows.user("BO"), at(25, 3), 40)
            .watchedFrom(25);

    assertThat(pipeline.commands.get(0).getUsers()).containsExactly("BO");
  }

  @Test
  void aUsersOrdinaryStatementIsNotCancelledOrListedBesideItsRunaway() {
    UsualWeeks weeks = new UsualWeeks(25);
    for (int day = 0; day < 25; day++) {
      weeks.run(TestRows.user("LOADER"), at(day, 6), 12);
    }
    CoreFixture pipeline = weeks.imported();
    pipeline.live(at(25, 7), running("runaway", 0, 1), running("usual", 6, 2));

    assertThat(pipeline.commands.get(0).getQueryIds()).containsExactly("runaway");
    assertThat(pipeline.incidents().get(0).getTopQueryIds()).containsExactly("runaway");
    assertThat(pipeline.incidents().get(0).getRunningQueryIds()).containsExactly("runaway");
  }

  @Test
  void aResizeGetsNoCommandSinceNoneCouldStopIt() {
    UsualWeeks weeks = new UsualWeeks(22);
    for (int hour = 0; hour < 22 * 24; hour++) {
      QueryRow.Builder row = TestRows.query("q" + hour, TestRows.model("orders"), at(0, hour), 1);
      weeks.add((hour < 21 * 24 ? row : row.setNanocreditsPerHour(credits(64))).build());
    }
    CoreFixture pipeline = weeks.watchedFrom(21);

    assertThat(pipeline.alerts.get(0).getSummary()).endsWith("no command will be sent for it");
    assertThat(pipeline.commands).isEmpty();
  }

  private static QueryRow running(String id, double from, int cluster) {
    return TestRows.query(id, TestRows.user("LOADER"), at(25, from), 8 * (7 - from))
        .setStatus(QueryStatus.RUNNING)
        .setCluster(cluster)
        .build();
  }
}
