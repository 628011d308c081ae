package dev.snowfence.core.encoding;

import dev.snowfence.topics.AvroSerde;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;

/** The pages of one table, of which the latest few are kept open. */
final class PageCache<V extends SpecificRecord> {
  private static final int MOST_OPEN = 256;

  private final ByteStore store;
  private final String prefix;
  private final AvroSerde<V> serde;
  private final Map<String, StatePage<V>> open = new HashMap<>();

  PageCache(ByteStore store, String prefix, AvroSerde<V> serde) {
    this.store = store;
    this.prefix = prefix;
    this.serde = serde;
  }

  /** Blank if it has never been saved. */
  StatePage<V> get(String key) {
    StatePage<V> page = open.get(key);
    if (page == null) {
      page = peek(key);
      if (open.size() == MOST_OPEN) {
        open.clear();
      }
      open.put(key, page);
    }
    return page;
  }

  /** For a page that is read once and not changed. */
  StatePage<V> peek(String key) {
    StatePage<V> page = open.get(key);
    return page != null ? page : new StatePage<>(serde, store.get(prefix + key));
  }

  void save(String key, StatePage<V> page) {
    store.put(prefix + key, page.roughLength(), page::bytes);
  }
}
