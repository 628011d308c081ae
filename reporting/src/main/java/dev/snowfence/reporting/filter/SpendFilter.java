package dev.snowfence.reporting.filter;

import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeRangeSet;
import dev.snowfence.core.budgets.Budget;
import dev.snowfence.core.owners.Owners;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.tables.DagRuns;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which spend to show: any of the values given for a dimension, in every dimension that has some.
 */
public final class SpendFilter {
  public static final SpendFilter NONE = of(null, null, List.of());

  private final ImmutableSetMultimap<Dimension, String> values;
  private final List<Dimension> labelled;
  private final ImmutableRangeSet<Long> times;
  private final boolean coversAllTime;
  private final @Nullable Ownership ownership;

  private SpendFilter(
      ImmutableSetMultimap<Dimension, String> values,
      ImmutableRangeSet<Long> times,
      @Nullable Ownership ownership) {
    this.ownership = ownership;
    this.values = values;
    this.times = times;
    coversAllTime = times.encloses(Range.closedOpen(Long.MIN_VALUE, Long.MAX_VALUE));
    labelled = List.copyOf(Sets.intersection(values.keySet(), Dimension.LABELS));
  }

  /** The days are inclusive. Each condition is DIMENSION=VALUE; no value means no such label. */
  public static SpendFilter of(
      @Nullable LocalDate from, @Nullable LocalDate to, List<String> where) {
    if (from != null && to != null && from.isAfter(to)) {
      throw new BadRequestException("--from %s is after --to %s. Swap them.".formatted(from, to));
    }
    ImmutableSetMultimap.Builder<Dimension, String> builder = ImmutableSetMultimap.builder();
    for (String condition : where) {
      int equals = condition.indexOf('=');
      if (equals < 0) {
        throw new BadRequestException(
            "'%s' needs the form DIMENSION=VALUE, such as warehouse=ETL.".formatted(condition));
      }
      Dimension dimension = Dimension.parse(condition.substring(0, equals));
      String value = condition.substring(equals + 1);
      builder.put(
          dimension, dimension == Dimension.OWNER && value.isEmpty() ? Owners.UNOWNED : value);
    }
    ImmutableSetMultimap<Dimension, String> values = builder.build();
    ImmutableRangeSet<Long> times =
        ImmutableRangeSet.of(
            Range.closedOpen(
                from == null ? Long.MIN_VALUE : UtcDays.start(from),
                to == null ? Long.MAX_VALUE : UtcDays.end(to)));
    for (Dimension unit : Dimension.TIMES) {
      if (values.containsKey(unit)) {
        RangeSet<Long> named = TreeRangeSet.create();
        values.get(unit).forEach(value -> named.add(period(unit, value)));
        times = times.intersection(named);
      }
    }
    return new SpendFilter(values, times, null);
  }

  /** Everything on these days, both included. */
  public static SpendFilter days(@Nullable LocalDate from, @Nullable LocalDate to) {
    return of(from, to, List.of());
  }

  /** A budget's conditions. Its values are patterns, for {@link LabelPatterns}. */
  public static SpendFilter of(Budget budget) {
    return of(null, null, budget.where());
  }

  /** Needed before anything is read by owner. */
  public SpendFilter under(@Nullable Ownership rules) {
    return new SpendFilter(values, times, rules);
  }

  /** The same conditions on labels and queries, on other days. */
  public SpendFilter during(LocalDate first, LocalDate last) {
    return new SpendFilter(
        ImmutableSetMultimap.copyOf(
            Multimaps.filterKeys(values, unit -> !Dimension.TIMES.contains(unit))),
        of(first, last, List.of()).times,
        ownership);
  }

  /** The same times, with no condition on any label. */
  public SpendFilter timesOnly() {
    return new SpendFilter(
        ImmutableSetMultimap.copyOf(Multimaps.filterKeys(values, Dimension.TIMES::contains)),
        times,
        ownership);
  }

  public Ownership ownership() {
    return requireNonNull(ownership, "The filter has not been given the owner rules");
  }

  private static Range<Long> period(Dimension unit, String value) {
    try {
      if (unit == Dimension.MONTH) {
        YearMonth month = YearMonth.parse(value);
        return Range.closedOpen(UtcDays.start(month.atDay(1)), UtcDays.end(month.atEndOfMonth()));
      }
      if (unit == Dimension.DAY) {
        LocalDate day = LocalDate.parse(value);
        return Range.closedOpen(UtcDays.start(day), UtcDays.end(day));
      }
      long time = OffsetDateTime.parse(value).toInstant().toEpochMilli();
      long hour = time - Math.floorMod(time, UtcDays.HOUR_MS);
      return Range.closedOpen(hour, hour + UtcDays.HOUR_MS);
    } catch (DateTimeParseException e) {
      throw new BadRequestException(
          "Cannot read %s=%s. Write month=2026-03, day=2026-03-09 or hour=2026-03-09T14:00Z."
              .formatted(unit.word(), value));
    }
  }

  public Set<Dimension> dimensions() {
    return values.keySet();
  }

  public ImmutableSetMultimap<Dimension, String> values() {
    return values;
  }

  public Set<String> values(Dimension dimension) {
    return values.get(dimension);
  }

  public boolean accepts(Dimension dimension, @Nullable String value) {
    return !values.containsKey(dimension) || values.containsEntry(dimension, nullToEmpty(value));
  }

  /** A workload matches by its unique name or its readable one. */
  public boolean accepts(LabelSet labels) {
    for (Dimension dimension : labelled) {
      if (!accepts(dimension, labels.get(dimension))
          && !(dimension == Dimension.WORKLOAD && accepts(dimension, labels.workloadName()))) {
        return false;
      }
    }
    return true;
  }

  public boolean coversAllTime() {
    return coversAllTime;
  }

  /** Whether a start was asked for, and it is before this time. */
  public boolean startsBefore(long epochMs) {
    return !covers(Long.MIN_VALUE) && times.intersects(Range.lessThan(epochMs));
  }

  /** The midnight that many days before the first day, or 0 if no start was asked for. */
  public long firstMsLess(int days) {
    return times.isEmpty() || covers(Long.MIN_VALUE)
        ? 0
        : UtcDays.start(UtcDays.of(times.span().lowerEndpoint()).minusDays(days));
  }

  public boolean covers(long epochMs) {
    return coversAllTime || times.contains(epochMs);
  }

  /**
   * A condition on a table with the label columns that the filter names. It tests no owner or DAG
   * run.
   */
  public Sql onLabels() {
    List<Sql> conditions = new ArrayList<>();
    for (Dimension dimension : Sets.intersection(dimensions(), Dimension.STORED)) {
      conditions.add(
          dimension == Dimension.WORKLOAD
              ? Sql.any(List.of(on(dimension, "workload"), on(dimension, "workload_name")))
              : on(dimension, dimension.column()));
    }
    return Sql.all(conditions);
  }

  /** A condition on a table with the columns label_set and dag_run_id, which tests every label. */
  public Sql onLabelIds() {
    List<Sql> conditions = new ArrayList<>();
    if (!Collections.disjoint(dimensions(), Dimension.STORED)) {
      conditions.add(
          Sql.of("label_set IN (SELECT id FROM label_sets WHERE").then(onLabels()).then(")"));
    }
    if (values.containsKey(Dimension.DAG_RUN)) {
      conditions.add(DagRuns.named(values.get(Dimension.DAG_RUN)));
    }
    if (values.containsKey(Dimension.OWNER)) {
      conditions.add(ownership().isAnyOf(values.get(Dimension.OWNER)));
    }
    return Sql.all(conditions);
  }

  /** A condition on a table with a warehouse column. */
  public Sql onWarehouse() {
    return values.containsKey(Dimension.WAREHOUSE)
        ? Sql.in("warehouse", values.get(Dimension.WAREHOUSE))
        : Sql.ALWAYS;
  }

  /** A condition on the view queries, or one made from it. */
  public Sql onQuery() {
    return Sql.all(
        List.of(
            values.containsKey(Dimension.QUERY)
                ? StoredQueries.withIds(values.get(Dimension.QUERY))
                : Sql.ALWAYS,
            values.containsKey(Dimension.PATTERN)
                ? on(Dimension.PATTERN, "query_hash")
                : Sql.ALWAYS));
  }

  /** A condition on a table with the column hour_ms. */
  public Sql onHours() {
    return onTime("hour_ms", "hour_ms");
  }

  /** Holds for what lasts from one column's time to the other's, if any of that time is covered. */
  public Sql onTime(String first, String last) {
    return overlap(times.asRanges(), first, last);
  }

  /** Holds for every hour of each day that the filter covers any of. */
  public Sql onWholeDays() {
    return onWholeDays("hour_ms");
  }

  public Sql onWholeDays(String column) {
    return overlap(wholeDays(), column, column);
  }

  /** In order, and none touches the next. */
  public Set<Range<Long>> wholeDays() {
    if (!values.containsKey(Dimension.HOUR)) {
      return times.asRanges();
    }
    RangeSet<Long> days = TreeRangeSet.create();
    for (Range<Long> range : times.asRanges()) {
      days.add(
          Range.closedOpen(
              UtcDays.start(UtcDays.of(range.lowerEndpoint())),
              UtcDays.end(UtcDays.of(range.upperEndpoint() - 1))));
    }
    return days.asRanges();
  }

  private Sql on(Dimension dimension, String column) {
    return Sql.in("COALESCE(" + column + ", '')", values.get(dimension));
  }

  private Sql overlap(Collection<Range<Long>> ranges, String first, String last) {
    if (coversAllTime()) {
      return Sql.ALWAYS; // A whole table is read sooner without its index.
    }
    String condition = "(" + last + " >= ? AND " + first + " < ?)";
    return Sql.any(
        ranges.stream()
            .map(range -> Sql.of(condition, range.lowerEndpoint(), range.upperEndpoint()))
            .toList());
  }
}
