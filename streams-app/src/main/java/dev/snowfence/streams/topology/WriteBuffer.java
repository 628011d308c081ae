package dev.snowfence.streams.topology;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Holds writes back, so that a key that changes many times in a row is stored once. */
public final class WriteBuffer implements SortedBytes {
  private static final int MOST_BYTES = 4 * 1024 * 1024;
  private static final int BYTES_AN_ENTRY = 100;
  private static final byte[] DELETED = {};

  private final SortedBytes store;
  private final Map<String, byte[]> written = new LinkedHashMap<>();
  private long bytes;

  // A page is often read several times, and then written.
  private @Nullable String lastKey;
  private byte @Nullable [] lastRead;

  public WriteBuffer(SortedBytes store) {
    this.store = store;
  }

  @Override
  public byte @Nullable [] get(String key) {
    byte[] value = written.get(key);
    if (value != null) {
      return stored(value);
    }
    if (!key.equals(lastKey)) {
      lastRead = store.get(key);
      lastKey = key;
    }
    return lastRead;
  }

  @Override
  public void put(String key, byte @Nullable [] value) {
    byte[] held = value == null ? DELETED : value;
    byte[] replaced = written.put(key, held);
    bytes += held.length + (replaced == null ? key.length() + BYTES_AN_ENTRY : -replaced.length);
    if (bytes > MOST_BYTES) {
      flush();
    }
  }

  @Override
  public void scan(String from, String to, BiConsumer<String, byte[]> rows) {
    flush();
    store.scan(from, to, rows);
  }

  void flush() {
    written.forEach((key, value) -> store.put(key, stored(value)));
    clear();
  }

  void clear() {
    written.clear();
    bytes = 0;
    lastKey = null;
  }

  private static byte @Nullable [] stored(byte[] held) {
    return held == DELETED ? null : held;
  }
}
