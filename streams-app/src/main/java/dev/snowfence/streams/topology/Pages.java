package dev.snowfence.streams.topology;

import dev.snowfence.topics.AvroSerde;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;

/** The pages of one table, of which the latest few are kept open. */
final class Pages<V extends SpecificRecord> {
  private static final int MOST_OPEN = 256;

  private final SortedBytes store;
  private final String prefix;
  private final AvroSerde<V> serde;
  private final Map<String, Page<V>> open = new HashMap<>();

  Pages(SortedBytes store, String prefix, AvroSerde<V> serde) {
    this.store = store;
    this.prefix = prefix;
    this.serde = serde;
  }

  /** Blank if it has never been saved. */
  Page<V> get(String key) {
    Page<V> page = open.get(key);
    if (page == null) {
      page = glance(key);
      if (open.size() == MOST_OPEN) {
        open.clear();
      }
      open.put(key, page);
    }
    return page;
  }

  /** For a page that is read once and not changed. */
  Page<V> glance(String key) {
    Page<V> page = open.get(key);
    return page != null ? page : new Page<>(serde, store.get(prefix + key));
  }

  void save(String key, Page<V> page) {
    store.put(prefix + key, page.roughLength(), page::bytes);
  }
}
