package dev.snowfence.kafka;

import java.io.Closeable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Follows one topic from its start, outside any consumer group. Each call goes on where the last
 * one stopped, and gives committed records only, in order within each partition.
 */
public interface TopicReader<V> extends Closeable {
  /** What to do with each record. */
  @FunctionalInterface
  interface Handler<V> {
    /** A null value deletes the key. */
    void accept(String key, @Nullable V value);

    /** Called in place of {@link #accept} for a record that cannot be decoded. */
    default void unreadable(String key) {}
  }

  /** A record that is not a deletion. */
  record Entry<V>(String key, V value) {}

  /** A handler that ignores keys and deletions. */
  static <V> Handler<V> values(Consumer<V> onValue) {
    return values(onValue, () -> {});
  }

  /** The same, for a caller that must know when it has missed a record. */
  static <V> Handler<V> values(Consumer<V> onValue, Runnable onUnreadable) {
    return new Handler<>() {
      @Override
      public void accept(String key, @Nullable V value) {
        if (value != null) {
          onValue.accept(value);
        }
      }

      @Override
      public void unreadable(String key) {
        onUnreadable.run();
      }
    };
  }

  /** A handler that keeps each key's latest value in a map, for as long as that is wanted. */
  static <V> Handler<V> latest(Map<String, V> kept, Predicate<V> wanted) {
    return (key, value) ->
        kept.compute(key, (same, earlier) -> value != null && wanted.test(value) ? value : null);
  }

  /** Reads one batch, waiting at most this long for it. */
  void poll(Duration wait, Handler<V> handler);

  /** Reads every record that was committed before this call. It waits for open transactions. */
  void readToEnd(Handler<V> handler);

  /** Reads up to the first open transaction, and so may miss later commits until the next call. */
  void readAvailable(Handler<V> handler);

  default List<Entry<V>> readAvailable() {
    List<Entry<V>> entries = new ArrayList<>();
    readAvailable(
        (key, value) -> {
          if (value != null) {
            entries.add(new Entry<>(key, value));
          }
        });
    return entries;
  }

  @Override
  void close();
}
