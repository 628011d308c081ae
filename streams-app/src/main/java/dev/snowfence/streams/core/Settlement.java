package dev.snowfence.streams.core;

import dev.snowfence.events.Writer;
import dev.snowfence.streams.incidents.Incidents;
import dev.snowfence.streams.ledger.Marks;
import dev.snowfence.streams.state.Warehouse;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The work that follows from a poll's end, in short pieces. The tables are whole after each piece,
 * so a settlement that is dropped and begun again does just what was left. The core must be given
 * no other event until it is finished.
 */
public final class Settlement {
  private final Pricing pricing;
  private final Marks marks;
  private final Incidents incidents;
  private final Incidents.Poll poll;
  private final Writer writer;
  private final Deque<Warehouse> unpriced;
  private final Deque<Warehouse> unjudged;
  private Incidents.@Nullable Walk walk;

  Settlement(Pricing pricing, Incidents incidents, String account, Incidents.Poll poll) {
    this.pricing = pricing;
    this.incidents = incidents;
    this.poll = poll;
    marks = pricing.marks();
    writer = poll.origin().getWriter();
    List<Warehouse> warehouses =
        Stream.concat(
                marks.warehouses(writer, account).stream(), incidents.watched(account).stream())
            .distinct()
            .sorted()
            .map(name -> new Warehouse(account, name))
            .toList();
    unpriced = new ArrayDeque<>(warehouses);
    unjudged = new ArrayDeque<>(warehouses);
  }

  /** Does the next piece. False once it is finished. */
  public boolean advance() {
    while (!unpriced.isEmpty()) {
      if (pricing.priceSome(writer, unpriced.getFirst())) {
        return true;
      }
      unpriced.removeFirst();
    }
    // A routine poll's alerts and commands all follow from its last piece, so none is sent twice.
    while (!unjudged.isEmpty()) {
      judgeSome(unjudged.getFirst());
      if (!poll.isRoutine()) {
        break;
      }
    }
    return !unjudged.isEmpty();
  }

  private void judgeSome(Warehouse warehouse) {
    if (walk == null) {
      walk = incidents.follow(warehouse, marks.hours(writer, warehouse), poll);
    }
    if (!walk.advance()) {
      walk = null;
      marks.clear(writer, warehouse);
      unjudged.removeFirst();
    }
  }
}
