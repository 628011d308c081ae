package dev.snowfence.core.encoding;

import com.google.common.primitives.Ints;
import dev.snowfence.core.store.StateLists;
import dev.snowfence.topics.AvroSerde;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;

/** A list is stored as its size and its pages. */
final class PagedLists<V extends SpecificRecord> implements StateLists<V> {
  /** Part of the stored format. */
  private static final int A_PAGE = 16;

  /** From here on decoding is shared with other cores, since a warehouse has only one thread. */
  private static final int MANY_PAGES = 16;

  private static final byte[] NAMELESS = {};

  private final ByteStore store;
  private final String prefix;
  private final PageCache<V> pages;

  PagedLists(ByteStore store, String prefix, AvroSerde<V> serde) {
    this.store = store;
    this.prefix = prefix;
    pages = new PageCache<>(store, prefix, serde);
  }

  @Override
  public int add(String key, V value) {
    int position = size(key);
    store.put(prefix + key, Ints.toByteArray(position + 1));
    String pageKey = pageKey(key, position);
    StatePage<V> page = pages.get(pageKey);
    page.add(NAMELESS, value);
    pages.save(pageKey, page);
    return position;
  }

  @Override
  public V get(String key, int position) {
    return pages.get(pageKey(key, position)).get(position % A_PAGE);
  }

  @Override
  public void set(String key, int position, V value) {
    String pageKey = pageKey(key, position);
    StatePage<V> page = pages.get(pageKey);
    page.set(position % A_PAGE, value);
    pages.save(pageKey, page);
  }

  @Override
  public List<V> all(String key) {
    int size = size(key);
    List<StatePage<V>> whole = new ArrayList<>();
    for (int first = 0; first < size; first += A_PAGE) {
      whole.add(pages.peek(pageKey(key, first)));
    }
    return (whole.size() < MANY_PAGES ? whole.stream() : whole.parallelStream())
        .flatMap(StatePage::values)
        .toList();
  }

  private int size(String key) {
    byte[] size = store.get(prefix + key);
    return size == null ? 0 : Ints.fromByteArray(size);
  }

  private static String pageKey(String key, int position) {
    return key + '/' + position / A_PAGE;
  }
}
