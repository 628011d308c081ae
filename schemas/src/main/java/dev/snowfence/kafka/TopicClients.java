package dev.snowfence.kafka;

import dev.snowfence.topics.Topic;
import org.apache.avro.specific.SpecificRecord;

/** What the poller, the actuator and the notifier need of Kafka. */
public interface TopicClients {
  /** Fences any earlier writer of the same name. */
  UsageWriter writer(String name);

  <V extends SpecificRecord> TopicReader<V> reader(Topic<V> topic);

  /** Reads every record that was committed before this call. */
  default <V extends SpecificRecord> void readAll(Topic<V> topic, TopicReader.Handler<V> handler) {
    try (TopicReader<V> reader = reader(topic)) {
      reader.readToEnd(handler);
    }
  }
}
