package dev.snowfence.reporting.advice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.events.QueryRow;
import dev.snowfence.reporting.DatabaseFixture;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.reports.ReportName;
import dev.snowfence.reporting.reports.request.ReportRequest;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WarehouseAdviceTest extends AdviceFixture {
  private void tenMinutesEachHour(String warehouse) {
    IntStream.range(0, DAYS * 24).forEach(hour -> query(warehouse, "Medium", hour * 60, 10));
  }

  @Test
  void nineIdleMinutesAnHourAreSavedWhetherTheSettingIsShownOrBorneOutByTheMeter() {
    for (String warehouse : List.of("METERED", "shown\"; --")) {
      tenMinutesEachHour(warehouse);
      meterEachHour(warehouse, 4 * 20.0 / 60);
    }
    show("shown\"; --");

    assertThat(rows(AdviceKind.AUTO_SUSPEND))
        .containsExactly("METERED: 600 s > 60 s, 432", "shown\"; --: 600 s > 60 s, 432");
    assertThat(advice(AdviceKind.AUTO_SUSPEND).get(1).change().text())
        .isEqualTo("ALTER WAREHOUSE \"shown\"\"; --\" SET AUTO_SUSPEND = 60;");
  }

  @Test
  void savingsInferTheSameSettingAsAdvice() {
    // Both wait 300 s after 40 minutes of work, which 180 s nearly fits. Then one is set to 60 s.
    for (int hour = 0; hour < DAYS * 24; hour++) {
      query("KEPT", "Medium", hour * 60, 40);
      query("CHANGED", "Medium", hour * 60, 40);
      fixture.meter("CHANGED", at(hour * 60), rate("Medium") * (hour < 8 * 24 ? 45 : 41) / 60);
    }
    meterEachHour("KEPT", 4 * 45.0 / 60);

    assertThat(rows(AdviceKind.AUTO_SUSPEND)).contains("KEPT: 300 s > 60 s, 192");
    Report savings = fixture.report(ReportName.SAVINGS, ReportRequest.EVERYTHING);
    assertThat(DatabaseFixture.lines(savings, "subject", "basis"))
        .singleElement()
        .asString()
        .startsWith("CHANGED|Its auto-suspend went from 300 s to 60 s, as inferred");
  }

  @Test
  void autoSuspendIsLeftAloneWhereTheEvidenceDoesNotCallForIt() {
    List.of("PROMPT", "GEN2", "NO_METER", "LEFT_ON_ONCE", "BY_HAND", "NO_RESUME")
        .forEach(this::tenMinutesEachHour);
    List.of("PROMPT", "LEFT_ON_ONCE", "BY_HAND")
        .forEach(name -> meterEachHour(name, 4 * 11.0 / 60));
    meterEachHour("GEN2", 1.35 * 4 * 11.0 / 60);
    IntStream.range(200, 240)
        .forEach(hour -> fixture.meter("LEFT_ON_ONCE", at(hour * 60), rate("Medium")));
    meterEachHour("NO_RESUME", 4 * 20.0 / 60);
    show("BY_HAND");
    show("NO_RESUME").row().setAutoResume(false);

    assertThat(rows(AdviceKind.AUTO_SUSPEND)).isEmpty();
  }

  @Test
  void minutesThatTheMeterBooksInANeighbouringHourStillBearTheSettingOut() {
    for (int hour = 0; hour < DAYS * 24; hour += 4) {
      query("BI", "Medium", hour * 60 + 53, 2);
      fixture.meter("BI", at(hour * 60), rate("Medium") * 10 / 60);
      fixture.meter("BI", at(hour * 60 + 60), rate("Medium") * 2 / 60);
    }

    assertThat(rows(AdviceKind.AUTO_SUSPEND)).containsExactly("BI: 600 s > 60 s, 108");
  }

  @Test
  void aWarehouseThatNeverSuspendsIsNamedButSavesNothingWhileItIsUnused() {
    show("SPARE").row().setAutoSuspendSeconds(null);
    show("USED").row().setAutoSuspendSeconds(null);
    tenMinutesEachHour("USED");

    assertThat(rows(AdviceKind.AUTO_SUSPEND))
        .containsExactly("SPARE: never > 60 s, 0", "USED: never > 60 s, 2340");
  }

  @Test
  void aHoleBetweenTwoExportsDoesNotDiluteTheMonth() {
    tenMinutesEachHour("BI");
    query("OTHER", "X-Small", -100 * DAY, 0);
    show("BI");

    assertThat(rows(AdviceKind.AUTO_SUSPEND)).containsExactly("BI: 600 s > 60 s, 432");
  }

  @Test
  void idleTimeAndRefreshesTogetherSaveNoMoreThanTheWarehouseBurns() {
    refreshes("DB.S.A", 0, DAYS * DAY, 5, null);
    refreshes("DB.S.B", 0, DAYS * DAY, 5, null);
    meterEachHour("FRESH", 4);
    show("FRESH");

    // Of about 2,880 credits, 105 seconds an hour remain, which are 84.
    assertThat(rows(AdviceKind.AUTO_SUSPEND)).containsExactly("FRESH: 600 s > 60 s, 1873");
    assertThat(rows(AdviceKind.DYNAMIC_TABLE_LAG))
        .containsExactly("DB.S.A: every 5 min > 1 hour, 462", "DB.S.B: every 5 min > 1 hour, 462");
  }

  @Test
  void aTableThatTurnedRestlessIsPricedAtItsNewPaceFromQueriesAlone() {
    refreshes("DB.S.\"a;b\"", 0, 13 * DAY, 60, null);
    refreshes("DB.S.\"a;b\"", 13 * DAY, DAYS * DAY, 1, null);

    assertThat(rows(AdviceKind.DYNAMIC_TABLE_LAG))
        .containsExactly("DB.S.\"a;b\": every 60 s > 1 hour, 2796");
    assertThat(change(AdviceKind.DYNAMIC_TABLE_LAG))
        .isEqualTo(
            "ALTER DYNAMIC TABLE \"DB\".\"S\".\"a;b\" SET TARGET_LAG = '1 hour'; ALTER WAREHOUSE \"FRESH\" SET AUTO_SUSPEND = 60;");
  }

  @Test
  void aTableThatHasCalmedDownHasNoRow() {
    refreshes("DB.S.T", 12 * DAY, 13 * DAY, 1, 60L);
    refreshes("DB.S.T", 13 * DAY, DAYS * DAY, 60, 3600L);

    assertThat(review().items()).isEmpty();
  }

  @Test
  void refreshesOnAWarehouseThatIsBusyAnywaySaveNothing() {
    refreshes("DB.S.T", 13 * DAY, DAYS * DAY, 1, null);
    query("FRESH", "Medium", 13 * DAY, DAY);

    assertThat(rows(AdviceKind.DYNAMIC_TABLE_LAG)).isEmpty();
  }

  /** Four queries run for half an hour each day, and four more wait for them. */
  private void rush(String warehouse, int days, Consumer<QueryRow.Builder> change) {
    for (int i = 0; i < 4 * days; i++) {
      int minute = (DAYS - 1 - i / 4) * DAY + 540;
      change.accept(query(warehouse, "Medium", minute, 30));
      change.accept(
          query(warehouse, "Medium", minute + 30, 30)
              .setQueuedMs(1_800_000)
              .setStartedAt(at(minute)));
    }
  }

  @Test
  void aDailyQueueNeedsAClusterOrLessAtOnceAndOneBadDayNeedsNothing() {
    rush("BI", DAYS, query -> {});
    rush("DBT", DAYS, query -> query.setLabels(DatabaseFixture.model("orders").build()));
    rush(
        "HEAVY",
        DAYS,
        query -> query.setLabels(DatabaseFixture.model("wide").build()).setBytesSpilledRemote(1L));
    rush("ONCE", 1, query -> {});

    assertThat(advice(AdviceKind.QUEUEING))
        .extracting(one -> one.change().text())
        .containsExactly(
            "ALTER WAREHOUSE \"BI\" SET MAX_CLUSTER_COUNT = 2;",
            "threads: 4",
            "ALTER WAREHOUSE \"HEAVY\" SET MAX_CONCURRENCY_LEVEL = 2;");
    assertThat(rows(AdviceKind.QUEUEING)).contains("BI: 1 cluster > 2 clusters, -62");
  }
}
