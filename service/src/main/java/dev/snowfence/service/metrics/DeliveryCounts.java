package dev.snowfence.service.metrics;

import static dev.snowfence.events.DeliveryOutcome.PENDING;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import dev.snowfence.events.Delivery;
import dev.snowfence.events.DeliveryOutcome;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.text.Text;
import dev.snowfence.topics.Topics;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;

/** What has become of the alerts for each configured receiver. */
public final class DeliveryCounts implements MetricsProbe {
  private record ReceiverOutcome(String receiver, DeliveryOutcome outcome) {}

  private final TopicReader<Delivery> deliveries;
  private final List<String> receivers;
  private final SetMultimap<String, String> pending = HashMultimap.create();
  private final Multiset<ReceiverOutcome> ends = HashMultiset.create();

  public DeliveryCounts(KafkaCluster cluster, List<String> receivers) {
    deliveries = cluster.reader(Topics.DELIVERIES);
    this.receivers = receivers;
  }

  @Override
  public List<StoredMetric.Sample> read() {
    deliveries.readAvailable(TopicReader.values(this::count));
    List<StoredMetric.Sample> samples = new ArrayList<>();
    for (String receiver : receivers) {
      samples.add(
          StoredMetric.PENDING_DELIVERIES.of(pending.get(receiver).size(), "receiver", receiver));
      for (DeliveryOutcome outcome : EnumSet.complementOf(EnumSet.of(PENDING))) {
        int count = ends.count(new ReceiverOutcome(receiver, outcome));
        samples.add(
            StoredMetric.DELIVERIES_TOTAL.of(
                count, "receiver", receiver, "outcome", Text.word(outcome)));
      }
    }
    return samples;
  }

  private void count(Delivery delivery) {
    if (delivery.getOutcome() == PENDING) {
      pending.put(delivery.getReceiver(), delivery.getId());
    } else {
      pending.remove(delivery.getReceiver(), delivery.getId());
      ends.add(new ReceiverOutcome(delivery.getReceiver(), delivery.getOutcome()));
    }
  }

  @Override
  public void close() {
    deliveries.close();
  }
}
