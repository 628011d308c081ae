package dev.snowfence.core.ledger;

import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.Publisher;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.credits.Amounts;
import dev.snowfence.events.Amount;
import dev.snowfence.events.QueryCost;
import dev.snowfence.events.QueryHour;
import dev.snowfence.events.QueryRow;
import dev.snowfence.state.Nanocredits;
import dev.snowfence.topics.Topics;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Prices the queries of marked hours, and publishes those that touch a marked minute. */
public final class QueryCosts {
  private record LabelledQuery(LedgerQuery query, QueryRow row) {}

  private final QueryLedger ledger;
  private final Publisher publisher;

  /** By hour, for queries that cross one: pricing an hour must not need its neighbours. */
  private final StateTable<Nanocredits> estimates;

  public QueryCosts(StateTables tables, QueryLedger ledger, Publisher publisher) {
    estimates = tables.open("estimate", Nanocredits.class);
    this.ledger = ledger;
    this.publisher = publisher;
  }

  public Batch batch(ScopeKey warehouse) {
    return new Batch(warehouse);
  }

  /** Some hours of a warehouse. A query that crosses hours is published once, after them all. */
  public final class Batch {
    private final ScopeKey warehouse;
    private final Map<String, LabelledQuery> crossing = new LinkedHashMap<>();

    private Batch(ScopeKey warehouse) {
      this.warehouse = warehouse;
    }

    /** Returns all of the hour's charges. */
    public List<QueryCharge> price(DirtyHour mark) {
      List<LedgerQuery> queries = ledger.in(warehouse, mark.hour());
      return price(mark, queries, CreditEstimates.in(TimeSpan.ofHour(mark.hour()), queries));
    }

    /** For an expired hour, which has only the queries that went on past the horizon. */
    public void priceAt(DirtyHour mark, Map<String, Long> finalEstimates) {
      List<LedgerQuery> queries = ledger.in(warehouse, mark.hour());
      var unused =
          price(
              mark,
              queries,
              queries.stream()
                  .mapToLong(query -> finalEstimates.getOrDefault(query.id(), 0L))
                  .toArray());
    }

    private List<QueryCharge> price(DirtyHour mark, List<LedgerQuery> queries, long[] estimated) {
      long hour = mark.hour();
      List<QueryCharge> charges = new ArrayList<>(queries.size());
      for (int i = 0; i < queries.size(); i++) {
        LedgerQuery query = queries.get(i);
        QueryRow row = ledger.labelled(warehouse, query);
        Amount amount = query.amountIn(hour, estimated[i]);
        charges.add(new QueryCharge(query, row.getLabels(), amount, estimated[i]));
        if (!publisher.takesCosts() || (query.executing().minutesIn(hour) & mark.minutes()) == 0) {
          continue;
        }
        if (query.hours().length == 1) {
          publish(query, row, amount, List.of(new QueryHour(EpochHours.start(hour), amount)));
        } else {
          estimates.put(warehouse.key(hour, query.id()), new Nanocredits(estimated[i]));
          crossing.put(query.id(), new LabelledQuery(query, row));
        }
      }
      return charges;
    }

    public void finish() {
      for (LabelledQuery labelled : crossing.values()) {
        LedgerQuery query = labelled.query;
        List<QueryHour> parts = new ArrayList<>();
        Amount total = Amounts.ZERO;
        for (long hour : query.hours()) {
          Nanocredits estimate = estimates.get(warehouse.key(hour, query.id()));
          Amount amount = query.amountIn(hour, estimate == null ? 0 : estimate.getValue());
          parts.add(new QueryHour(EpochHours.start(hour), amount));
          total = Amounts.plus(total, amount);
        }
        publish(query, labelled.row, total, parts);
      }
    }

    private void publish(LedgerQuery query, QueryRow row, Amount total, List<QueryHour> hours) {
      publisher.publish(
          Topics.QUERY_COSTS,
          warehouse.key(query.id()),
          new QueryCost(
              warehouse.account(),
              warehouse.name(),
              row,
              total,
              hours,
              ledger.refreshOf(warehouse, query)));
    }
  }
}
