package dev.snowfence.core.ledger;

import static java.util.Comparator.comparing;
import static java.util.Comparator.reverseOrder;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.snowfence.core.blocks.QueryIds;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.SparseTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.Origin;
import dev.snowfence.events.ProcedureCall;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.Writer;
import dev.snowfence.state.CallLink;
import dev.snowfence.state.ChildHours;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An account's procedure calls, and the statements that ran under each. */
final class CallLinks {
  private static final CallLink UNKNOWN = new CallLink(null, null, List.of());

  private static final Comparator<ProcedureCall> OUTERMOST_FIRST =
      comparing(ProcedureCall::getStartedAt)
          .thenComparing(ProcedureCall::getEndedAt, reverseOrder())
          .thenComparing(ProcedureCall::getQueryId);

  private final SparseTable<CallLink> links;
  private final SessionCalls sessions;
  private final DirtyHours marks;

  CallLinks(StateTables tables, DirtyHours marks) {
    links = new SparseTable<>(tables, "call", CallLink.class);
    sessions = new SessionCalls(tables, marks);
    this.marks = marks;
  }

  void add(String account, Origin origin, ProcedureCall call) {
    CallLink link = link(account, call.getQueryId());
    Origin knownOrigin = link.getOrigin();
    ProcedureCall known = link.getCall();
    if (!RowVersions.beats(origin, call, knownOrigin, known)) {
      return;
    }
    put(account, call.getQueryId(), new CallLink(origin, call, link.getChildren()));
    Writer writer = origin.getWriter();
    if (known != null && origin.getLive() && continues(call, known)) {
      sessions.addCall(writer, account, call, known.getEndedAt());
    } else if (!Objects.equals(call, known) || (knownOrigin != null && knownOrigin.getLive())) {
      link.getChildren().forEach(children -> mark(writer, account, children));
      // The earlier version's statements may not be this one's.
      Stream.of(known, call)
          .filter(Objects::nonNull)
          .forEach(version -> sessions.addCall(writer, account, version, version.getStartedAt()));
    }
  }

  /** A running call is seen every few seconds, which must not price all of its hours again. */
  private static boolean continues(ProcedureCall call, ProcedureCall known) {
    return !call.getEndedAt().isBefore(known.getEndedAt())
        && call.equals(ProcedureCall.newBuilder(known).setEndedAt(call.getEndedAt()).build());
  }

  void addQuery(ScopeKey warehouse, LedgerQuery query) {
    sessions.addQuery(warehouse, query);
  }

  /** The outermost call of the query's session that spans it, which for a call may be itself. */
  @Nullable ProcedureCall spanning(String account, QueryRow row) {
    List<String> open = sessions.around(account, row);
    if (open.isEmpty()) {
      return null;
    }
    return open.stream()
        .map(id -> requireNonNull(find(account, id)))
        .filter(call -> spans(call, row))
        .min(OUTERMOST_FIRST)
        .orElse(null);
  }

  /** A running statement may have been seen a moment later than its call. */
  private static boolean spans(ProcedureCall call, QueryRow row) {
    return Objects.equals(call.getSessionId(), row.getSessionId())
        && !row.getStartedAt().isBefore(call.getStartedAt())
        && row.getStartedAt().isBefore(call.getEndedAt())
        && (row.getStatus() == QueryStatus.RUNNING || !row.getEndedAt().isAfter(call.getEndedAt()));
  }

  void addChild(ScopeKey warehouse, String rootId, long[] childHours) {
    CallLink link = link(warehouse.account(), rootId);
    List<ChildHours> children = new ArrayList<>();
    SortedSet<Long> hours = new TreeSet<>();
    for (ChildHours known : link.getChildren()) {
      if (known.getWarehouse().equals(warehouse.name())) {
        hours.addAll(known.getHours());
      } else {
        children.add(known);
      }
    }
    if (hours.addAll(Longs.asList(childHours))) {
      children.add(new ChildHours(warehouse.name(), List.copyOf(hours)));
      put(warehouse.account(), rootId, new CallLink(link.getOrigin(), link.getCall(), children));
    }
  }

  @Nullable ProcedureCall find(String account, String id) {
    return link(account, id).getCall();
  }

  /** Marks the hours of the root's statements on every warehouse. */
  void markStatements(Writer writer, String account, String rootId) {
    CallLink link = link(account, rootId);
    link.getChildren().forEach(children -> mark(writer, account, children));
    ProcedureCall call = link.getCall();
    if (call != null) {
      sessions.addCall(writer, account, call, call.getStartedAt());
    }
  }

  /** Marks the hours of the root's statements on its own warehouse. */
  void markChildren(Writer writer, ScopeKey warehouse, String rootId) {
    link(warehouse.account(), rootId).getChildren().stream()
        .filter(children -> children.getWarehouse().equals(warehouse.name()))
        .forEach(children -> mark(writer, warehouse.account(), children));
  }

  private void mark(Writer writer, String account, ChildHours children) {
    ScopeKey warehouse = new ScopeKey(account, children.getWarehouse());
    children
        .getHours()
        .forEach(hour -> marks.mark(writer, warehouse, hour, DirtyHours.EVERY_MINUTE));
  }

  private CallLink link(String account, String id) {
    return requireNonNullElse(links.get(account, QueryIds.hourOf(id), id), UNKNOWN);
  }

  private void put(String account, String id, CallLink link) {
    links.put(account, QueryIds.hourOf(id), id, link);
  }
}
