package dev.snowfence.core.detection;

import static dev.snowfence.core.detection.HourlySpend.DAY;
import static dev.snowfence.core.detection.HourlySpend.credits;
import static dev.snowfence.core.detection.HourlySpend.office;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;

class HourlyForecastTest {
  private static final int NOW = 40 * DAY + 10;

  @Test
  void eachHourOfTheWeekIsExpectedToRepeat() {
    HourlyForecast forecast = new HourlySpend(HourlySpend::office).forecast(NOW).orElseThrow();

    for (int hour = 0; hour < NOW + 9 * DAY; hour++) {
      assertThat(forecast.expected(hour)).isEqualTo(credits(office(hour)));
    }
  }

  @Test
  void theShapeFollowsALevelThatHasLastedAWeek() {
    HourlySpend doubled = new HourlySpend(hour -> office(hour) * (hour >= 33 * DAY ? 2 : 1));

    assertThat(expected(doubled, 39 * DAY + 10)).isEqualTo(credits(30));
    assertThat(expected(doubled, 42 * DAY + 10)).isEqualTo(credits(60));
  }

  @Test
  void steadyGrowthIsCarriedForward() {
    HourlySpend growing = new HourlySpend(hour -> 10 * StrictMath.pow(1.02, hour / 24.0));

    assertThat(expected(growing, NOW))
        .isCloseTo(credits(10 * StrictMath.pow(1.02, NOW / 24.0)), withinPercentage(1));
  }

  @Test
  void theJudgedDayIsNoPartOfItsOwnForecast() {
    assertThat(expected(new HourlySpend(hour -> hour >= 40 * DAY ? 99 : 10), NOW))
        .isEqualTo(credits(10));
  }

  @Test
  void underAWeekOfHistoryGivesNone() {
    HourlySpend young = new HourlySpend(hour -> hour >= 35 * DAY ? 10 : 0);

    assertThat(young.forecast(NOW)).isEmpty();
    assertThat(young.forecast(NOW + DAY)).isPresent();
    assertThat(new HourlySpend(hour -> 0).forecast(NOW)).isEmpty();
  }

  @Test
  void unreadHoursAreNotLearnedAsZero() {
    HourlySpend spend = new HourlySpend(hour -> hour / DAY % 5 == 0 ? 10 : 0);
    spend.readOnDay = day -> day % 5 == 0;
    HourlyForecast forecast = spend.forecast(NOW).orElseThrow();

    assertThat(forecast.expected(NOW)).isEqualTo(credits(10));
    assertThat(forecast.knows(NOW - DAY)).isFalse();
  }

  @Test
  void workThatResumesIsForecastFromBeforeItsPause() {
    HourlySpend paused = new HourlySpend(hour -> hour < 14 * DAY || hour >= NOW ? 10 : 0);

    assertThat(expected(paused, NOW)).isEqualTo(credits(10));
    assertThat(paused.incidents(40, 50)).isEmpty();
  }

  @Test
  void aNightlyJobIsNotContinuous() {
    HourlySpend nightly = new HourlySpend(hour -> hour % DAY < 3 ? 10 : 0);

    assertThat(nightly.forecast(NOW)).isEmpty();
  }

  @Test
  void anEstimateIsForecastFromEarlierEstimates() {
    HourlySpend spend = new HourlySpend(hour -> 10);
    spend.lastHourEstimatedAt = 2;
    HourlyForecast forecast = spend.forecast(NOW).orElseThrow();

    assertThat(forecast.expected(NOW)).isEqualTo(credits(20));
    assertThat(forecast.expected(NOW - 1)).as("once attributed").isEqualTo(credits(10));
    assertThat(spend.judge(NOW)).isEmpty();
  }

  private static long expected(HourlySpend spend, int hour) {
    return spend.forecast(hour).orElseThrow().expected(hour);
  }
}
