package dev.snowfence.streams.audit;

import dev.snowfence.topics.Topic;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What comparing one topic has come to. */
final class TopicComparison {
  final Topic<?> topic;
  long compared;
  long differing;

  /** The records that the service revised while they were being read. */
  long moving;

  Optional<String> first = Optional.empty();

  TopicComparison(Topic<?> topic) {
    this.topic = topic;
  }

  /** A null value is a missing record. */
  void compare(String key, byte @Nullable [] published, byte @Nullable [] derived) {
    compared++;
    Optional<AuditDifference> difference = AuditDifference.between(topic, published, derived);
    if (difference.isPresent()) {
      differing++;
      first = first.or(() -> difference.map(found -> found.describe(topic, key)));
    }
  }
}
