package dev.snowfence.streams.topology;

import static java.util.Objects.requireNonNull;

import dev.snowfence.topics.Topics;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.processor.RecordContext;
import org.apache.kafka.streams.processor.TopicNameExtractor;

/** Sends each output, through the framing, to the topic that it names. */
final class OutputRouter
    implements TopicNameExtractor<String, EncodedOutput>, Serializer<EncodedOutput> {
  private final Map<String, String> topics;
  private final Serializer<byte[]> framing;

  /** The account stage's turns go to the topic that it reads. */
  OutputRouter(String prefix, String changesTopic, Serializer<byte[]> framing) {
    topics = new HashMap<>(Map.of(AccountProcessor.STORE, changesTopic));
    Topics.ALL.forEach(topic -> topics.put(topic.shortName(), topic.name(prefix)));
    this.framing = framing;
  }

  @SuppressWarnings("removal") // The partitioner's one abstract method is deprecated.
  void publish(KStream<String, EncodedOutput> outputs, String stage) {
    outputs.to(
        this,
        Produced.with(Serdes.String(), Serdes.serdeFrom(this, EncodedOutput::new))
            .withStreamPartitioner(OutputRouter::partition)
            .withName(stage + "-sink"));
  }

  /** A turn goes back to the partition that its key names. All else is placed by its key's hash. */
  private static Optional<Set<Integer>> partition(
      String topic, String key, EncodedOutput output, int partitions) {
    return output.destination().equals(Topics.TURNS.shortName())
        ? Optional.of(Set.of(Integer.valueOf(key)))
        : Optional.empty();
  }

  @Override
  public String extract(String key, EncodedOutput output, RecordContext context) {
    return requireNonNull(topics.get(output.destination()));
  }

  @Override
  public byte[] serialize(String topic, Headers headers, EncodedOutput output) {
    return framing.serialize(topic, headers, output.value());
  }

  @Override
  public byte[] serialize(String topic, EncodedOutput output) {
    return framing.serialize(topic, output.value());
  }

  /** For the topology's description. */
  @Override
  public String toString() {
    return "the output's own";
  }
}
