package dev.snowfence.reporting.savings;

import static dev.snowfence.reporting.filter.UtcDays.DAY_MS;
import static dev.snowfence.reporting.filter.UtcDays.HOUR_MS;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.reporting.advice.replay.AutoSuspendFit;
import dev.snowfence.reporting.advice.usage.BusySpans;
import dev.snowfence.reporting.advice.usage.QueryTraits;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.ResultCursor;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.StoredQueries;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Reads one account's whole, metered days. A day with no query may be a hole, and is left out. */
final class ReplayedDayReader {
  /** There is one for each workload and warehouse, so its identity is a quick key. */
  private static final class Place {
    final DailyWork.Workload workload;
    final String warehouse;

    Place(DailyWork.Workload workload, String warehouse) {
      this.workload = workload;
      this.warehouse = warehouse;
    }
  }

  private static final class Sums {
    final BusySpans.Builder spans = new BusySpans.Builder();
    long leastRate = Long.MAX_VALUE;
    long mostRate;
    long queries;
    long executionMs;
    long partitionsScanned;
    long partitionsTotal;
  }

  private final DatabaseSession session;
  private final String account;
  private final long firstMs;
  private final NavigableMap<Long, Map<Place, Sums>> work = new TreeMap<>();
  private final NavigableMap<Long, Map<String, long[]>> meters = new TreeMap<>();
  private final Map<String, NavigableMap<Long, Long>> autoSuspends = new HashMap<>();
  private final Map<Long, String> sizes = new HashMap<>();

  private ReplayedDayReader(DatabaseSession session, String account, long firstMs) {
    this.firstMs = firstMs;
    this.session = session;
    this.account = account;
  }

  /** From a midnight on. */
  static List<ReplayedDay> read(DatabaseSession session, String account, long firstMs) {
    ReplayedDayReader reader = new ReplayedDayReader(session, account, firstMs);
    reader.readMeters();
    reader.readAutoSuspends();
    reader.readQueries();
    return reader.days();
  }

  private void readMeters() {
    session.scan(
        Sql.of(
            "SELECT warehouse, hour_ms, metered_nanocredits FROM warehouse_hours WHERE metered_nanocredits IS NOT NULL AND account = ? AND hour_ms >= ?",
            account,
            firstMs),
        row -> {
          long hour = row.number(2) / HOUR_MS;
          long[] day =
              meters
                  .computeIfAbsent(hour / 24, unused -> new HashMap<>())
                  .computeIfAbsent(row.textOrEmpty(1), unused -> new long[24]);
          day[(int) (hour % 24)] = row.number(3);
        });
  }

  private void readAutoSuspends() {
    session.scan(
        Sql.of(
            "SELECT warehouse, since_ms, seconds FROM auto_suspend_history JOIN warehouses USING (record_key) WHERE account = ?",
            account),
        row ->
            autoSuspends
                .computeIfAbsent(row.textOrEmpty(1), unused -> new TreeMap<>())
                .put(row.number(2), row.number(3) == 0 ? AutoSuspendFit.NEVER : row.number(3)));
  }

  /** Snowfence's own queries count as load, but their changes are part of its own cost. */
  private void readQueries() {
    Map<String, DailyWork.Workload> workloads = new HashMap<>();
    Map<Map.Entry<String, String>, Place> distinct = new HashMap<>();
    Map<Long, Place> places = new HashMap<>();
    session.scan(
        Sql.of(
            "SELECT id, warehouse, workload, workload_name, workload_kind, tag FROM label_sets WHERE account = ? ORDER BY +hash",
            account),
        row -> {
          DailyWork.Workload workload =
              workloads.computeIfAbsent(
                  row.textOrEmpty(6).startsWith(Saving.OWN_TAG) ? "" : row.textOrEmpty(3),
                  id ->
                      new DailyWork.Workload(
                          id, row.textOrEmpty(4), WorkloadKind.valueOf(row.textOrEmpty(5))));
          String warehouse = row.textOrEmpty(2);
          places.put(
              row.number(1),
              distinct.computeIfAbsent(
                  Map.entry(workload.id(), warehouse), unused -> new Place(workload, warehouse)));
        });
    Map<Long, QueryTraits> traits = QueryTraits.readAll(session);
    session.scan(
        Sql.of(
                """
                SELECT traits, label_set, started_at_ms + elapsed_ms, execution_ms, partitions_scanned,
                  partitions_total
                FROM query_rows WHERE execution_ms > 0 AND
                """)
            .then(StoredQueries.since(firstMs)),
        row -> {
          QueryTraits own = requireNonNull(traits.get(row.number(1)));
          Place place = places.get(row.number(2));
          if (place != null && own.nanocreditsPerHour() > 0) {
            add(place, own, row);
          }
        });
  }

  private void add(Place place, QueryTraits traits, ResultCursor row) {
    long end = row.number(3);
    long start = end - row.number(4);
    long rate = traits.nanocreditsPerHour();
    sizes.putIfAbsent(rate, traits.size());
    for (long midnight = Math.max(firstMs, start / DAY_MS * DAY_MS);
        midnight < end;
        midnight += DAY_MS) {
      Sums sums =
          work.computeIfAbsent(midnight / DAY_MS, unused -> new LinkedHashMap<>())
              .computeIfAbsent(place, unused -> new Sums());
      sums.spans.add(Math.max(0, start - midnight), Math.min(DAY_MS, end - midnight));
      sums.leastRate = Math.min(sums.leastRate, rate);
      sums.mostRate = Math.max(sums.mostRate, rate);
      if (start >= midnight) {
        sums.queries++;
        sums.executionMs += end - start;
        sums.partitionsScanned += row.number(5);
        sums.partitionsTotal += row.number(6);
      }
    }
  }

  private List<ReplayedDay> days() {
    List<ReplayedDay> days = new ArrayList<>();
    if (!work.isEmpty() && !meters.isEmpty()) {
      work.headMap(Math.min(work.lastKey(), meters.lastKey()))
          .forEach(
              (day, sums) ->
                  days.add(
                      day(
                          day,
                          sums,
                          days.isEmpty() ? Map.of() : days.get(days.size() - 1).billing())));
    }
    return days;
  }

  /** A warehouse that ran nothing is taken to be as it last was. */
  private ReplayedDay day(long day, Map<Place, Sums> sums, Map<String, DailyBilling> earlier) {
    Map<String, long[]> hours = meters.getOrDefault(day, Map.of());
    Map<String, Long> meter = new HashMap<>();
    hours.forEach((warehouse, credits) -> meter.put(warehouse, Arrays.stream(credits).sum()));
    Map<String, DailyBilling> billing = new HashMap<>();
    earlier.forEach(
        (warehouse, last) ->
            billing.put(warehouse, last.explainedIf(meter.getOrDefault(warehouse, 0L) == 0)));

    List<DailyWork> all = new ArrayList<>();
    SetMultimap<String, Long> rates = HashMultimap.create();
    sums.forEach(
        (place, one) -> {
          rates.put(place.warehouse, one.leastRate);
          rates.put(place.warehouse, one.mostRate);
          all.add(
              new DailyWork(
                  place.workload,
                  place.warehouse,
                  one.spans.build().joined(0),
                  one.queries,
                  one.executionMs,
                  one.partitionsScanned,
                  one.partitionsTotal,
                  1));
        });
    all.sort(
        (one, other) -> {
          int order = one.workload().id().compareTo(other.workload().id());
          return order != 0 ? order : one.warehouse().compareTo(other.warehouse());
        });
    ListMultimap<String, DailyWork> byWarehouse = Multimaps.index(all, DailyWork::warehouse);
    for (String warehouse : rates.keySet()) {
      long rate = Collections.min(rates.get(warehouse));
      NavigableMap<Long, Long> shown = autoSuspends.getOrDefault(warehouse, new TreeMap<>());
      Map.Entry<Long, Long> setting = shown.lowerEntry((day + 1) * DAY_MS);
      boolean reset =
          setting != null && setting.getKey() > Math.max(day * DAY_MS, shown.firstKey());
      boolean steady = rates.get(warehouse).size() == 1 && !reset;
      DailyBilling fit =
          DailyBilling.fit(
              requireNonNull(sizes.get(rate)),
              rate,
              setting == null ? null : setting.getValue(),
              ReplayedDay.busy(byWarehouse.get(warehouse)),
              hours.getOrDefault(warehouse, new long[24]));
      billing.put(warehouse, fit.explainedIf(steady && fit.explained()));
    }
    return new ReplayedDay(LocalDate.ofEpochDay(day), all, billing, meter);
  }
}
