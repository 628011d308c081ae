package dev.snowfence.core.blocks;

import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.SparseTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.state.Address;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Where the ledger's entries are kept. Each stays in the block of one hour, and any other hour that
 * it is charged in lists its id. That hour is the one that its id names, so finding it needs no
 * index. Only a query whose id says nothing of its time gets an address.
 */
public final class LedgerStore {
  /** An id's entry as it was read, and the hour of the block in which it is or would be. */
  public record Slot(ScopeKey warehouse, String id, long home, LedgerEntry entry) {}

  private final OpenBlocks blocks;
  private final SparseTable<Address> addresses;

  public LedgerStore(StateTables tables) {
    blocks = new OpenBlocks(tables);
    addresses = new SparseTable<>(tables, "address", Address.class);
  }

  public Slot find(ScopeKey warehouse, String id) {
    long named = QueryIds.hourOf(id);
    Address address = addresses.get(warehouse.account(), named, warehouse.key(id));
    long home = address == null ? named : address.getHour();
    return new Slot(warehouse, id, home, blocks.get(warehouse, home).get(id));
  }

  /** Returns the hour that it is kept under. The given one matters only if the entry is new. */
  public long store(Slot slot, LedgerEntry entry, long firstHour) {
    long home = slot.home;
    // A query may wait into the next hour before it executes.
    if (slot.entry.equals(LedgerEntry.NOTHING) && firstHour != home && firstHour != home + 1) {
      addresses.put(
          slot.warehouse.account(), home, slot.warehouse.key(slot.id), new Address(firstHour));
      home = firstHour;
    }
    blocks.get(slot.warehouse, home).put(slot.id, entry);
    return home;
  }

  /** Until this is called, the entries that were stored are only in memory. */
  public void save() {
    blocks.save();
  }

  /**
   * Lists a query that is kept under {@code home} under each hour that it was not charged in
   * before.
   */
  public void list(Slot slot, long home, long[] before, long[] after) {
    for (long hour : after) {
      if (hour != home && Arrays.binarySearch(before, hour) < 0) {
        blocks.get(slot.warehouse, hour).list(slot.id);
      }
    }
  }

  /** The entries that are kept or listed under an hour. Some may be charged only in others. */
  public List<LedgerEntry> under(ScopeKey warehouse, long hour) {
    List<LedgerEntry> entries = new ArrayList<>();
    blocks
        .getWhole(warehouse, hour)
        .entries()
        .forEach(
            (id, entry) ->
                entries.add(entry.equals(LedgerEntry.NOTHING) ? find(warehouse, id).entry : entry));
    blocks.save();
    return entries;
  }
}
