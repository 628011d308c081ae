package dev.snowfence.kafka;

import dev.snowfence.topics.Topic;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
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

  /** The keys whose latest value is wanted, with that value, oldest first. */
  default <V extends SpecificRecord> Map<String, V> readLatest(
      Topic<V> topic, Predicate<V> wanted) {
    Map<String, V> latest = new LinkedHashMap<>();
    readAll(topic, TopicReader.latest(latest, wanted));
    return latest;
  }
}
