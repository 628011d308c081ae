package dev.snowfence.streams;

import dev.snowfence.streams.topology.SortedBytes;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** Stored bytes in memory. */
public final class MapBytes implements SortedBytes {
  public final NavigableMap<String, byte[]> values = new TreeMap<>();

  @Override
  public byte[] get(String key) {
    return values.get(key);
  }

  @Override
  public void put(String key, byte[] value) {
    values.compute(key, (unused, old) -> value);
  }

  @Override
  public void scan(String from, String to, BiConsumer<String, byte[]> rows) {
    values.subMap(from, to).forEach(rows);
  }
}
