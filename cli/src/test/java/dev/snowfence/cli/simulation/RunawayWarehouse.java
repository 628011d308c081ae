package dev.snowfence.cli.simulation;

import dev.snowfence.core.CoreFixture;
import dev.snowfence.core.TestRows;
import dev.snowfence.core.ledger.RandomRows;
import dev.snowfence.core.ledger.RandomRows.Truth;
import dev.snowfence.events.Origin;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.warehouse.SimulatedQuery;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A quiet 4X-Large in the sandbox, until someone keeps starting a query of two hours on it. */
final class RunawayWarehouse {

  private final String warehouse;
  private final Sandbox sandbox;
  private final RandomRows truth;
  private final List<SimulatedQuery> attempts = new ArrayList<>();
  private final List<SimulatedQuery> unreported = new ArrayList<>();

  /** Each query is added to the truth as its last row is made. */
  RunawayWarehouse(String warehouse, Sandbox sandbox, RandomRows truth) {
    this.warehouse = warehouse;
    this.sandbox = sandbox;
    this.truth = truth;
    sandbox.createWarehouse(warehouse, WarehouseSize.X4LARGE);
  }

  /** After a history on a Large, the warehouse also looks resized. */
  List<UsageEvent> history(int days, Origin origin, boolean onALarge) {
    List<UsageEvent> events = new ArrayList<>();
    for (int day = 0; day < days; day++) {
      QueryRow.Builder night =
          TestRows.query("night" + day, TestRows.nightly("orders", day), TestRows.at(day, 2), 0.1);
      QueryRow row = (onALarge ? night : on4xLarge(night)).build();
      truth.queries.add(new Truth(warehouse, row, true, null));
      events.add(event(origin, row));
    }
    return events;
  }

  boolean isRunning() {
    return sandbox.read(now -> attempts.stream().anyMatch(query -> query.end().isEmpty()));
  }

  /** A warehouse that is held turns the query away. */
  void retry() {
    if (!isRunning()) {
      SimulatedQuery query =
          sandbox.read(
              now ->
                  now.submit(SubmittedStatement.on(warehouse, Duration.ofHours(2)).by(analyst())));
      attempts.add(query);
      unreported.add(query);
    }
  }

  /** What the live function shows: the running query, and those that ended since the last call. */
  List<UsageEvent> sightings(Origin origin) {
    List<UsageEvent> events =
        unreported.stream().map(query -> event(origin, row(query, origin))).toList();
    unreported.removeIf(query -> query.end().isPresent());
    return events;
  }

  List<UsageEvent> finalRows(Origin origin, Random random) {
    List<UsageEvent> events = new ArrayList<>();
    for (SimulatedQuery query : attempts) {
      QueryRow row = row(query, origin);
      events.add(event(origin, row));
      Long attributed = random.nextBoolean() ? random.nextLong(TestRows.credits(20)) : null;
      if (attributed != null) {
        events.add(event(origin, TestRows.attribution(row, 0).setNanocredits(attributed).build()));
      }
      truth.queries.add(new Truth(warehouse, row, true, attributed));
    }
    return events;
  }

  /** Work is followed across warehouses, so one person's runaways would excuse each other. */
  private String analyst() {
    return "ANA_" + warehouse;
  }

  private QueryRow row(SimulatedQuery query, Origin origin) {
    Instant end = sandbox.read(now -> query.end()).orElse(origin.getObservedAt());
    QueryStatus ending = query.error().isPresent() ? QueryStatus.FAILED : QueryStatus.SUCCEEDED;
    return on4xLarge(TestRows.query(query.id(), TestRows.user(analyst()), query.start(), 0))
        .setStatus(query.end().isPresent() ? ending : QueryStatus.RUNNING)
        .setEndedAt(end)
        .setExecutionMs(Duration.between(query.start(), end).toMillis())
        .build();
  }

  private static QueryRow.Builder on4xLarge(QueryRow.Builder row) {
    return row.setSize("4X-Large").setNanocreditsPerHour(TestRows.credits(128));
  }

  private UsageEvent event(Origin origin, Object fact) {
    return new UsageEvent(CoreFixture.ACCOUNT, warehouse, origin, fact);
  }
}
