package dev.snowfence.core.ledger;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import dev.snowfence.columns.QueryFact;
import dev.snowfence.core.blocks.LedgerEntry;
import dev.snowfence.core.blocks.LedgerStore;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.Origin;
import dev.snowfence.events.ProcedureCall;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.RefreshRow;
import dev.snowfence.events.TaskRunRow;
import dev.snowfence.events.Writer;
import dev.snowfence.topics.UsageEvents;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remembers every query once, lists it under its hours, and marks the minutes that a row changes.
 */
public final class QueryLedger {
  /** More than the hours of the longest query. A query's cost must fit in one Kafka record. */
  public static final int MOST_ROWS_A_QUERY = 200;

  private static final long[] NO_HOURS = {};

  private final LedgerStore entries;
  private final ScheduledRuns scheduled;
  private final CallLinks calls;
  private final DirtyHours marks;

  public QueryLedger(StateTables tables, DirtyHours marks) {
    entries = new LedgerStore(tables);
    scheduled = new ScheduledRuns(tables);
    calls = new CallLinks(tables, marks);
    this.marks = marks;
  }

  /** False if the row is refused, as one too many under its query id. */
  public boolean add(ScopeKey warehouse, QueryFact fact) {
    LedgerStore.Slot slot = entries.find(warehouse, fact.id());
    LedgerEntry revised = RowVersions.with(slot.entry(), fact);
    if (revised.attribution().size() + revised.metering().size() + revised.aiUsage().size()
        > MOST_ROWS_A_QUERY) {
      return false;
    }
    if (!revised.equals(slot.entry())) {
      revise(slot, fact.origin().getWriter(), revised);
    }
    // A backtest has all warehouses in one ledger, and is sent no copies.
    UsageEvents.callOf(fact.row()).ifPresent(call -> add(warehouse.account(), fact.origin(), call));
    return true;
  }

  /** Until this is called, the rows that were added are only in memory. */
  public void save() {
    entries.save();
  }

  public void add(String account, Origin origin, ProcedureCall call) {
    calls.add(account, origin, call);
  }

  public void add(String account, Origin origin, RefreshRow row) {
    addScheduled(account, origin, row.getQueryId(), row);
  }

  public void add(String account, Origin origin, TaskRunRow row) {
    addScheduled(account, origin, row.getQueryId(), row);
  }

  private void addScheduled(String account, Origin origin, String id, Object row) {
    if (!scheduled.add(account, id, origin, row)) {
      return;
    }
    for (String name : scheduled.warehouses(account)) {
      ScopeKey warehouse = new ScopeKey(account, name);
      LedgerQuery query = find(warehouse, id);
      if (query != null) {
        mark(origin.getWriter(), warehouse, query);
      }
    }
    calls.markStatements(origin.getWriter(), account, id);
  }

  public @Nullable LedgerQuery find(ScopeKey warehouse, String id) {
    return LedgerQuery.of(entries.find(warehouse, id).entry());
  }

  /** The queries that are charged in an hour, by id, so that their arrival leaves no trace. */
  public List<LedgerQuery> in(ScopeKey warehouse, long hour) {
    List<LedgerQuery> queries = new ArrayList<>();
    for (LedgerEntry entry : entries.under(warehouse, hour)) {
      LedgerQuery query = LedgerQuery.of(entry);
      if (query != null && Longs.contains(query.hours(), hour)) {
        queries.add(query);
      }
    }
    queries.sort(Comparator.comparing(LedgerQuery::id));
    return queries;
  }

  /** The query's row, with the labels that it takes from a refresh, its procedure or its task. */
  public QueryRow labelled(ScopeKey warehouse, LedgerQuery query) {
    Object run = scheduled.find(warehouse.account(), query.id());
    if (run instanceof RefreshRow refresh) {
      return InheritedLabels.refreshing(query.row(), refresh);
    }
    ProcedureCall root = rootOf(warehouse, query);
    QueryRow row = root == null ? query.row() : InheritedLabels.inherited(query.row(), root);
    String rootId = root == null ? query.rootId() : root.getQueryId();
    if (run == null && rootId != null) {
      run = scheduled.find(warehouse.account(), rootId);
    }
    return run instanceof TaskRunRow task ? InheritedLabels.ofTask(row, task) : row;
  }

  /** Attribution names the root. Until it comes, the session shows it. */
  private @Nullable ProcedureCall rootOf(ScopeKey warehouse, LedgerQuery query) {
    String id = query.rootId();
    if (id == null) {
      return calls.spanning(warehouse.account(), query.row());
    }
    LedgerQuery here = find(warehouse, id);
    return here == null ? calls.find(warehouse.account(), id) : UsageEvents.asCall(here.row());
  }

  public @Nullable RefreshRow refreshOf(ScopeKey warehouse, LedgerQuery query) {
    return scheduled.find(warehouse.account(), query.id()) instanceof RefreshRow row ? row : null;
  }

  private void revise(LedgerStore.Slot slot, Writer writer, LedgerEntry revised) {
    LedgerQuery before = LedgerQuery.of(slot.entry());
    LedgerQuery after = requireNonNull(LedgerQuery.of(revised));
    long home = entries.store(slot, revised, after.executing().firstHour());
    if (!after.equals(before)) {
      entries.list(slot, home, before == null ? NO_HOURS : before.hours(), after.hours());
      link(slot.warehouse(), after);
      markChange(writer, slot.warehouse(), before, after, revised.hasChildren());
    }
  }

  private void markChange(
      Writer writer,
      ScopeKey warehouse,
      @Nullable LedgerQuery before,
      LedgerQuery after,
      boolean hasChildren) {
    if (before != null && after.continues(before)) {
      // From its last millisecond, so that the hour in which it was last seen running is settled.
      TimeSpan added = new TimeSpan(before.executing().to() - 1, after.executing().to());
      for (long hour = added.firstHour(); hour <= added.lastHour(); hour++) {
        marks.mark(writer, warehouse, hour, added.minutesIn(hour));
      }
      return;
    }
    if (before != null && !before.executing().equals(after.executing())) {
      mark(writer, warehouse, before);
    }
    mark(writer, warehouse, after);
    if (hasChildren) {
      calls.markChildren(writer, warehouse, after.id());
    }
  }

  private void mark(Writer writer, ScopeKey warehouse, LedgerQuery query) {
    for (long hour : query.hours()) {
      marks.mark(writer, warehouse, hour, query.executing().minutesIn(hour));
    }
  }

  /** Leaves a way back to the query for the rows that may relabel it later. */
  private void link(ScopeKey warehouse, LedgerQuery query) {
    scheduled.addWarehouse(warehouse);
    calls.addQuery(warehouse, query);
    String rootId = query.rootId();
    if (rootId != null) {
      calls.addChild(warehouse, rootId, query.hours());
      LedgerStore.Slot root = entries.find(warehouse, rootId);
      if (!root.entry().hasChildren()) {
        entries.store(root, root.entry().withChildren(), query.hours()[0]);
      }
    }
  }
}
