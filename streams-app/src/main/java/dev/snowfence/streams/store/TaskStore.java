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
  /** With a cache, so that a key that changes many times between commits is stored once. */
  public static StoreBuilder<?> builder(String name) {
    return Stores.keyValueStoreBuilder(
            Stores.persistentKeyValueStore(name), Serdes.Bytes(), Serdes.ByteArray())
        .withCachingEnabled();
  }

  public static StateTables open(ProcessorContext<?, ?> context, String name) {
    return new EncodedTables(
        new CompressingStore(new ChunkingStore(new TaskStore(context.getStateStore(name)))), "");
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
