package dev.snowfence.core.backtest;

import dev.snowfence.core.store.EpochHours;
import dev.snowfence.events.Origin;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.UsageEvent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Finished queries played forward, as the live function would have shown them. */
final class LiveQueryPlayback {
  private record Cluster(String warehouse, int number) {}

  private record PlaybackQuery(UsageEvent event, QueryRow row, long from, long to) {}

  private final TimeOrderedRows.Cursor unstarted;
  private final List<PlaybackQuery> unreported = new ArrayList<>();

  /** For each cluster, the time up to which its burn has been counted. */
  private final Map<Cluster, Long> counted = new HashMap<>();

  private final List<PlaybackQuery> burning = new ArrayList<>();

  LiveQueryPlayback(TimeOrderedRows queries) {
    unstarted = queries.open();
  }

  /** Moves on to a time, and returns the nanocredits that running queries burned on the way. */
  long advanceTo(long now) {
    unstarted.takeThrough(
        now - 1,
        next -> {
          PlaybackQuery query =
              new PlaybackQuery(
                  next.event(),
                  (QueryRow) next.event().getFact(),
                  next.time().from(),
                  next.time().to());
          unreported.add(query);
          burning.add(query);
        });
    long burned = 0;
    for (PlaybackQuery query : burning) {
      if (query.row.getNanocreditsPerHour() > 0) {
        Cluster cluster = new Cluster(query.event.getWarehouse(), query.row.getCluster());
        long from = Math.max(query.from, counted.getOrDefault(cluster, Long.MIN_VALUE));
        long to = Math.min(query.to, now);
        if (to > from) {
          burned += query.row.getNanocreditsPerHour() / EpochHours.MILLIS * (to - from);
          counted.put(cluster, to);
        }
      }
    }
    burning.removeIf(query -> query.to <= now);
    return burned;
  }

  /** As SHOW WAREHOUSES would count them, at the time moved on to. */
  Map<String, Integer> runningQueries() {
    Map<String, Integer> running = new HashMap<>();
    for (PlaybackQuery query : burning) {
      if (!query.event.getWarehouse().isEmpty()) {
        running.merge(query.event.getWarehouse(), 1, Integer::sum);
      }
    }
    return running;
  }

  /** The queries that are running, and those that have ended since the last call. */
  void report(Origin origin, Consumer<UsageEvent> events) {
    long now = origin.getObservedAt().toEpochMilli();
    for (PlaybackQuery query : unreported) {
      events.accept(
          new UsageEvent(
              query.event.getAccount(), query.event.getWarehouse(), origin, sighting(query, now)));
    }
    unreported.removeIf(query -> query.to <= now);
  }

  /** The live function has no partitions or spill, and a running query's outcome is not known. */
  private static QueryRow sighting(PlaybackQuery query, long now) {
    QueryRow.Builder seen =
        QueryRow.newBuilder(query.row)
            .setPartitionsScanned(null)
            .setPartitionsTotal(null)
            .setBytesSpilledLocal(null)
            .setBytesSpilledRemote(null);
    if (query.to > now) {
      seen.setStatus(QueryStatus.RUNNING)
          .setEndedAt(Instant.ofEpochMilli(now))
          .setExecutionMs(now - query.from)
          .setQueryType("UNKNOWN")
          .setErrorCode(null)
          .setBytesScanned(null)
          .setCloudNanocredits(0);
    }
    return seen.build();
  }
}
