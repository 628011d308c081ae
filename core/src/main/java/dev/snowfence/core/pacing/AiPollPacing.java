package dev.snowfence.core.pacing;

import com.google.common.collect.Comparators;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import dev.snowfence.core.ledger.TimeSpan;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.AiUsageRow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Says when to read the AI functions' view, whose credits SHOW WAREHOUSES does not show. Each read
 * wakes the poller's warehouse, so one is due only:
 *
 * <ul>
 *   <li>once for each long query, which shows as a count of running queries that stays raised;
 *   <li>regularly while a warehouse that has used AI lately stays busy, since there one query may
 *       follow another with no change in the count;
 *   <li>as the AI credits of a running query burn.
 * </ul>
 */
public final class AiPollPacing {
  /** The view's delay, and a minute in which to spend something. */
  private static final Duration VISIBLE_AFTER = Duration.ofMinutes(6);

  private static final Duration LONG_QUERY = Duration.ofMinutes(15);
  private static final Duration WHILE_BUSY = Duration.ofMinutes(12);

  /** Long enough to span a weekly job's pause. */
  private static final Duration LATELY = Duration.ofDays(8);

  /** Snowflake revises a running query's rows about this often. */
  private static final Duration SHORTEST_GAP = Duration.ofMinutes(2);

  private static final long BURN_BETWEEN_READS = 3 * Credits.ONE;

  private record RowKey(String queryId, Instant hour, String function, String model) {}

  /** For each busy warehouse, since when it has run at least one query, at least two, and so on. */
  private final Map<String, List<Instant>> runningSince = new HashMap<>();

  private final Map<String, Instant> lastUse = new HashMap<>();
  private final Table<String, RowKey, Long> unfinished = HashBasedTable.create();
  private Instant lastRead = Instant.EPOCH;

  /** Takes the number of running queries of each warehouse that has any. */
  public void observe(Instant now, Map<String, Integer> running) {
    runningSince.keySet().retainAll(running.keySet());
    unfinished.rowKeySet().retainAll(running.keySet());
    for (Map.Entry<String, Integer> warehouse : running.entrySet()) {
      int count = warehouse.getValue();
      List<Instant> since =
          runningSince.computeIfAbsent(warehouse.getKey(), idle -> new ArrayList<>());
      while (since.size() < count) {
        since.add(now);
      }
      since.subList(count, since.size()).clear();
    }
  }

  /** Takes each new or revised row of the view. */
  public void add(String warehouse, AiUsageRow row) {
    lastUse.merge(warehouse, row.getHour(), Comparators::max);
    List<Instant> since = runningSince.get(warehouse);
    if (row.getCompleted()) {
      unfinished.row(warehouse).keySet().removeIf(key -> key.queryId.equals(row.getQueryId()));
    } else if (since != null && row.getHour().plus(Duration.ofHours(1)).isAfter(since.get(0))) {
      RowKey key = new RowKey(row.getQueryId(), row.getHour(), row.getFunction(), row.getModel());
      unfinished.put(warehouse, key, row.getNanocredits());
    }
  }

  public void wasRead(Instant now) {
    lastRead = now;
  }

  /** Whether a read is worth waking the warehouse for. */
  public boolean isDue(Instant now) {
    if (runningSince.isEmpty()) {
      return false;
    }
    return hasLongQuery(now, LONG_QUERY, WHILE_BUSY)
        || (hasPassed(lastRead, SHORTEST_GAP, now) && burnedSinceRead(now) >= BURN_BETWEEN_READS);
  }

  /** Whether a read may show something, and so is worth making while the warehouse is awake. */
  public boolean mayShowMore(Instant now) {
    return !unfinished.isEmpty() || hasLongQuery(now, VISIBLE_AFTER, SHORTEST_GAP);
  }

  private boolean hasLongQuery(Instant now, Duration age, Duration gap) {
    return runningSince.entrySet().stream()
        .anyMatch(
            warehouse -> {
              boolean again =
                  !hasPassed(lastUse.getOrDefault(warehouse.getKey(), Instant.EPOCH), LATELY, now)
                      && hasPassed(lastRead, gap, now);
              return warehouse.getValue().stream()
                  .filter(since -> hasPassed(since, age, now))
                  .anyMatch(since -> again || !hasPassed(since, VISIBLE_AFTER, lastRead));
            });
  }

  /** At the average rate of the running queries' rows. */
  private long burnedSinceRead(Instant now) {
    long burned = 0;
    for (Map.Entry<String, List<Instant>> warehouse : runningSince.entrySet()) {
      Map<RowKey, Long> rows = unfinished.row(warehouse.getKey());
      Instant firstHour = rows.keySet().stream().map(RowKey::hour).reduce(now, Comparators::min);
      Instant from = Comparators.max(firstHour, warehouse.getValue().get(0));
      long credits = rows.values().stream().mapToLong(Long::longValue).sum();
      burned += span(from, now).share(credits, span(lastRead, now));
    }
    return burned;
  }

  private static TimeSpan span(Instant from, Instant to) {
    return new TimeSpan(from.toEpochMilli(), to.toEpochMilli());
  }

  private static boolean hasPassed(Instant from, Duration time, Instant now) {
    return !now.isBefore(from.plus(time));
  }
}
