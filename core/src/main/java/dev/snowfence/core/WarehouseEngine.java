package dev.snowfence.core;

import dev.snowfence.columns.QueryFact;
import dev.snowfence.core.evidence.QuerySampler;
import dev.snowfence.core.expiry.ExpiredHours;
import dev.snowfence.core.expiry.Horizons;
import dev.snowfence.core.ledger.AccountRowLedger;
import dev.snowfence.core.ledger.DirtyHours;
import dev.snowfence.core.ledger.LedgerQuery;
import dev.snowfence.core.ledger.QueryCosts;
import dev.snowfence.core.ledger.QueryLedger;
import dev.snowfence.core.ledger.WarehouseMeters;
import dev.snowfence.core.ledger.WarehouseStates;
import dev.snowfence.core.services.ServiceLedger;
import dev.snowfence.core.store.Publisher;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.core.suspension.SuspendPlanner;
import dev.snowfence.core.windows.HourlyWindows;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.Expectation;
import dev.snowfence.events.ExpiredHour;
import dev.snowfence.events.ExpiredHourPart;
import dev.snowfence.events.Expiry;
import dev.snowfence.events.MeterRow;
import dev.snowfence.events.Origin;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.ProcedureCall;
import dev.snowfence.events.RefreshRow;
import dev.snowfence.events.ServiceHourRow;
import dev.snowfence.events.TaskRunRow;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.WarehouseEventRow;
import dev.snowfence.events.WarehouseRow;
import dev.snowfence.events.WarehouseSetup;
import dev.snowfence.events.Writer;
import dev.snowfence.state.Change;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * The first stage: the costs of one partition's warehouses, and the changes that the {@link
 * AccountEngine} needs. Rows are only recorded; the end of their poll prices what they touched,
 * which keeps a backfill linear.
 */
public final class WarehouseEngine {
  private final QueryLedger ledger;
  private final WarehouseMeters meters;
  private final AccountRowLedger accountRows;
  private final ServiceLedger services;
  private final WarehouseStates states;
  private final HourPricing pricing;
  private final SuspendPlanner suspensions;
  private final DirtyHours marks;
  private final Horizons horizons;
  private final ExpiredHours expired;
  private final Consumer<Change> changes;

  /** That of the last event, which the next mostly shares. */
  private ScopeKey warehouse = new ScopeKey("", "");

  public WarehouseEngine(StateTables tables, Publisher publisher, Consumer<Change> changes) {
    this.changes = changes;
    marks = new DirtyHours(tables, "price");
    ledger = new QueryLedger(tables, marks);
    horizons = new Horizons(tables);
    expired = new ExpiredHours(tables, marks);
    meters = new WarehouseMeters(tables, marks);
    accountRows = new AccountRowLedger(tables, publisher);
    services = new ServiceLedger(tables, marks, publisher);
    states = new WarehouseStates(tables, publisher);

    suspensions = new SuspendPlanner(tables, ledger, states);
    pricing =
        new HourPricing(
            marks,
            meters,
            services,
            new QueryCosts(tables, ledger, publisher),
            new HourlyWindows(tables, publisher),
            new QuerySampler(ledger),
            expired,
            changes);
  }

  /**
   * Takes events that are stored together, so many cost less than each alone. False if any is
   * refused: a late one, one row too many under a query id, or an expired hour that is not whole.
   */
  public boolean accept(List<UsageEvent> events) {
    boolean accepted = true;
    for (UsageEvent event : events) {
      accepted &= accept(event);
    }
    ledger.save();
    return accepted;
  }

  private boolean accept(UsageEvent event) {
    if (!warehouse.name().equals(event.getWarehouse())
        || !warehouse.account().equals(event.getAccount())) {
      warehouse = new ScopeKey(event.getAccount(), event.getWarehouse());
    }
    Origin origin = event.getOrigin();
    Object fact = event.getFact();
    QueryFact ofQuery = QueryFact.of(origin, fact);
    if (ofQuery != null) {
      return !isLate(event) && ledger.add(warehouse, ofQuery);
    } else if (fact instanceof ExpiredHourPart part) {
      return expired.add(warehouse, origin, part);
    } else if (fact instanceof Expiry expiry) {
      horizons.add(event.getAccount(), expiry);
      forward(event); // Only so that the progress shows it.
    } else if (fact instanceof RefreshRow row) {
      ledger.add(event.getAccount(), origin, row);
    } else if (fact instanceof TaskRunRow row) {
      ledger.add(event.getAccount(), origin, row);
    } else if (fact instanceof ProcedureCall call) {
      ledger.add(event.getAccount(), origin, call);
    } else if (fact instanceof MeterRow row) {
      meters.add(warehouse, origin, row);
    } else if (fact instanceof WarehouseRow row) {
      meters.add(warehouse, origin, row);
      states.add(warehouse, origin, row);
      forward(event);
    } else if (fact instanceof WarehouseSetup setup) {
      states.add(warehouse, origin, setup);
    } else if (fact instanceof ServiceHourRow row) {
      services.add(event.getAccount(), origin, row);
    } else if (AccountRowLedger.takes(fact)) {
      accountRows.add(event.getAccount(), origin, fact);
    } else if (fact instanceof ActionRecord
        || fact instanceof WarehouseEventRow
        || fact instanceof Expectation) {
      forward(event);
    } else if (fact instanceof PollEnd) {
      begin(event).finish();
    }
    return true;
  }

  /** Whether it is a row of a query that started on an expired day. */
  public boolean isLate(UsageEvent event) {
    return horizons.isLate(event);
  }

  /** The last hour that a query is charged in. Empty if the ledger does not have it. */
  public OptionalLong lastHourOf(ScopeKey warehouse, String queryId) {
    LedgerQuery query = ledger.find(warehouse, queryId);
    return query == null ? OptionalLong.empty() : Arrays.stream(query.hours()).max();
  }

  /** What must be kept of an hour if its queries are not. It changes nothing. */
  public ExpiredHour expire(ScopeKey warehouse, long hour) {
    return pricing.expire(warehouse, hour);
  }

  /** For a caller that prices a poll's end piece by piece, in place of accepting it. */
  public PollWork begin(UsageEvent end) {
    Writer writer = end.getOrigin().getWriter();
    Deque<ScopeKey> unpriced =
        new ArrayDeque<>(
            marks.warehouses(writer, end.getAccount()).stream()
                .sorted()
                .map(name -> new ScopeKey(end.getAccount(), name))
                .toList());
    return () -> {
      for (; !unpriced.isEmpty(); unpriced.removeFirst()) {
        if (pricing.priceSome(writer, unpriced.getFirst())) {
          return true;
        }
      }
      suspensions.plan(end).forEach(plan -> changes.accept(new Change(List.of(plan))));
      forward(end);
      return false;
    };
  }

  /** The account stage gets the event as it is, in order with this partition's other changes. */
  private void forward(UsageEvent event) {
    changes.accept(new Change(List.of(event)));
  }
}
