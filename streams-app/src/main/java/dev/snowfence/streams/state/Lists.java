package dev.snowfence.streams.state;

import java.util.List;
import java.util.function.ObjIntConsumer;

/** Stored lists that only grow. Neighbours are kept together, so a whole list is cheap to read. */
public interface Lists<V> {
  /** Returns the value's position. */
  int add(String key, String name, V value);

  V get(String key, int position);

  void set(String key, int position, V value);

  List<V> all(String key);

  /** Gives the names and positions of the values that are read along with this one, if any are. */
  default void neighbours(String key, int position, ObjIntConsumer<String> named) {}
}
