package dev.snowfence.core.allowances;

import static java.time.temporal.TemporalAdjusters.dayOfWeekInMonth;

import java.time.LocalDate;
import java.time.temporal.TemporalAdjuster;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A calendar that work may keep to, seen from one day.
 *
 * @param due the days on which such work came, three or more, the latest first
 * @param slack by how many days it may be early or late
 */
record Recurrence(List<Long> due, int slack) {
  private static final int LEAST_OCCURRENCES = 3;
  private static final int LEAST_DAYS = 120;

  /** Wide enough for a month's first working day, and for its last day. */
  private static final int MONTHLY_SLACK = 3;

  private static final int WEEKLY_SLACK = 2;
  private static final int MOST_WEEKS = 6;

  /** Weekly work is left out, since every baseline knows its weekday. */
  static List<Recurrence> through(LocalDate day) {
    List<Recurrence> all = new ArrayList<>();
    all.add(of(day::minusMonths, MONTHLY_SLACK));
    all.add(of(quarters -> day.minusMonths(3L * quarters), MONTHLY_SLACK));
    // Such as the second Tuesday, and the last Friday.
    int fromStart = (day.getDayOfMonth() + 6) / 7;
    int fromEnd = (day.getDayOfMonth() - day.lengthOfMonth()) / 7 - 1;
    for (int ordinal : List.of(fromStart, fromEnd)) {
      TemporalAdjuster weekday = dayOfWeekInMonth(ordinal, day.getDayOfWeek());
      all.add(of(months -> day.minusMonths(months).with(weekday), WEEKLY_SLACK));
    }
    IntStream.rangeClosed(2, MOST_WEEKS)
        .forEach(weeks -> all.add(of(n -> day.minusWeeks((long) n * weeks), WEEKLY_SLACK)));
    return all;
  }

  private static Recurrence of(IntFunction<LocalDate> periodsAgo, int slack) {
    long today = periodsAgo.apply(0).toEpochDay();
    return new Recurrence(
        IntStream.iterate(1, n -> n + 1)
            .takeWhile(
                n ->
                    n <= LEAST_OCCURRENCES
                        || today - periodsAgo.apply(n).toEpochDay() <= LEAST_DAYS)
            .mapToObj(n -> periodsAgo.apply(n).toEpochDay())
            .toList(),
        slack);
  }

  boolean isWithin(int days, long day) {
    return due.stream().anyMatch(each -> Math.abs(day - each) <= days);
  }
}
