package dev.snowfence.core.detection;

import static dev.snowfence.core.TestRows.at;
import static dev.snowfence.core.TestRows.credits;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.CoreFixture;
import dev.snowfence.core.TestRows;
import dev.snowfence.core.UsualWeeks;
import dev.snowfence.events.Incident;
import dev.snowfence.events.MeterRow;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Month ends, moves and missed runs, each beside the waste that looks like it. Day 0 is 2 March.
 */
class OrdinaryLifeTest {
  private static final Set<Integer> MONTH_ENDS = Set.of(29, 59);
  private static final int END_OF_MAY = 90;

  @ParameterizedTest
  @ValueSource(ints = {-2, 0, 3})
  void aMonthEndThatWasSeenTwiceIsNormalAlsoEarlyOrLate(int daysLate) {
    assertThat(culprits(monthEnd(END_OF_MAY + daysLate, 36), 85)).isEmpty();
  }

  @Test
  void aMonthStartThatIsEarlyNowAndWasLateOnce() {
    Set<Integer> heavy = Set.of(32, 60, 91, 119);
    UsualWeeks weeks =
        new UsualWeeks(121).nightly("balances", 2, day -> heavy.contains(day) ? 30 : 7);
    assertThat(culprits(weeks, 117)).isEmpty();
  }

  @Test
  void aMonthEndsCostInTheMiddleOfTheMonthIsNot() {
    assertThat(culprits(monthEnd(76, 36), 70)).containsExactly("invoices");
  }

  @Test
  void aMonthEndIsJudgedAgainstItsOwnEarlierRuns() {
    assertThat(incidents(monthEnd(END_OF_MAY, 150), 85))
        .extracting(Incident::getCause)
        .containsExactly("a run has cost 150 credits, usually 32");
  }

  @Test
  void aMonthEndThatIsRunAgainTheNextNightsHasUsedItsAllowance() {
    UsualWeeks weeks =
        new UsualWeeks(95)
            .nightly("invoices", 2, day -> MONTH_ENDS.contains(day) || day >= END_OF_MAY ? 32 : 8);
    assertThat(incidents(weeks, 85))
        .extracting(Incident::getStartedAt)
        .containsExactly(at(END_OF_MAY + 1, 2));
  }

  @Test
  void aCloseOfManySmallModelsOverThreeDays() {
    UsualWeeks weeks = new UsualWeeks(95);
    for (int model = 0; model < 8; model++) {
      weeks.nightly("model" + model, model * 0.5, day -> day > 27 && (day + 2) % 30 < 3 ? 4 : 1);
    }
    assertThat(culprits(weeks, 85)).isEmpty();
  }

  @Test
  void aQuarterEndOnAMeterAlone() {
    Set<Integer> quarterEnds = Set.of(29, 120, 212);
    UsualWeeks weeks =
        new UsualWeeks(214).meter(h -> h % 24 > 3 ? 0 : quarterEnds.contains(h / 24) ? 30 : 5);
    assertThat(weeks.imported().incidents())
        .noneMatch(each -> each.getStartedAt().isAfter(at(121, 0)))
        .hasSize(2);
  }

  @Test
  void twoSpikesOfAMeterAreNoRhythmIfTheMonthBeforeHadNone() {
    Set<Integer> spikes = Set.of(45, 75, 106);
    UsualWeeks weeks =
        new UsualWeeks(108).meter(h -> h % 24 > 3 ? 0 : spikes.contains(h / 24) ? 30 : 5);
    assertThat(weeks.imported().incidents()).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(ints = {14, 21})
  void aHeavyNightEveryFewWeeks(int period) {
    UsualWeeks weeks =
        new UsualWeeks(3 * period + 3)
            .nightly(
                "payslips",
                2,
                day -> day == period || day == 2 * period || day == 3 * period + 1 ? 30 : 6);
    assertThat(culprits(weeks, 3 * period - 3)).isEmpty();
  }

  @Test
  void aMonthlyJobThatGoesWrongIsNamedAndItsUsualCostIsGiven() {
    UsualWeeks weeks =
        new UsualWeeks(93)
            .nightly("orders", 0, day -> 6)
            .nightly("tax", 2, day -> MONTH_ENDS.contains(day) ? 30 : day == END_OF_MAY ? 150 : 0);
    assertThat(incidents(weeks, 85))
        .extracting(each -> each.getCulprit() + ": " + each.getCause())
        .containsExactly("tax: a run has cost 150 credits, usually 30");
  }

  @ParameterizedTest
  @CsvSource({"1, 30, 0", "3, 58, 0", "20, 160, 0", "1, 120, 1", "0, 30, 1"})
  void aModelMaySpendWhatItMissedAndNoMore(int nightsMissed, int cost, int incidents) {
    UsualWeeks weeks =
        new UsualWeeks(52)
            .nightly(
                "events",
                2,
                day -> day == 50 ? cost : day < 50 && day >= 50 - nightsMissed ? 0 : 15);
    assertThat(incidents(weeks, 49)).hasSize(incidents);
  }

  @Test
  void aWeeklyFullRefreshThatComesADayLate() {
    UsualWeeks weeks =
        new UsualWeeks(37)
            .nightly("orders", 2, day -> day == 35 || (day < 34 && day % 7 == 6) ? 60 : 6);
    assertThat(culprits(weeks, 33)).isEmpty();
  }

  @Test
  void workThatResumesAfterThreeMonths() {
    UsualWeeks weeks =
        new UsualWeeks(115)
            .nightly("orders", 0, day -> 2)
            .nightly("campaign", 2, day -> day < 20 || day > 110 ? 30 : 0);
    assertThat(culprits(weeks, 110)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 15})
  void aModelThatMovesToAnotherWarehouseAtAnyHour(int hour) {
    assertThat(culprits(moved(hour, 20), 27)).isEmpty();
  }

  @Test
  void aModelThatMovesAndTriplesIsComparedWithItsOldPlace() {
    assertThat(incidents(moved(4, 60), 27))
        .extracting(each -> each.getWarehouse() + ": " + each.getCause())
        .containsExactly("OTHER: 4 runs have cost up to 60 credits each, usually 20");
  }

  @Test
  void aModelThatIsCopiedAndGoesOnInBothPlacesIsNew() {
    UsualWeeks weeks =
        new UsualWeeks(32)
            .nightly("parcels", 4, day -> 20)
            .on("OTHER")
            .nightly("base", 0, day -> 6)
            .nightly("parcels", 4, day -> day < 28 ? 0 : 20);
    assertThat(incidents(weeks, 27)).extracting(Incident::getWarehouse).containsExactly("OTHER");
  }

  @ParameterizedTest
  @CsvSource({"10, 0", "30, 1"})
  void aRenamedMeterKeepsItsHistory(int creditsAfter, int incidents) {
    UsualWeeks weeks = new UsualWeeks(30);
    for (int hour = 0; hour < 30 * 24; hour++) {
      weeks.on(hour < 27 * 24 ? "OLD" : "NEW");
      weeks.add(new MeterRow(at(0, hour), credits(hour < 28 * 24 ? 10 : creditsAfter), 0L, "7"));
    }
    assertThat(incidents(weeks, 26)).hasSize(incidents);
  }

  @Test
  void aMeterThatTakesOverFromOneThatStops() {
    UsualWeeks weeks =
        new UsualWeeks(30)
            .meter(hour -> hour < 27 * 24 ? 10 : 0)
            .on("OTHER")
            .meter(hour -> hour < 27 * 24 ? 5 : 15);
    assertThat(culprits(weeks, 26)).isEmpty();
  }

  @Test
  void anAccountsFirstWeekIsOnlyLearnedThoughEarlierDaysWereRead() {
    UsualWeeks weeks = new UsualWeeks(24);
    for (int day = 20; day < 24; day++) {
      weeks.run(TestRows.model("orders"), at(day, 2), 30);
    }
    assertThat(culprits(weeks, 19)).isEmpty();
  }

  private static UsualWeeks monthEnd(int third, double cost) {
    return new UsualWeeks(95)
        .nightly("invoices", 2, day -> day == third ? cost : MONTH_ENDS.contains(day) ? 32 : 8);
  }

  private static UsualWeeks moved(int hour, double cost) {
    return new UsualWeeks(32)
        .nightly("parcels", 4, day -> day < 28 ? 20 : 0)
        .on("OTHER")
        .nightly("base", 0, day -> 6)
        .nightly("parcels", hour, day -> day < 28 ? 0 : cost);
  }

  private static List<String> culprits(UsualWeeks weeks, int fromDay) {
    return incidents(weeks, fromDay).stream().map(Incident::getCulprit).toList();
  }

  /** An import must find the same ones as a poller, and ordinary work must get no command. */
  private static List<Incident> incidents(UsualWeeks weeks, int fromDay) {
    CoreFixture watched = weeks.watchedFrom(fromDay);
    List<Incident> incidents = since(fromDay, watched);
    assertThat(since(fromDay, weeks.imported()))
        .extracting(Incident::getCulprit)
        .isEqualTo(incidents.stream().map(Incident::getCulprit).toList());
    assertThat(watched.commands).allMatch(command -> !incidents.isEmpty());
    return incidents;
  }

  private static List<Incident> since(int day, CoreFixture pipeline) {
    return pipeline.incidents().stream()
        .filter(each -> each.getStartedAt().isAfter(at(day, 0)))
        .toList();
  }
}
