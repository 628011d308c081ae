package dev.snowfence.streams.store;

import com.github.luben.zstd.Zstd;
import com.google.common.primitives.Bytes;
import dev.snowfence.core.encoding.ByteStore;
import java.util.Arrays;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Compresses long values before RocksDB and Kafka each copy them several times. The first byte says
 * whether a value is packed.
 *
 * @param leastPacked the length from which a value is long
 */
record CompressingStore(ByteStore store, int leastPacked) implements ByteStore {
  private static final int LEVEL = 1;
  private static final byte[] PLAIN = {0};
  private static final byte[] PACKED = {1};

  @Override
  public byte @Nullable [] get(String key) {
    byte[] stored = store.get(key);
    return stored == null ? null : unpack(stored);
  }

  @Override
  public void put(String key, byte @Nullable [] value) {
    store.put(key, value == null ? null : pack(value));
  }

  @Override
  public void scan(String from, String to, BiConsumer<String, byte[]> rows) {
    store.scan(from, to, (key, stored) -> rows.accept(key, unpack(stored)));
  }

  private byte[] pack(byte[] value) {
    return value.length < leastPacked
        ? Bytes.concat(PLAIN, value)
        : Bytes.concat(PACKED, Zstd.compress(value, LEVEL));
  }

  private static byte[] unpack(byte[] stored) {
    byte[] body = Arrays.copyOfRange(stored, 1, stored.length);
    return stored[0] == PACKED[0] ? Zstd.decompress(body) : body;
  }
}
