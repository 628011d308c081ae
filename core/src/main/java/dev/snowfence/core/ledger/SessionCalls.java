package dev.snowfence.core.ledger;

import com.google.common.collect.ImmutableList;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.SparseTable;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.ProcedureCall;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.Writer;
import dev.snowfence.state.NameSet;
import dev.snowfence.topics.RecordKeys;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which calls a session had open in each minute. Query history links a statement to its procedure
 * in no other way, and the two may run on different warehouses.
 */
final class SessionCalls {
  private static final long MINUTE = 60_000;

  private static final int MOST_REMEMBERED = 10_000;

  private final SparseTable<NameSet> callIds;

  /**
   * By hour, those with a query that has a session. Noting each session would cost a write a row.
   */
  private final StateTable<NameSet> warehouses;

  /**
   * The warehouse hours that are known to be listed, which saves reading the store for each row.
   */
  private final Set<String> listed = new HashSet<>();

  private final DirtyHours marks;

  SessionCalls(StateTables tables, DirtyHours marks) {
    callIds = new SparseTable<>(tables, "session-calls", NameSet.class);
    warehouses = tables.open("session-warehouses", NameSet.class);
    this.marks = marks;
  }

  void addQuery(ScopeKey warehouse, LedgerQuery query) {
    if (query.row().getSessionId() == null) {
      return;
    }
    if (listed.size() >= MOST_REMEMBERED) {
      listed.clear();
    }
    for (long hour : query.hours()) {
      if (listed.add(warehouse.key(hour))) {
        String key = RecordKeys.of(warehouse.account(), hour);
        with(warehouses.get(key), warehouse.name()).ifPresent(names -> warehouses.put(key, names));
      }
    }
  }

  /** Lists the call from that time to its end, and marks where its statements may be. */
  void addCall(Writer writer, String account, ProcedureCall call, Instant from) {
    String session = call.getSessionId();
    if (session == null) {
      return;
    }
    TimeSpan span = new TimeSpan(from.toEpochMilli(), call.getEndedAt().toEpochMilli());
    for (long minute = span.from() / MINUTE; minute <= span.to() / MINUTE; minute++) {
      long hour = minute / 60;
      String key = key(minute, session);
      with(callIds.get(account, hour, key), call.getQueryId())
          .ifPresent(ids -> callIds.put(account, hour, key, ids));
    }
    for (long hour = span.firstHour(); hour <= span.lastHour(); hour++) {
      for (String name : names(warehouses.get(RecordKeys.of(account, hour)))) {
        marks.mark(writer, new ScopeKey(account, name), hour, span.minutesIn(hour));
      }
    }
  }

  /** The ids of the calls that may have been open when the query started. */
  List<String> around(String account, QueryRow row) {
    String session = row.getSessionId();
    long minute = row.getStartedAt().toEpochMilli() / MINUTE;
    return session == null
        ? List.of()
        : names(callIds.get(account, minute / 60, key(minute, session)));
  }

  private static String key(long minute, String session) {
    return minute % 60 + "/" + session;
  }

  /** Empty if the name is there already. */
  private static Optional<NameSet> with(@Nullable NameSet known, String name) {
    return names(known).contains(name)
        ? Optional.empty()
        : Optional.of(
            new NameSet(ImmutableList.<String>builder().addAll(names(known)).add(name).build()));
  }

  private static List<String> names(@Nullable NameSet known) {
    return known == null ? List.of() : known.getNames();
  }
}
