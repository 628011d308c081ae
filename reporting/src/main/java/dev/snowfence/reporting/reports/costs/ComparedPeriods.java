package dev.snowfence.reporting.reports.costs;

import static java.time.temporal.ChronoUnit.DAYS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import dev.snowfence.core.sources.SourceTimings;
import dev.snowfence.events.Source;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.filter.BadRequestException;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.StoredHourRange;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.RoundedValues;
import dev.snowfence.reporting.reports.request.ReportInput;
import dev.snowfence.reporting.reports.request.ReportRequest;
import dev.snowfence.reporting.tables.SourceState;
import dev.snowfence.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A period and the one before it. Where an account's queries do not reach the end of the later one,
 * both are cut to the same length, so that a period under way is not set against a whole one.
 *
 * @param earlier the first day of the earlier period, which ends where the later begins
 * @param ends for each account, the time up to which its queries are all there
 */
record ComparedPeriods(LocalDate earlier, LocalDate first, LocalDate last, Map<String, Long> ends) {
  private static final int USUAL_DAYS = 7;

  /** A month follows the month before, and other days follow as many days. */
  static ComparedPeriods of(ReportInput input, Map<String, Long> ends) {
    ReportRequest request = input.request();
    Set<String> months = input.filter().values(Dimension.MONTH);
    if (months.isEmpty()) {
      LocalDate last = requireNonNullElse(request.to(), lastWholeDay(input, ends));
      LocalDate first = requireNonNullElse(request.from(), last.minusDays(USUAL_DAYS - 1));
      last = Comparators.max(first, last);
      return new ComparedPeriods(first.minusDays(DAYS.between(first, last) + 1), first, last, ends);
    }
    if (months.size() > 1 || request.from() != null || request.to() != null) {
      throw new BadRequestException(
          "Movers compares one period with the one before. Give one month, or --from and --to.");
    }
    YearMonth month = YearMonth.parse(Iterables.getOnlyElement(months));
    return new ComparedPeriods(
        month.minusMonths(1).atDay(1), month.atDay(1), month.atEndOfMonth(), ends);
  }

  private static LocalDate lastWholeDay(ReportInput input, Map<String, Long> ends) {
    return Comparators.min(input.today(), UtcDays.of(Collections.max(ends.values()))).minusDays(1);
  }

  /**
   * Up to when the queries of each account that the filter accepts are all there. A poll has those
   * that the view had time to list. An export may end part way through its last hour.
   */
  static Map<String, Long> endsOfQueries(DatabaseSession session, SpendFilter filter) {
    Map<String, Long> ends = new TreeMap<>();
    for (StoredHourRange hours : StoredHourRange.read(session, "queries > 0")) {
      long end = hours.lastMs() + UtcDays.HOUR_MS;
      ends.put(hours.account(), end % UtcDays.DAY_MS == 0 ? end : hours.lastMs());
    }
    Duration delay = SourceTimings.delay(Source.QUERY_HISTORY);
    for (var read :
        SourceState.times(session, Source.QUERY_HISTORY, SourceState::readTo).entrySet()) {
      long listed = read.getValue().minus(delay).truncatedTo(ChronoUnit.HOURS).toEpochMilli();
      // Queries well beyond the last poll were imported since.
      ends.computeIfPresent(
          read.getKey(), (account, end) -> end > listed + UtcDays.DAY_MS ? end : listed);
    }
    ends.keySet().removeIf(account -> !filter.accepts(Dimension.ACCOUNT, account));
    return ends;
  }

  boolean hasBegun() {
    return Collections.max(ends.values()) > UtcDays.start(first);
  }

  boolean isLater(long timeMs) {
    return timeMs >= UtcDays.start(first);
  }

  /** How long after the start of its period. */
  long offset(long timeMs) {
    return timeMs - UtcDays.start(isLater(timeMs) ? first : earlier);
  }

  boolean compares(String account, long hourMs) {
    return !isCut(account) || offset(hourMs) < length(account);
  }

  /** The days that are compared only up to some hour. */
  Set<LocalDate> daysCut() {
    Set<LocalDate> days = new TreeSet<>();
    for (String account : ends.keySet()) {
      if (isCut(account) && length(account) % UtcDays.DAY_MS != 0) {
        long whole = length(account) / UtcDays.DAY_MS;
        days.addAll(List.of(earlier.plusDays(whole), first.plusDays(whole)));
      }
    }
    return days;
  }

  private boolean isCut(String account) {
    return ends.getOrDefault(account, Long.MAX_VALUE) < UtcDays.end(last);
  }

  /** Of both periods, once they are cut. The month before may be the shorter. */
  private long length(String account) {
    long reached = requireNonNull(ends.get(account)) - UtcDays.start(first);
    return Math.max(0, Math.min(reached, UtcDays.start(first) - UtcDays.start(earlier)));
  }

  /** Says what is compared. */
  List<String> notes() {
    List<String> notes = new ArrayList<>();
    long more = DAYS.between(first, last) + 1 - DAYS.between(earlier, first);
    notes.add(
        "Credits of %s to %s, against %s to %s%s. Idle time counts for the workload that ran last before it."
            .formatted(
                first,
                last,
                earlier,
                first.minusDays(1),
                more == 0 || ends.keySet().stream().allMatch(this::isCut)
                    ? ""
                    : ", which is %s %s"
                        .formatted(
                            Text.count(Math.abs(more), "day"), more > 0 ? "shorter" : "longer")));
    ends.forEach(
        (account, end) -> {
          if (isCut(account)) {
            notes.add(
                "The queries%s are whole only up to %s, so %s."
                    .formatted(
                        ends.size() == 1 ? "" : " of account " + account,
                        RoundedValues.of(Content.TIME, Instant.ofEpochMilli(end)),
                        length(account) == 0
                            ? "they are left out of both periods"
                            : "the first %s of each period are compared"
                                .formatted(span(length(account)))));
          }
        });
    return notes;
  }

  private static String span(long ms) {
    String days = Text.count(ms / UtcDays.DAY_MS, "day");
    String hours = Text.count(ms % UtcDays.DAY_MS / UtcDays.HOUR_MS, "hour");
    return ms < UtcDays.DAY_MS ? hours : ms % UtcDays.DAY_MS == 0 ? days : days + " and " + hours;
  }
}
