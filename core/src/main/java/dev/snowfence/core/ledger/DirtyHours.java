package dev.snowfence.core.ledger;

import static java.util.Objects.requireNonNull;

import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.Writer;
import dev.snowfence.state.MarkedHours;
import dev.snowfence.state.MarkedMinutes;
import dev.snowfence.state.MarkedWarehouses;
import dev.snowfence.topics.RecordKeys;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What each writer has changed since its last poll ended. A scan slows with each deleted key that
 * it passes, so marks are found without one, and their tables are named to sort after all others.
 */
public final class DirtyHours {
  public static final long EVERY_MINUTE = (1L << 60) - 1;

  private static final int MOST_REMEMBERED = 10_000;

  private static final long UNMARKED = -1;

  private record Place(Writer writer, String warehouse, long day) {}

  private final StateTable<MarkedWarehouses> warehouses;
  private final StateTable<MarkedHours> hours;
  private final StateTable<MarkedMinutes> minutes;

  /** Saves reading the store for most rows, whose minutes are marked already. */
  private final Map<Place, List<Long>> remembered = new HashMap<>();

  /** Each stage keeps its own marks, under its own name. Only one object may use a name at once. */
  public DirtyHours(StateTables tables, String stage) {
    warehouses = tables.open("work-" + stage + "-warehouses", MarkedWarehouses.class);
    hours = tables.open("work-" + stage + "-hours", MarkedHours.class);
    minutes = tables.open("work-" + stage + "-minutes", MarkedMinutes.class);
  }

  /** With no minutes, it says that only the hour's meter changed. */
  public void mark(Writer writer, ScopeKey warehouse, long hour, long bits) {
    long day = EpochHours.day(hour);
    int hourOfDay = Math.floorMod(hour, EpochHours.A_DAY);
    List<Long> known = minutesOn(writer, warehouse, day);
    long before = known.get(hourOfDay);
    long all = before == UNMARKED ? bits : before | bits;
    if (all == before) {
      return;
    }
    if (before == UNMARKED) {
      include(writer, warehouse, hour);
    }
    known.set(hourOfDay, all);
    minutes.put(key(writer, warehouse, day), new MarkedMinutes(List.copyOf(known)));
  }

  /** By hour of the day. */
  private List<Long> minutesOn(Writer writer, ScopeKey warehouse, long day) {
    Place place = new Place(writer, warehouse.key(), day);
    List<Long> known = remembered.get(place);
    if (known == null) {
      MarkedMinutes stored = minutes.get(key(writer, warehouse, day));
      known =
          new ArrayList<>(
              stored == null ? Collections.nCopies(EpochHours.A_DAY, UNMARKED) : stored.getBits());
      if (remembered.size() == MOST_REMEMBERED) {
        remembered.clear();
      }
      remembered.put(place, known);
    }
    return known;
  }

  /** The names of an account's warehouses that have marks, in no order. */
  public List<String> warehouses(Writer writer, String account) {
    MarkedWarehouses known = warehouses.get(RecordKeys.of(writer, account));
    return known == null ? List.of() : known.getNames();
  }

  /** The marks of the first day that has any not yet priced, in time order. */
  public List<DirtyHour> nextToPrice(Writer writer, ScopeKey warehouse) {
    MarkedHours span = hours.get(key(writer, warehouse));
    List<DirtyHour> marks = List.of();
    if (span != null) {
      for (long from = span.getUnpriced(); marks.isEmpty() && from <= span.getLast(); ) {
        long tomorrow = (EpochHours.day(from) + 1) * EpochHours.A_DAY;
        marks = between(writer, warehouse, from, Math.min(span.getLast(), tomorrow - 1));
        from = tomorrow;
      }
    }
    return marks;
  }

  public void pricedThrough(Writer writer, ScopeKey warehouse, long hour) {
    MarkedHours span = requireNonNull(hours.get(key(writer, warehouse)));
    hours.put(key(writer, warehouse), new MarkedHours(span.getFirst(), span.getLast(), hour + 1));
  }

  /** All of the marked hours, in order. */
  public List<Long> hours(Writer writer, ScopeKey warehouse) {
    MarkedHours span = hours.get(key(writer, warehouse));
    return span == null
        ? List.of()
        : between(writer, warehouse, span.getFirst(), span.getLast()).stream()
            .map(DirtyHour::hour)
            .toList();
  }

  public void clear(Writer writer, ScopeKey warehouse) {
    List<Long> marked = hours(writer, warehouse);
    if (marked.isEmpty()) {
      return;
    }
    for (long day : marked.stream().mapToLong(EpochHours::day).distinct().toArray()) {
      minutes.delete(key(writer, warehouse, day));
      remembered.remove(new Place(writer, warehouse.key(), day));
    }
    hours.delete(key(writer, warehouse));
    List<String> names = new ArrayList<>(warehouses(writer, warehouse.account()));
    names.remove(warehouse.name());
    warehouses.put(RecordKeys.of(writer, warehouse.account()), new MarkedWarehouses(names));
  }

  private void include(Writer writer, ScopeKey warehouse, long hour) {
    MarkedHours span = hours.get(key(writer, warehouse));
    if (span == null) {
      List<String> names = new ArrayList<>(warehouses(writer, warehouse.account()));
      names.add(warehouse.name());
      warehouses.put(RecordKeys.of(writer, warehouse.account()), new MarkedWarehouses(names));
    }
    long first = span == null ? hour : Math.min(span.getFirst(), hour);
    long last = span == null ? hour : Math.max(span.getLast(), hour);
    hours.put(key(writer, warehouse), new MarkedHours(first, last, first));
  }

  private List<DirtyHour> between(Writer writer, ScopeKey warehouse, long first, long last) {
    List<DirtyHour> marks = new ArrayList<>();
    for (long hour = first; hour <= last; hour++) {
      long bits =
          minutesOn(writer, warehouse, EpochHours.day(hour))
              .get(Math.floorMod(hour, EpochHours.A_DAY));
      if (bits != UNMARKED) {
        marks.add(new DirtyHour(hour, bits));
      }
    }
    return marks;
  }

  private static String key(Writer writer, ScopeKey warehouse) {
    return writer + "/" + warehouse.key();
  }

  private static String key(Writer writer, ScopeKey warehouse, long day) {
    return writer + "/" + warehouse.key(day);
  }
}
