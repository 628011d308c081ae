package dev.snowfence.core.ledger;

import com.google.common.collect.ImmutableList;
import dev.snowfence.core.store.StateLookup;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.core.store.WarehouseKey;
import dev.snowfence.events.ProcedureCall;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.Writer;
import dev.snowfence.state.NameSet;
import dev.snowfence.topics.RecordKeys;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Which calls a session had open in each minute. Query history links a statement to its procedure
 * in no other way, and the two may run on different warehouses.
 */
final class SessionCalls {
  private static final long MINUTE = 60_000;

  private static final int MOST_REMEMBERED = 10_000;

  /** In pages, so that most queries learn from an open page that their session has no call. */
  private final StateLookup<NameSet> callIds;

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
    callIds = tables.open("session-calls", NameSet.class, SessionCalls::byTime);
    warehouses = tables.open("session-warehouses", NameSet.class);
    this.marks = marks;
  }

  void addQuery(WarehouseKey warehouse, LedgerQuery query) {
    if (query.row().getSessionId() == null) {
      return;
    }
    if (listed.size() >= MOST_REMEMBERED) {
      listed.clear();
    }
    for (long hour : query.hours()) {
      if (listed.add(warehouse.key(hour))) {
        include(warehouses, RecordKeys.of(warehouse.account(), hour), warehouse.name());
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
      include(callIds, key(account, minute, session), call.getQueryId());
    }
    for (long hour = span.firstHour(); hour <= span.lastHour(); hour++) {
      for (String name : names(warehouses, RecordKeys.of(account, hour))) {
        marks.mark(writer, new WarehouseKey(account, name), hour, span.minutesIn(hour));
      }
    }
  }

  /** The ids of the calls that may have been open when the query started. */
  List<String> around(String account, QueryRow row) {
    String session = row.getSessionId();
    return session == null
        ? List.of()
        : names(callIds, key(account, row.getStartedAt().toEpochMilli() / MINUTE, session));
  }

  private static String key(String account, long minute, String session) {
    return RecordKeys.of(account, minute / 60, minute % 60, session);
  }

  /** A key's hour, then its minute, then a part of the minute. */
  private static String byTime(String key, int level) {
    int session = key.lastIndexOf('/');
    return switch (level) {
      case 0 -> key.substring(0, key.lastIndexOf('/', session - 1));
      case 1 -> key.substring(0, session);
      case 2 -> byTime(key, 1) + '/' + (key.hashCode() & 15);
      default -> key;
    };
  }

  private static void include(StateLookup<NameSet> table, String key, String name) {
    List<String> known = names(table, key);
    if (!known.contains(name)) {
      table.put(key, new NameSet(ImmutableList.<String>builder().addAll(known).add(name).build()));
    }
  }

  private static List<String> names(StateLookup<NameSet> table, String key) {
    NameSet known = table.get(key);
    return known == null ? List.of() : known.getNames();
  }
}
