package dev.snowfence.connectors.notifier;

import dev.snowfence.events.Delivery;
import dev.snowfence.kafka.TopicClients;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.topics.Topics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The record of who was told what. */
public final class DeliveryLog {
  private DeliveryLog() {}

  /** The deliveries whose present state is wanted, oldest first. */
  public static List<Delivery> read(TopicClients log, Predicate<Delivery> wanted) {
    Map<String, Delivery> latest = new LinkedHashMap<>();
    log.readAll(
        Topics.DELIVERIES,
        TopicReader.values(
            record ->
                latest.compute(record.getId(), (id, old) -> wanted.test(record) ? record : null)));
    return List.copyOf(latest.values());
  }
}
