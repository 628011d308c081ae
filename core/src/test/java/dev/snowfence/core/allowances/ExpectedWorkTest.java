package dev.snowfence.core.allowances;

import static dev.snowfence.core.TestRows.at;
import static dev.snowfence.core.TestRows.credits;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.CoreFixture;
import dev.snowfence.core.TestRows;
import dev.snowfence.core.UsualWeeks;
import dev.snowfence.core.backtest.Backtest;
import dev.snowfence.events.Alert;
import dev.snowfence.events.AlertEvent;
import dev.snowfence.events.Command;
import dev.snowfence.events.Expectation;
import dev.snowfence.events.Incident;
import dev.snowfence.events.IncidentKind;
import dev.snowfence.events.Labels;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.Settings;
import dev.snowfence.events.Writer;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Three usual weeks of two nightly models, and then what people have announced or marked. */
class ExpectedWorkTest {
  private static final Labels ORDERS = TestRows.nightly("orders", 21);

  private final CoreFixture pipeline = usualWeeks(21).imported();

  private static UsualWeeks usualWeeks(int days) {
    return new UsualWeeks(days).nightly("orders", 2, day -> 1).nightly("items", 1, day -> 1);
  }

  @Test
  void announcedWorkRaisesNothingThoughItsDagAndWarehouseRiseToo() {
    tell(announcement().setWorkload("ORDERS"));

    watch("backfill", ORDERS, 21, 10, 20);

    assertThat(pipeline.incidents()).isEmpty();
    assertThat(pipeline.commands).isEmpty();
  }

  @Test
  void aDagOrAWarehouseCanBeAnnounced() {
    tell(announcement().setWorkload("nightly").setUntil(at(21, 15)));
    tell(announcement().setId("e2").setWarehouse("e*").setFrom(at(21, 16)));

    watch("backfill", ORDERS, 21, 10, 14);
    watch("copy", TestRows.user("ANA"), 21, 16, 22);

    assertThat(pipeline.incidents()).isEmpty();
  }

  @Test
  void anotherWarehousesAnnouncementCoversNothingHere() {
    tell(announcement().setWorkload("orders").setWarehouse("OTHER"));

    watch("backfill", ORDERS, 21, 10, 14);

    assertThat(pipeline.commands).isNotEmpty();
  }

  @Test
  void anotherWorkloadsWasteIsNotHidden() {
    tell(announcement().setWorkload("orders"));

    watch("backfill", ORDERS, 21, 10, 18);
    watch("regression", TestRows.nightly("items", 21), 21, 18, 21);

    assertThat(pipeline.incidents()).extracting(Incident::getCulprit).containsExactly("items");
    assertThat(pipeline.commands.get(0).getQueryIds()).containsExactly("regression");
  }

  @Test
  void passingTheLimitPagesAndIsProof() {
    pipeline.settings = Settings.newBuilder().setProofMultiple(100).build();
    tell(announcement().setWorkload("orders").setLimitNanocredits(credits(40.5)));

    watch("backfill", ORDERS, 21, 10, 15);
    assertThat(pipeline.alerts).isEmpty();
    pipeline.live(at(21, 15.25), running("backfill", ORDERS, 21, 10, 15.25));

    assertThat(pipeline.alerts)
        .singleElement()
        .extracting(Alert::getSummary)
        .asString()
        .contains("orders", "credits that kim expected (expectation e1)");
    assertThat(pipeline.commands)
        .singleElement()
        .extracting(Command::getExceeds)
        .isEqualTo(List.of("e1"));
  }

  @Test
  void aLimitHoldsAfterALongBackfillHasBecomeTheUsual() {
    tell(
        announcement().setWorkload("orders").setUntil(at(60, 0)).setLimitNanocredits(credits(300)));

    for (int day = 21; day < 41; day++) {
      assertThat(pipeline.alerts).isEmpty();
      watch("night" + day, TestRows.nightly("orders", day), day, 2, 4.05);
    }

    assertThat(pipeline.alerts).isNotEmpty();
    assertThat(pipeline.commands).isNotEmpty();
  }

  @Test
  void aLimitHoldsLateInAPeriodOfMonths() {
    tell(announcement().setWorkload("items").setUntil(at(110, 0)).setLimitNanocredits(credits(35)));
    for (int day = 21; day < 101; day++) {
      pipeline.live(
          at(day, 1.2),
          TestRows.query("n" + day, TestRows.nightly("items", day), at(day, 1), 1.45).build());
    }

    assertThat(pipeline.alerts.get(0).getSummary()).contains("passed the 35 credits");
  }

  @Test
  void anOpenIncidentIsResolvedAndReopensBeyondTheLimit() {
    pipeline.live(at(21, 11.1), running("backfill", ORDERS, 21, 10, 11.1));
    tell(
        announcement()
            .setWorkload("orders")
            .setFrom(at(21, 11.15))
            .setLimitNanocredits(credits(6)));

    pipeline.live(at(21, 11.5), running("backfill", ORDERS, 21, 10, 11.5));
    assertThat(pipeline.incidents().get(0).getResolution()).contains("kim", "Backfill");
    assertThat(pipeline.commands).isEmpty();
    pipeline.live(at(21, 11.9), running("backfill", ORDERS, 21, 10, 11.9));

    assertThat(pipeline.alerts)
        .extracting(Alert::getEvent)
        .containsExactly(AlertEvent.OPENED, AlertEvent.RESOLVED, AlertEvent.OPENED);
    assertThat(pipeline.commands).hasSize(1);
  }

  @Test
  void workThatOutlastsItsPeriodIsJudgedByWhatItSpendsAfterIt() {
    tell(announcement().setWorkload("orders").setUntil(at(21, 15.5)));

    watch("backfill", ORDERS, 21, 10, 15.75);
    assertThat(pipeline.alerts).isEmpty();
    pipeline.live(at(21, 17), running("backfill", ORDERS, 21, 10, 17));

    assertThat(pipeline.incidents().get(0).getExcessNanocredits())
        .isBetween(credits(10), credits(12));
  }

  @Test
  void theIdleTimeOfAnnouncedWorkIsExpectedButNotAWarehouseLeftRunning() {
    assertThat(idleAfterShortQueries(20, false)).isNotEmpty();
    assertThat(idleAfterShortQueries(20, true)).isEmpty();
    assertThat(idleAfterShortQueries(11, true))
        .extracting(Incident::getKind)
        .containsExactly(IncidentKind.IDLE);
  }

  /** The warehouse runs from 10:00 to 20:00, and has a loader's queries until some hour. */
  private static List<Incident> idleAfterShortQueries(int until, boolean announced) {
    UsualWeeks weeks =
        usualWeeks(22)
            .meter(
                hour ->
                    hour >= 21 * 24 + 10 && hour < 21 * 24 + 20
                        ? 8
                        : hour % 24 == 1 || hour % 24 == 2 ? 1.1 : 0);
    for (int hour = 10; hour < until; hour++) {
      weeks.run(TestRows.tag("loader"), at(21, hour), 0.1);
    }
    CoreFixture pipeline = new CoreFixture();
    if (announced) {
      pipeline.accept(Expectations.event(announcement().setWorkload("loader").build(), at(21, 9)));
    }
    weeks.events(Writer.IMPORT).forEach(pipeline::accept);
    return pipeline.incidents();
  }

  @Test
  void aLessonLetsTheWorkFinishAndComeAgainButNotAtSeveralTimesTheCost() {
    markWhileRunning();
    watch("close", ORDERS, 21, 10, 13);
    watch("again", TestRows.nightly("orders", 24), 24, 10, 13.25);

    assertThat(pipeline.alerts)
        .extracting(Alert::getEvent)
        .containsExactly(AlertEvent.OPENED, AlertEvent.RESOLVED);
    assertThat(pipeline.commands).isEmpty();

    watch("waste", TestRows.nightly("orders", 26), 26, 10, 19);

    assertThat(pipeline.incidents()).hasSize(2);
    assertThat(pipeline.commands.get(0).getQueryIds()).containsExactly("waste");
  }

  @Test
  void aWithdrawnLessonExcusesNothingMore() {
    Expectation lesson = markWhileRunning();
    watch("close", ORDERS, 21, 10, 13);
    tell(Expectation.newBuilder(lesson).setUntil(at(22, 0)).setWithdrawnBy("kim"));

    watch("again", TestRows.nightly("orders", 24), 24, 10, 13);

    assertThat(pipeline.incidents()).hasSize(2);
  }

  @Test
  void aLessonAboutOneStatementExcusesNoOtherOfItsUser() {
    pipeline.poll(Writer.POLLER, at(21, 14), statement("a", 21));
    mark(at(21, 14));

    pipeline.poll(Writer.POLLER, at(23, 14), statement("a", 23));
    assertThat(pipeline.incidents()).hasSize(1);
    pipeline.poll(Writer.POLLER, at(25, 14), statement("b", 25));

    assertThat(pipeline.incidents()).extracting(Incident::getPattern).containsExactly("a", "b");
  }

  @Test
  void aBacktestHonoursWhatWasAnnounced() {
    Backtest backtest = usualWeeks(22).run(ORDERS, at(21, 10), 40).backtest(true);
    assertThat(backtest.run()).hasSize(1);

    backtest.add(Expectations.event(announcement().setWorkload("orders").build(), at(30, 0)));

    assertThat(backtest.run()).isEmpty();
  }

  private Expectation markWhileRunning() {
    pipeline.live(at(21, 11), running("close", ORDERS, 21, 10, 11));
    return mark(at(21, 11.1));
  }

  private Expectation mark(Instant now) {
    Expectation.Builder lesson =
        Expectations.lessonOf(pipeline.incidents().get(0), now)
            .setId("l1")
            .setWho("kim")
            .setWhy("Close");
    tell(lesson);
    return lesson.build();
  }

  private static Expectation.Builder announcement() {
    return Expectation.newBuilder()
        .setId("e1")
        .setAccount(CoreFixture.ACCOUNT)
        .setFrom(at(21, 0))
        .setUntil(at(22, 0))
        .setAskedAt(at(21, 0))
        .setWho("kim")
        .setWhy("Backfill");
  }

  private void tell(Expectation.Builder expectation) {
    pipeline.accept(Expectations.event(expectation.build(), expectation.getAskedAt()));
  }

  /** Sees a query every half hour and just before its end, at 8 credits an hour. */
  private void watch(String id, Labels labels, int day, double from, double to) {
    for (double now = from + 1.5; now < to; now += 0.5) {
      pipeline.live(at(day, now), running(id, labels, day, from, now));
    }
    pipeline.live(at(day, to), running(id, labels, day, from, to));
  }

  private static QueryRow running(String id, Labels labels, int day, double from, double now) {
    return TestRows.query(id, labels, at(day, from), 8 * (now - from))
        .setStatus(QueryStatus.RUNNING)
        .build();
  }

  private static QueryRow statement(String hash, int day) {
    return TestRows.query("q-" + day, TestRows.user("ANA"), at(day, 10), 24)
        .setQueryHash(hash)
        .build();
  }
}
