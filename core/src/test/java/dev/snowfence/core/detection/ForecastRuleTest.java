package dev.snowfence.core.detection;

import static dev.snowfence.core.detection.HourlySpend.DAY;
import static dev.snowfence.core.detection.HourlySpend.DEFAULTS;
import static dev.snowfence.core.detection.HourlySpend.credits;
import static dev.snowfence.core.detection.HourlySpend.office;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.detection.HourlySpend.Span;
import dev.snowfence.state.Episode;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

/** Day 0 is a Monday, and so is day 35, on which most stories begin. */
class ForecastRuleTest {
  private static final int START = 35 * DAY;

  @Test
  void aSpikeIsReportedInItsFirstHourWithItsFigures() {
    Anomaly anomaly = new HourlySpend(hour -> hour == START ? 17 : 10).judge(START).orElseThrow();

    assertThat(anomaly.measure().hours()).isEqualTo(1);
    assertThat(anomaly.measure().observed()).isEqualTo(credits(17));
    assertThat(anomaly.measure().limit()).isEqualTo(credits(15));
    assertThat(anomaly.excess()).isEqualTo(credits(7));
    assertThat(new HourlySpend(hour -> hour == START ? 14.9 : 10).judge(START)).isEmpty();
  }

  @Test
  void aSmallExcessAddsUpAndEndsWithItsCause() {
    HourlySpend spend = new HourlySpend(hour -> hour >= START && hour < START + 20 ? 13.1 : 10);

    assertThat(spend.incidents(34, 38)).containsExactly(new Span(START + 2, START + 19));
    assertThat(spend.judge(START + 19).orElseThrow().episodes())
        .hasSize(20)
        .extracting(Episode::getExpected)
        .containsOnly(credits(10));
  }

  @Test
  void aLastingChangeIsOneIncidentAndNormalAfterAboutAWeek() {
    for (int seed = 0; seed < 3; seed++) {
      List<Span> incidents =
          new HourlySpend(hour -> hour >= START ? 5.4 : 4).noisy(0.06, seed).incidents(34, 58);

      assertThat(incidents).hasSize(1);
      assertThat(incidents.get(0).opened()).isBetween(START, START + DAY);
      assertThat(incidents.get(0).last()).isBetween(START + 5 * DAY, START + 8 * DAY);
    }
  }

  @Test
  void aNewDailyPeakIsNormalAfterAWeek() {
    HourlySpend spend = new HourlySpend(hour -> hour >= START && hour % DAY == 3 ? 30 : 4);

    assertThat(spend.judge(START + 6 * DAY + 3)).isPresent();
    assertThat(spend.incidents(42, 58)).isEmpty();
  }

  @Test
  void anEarlierIncidentDoesNotHideTheNext() {
    IntToDoubleFunction spend =
        hour ->
            switch (hour / DAY) {
              case 28, 31, 34 -> hour % DAY < 18 ? 200 : 10;
              case 35 -> 18;
              default -> 10;
            };

    assertThat(new HourlySpend(spend).noisy(0.03, 1).incidents(34, 37))
        .extracting(span -> span.opened() / DAY)
        .containsExactly(34, 35);
  }

  @Test
  void aSpikeThatIsOverIsNotReportedAgain() {
    HourlySpend spend = new HourlySpend(hour -> hour == START ? 200 : hour == START + 9 ? 12 : 10);

    assertThat(spend.judge(START + 9)).isEmpty();
  }

  @Test
  void aWeekendAtAWeekdaysPaceAndANightLeftRunning() {
    int sunday = START + 6 * DAY;
    HourlySpend weekend = new HourlySpend(hour -> office(hour >= sunday ? hour % DAY : hour));
    HourlySpend night = new HourlySpend(hour -> hour >= START + 18 ? 30 : office(hour));

    assertThat(weekend.noisy(0.1, 1).judge(sunday + 9)).isPresent();
    assertThat(night.noisy(0.1, 1).judge(START + 19)).isPresent();
  }

  @Test
  void anErraticSeriesHasAWiderLimit() {
    IntToDoubleFunction level = hour -> hour >= START ? 14 : 10;
    IntToDoubleFunction erratic =
        hour -> hour >= START ? 14 : 10 + 3 * StrictMath.sin(2.0 * Math.floorDiv(hour, DAY));

    assertThat(new HourlySpend(level).incidents(35, 36)).hasSize(1);
    assertThat(new HourlySpend(erratic).incidents(35, 36)).isEmpty();
  }

  @Test
  void theFloorHoldsForEachDay() {
    HourlySpend spend = new HourlySpend(hour -> hour >= START ? 0.3 : 0.1);

    assertThat(spend.incidents(35, 41)).isEmpty();
    spend.threshold = HourlySpend.threshold(1, credits(4));
    assertThat(spend.incidents(35, 41)).hasSize(1);
  }

  @Test
  void sensitivityDividesTheMarginDownToTheFloor() {
    HourlySpend spend = new HourlySpend(hour -> hour == START ? 300 : 100);

    spend.threshold = HourlySpend.threshold(2, DEFAULTS.floor());
    assertThat(spend.judge(START).orElseThrow().limit()).isEqualTo(credits(125));
    spend.threshold = HourlySpend.threshold(100, DEFAULTS.floor());
    assertThat(spend.judge(START).orElseThrow().limit()).isEqualTo(credits(105));
  }

  @Test
  void aClockChangeIsOrdinary() {
    for (int shift : new int[] {-1, 1}) {
      assertQuiet(new HourlySpend(hour -> office(hour >= START ? hour + shift : hour)), 34, 60);
    }
  }

  @Test
  void scheduledWorkMayStartHoursEarly() {
    HourlySpend spend = new HourlySpend(hour -> hour % DAY == (hour >= START ? 2 : 9) ? 40 : 2);

    assertThat(spend.judge(START + 2)).isPresent();
    spend.scheduled = true;
    assertQuiet(spend, 35, 45);
  }

  @Test
  void catchingUpIsOrdinaryUpToWhatWasMissed() {
    for (int outage : new int[] {3, 12, 40}) {
      assertQuiet(afterAnOutage(outage, 1), 35, 39);
      assertThat(afterAnOutage(outage, 2).incidents(35, 39)).hasSize(1);
    }
  }

  @Test
  void steadyGrowthIsOrdinary() {
    assertQuiet(
        new HourlySpend(hour -> office(hour) * StrictMath.pow(1.015, hour / 24.0)).noisy(0.1, 1),
        7,
        50);
  }

  @Test
  void aHolidayAndTheReturnFromItAreOrdinary() {
    for (int days : new int[] {1, 7, 12}) {
      HourlySpend spend =
          new HourlySpend(
              hour -> office(hour) * (hour >= START && hour < START + days * DAY ? 0.2 : 1));

      assertQuiet(spend.noisy(0.1, days), 35, 60);
    }
  }

  @Test
  void aWeekOfHistoryIsEnoughWhicheverDayItBegan() {
    for (int day = 0; day < 7; day++) {
      int began = day * DAY + 15;
      int spike = began + 10 * DAY;
      IntToDoubleFunction young = hour -> hour < began ? 0 : office(hour);

      assertQuiet(new HourlySpend(young).noisy(0.1, day), day + 8, day + 18);
      assertThat(new HourlySpend(h -> h == spike ? 150 : young.applyAsDouble(h)).judge(spike))
          .isPresent();
    }
  }

  @Test
  void aWeeklyPeakAndOneEverySecondWeekAreOrdinary() {
    assertQuiet(new HourlySpend(hour -> hour % (7 * DAY) == 50 ? 90 : 3).noisy(0.05, 1), 7, 40);
    assertQuiet(new HourlySpend(hour -> hour % (14 * DAY) == 50 ? 90 : 3).noisy(0.05, 1), 28, 50);
  }

  /** The missed hours' spend, or a multiple of it, follows within two hours. */
  private static HourlySpend afterAnOutage(int hours, double multiple) {
    int back = START + hours;
    return new HourlySpend(
        hour ->
            hour < START || hour >= back + 2 ? 10 : hour < back ? 0 : 10 + 5 * hours * multiple);
  }

  private static void assertQuiet(HourlySpend spend, int fromDay, int toDay) {
    assertThat(spend.incidents(fromDay, toDay)).isEmpty();
  }
}
