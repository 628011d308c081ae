package dev.snowfence.kafka;

import dev.snowfence.events.UsageEvent;
import dev.snowfence.topics.Topic;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Writes to the usage topic in transactions. The first write after a commit begins the next. */
public interface UsageWriter extends AutoCloseable {
  /** Goes to its warehouse's partition, or to all of them if the fact concerns the account. */
  void send(UsageEvent event);

  /** Writes to another topic in the same transaction. A null value deletes the key. */
  <V extends SpecificRecord> void send(Topic<V> topic, String key, @Nullable V value);

  void commit();

  @Override
  void close();
}
