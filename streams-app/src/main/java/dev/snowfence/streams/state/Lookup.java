package dev.snowfence.streams.state;

import org.jspecify.annotations.Nullable;

/** Stored values that are found by their keys. */
public interface Lookup<V> {
  @Nullable V get(String key);

  void put(String key, V value);
}
