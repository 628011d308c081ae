package dev.snowfence.streams.topology;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.snowfence.streams.state.Lists;
import dev.snowfence.topics.AvroSerde;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;

/**
 * A list is stored as its size and its pages, because RocksDB and Kafka charge more by the record
 * than by the byte. A page is a run of values, each after its length.
 */
record PagedLists<V extends SpecificRecord>(SortedBytes store, String prefix, AvroSerde<V> serde)
    implements Lists<V> {
  /** Part of the stored format. */
  private static final int A_PAGE = 16;

  private static final byte[] BLANK = {};

  @Override
  public int add(String key, V value) {
    int position = size(key);
    store.put(prefix + key, Ints.toByteArray(position + 1));
    byte[] page = position % A_PAGE == 0 ? BLANK : page(key, position);
    store.put(pageKey(key, position), splice(page, page.length, page.length, value));
    return position;
  }

  @Override
  public V get(String key, int position) {
    byte[] page = page(key, position);
    return valueAt(page, start(page, position));
  }

  @Override
  public void set(String key, int position, V value) {
    byte[] page = page(key, position);
    int start = start(page, position);
    store.put(pageKey(key, position), splice(page, start, end(page, start), value));
  }

  @Override
  public List<V> all(String key) {
    int size = size(key);
    List<V> values = new ArrayList<>(size);
    while (values.size() < size) {
      byte[] page = page(key, values.size());
      for (int start = 0; start < page.length; start = end(page, start)) {
        values.add(valueAt(page, start));
      }
    }
    return values;
  }

  private int size(String key) {
    byte[] size = store.get(prefix + key);
    return size == null ? 0 : Ints.fromByteArray(size);
  }

  private byte[] page(String key, int position) {
    return requireNonNull(store.get(pageKey(key, position)));
  }

  private String pageKey(String key, int position) {
    return prefix + key + '/' + position / A_PAGE;
  }

  private V valueAt(byte[] page, int start) {
    return serde.decode(Arrays.copyOfRange(page, start + Integer.BYTES, end(page, start)));
  }

  private byte[] splice(byte[] page, int from, int to, V value) {
    byte[] bytes = serde.encode(value);
    return ByteBuffer.allocate(page.length - (to - from) + Integer.BYTES + bytes.length)
        .put(page, 0, from)
        .putInt(bytes.length)
        .put(bytes)
        .put(page, to, page.length - to)
        .array();
  }

  private static int start(byte[] page, int position) {
    int start = 0;
    for (int i = 0; i < position % A_PAGE; i++) {
      start = end(page, start);
    }
    return start;
  }

  private static int end(byte[] page, int start) {
    return start + Integer.BYTES + ByteBuffer.wrap(page).getInt(start);
  }
}
