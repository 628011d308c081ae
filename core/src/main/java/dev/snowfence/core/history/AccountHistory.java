package dev.snowfence.core.history;

import com.google.common.base.Suppliers;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.state.DailySpend;
import dev.snowfence.state.Series;
import dev.snowfence.state.SeriesHour;
import dev.snowfence.state.WarehouseName;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Follows one warehouse's series to where else they have run, and through its renames. */
public final class AccountHistory {
  private final SpendHistory history;
  private final SpendHistoryReader here;
  private final Map<String, SpendHistoryReader> readers = new HashMap<>();
  private final Supplier<List<ScopeKey>> names = Suppliers.memoize(this::names);
  private final Supplier<Long> firstDay;

  AccountHistory(SpendHistory history, SpendHistoryReader here) {
    this.history = history;
    this.here = here;
    firstDay = Suppliers.memoize(() -> history.names.firstDay(here.warehouse().account()));
  }

  /** The series up to an hour. If it came here from another warehouse, it begins there. */
  public SeriesTimeline timeline(Series series, long last) {
    SeriesTimeline local = here.timeline(series, last);
    List<SeriesHour> earlier = earlierHours(local);
    return earlier.isEmpty()
        ? local
        : new SeriesTimeline(
            series, last, Stream.concat(earlier.stream(), local.hours().stream()).toList());
  }

  /** What it spent elsewhere before it came here, in time order. */
  private List<SeriesHour> earlierHours(SeriesTimeline local) {
    long arrival = local.hours().isEmpty() ? local.last() : local.hours().get(0).getHour();
    // A statement runs only where its user does, who is far more often in memory.
    if (arrival < local.first() + EpochHours.A_DAY
        || otherNames(SeriesCatalogue.workloadOf(local.series()), local.last()).isEmpty()
        || ranHereBefore(local.series(), arrival)) {
      return List.of();
    }
    // Where it ran on two warehouses in one hour, the dearer stands for both.
    Map<Long, SeriesHour> earlier = new TreeMap<>();
    for (SeriesTimeline other : elsewhere(local.series(), local.last())) {
      for (SeriesHour hour : isCopied(other, arrival) ? List.<SeriesHour>of() : other.hours()) {
        if (hour.getHour() < arrival) {
          earlier.merge(
              hour.getHour(), hour, (a, b) -> a.getNanocredits() > b.getNanocredits() ? a : b);
        }
      }
    }
    return List.copyOf(earlier.values());
  }

  private boolean ranHereBefore(Series series, long hour) {
    long day = EpochHours.day(hour);
    return days(series, day - SeriesTimeline.DAYS, day - 1).stream()
        .anyMatch(row -> row.getWarehouse().equals(here.warehouse().name()));
  }

  /** Whether the series, up to an hour, begins on another warehouse. */
  public boolean cameFromElsewhere(SeriesTimeline local) {
    return !earlierHours(local).isEmpty();
  }

  /** A scheduled job that goes on in its old place has not moved, and now costs twice. */
  private static boolean isCopied(SeriesTimeline other, long arrival) {
    int hours = (int) (other.last() - arrival);
    SeriesTimeline.Sums credits = other.credits();
    return !SeriesCatalogue.isOfWarehouse(other.series())
        && other.isScheduled()
        && hours >= 2 * EpochHours.A_DAY
        && credits.over(hours, other.last()) * 2 > credits.over(hours, arrival);
  }

  /** The series on each other warehouse that it has used in the five weeks up to an hour. */
  public List<SeriesTimeline> elsewhere(Series series, long last) {
    return otherNames(series, last).stream()
        .map(name -> reader(name).timeline(series, last))
        .toList();
  }

  private Set<String> otherNames(Series series, long last) {
    long today = EpochHours.day(last);
    Set<String> others = new LinkedHashSet<>();
    for (DailySpend row : days(series, today - SeriesTimeline.DAYS, today)) {
      if (!row.getWarehouse().equals(here.warehouse().name())) {
        others.add(row.getWarehouse());
      }
    }
    return others;
  }

  /** Each of the account's warehouses, this one too. */
  public List<SpendHistoryReader> warehouses() {
    return history.names.of(here.warehouse().account()).stream()
        .map(WarehouseName::getName)
        .distinct()
        .map(name -> name.equals(here.warehouse().name()) ? here : reader(name))
        .toList();
  }

  /** A warehouse's own series, such as its meter, on each of the account's other warehouses. */
  public List<SeriesTimeline> ofOtherWarehouses(Series series, long last) {
    return here.warehouse().isService()
        ? List.of()
        : otherWarehouses().map(reader -> reader.timeline(series, last)).toList();
  }

  /** Leaves out the services. */
  public Stream<SpendHistoryReader> otherWarehouses() {
    return history.names.of(here.warehouse().account()).stream()
        .map(WarehouseName::getName)
        .filter(name -> !name.equals(here.warehouse().name()))
        .map(this::reader)
        .filter(reader -> !reader.warehouse().isService());
  }

  public DailyHistory before(Series series, long day) {
    return DailyHistory.before(day, days(series, day - DailyHistory.DAYS, day - 1));
  }

  /**
   * The most that any workload of these kinds has reached on two days before this one. One day
   * would not do, or each runaway would excuse the next.
   */
  public long dearest(
      List<WorkloadKind> kinds, Function<DailyHistory, NavigableMap<Long, Long>> figure, long day) {
    return kinds.stream()
        .flatMap(
            kind ->
                history
                    .daily
                    .dearestOf(here.warehouse().account(), kind, day - DailyHistory.DAYS, day)
                    .stream())
        .collect(Collectors.groupingBy(DailySpend::getName))
        .values()
        .stream()
        .flatMap(
            rows ->
                figure.apply(DailyHistory.before(day, rows)).values().stream()
                    .sorted(Comparator.reverseOrder())
                    .skip(1))
        .reduce(0L, Math::max);
  }

  /** Whether the account had spent anything by this hour's day. */
  public boolean hadSpentBy(long hour) {
    return firstDay.get() <= EpochHours.day(hour);
  }

  /** From one day to another, both included. */
  private List<DailySpend> days(Series series, long first, long last) {
    return history.daily.of(
        SeriesCatalogue.isOfWarehouse(series) ? names.get() : List.of(here.warehouse()),
        series,
        Math.max(first, firstDay.get()),
        last);
  }

  /** This warehouse under each name that it has had. */
  private List<ScopeKey> names() {
    ScopeKey self = here.warehouse();
    Collection<WarehouseName> all = history.names.of(self.account());
    List<String> ids =
        all.stream()
            .filter(each -> each.getName().equals(self.name()))
            .map(WarehouseName::getId)
            .filter(Objects::nonNull)
            .toList();
    return all.stream()
        .filter(
            each ->
                each.getName().equals(self.name())
                    || ids.stream().anyMatch(id -> id.equals(each.getId())))
        .map(each -> new ScopeKey(self.account(), each.getName()))
        .toList();
  }

  private SpendHistoryReader reader(String name) {
    return readers.computeIfAbsent(
        name, unused -> history.of(new ScopeKey(here.warehouse().account(), name)));
  }
}
