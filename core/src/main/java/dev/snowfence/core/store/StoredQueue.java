package dev.snowfence.core.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.snowfence.state.QueueEnds;
import org.apache.avro.specific.SpecificRecord;

/**
 * Values that wait in the state, first in and first out. Only one object may use a name at once.
 */
public final class StoredQueue<V extends SpecificRecord> {
  private final StateTable<V> values;
  private final StateTable<QueueEnds> stored;
  private final String name;
  private QueueEnds ends;

  public StoredQueue(StateTables tables, String name, Class<V> type) {
    // Named to sort after the tables that are scanned, since a scan slows with each deleted key.
    values = tables.open("work-" + name, type);
    stored = tables.open("queue", QueueEnds.class);
    this.name = name;
    ends = requireNonNullElse(stored.get(name), new QueueEnds(0L, 0L));
  }

  public boolean isEmpty() {
    return ends.getFirst() == ends.getNext();
  }

  public void add(V value) {
    values.put(Long.toString(ends.getNext()), value);
    save(ends.getFirst(), ends.getNext() + 1);
  }

  public V first() {
    return requireNonNull(values.get(Long.toString(ends.getFirst())));
  }

  @CanIgnoreReturnValue
  public V removeFirst() {
    V first = first();
    values.delete(Long.toString(ends.getFirst()));
    save(ends.getFirst() + 1, ends.getNext());
    return first;
  }

  private void save(long first, long next) {
    ends = new QueueEnds(first, next);
    stored.put(name, ends);
  }
}
