package dev.snowfence.streams.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.snowfence.core.encoding.ByteStore;
import dev.snowfence.core.encoding.EncodedTables;
import dev.snowfence.core.store.StateTables;
import java.util.function.BiConsumer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;

/** The one Kafka Streams store that holds all of a task's tables. */
public record TaskStore(KeyValueStore<Bytes, byte[]> store) implements ByteStore {
  /**
   * The account stage's store. It has many short values that are much alike, and seldom reads one
   * twice. So they are left for RocksDB and Kafka to compress together.
   */
  public static final String ACCOUNTS = "totals";

  /** In that store, the length from which a value is compressed alone. */
  static final int LONG_ACCOUNT_VALUE = 16 * 1024;

  private static final int LONG_VALUE = 512;

  /** With a cache, so that a key that changes many times between commits is stored once. */
  public static StoreBuilder<?> builder(String name) {
    return Stores.keyValueStoreBuilder(
            Stores.persistentKeyValueStore(name), Serdes.Bytes(), Serdes.ByteArray())
        .withCachingEnabled();
  }

  public static StateTables open(ProcessorContext<?, ?> context, String name) {
    ByteStore chunks = new ChunkingStore(new TaskStore(context.getStateStore(name)));
    return new EncodedTables(
        new CompressingStore(chunks, name.equals(ACCOUNTS) ? LONG_ACCOUNT_VALUE : LONG_VALUE), "");
  }

  @Override
  public byte @Nullable [] get(String key) {
    return store.get(stored(key));
  }

  @Override
  public void put(String key, byte @Nullable [] value) {
    store.put(stored(key), value); // Unlike delete, a null does not read the old value first.
  }

  @Override
  public void scan(String from, String to, BiConsumer<String, byte[]> rows) {
    Bytes end = stored(to);
    try (KeyValueIterator<Bytes, byte[]> found = store.range(stored(from), end)) {
      while (found.hasNext()) {
        KeyValue<Bytes, byte[]> row = found.next();
        if (!row.key.equals(end)) {
          rows.accept(new String(row.key.get(), UTF_8), row.value);
        }
      }
    }
  }

  private static Bytes stored(String key) {
    return Bytes.wrap(key.getBytes(UTF_8));
  }
}
