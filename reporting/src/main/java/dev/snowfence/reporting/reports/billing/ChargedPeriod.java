package dev.snowfence.reporting.reports.billing;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.snowfence.core.prices.PricedLine;
import dev.snowfence.reporting.bill.Bill;
import dev.snowfence.reporting.chargeback.ChargebackBook;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The days that a row of the chargeback holds, and whether they are final.
 *
 * @param state closed, settled, settling, or partial if the days are not whole months
 */
record ChargedPeriod(LocalDate firstDay, LocalDate lastDay, String state) {
  private static final String PARTIAL = "partial";

  /**
   * The period of each month's rows, from days in order. Unless rows are by time, all share one.
   */
  static Map<YearMonth, ChargedPeriod> ofMonths(
      List<LocalDate> days, boolean byTime, Bill bill, ChargebackBook book, LocalDate today) {
    ImmutableListMultimap<YearMonth, LocalDate> months = Multimaps.index(days, YearMonth::from);
    if (byTime || days.isEmpty()) {
      return Maps.toMap(months.keySet(), month -> of(months.get(month), bill, book, today));
    }
    ChargedPeriod whole = of(days, bill, book, today);
    return Maps.toMap(months.keySet(), month -> whole);
  }

  private static ChargedPeriod of(
      List<LocalDate> days, Bill bill, ChargebackBook book, LocalDate today) {
    LocalDate first = days.get(0);
    LocalDate last = days.get(days.size() - 1);
    int inMonths =
        days.stream().map(YearMonth::from).distinct().mapToInt(YearMonth::lengthOfMonth).sum();
    if (days.size() < inMonths || !last.isBefore(today)) {
      return new ChargedPeriod(first, last, PARTIAL);
    }
    Set<LocalDate> open = days.stream().filter(day -> !book.isClosed(day)).collect(toSet());
    boolean settling =
        bill.lines().stream()
            .map(PricedLine::usage)
            .anyMatch(line -> !line.settled() && open.contains(line.day()));
    return new ChargedPeriod(
        first, last, open.isEmpty() ? "closed" : settling ? "settling" : "settled");
  }

  /** A day has the state of its month. */
  ChargedPeriod narrowedTo(LocalDate day) {
    return new ChargedPeriod(day, day, state);
  }

  /** A note on each period that is partial. */
  static List<String> partialMonths(Collection<ChargedPeriod> periods, LocalDate today) {
    return periods.stream()
        .distinct()
        .filter(period -> period.state.equals(PARTIAL))
        .map(
            period ->
                "A month is partial: the figures hold %s to %s%s."
                    .formatted(
                        period.firstDay,
                        period.lastDay,
                        period.lastDay.equals(today) ? ", which is under way" : ""))
        .toList();
  }
}
