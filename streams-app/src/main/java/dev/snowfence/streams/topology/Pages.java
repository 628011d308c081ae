package dev.snowfence.streams.topology;

import java.util.HashMap;
import java.util.Map;

/** The pages of one table, of which the latest few are kept open. */
final class Pages {
  private static final int MOST_OPEN = 256;

  private final SortedBytes store;
  private final String prefix;
  private final Map<String, Page> open = new HashMap<>();

  Pages(SortedBytes store, String prefix) {
    this.store = store;
    this.prefix = prefix;
  }

  /** Blank if it has never been saved. */
  Page get(String key) {
    Page page = open.get(key);
    if (page == null) {
      byte[] stored = store.get(prefix + key);
      page = stored == null ? new Page() : Page.of(stored);
      if (open.size() == MOST_OPEN) {
        open.clear();
      }
      open.put(key, page);
    }
    return page;
  }

  void save(String key, Page page) {
    store.put(prefix + key, page.length(), page::bytes);
  }
}
