package dev.snowfence.reporting.savings;

import static dev.snowfence.reporting.filter.UtcDays.DAY_MS;
import static dev.snowfence.reporting.filter.UtcDays.HOUR_MS;

import dev.snowfence.reporting.advice.usage.BusySpans;
import dev.snowfence.reporting.advice.usage.UsagePeriod;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * One day of an account: as it was, or as it would have been without some changes.
 *
 * @param meter each warehouse's nanocredits, as they really were
 */
record ReplayedDay(
    LocalDate date,
    List<DailyWork> work,
    Map<String, DailyBilling> billing,
    Map<String, Long> meter) {

  /** A query that starts this soon after another is taken to have waited for it. */
  private static final long CHAINED_MS = 10_000;

  /** Nanocredits for the time in which queries ran, and for the rest. */
  record Cost(long busy, long idle) {
    long total() {
      return busy + idle;
    }
  }

  ReplayedDay withWork(List<DailyWork> other) {
    return new ReplayedDay(date, other, billing, meter);
  }

  ReplayedDay changing(Predicate<DailyWork> which, UnaryOperator<DailyWork> change) {
    return withWork(work.stream().map(one -> which.test(one) ? change.apply(one) : one).toList());
  }

  ReplayedDay withBilling(String warehouse, DailyBilling other) {
    Map<String, DailyBilling> changed = new HashMap<>(billing);
    changed.put(warehouse, other);
    return new ReplayedDay(date, work, changed, meter);
  }

  List<DailyWork> workOn(String warehouse) {
    return work.stream().filter(one -> one.warehouse().equals(warehouse)).toList();
  }

  boolean explains(String warehouse) {
    DailyBilling known = billing.get(warehouse);
    return known != null && known.explained();
  }

  Cost cost(List<String> warehouses) {
    long busy = 0;
    long idle = 0;
    for (String warehouse : warehouses) {
      DailyBilling terms = billing.get(warehouse);
      if (terms != null) {
        BusySpans spans = busy(workOn(warehouse));
        long busyMs = spans.within(0, DAY_MS);
        busy += UsagePeriod.scaled(terms.rate(), busyMs, HOUR_MS);
        idle += UsagePeriod.scaled(terms.rate(), terms.billedMs(spans) - busyMs, HOUR_MS);
      }
    }
    return new Cost(busy, idle);
  }

  /** A chain of queries keeps its start, and is stretched as its queries are on average. */
  static BusySpans busy(List<DailyWork> work) {
    BusySpans.Builder all = new BusySpans.Builder();
    work.forEach(one -> all.addAll(one.spans()));
    BusySpans chains = all.build().joined(CHAINED_MS);
    double[] really = new double[chains.count()];
    double[] stretched = new double[chains.count()];
    for (DailyWork one : work) {
      int chain = 0;
      for (int i = 0; i < one.spans().count(); i++) {
        while (chains.end(chain) < one.spans().start(i)) {
          chain++;
        }
        long millis = one.spans().end(i) - one.spans().start(i);
        really[chain] += millis;
        stretched[chain] += millis * one.stretch();
      }
    }
    BusySpans.Builder result = new BusySpans.Builder();
    for (int i = 0; i < chains.count(); i++) {
      double factor = really[i] == 0 ? 1 : stretched[i] / really[i];
      result.add(
          chains.start(i),
          chains.start(i) + Math.round((chains.end(i) - chains.start(i)) * factor));
    }
    return result.build().joined(0);
  }
}
