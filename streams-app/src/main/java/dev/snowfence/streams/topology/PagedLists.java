package dev.snowfence.streams.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.snowfence.streams.state.Lists;
import dev.snowfence.topics.AvroSerde;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.apache.avro.specific.SpecificRecord;

/**
 * A list is stored as its size and its pages, because RocksDB and Kafka charge more by the record
 * than by the byte. A page is a run of names and values in turn, each after its length.
 */
record PagedLists<V extends SpecificRecord>(SortedBytes store, String prefix, AvroSerde<V> serde)
    implements Lists<V> {
  /** Part of the stored format. */
  private static final int A_PAGE = 16;

  private static final byte[] BLANK = {};

  @Override
  public int add(String key, String name, V value) {
    int position = size(key);
    store.put(prefix + key, Ints.toByteArray(position + 1));
    byte[] page = position % A_PAGE == 0 ? BLANK : page(key, position);
    store.put(
        pageKey(key, position),
        splice(page, page.length, page.length, name.getBytes(UTF_8), serde.encode(value)));
    return position;
  }

  @Override
  public V get(String key, int position) {
    byte[] page = page(key, position);
    return serde.decode(partAt(page, valueStart(page, position)));
  }

  @Override
  public void set(String key, int position, V value) {
    byte[] page = page(key, position);
    int start = valueStart(page, position);
    store.put(pageKey(key, position), splice(page, start, end(page, start), serde.encode(value)));
  }

  @Override
  public List<V> all(String key) {
    int size = size(key);
    List<V> values = new ArrayList<>(size);
    while (values.size() < size) {
      byte[] page = page(key, values.size());
      for (int name = 0; name < page.length; name = end(page, end(page, name))) {
        values.add(serde.decode(partAt(page, end(page, name))));
      }
    }
    return values;
  }

  @Override
  public void neighbours(String key, int position, ObjIntConsumer<String> named) {
    byte[] page = page(key, position);
    int next = position - position % A_PAGE;
    for (int name = 0; name < page.length; name = end(page, end(page, name))) {
      named.accept(new String(partAt(page, name), UTF_8), next++);
    }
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

  private static byte[] partAt(byte[] page, int start) {
    return Arrays.copyOfRange(page, start + Integer.BYTES, end(page, start));
  }

  private static byte[] splice(byte[] page, int from, int to, byte[]... parts) {
    int length = page.length - (to - from);
    for (byte[] part : parts) {
      length += Integer.BYTES + part.length;
    }
    ByteBuffer spliced = ByteBuffer.allocate(length).put(page, 0, from);
    for (byte[] part : parts) {
      spliced.putInt(part.length).put(part);
    }
    return spliced.put(page, to, page.length - to).array();
  }

  private static int valueStart(byte[] page, int position) {
    int start = 0;
    for (int part = 0; part <= 2 * (position % A_PAGE); part++) {
      start = end(page, start);
    }
    return start;
  }

  private static int end(byte[] page, int start) {
    return start
        + Integer.BYTES
        + Ints.fromBytes(page[start], page[start + 1], page[start + 2], page[start + 3]);
  }
}
