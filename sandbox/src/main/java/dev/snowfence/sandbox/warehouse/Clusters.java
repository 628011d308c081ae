package dev.snowfence.sandbox.warehouse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A warehouse's running clusters. Each bills by the second, shared equally among its queries. */
final class Clusters {
  private record Cluster(Instant since, List<SimulatedQuery> queries) {}

  private final EventQueue timeline;
  private final WarehouseMeter meter;
  private final WarehouseType type;
  private final NavigableMap<Integer, Cluster> byNumber = new TreeMap<>();
  private long hourlyRate;
  private Instant sharedUntil = Instant.EPOCH;

  Clusters(EventQueue timeline, WarehouseMeter meter, WarehouseType type) {
    this.timeline = timeline;
    this.meter = meter;
    this.type = type;
  }

  int count() {
    return byNumber.size();
  }

  long hourlyRate() {
    return hourlyRate;
  }

  List<SimulatedQuery> running() {
    return byNumber.values().stream().flatMap(cluster -> cluster.queries().stream()).toList();
  }

  void setHourlyRate(long rate) {
    if (byNumber.isEmpty()) {
      hourlyRate = rate;
    } else {
      change(() -> hourlyRate = rate);
    }
  }

  /** Starts clusters up to this number, and stops the idle ones above it. */
  void keep(int wanted) {
    change(
        () -> {
          IntStream.rangeClosed(1, wanted).forEach(this::started);
          byNumber.tailMap(wanted, false).values().removeIf(this::stopIfIdle);
        });
  }

  /** Runs the query on the first cluster with room, or returns false if all are full. */
  boolean place(SimulatedQuery query, String size, int maxClusters) {
    for (int number = 1; number <= maxClusters; number++) {
      List<SimulatedQuery> queries = started(number).queries();
      if (queries.size() < type.queriesPerCluster) {
        change(() -> queries.add(query));
        query.execute(new SimulatedQuery.Execution(timeline.now(), size, number));
        return true;
      }
    }
    return false;
  }

  void remove(SimulatedQuery query) {
    change(() -> byNumber.values().forEach(cluster -> cluster.queries().remove(query)));
  }

  private Cluster started(int number) {
    return byNumber.computeIfAbsent(
        number, unused -> new Cluster(timeline.now(), new ArrayList<>()));
  }

  private boolean stopIfIdle(Cluster cluster) {
    Duration unpaid =
        Duration.between(timeline.now(), cluster.since().plusSeconds(type.minimumSeconds));
    boolean idle = cluster.queries().isEmpty();
    if (idle && !unpaid.isNegative()) {
      meter.charge(timeline.now(), CreditAccrual.cost(hourlyRate, unpaid));
    }
    return idle;
  }

  private void change(Runnable change) {
    Duration elapsed = Duration.between(sharedUntil, timeline.now());
    for (Cluster cluster : byNumber.values()) {
      for (SimulatedQuery query : cluster.queries()) {
        query.accrue(CreditAccrual.cost(hourlyRate, elapsed) / cluster.queries().size());
      }
    }
    sharedUntil = timeline.now();
    change.run();
    long busy = byNumber.values().stream().filter(cluster -> !cluster.queries().isEmpty()).count();
    meter.setRates(timeline.now(), hourlyRate * count(), hourlyRate * busy);
  }
}
