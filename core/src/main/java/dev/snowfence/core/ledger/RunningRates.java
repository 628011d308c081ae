package dev.snowfence.core.ledger;

import dev.snowfence.events.AiUsageRow;
import dev.snowfence.events.QueryStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * What the queries that were last seen running in an hour spent in the minute before that, with
 * their AI credits.
 */
public final class RunningRates {
  private static final long MINUTE = 60_000;

  /** A running query's AI credits are revised every two minutes, and at most five behind. */
  private static final long AI_LAG = 7 * MINUTE / 2;

  private final long hour;
  private final List<QueryCharge> charges;
  private final Map<TimeSpan, Map<String, Long>> estimates = new HashMap<>();

  /** The charges are all of the hour's. */
  public RunningRates(long hour, List<QueryCharge> charges) {
    this.hour = hour;
    this.charges = charges;
  }

  public boolean isRunning(LedgerQuery query) {
    return query.row().getStatus() == QueryStatus.RUNNING && query.executing().lastHour() == hour;
  }

  /** In nanocredits an hour. 0 unless it is running. */
  public long of(LedgerQuery query) {
    if (!isRunning(query)) {
      return 0;
    }
    TimeSpan minute = minuteBefore(query.executing().to());
    return query.executing().within(minute).perHour(in(minute).getOrDefault(query.id(), 0L))
        + ofAi(query);
  }

  /** The part that is AI credits. The view gives no recent rate, so this is the query's average. */
  public long ofAi(LedgerQuery query) {
    if (query.aiUsage().isEmpty() || !isRunning(query)) {
      return 0;
    }
    long executed = query.executing().millis();
    return new TimeSpan(0, Math.max(executed - AI_LAG, executed / 2))
        .perHour(query.aiUsage().stream().mapToLong(AiUsageRow::getNanocredits).sum());
  }

  /** The same for some queries together, with those that ended in that minute. */
  public long of(List<QueryCharge> group) {
    OptionalLong seen =
        group.stream()
            .map(QueryCharge::query)
            .filter(this::isRunning)
            .mapToLong(query -> query.executing().to())
            .max();
    if (seen.isEmpty()) {
      return 0;
    }
    TimeSpan minute = minuteBefore(seen.getAsLong());
    Map<String, Long> costs = in(minute);
    return minute.perHour(
            group.stream().mapToLong(charge -> costs.getOrDefault(charge.query().id(), 0L)).sum())
        + group.stream()
            .map(QueryCharge::query)
            .filter(query -> query.executing().to() > minute.from())
            .mapToLong(this::ofAi)
            .sum();
  }

  private TimeSpan minuteBefore(long time) {
    return new TimeSpan(time - MINUTE, time).within(hour);
  }

  private Map<String, Long> in(TimeSpan minute) {
    return estimates.computeIfAbsent(minute, this::estimate);
  }

  private Map<String, Long> estimate(TimeSpan minute) {
    List<LedgerQuery> queries =
        charges.stream()
            .map(QueryCharge::query)
            .filter(query -> query.executing().within(minute).millis() > 0)
            .toList();
    long[] costs = CreditEstimates.in(minute, queries);
    Map<String, Long> byId = new HashMap<>();
    for (int i = 0; i < costs.length; i++) {
      byId.put(queries.get(i).id(), costs[i]);
    }
    return byId;
  }
}
