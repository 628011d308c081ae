package dev.snowfence.streams.store;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import dev.snowfence.core.encoding.ByteStore;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A store that began empty, as for a first import, a backfill or a replay. Each new page is a look
 * for a key that is not there, which a filter answers sooner than RocksDB. The filter's size is
 * fixed, so as it fills RocksDB is asked more often.
 */
final class BloomFilteredStore implements ByteStore {
  private static final int EXPECTED_KEYS = 4_000_000;
  private static final double FALSE_POSITIVE_RATE = 0.1;

  private final ByteStore store;
  private final BloomFilter<Integer> written =
      BloomFilter.create(Funnels.integerFunnel(), EXPECTED_KEYS, FALSE_POSITIVE_RATE);

  BloomFilteredStore(ByteStore empty) {
    store = empty;
  }

  @Override
  public byte @Nullable [] get(String key) {
    return written.mightContain(key.hashCode()) ? store.get(key) : null;
  }

  @Override
  public void put(String key, byte @Nullable [] value) {
    store.put(key, value);
    written.put(key.hashCode());
  }

  @Override
  public void scan(String from, String to, BiConsumer<String, byte[]> rows) {
    store.scan(from, to, rows);
  }
}
