package dev.snowfence.core.ledger;

import static java.util.Objects.requireNonNull;

import dev.snowfence.core.store.StateLists;
import dev.snowfence.core.store.StateLookup;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.core.store.WarehouseKey;
import dev.snowfence.state.Address;
import dev.snowfence.state.LedgerEntry;
import dev.snowfence.state.Listing;
import dev.snowfence.text.Text;
import dev.snowfence.topics.RecordKeys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the ledger's entries are kept. Each stays in the list of the hour in which it was first
 * seen, so that an hour is read in one go. Any other hour that it is charged in lists its id.
 */
final class LedgerStore {
  private static final Listing LISTED = new Listing();

  /** An id's entry as it was read. One that has never been stored has no address. */
  record Slot(WarehouseKey warehouse, String id, @Nullable Address address, LedgerEntry entry) {}

  private final StateLookup<Address> addresses;
  private final StateLists<LedgerEntry> entries;
  private final StateTable<Listing> otherHours;

  LedgerStore(StateTables tables) {
    addresses = tables.open("query", Address.class, LedgerStore::byMinute);
    entries = tables.openLists("entry", LedgerEntry.class);
    otherHours = tables.open("hour", Listing.class);
  }

  Slot find(WarehouseKey warehouse, String id) {
    Address address = addresses.get(warehouse.key(id));
    return new Slot(
        warehouse,
        id,
        address,
        address == null
            ? RowVersions.NOTHING
            : entries.get(warehouse.key(address.getHour()), address.getPosition()));
  }

  /** Returns the hour that it is kept under, which is the given one only if it is new. */
  long store(Slot slot, LedgerEntry entry, long hour) {
    Address address = slot.address;
    if (address != null) {
      entries.set(slot.warehouse.key(address.getHour()), address.getPosition(), entry);
      return address.getHour();
    }
    int position = entries.add(slot.warehouse.key(hour), entry);
    addresses.put(slot.warehouse.key(slot.id), new Address(hour, position));
    return hour;
  }

  /** Moves a query that is kept under {@code home} from some hours to others. */
  void relist(Slot slot, long home, long[] before, long[] after) {
    for (long hour : before) {
      if (hour != home && !has(after, hour)) {
        otherHours.delete(slot.warehouse.key(hour, slot.id));
      }
    }
    for (long hour : after) {
      if (hour != home && !has(before, hour)) {
        otherHours.put(slot.warehouse.key(hour, slot.id), LISTED);
      }
    }
  }

  /** The queries that are charged in an hour, by id, so that their arrival leaves no trace. */
  List<LedgerQuery> in(WarehouseKey warehouse, long hour) {
    String hourKey = warehouse.key(hour);
    List<LedgerQuery> queries = new ArrayList<>();
    for (LedgerEntry entry : entries.all(hourKey)) {
      LedgerQuery query = LedgerQuery.of(entry);
      if (query != null && has(query.hours(), hour)) {
        queries.add(query);
      }
    }
    for (StateTable.Row<Listing> row : otherHours.under(hourKey)) {
      String id = RecordKeys.unescape(row.key().substring(hourKey.length() + 1));
      queries.add(requireNonNull(LedgerQuery.of(find(warehouse, id).entry)));
    }
    queries.sort(Comparator.comparing(LedgerQuery::id));
    return queries;
  }

  /**
   * Snowflake's ids start with the minute, in eight hexadecimal digits. That is not promised, and
   * other ids only end up in smaller groups.
   */
  static String byMinute(String key, int level) {
    int id = key.lastIndexOf('/') + 1;
    return switch (level) {
      case 0 -> Text.head(key, id + 7);
      case 1 -> Text.head(key, id + 8);
      case 2 -> byMinute(key, 1) + '/' + (key.hashCode() & 15);
      default -> key;
    };
  }

  private static boolean has(long[] hours, long hour) {
    return Arrays.binarySearch(hours, hour) >= 0;
  }
}
