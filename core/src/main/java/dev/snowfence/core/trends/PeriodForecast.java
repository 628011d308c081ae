package dev.snowfence.core.trends;

import static java.time.temporal.ChronoUnit.DAYS;

import com.google.common.collect.Comparators;
import dev.snowfence.core.history.Ranks;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;

/**
 * What the days to come will add, in the unit of the spend that it is given. A day is expected to
 * cost the median of its weekday over the last four weeks, scaled by how the last week compared
 * with that. Spend too young for that goes on at its recent mean. Neither repeats a spike.
 */
public final class PeriodForecast {
  private static final int WEEK = 7;
  private static final int WEEKS = 4;
  private static final int LEAST_HISTORY_DAYS = 14;

  /** A young series' day is a spike at this many times the ordinary one. */
  private static final double SPIKE = 3;

  private final Map<LocalDate, ? extends Number> spend;
  private final LocalDate firstDay;
  private final LocalDate today;

  /** For today, tomorrow and so on. */
  private final double[] week;

  /** The data starts on {@code firstDay}. After that, a missing day cost nothing. */
  public PeriodForecast(
      Map<LocalDate, ? extends Number> spend, LocalDate firstDay, LocalDate today) {
    this(spend, firstDay, firstDay, today);
  }

  /** For spend that began on {@code firstDay}, which may be later than the data did. */
  public PeriodForecast(
      Map<LocalDate, ? extends Number> spend,
      LocalDate dataStart,
      LocalDate firstDay,
      LocalDate today) {
    this.spend = spend;
    this.firstDay = firstDay;
    this.today = today;
    week =
        knowsWeekdays()
            ? byWeekday()
            : byMean((int) Math.max(1, Math.min(WEEK, DAYS.between(dataStart, today))));
  }

  /** Whether it rests on two weeks or more. */
  public boolean knowsWeekdays() {
    return knowsWeekdays(firstDay, today);
  }

  public static boolean knowsWeekdays(LocalDate firstDay, LocalDate today) {
    return DAYS.between(firstDay, today) >= LEAST_HISTORY_DAYS;
  }

  public double perDay() {
    return Arrays.stream(week).sum() / WEEK;
  }

  /** What today or a later day will still add. */
  public double on(LocalDate day) {
    return Math.max(0, week[(int) (DAYS.between(today, day) % WEEK)] - spent(day));
  }

  /** The end is exclusive. */
  public double until(LocalDate end) {
    return today.datesUntil(Comparators.max(today, end)).mapToDouble(this::on).sum();
  }

  /** The day that uses up the amount, if that is before the end. */
  public Optional<LocalDate> runsOut(double amount, LocalDate end) {
    return runsOut(List.of(this), amount, today, end);
  }

  /** The same for the sum of forecasts that were made on that day. */
  public static Optional<LocalDate> runsOut(
      List<PeriodForecast> parts, double amount, LocalDate today, LocalDate end) {
    double left = amount;
    for (LocalDate day = today; day.isBefore(end); day = day.plusDays(1)) {
      for (PeriodForecast part : parts) {
        left -= part.on(day);
      }
      if (left <= 0) {
        return Optional.of(day);
      }
    }
    return Optional.empty();
  }

  private double[] byWeekday() {
    double[] usual = new double[WEEK];
    double[] levels = new double[WEEK];
    int known = 0;
    for (int weekday = 0; weekday < WEEK; weekday++) {
      LocalDate latest = today.minusDays(WEEK - weekday);
      usual[weekday] = usual(latest);
      if (usual[weekday] > 0) {
        levels[known++] = spent(latest) / usual[weekday];
      }
    }
    double[] compared = Arrays.copyOf(levels, known);
    // A rise that the last two days do not share is over, however much of the week it took.
    double stillRaised = Math.max(1, last(compared, 2).max().orElse(1));
    double level = Math.min(Ranks.lowerMedian(compared).orElse(1), stillRaised);
    return Arrays.stream(usual).map(day -> day * level).toArray();
  }

  /** A rise counts once it has lasted two days, and until it has been over for a long weekend. */
  private double[] byMean(int count) {
    double[] days = today.minusDays(count).datesUntil(today).mapToDouble(this::spent).toArray();
    double[] sorted = Arrays.stream(days).sorted().toArray();
    double ordinary =
        Math.max(
            Math.min(sorted[count == 2 ? 0 : count / 2], last(days, 3).max().orElseThrow()),
            last(days, 2).min().orElseThrow());
    double mean =
        Arrays.stream(days).map(day -> day > ordinary * SPIKE ? ordinary : day).sum() / count;
    return DoubleStream.generate(() -> mean).limit(WEEK).toArray();
  }

  private static DoubleStream last(double[] values, int count) {
    return Arrays.stream(values).skip(Math.max(0, values.length - count));
  }

  /** Of this day and the same weekday before it. */
  private double usual(LocalDate latest) {
    double[] weeks = new double[(int) Math.min(WEEKS, DAYS.between(firstDay, latest) / WEEK + 1)];
    Arrays.setAll(weeks, back -> spent(latest.minusWeeks(back)));
    return Ranks.lowerMedian(weeks).orElse(0);
  }

  private double spent(LocalDate day) {
    Number amount = spend.get(day);
    return amount == null ? 0 : amount.doubleValue();
  }
}
