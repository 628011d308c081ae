package dev.snowfence.streams.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.snowfence.streams.state.Lists;
import dev.snowfence.topics.AvroSerde;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import org.apache.avro.specific.SpecificRecord;

/**
 * A list is stored as its size and its pages, because RocksDB and Kafka charge more by the record
 * than by the byte.
 */
final class PagedLists<V extends SpecificRecord> implements Lists<V> {
  /** Part of the stored format. */
  private static final int A_PAGE = 16;

  private static final int MOST_OPEN = 128;

  private final SortedBytes store;
  private final String prefix;
  private final AvroSerde<V> serde;
  private final Map<String, Page> open = new HashMap<>();

  PagedLists(SortedBytes store, String prefix, AvroSerde<V> serde) {
    this.store = store;
    this.prefix = prefix;
    this.serde = serde;
  }

  @Override
  public int add(String key, String name, V value) {
    int position = size(key);
    store.put(prefix + key, Ints.toByteArray(position + 1));
    String pageKey = pageKey(key, position);
    Page page = position % A_PAGE == 0 ? keepOpen(pageKey, new Page()) : page(pageKey);
    page.add(name.getBytes(UTF_8), serde.encode(value));
    store.put(pageKey, page.length(), page::bytes);
    return position;
  }

  @Override
  public V get(String key, int position) {
    return serde.decode(page(pageKey(key, position)).value(position % A_PAGE));
  }

  @Override
  public void set(String key, int position, V value) {
    String pageKey = pageKey(key, position);
    Page page = page(pageKey);
    page.set(position % A_PAGE, serde.encode(value));
    store.put(pageKey, page.length(), page::bytes);
  }

  @Override
  public List<V> all(String key) {
    int size = size(key);
    List<V> values = new ArrayList<>(size);
    while (values.size() < size) {
      Page page = page(pageKey(key, values.size()));
      for (int i = 0; i < page.size(); i++) {
        values.add(serde.decode(page.value(i)));
      }
    }
    return values;
  }

  @Override
  public void neighbours(String key, int position, ObjIntConsumer<String> named) {
    Page page = page(pageKey(key, position));
    for (int i = 0; i < page.size(); i++) {
      named.accept(new String(page.name(i), UTF_8), position - position % A_PAGE + i);
    }
  }

  private int size(String key) {
    byte[] size = store.get(prefix + key);
    return size == null ? 0 : Ints.fromByteArray(size);
  }

  private Page page(String pageKey) {
    Page page = open.get(pageKey);
    return page != null ? page : keepOpen(pageKey, Page.of(requireNonNull(store.get(pageKey))));
  }

  private Page keepOpen(String pageKey, Page page) {
    if (open.size() == MOST_OPEN) {
      open.clear();
    }
    open.put(pageKey, page);
    return page;
  }

  private String pageKey(String key, int position) {
    return prefix + key + '/' + position / A_PAGE;
  }
}
