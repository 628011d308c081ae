package dev.snowfence.cli.metrics;

import static dev.snowfence.events.DeliveryOutcome.PENDING;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import dev.snowfence.connectors.kafka.Cluster;
import dev.snowfence.connectors.kafka.TopicReader;
import dev.snowfence.events.Delivery;
import dev.snowfence.events.DeliveryOutcome;
import dev.snowfence.topics.Topics;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;

/** What has become of the alerts for each configured receiver. */
final class DeliveryCounts implements Probe {
  private record End(String receiver, DeliveryOutcome outcome) {}

  private final TopicReader<Delivery> deliveries;
  private final List<String> receivers;
  private final SetMultimap<String, String> pending = HashMultimap.create();
  private final Multiset<End> ends = HashMultiset.create();

  DeliveryCounts(Cluster cluster, List<String> receivers) {
    deliveries = new TopicReader<>(cluster, Topics.DELIVERIES);
    this.receivers = receivers;
  }

  @Override
  public List<Figure.Sample> read() {
    deliveries.catchUp(entry -> count(entry.value()));
    List<Figure.Sample> samples = new ArrayList<>();
    for (String receiver : receivers) {
      samples.add(Figure.PENDING_DELIVERIES.of(pending.get(receiver).size(), "receiver", receiver));
      for (DeliveryOutcome outcome : EnumSet.complementOf(EnumSet.of(PENDING))) {
        int count = ends.count(new End(receiver, outcome));
        samples.add(
            Figure.DELIVERIES_TOTAL.of(
                count, "receiver", receiver, "outcome", Figure.label(outcome)));
      }
    }
    return samples;
  }

  private void count(Delivery delivery) {
    if (delivery.getOutcome() == PENDING) {
      pending.put(delivery.getReceiver(), delivery.getId());
    } else {
      pending.remove(delivery.getReceiver(), delivery.getId());
      ends.add(new End(delivery.getReceiver(), delivery.getOutcome()));
    }
  }

  @Override
  public void close() {
    deliveries.close();
  }
}
