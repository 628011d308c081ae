package dev.snowfence.core.trends;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeriodForecastTest {
  private static final LocalDate TODAY = LocalDate.of(2026, 3, 16);

  /** The days are those up to yesterday, after some weeks at 10 a day. */
  private static PeriodForecast after(int weeks, String days) {
    List<Integer> all = new ArrayList<>(Collections.nCopies(7 * weeks, 10));
    Splitter.on(' ').split(days).forEach(day -> all.add(Integer.valueOf(day)));
    LocalDate first = TODAY.minusDays(all.size());
    Map<LocalDate, Integer> spend = new HashMap<>();
    all.forEach(amount -> spend.put(first.plusDays(spend.size()), amount));
    return new PeriodForecast(spend, first, TODAY);
  }

  @ParameterizedTest
  @CsvSource({
    "3, 10 10 10 10 10 10 500, 70",
    "3, 90 90 90 90 90 10 10, 70",
    "3, 10 10 10 20 20 20 20, 140",
    "0, 0 0 0 0 150 0 0, 0",
    "0, 10 10 10 10 10 10 500, 70",
    "0, 90 90 90 90 10 10 10, 70",
    "0, 10 10 10 10 10 0 0, 50",
    "0, 0 0 0 0 0 35 35, 70",
    "0, 10 500, 70",
    "0, 500 10, 70",
    "0, 10, 70"
  })
  void aSpikeIsNotRepeatedButARiseThatLastsIs(int weeks, String days, double nextWeek) {
    assertThat(after(weeks, days).until(TODAY.plusWeeks(1)))
        .isCloseTo(nextWeek, Offset.offset(1e-9));
  }

  @Test
  void anAmountRunsOutOnTheDayThatReachesIt() {
    PeriodForecast forecast = after(4, "10");

    assertThat(forecast.runsOut(30, TODAY.plusDays(3))).contains(TODAY.plusDays(2));
    assertThat(forecast.runsOut(31, TODAY.plusDays(3))).isEmpty();
  }
}
