package dev.snowfence.connectors.actuator;

import dev.snowfence.core.allowances.Expectations;
import dev.snowfence.events.Command;
import dev.snowfence.events.Expectation;
import dev.snowfence.kafka.TopicClients;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.kafka.UsageWriter;
import dev.snowfence.topics.Topics;
import java.io.Closeable;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The expectations topic, which has the latest version of each expectation in usage. It lets the
 * actuator hear of one before the topology has applied it. It is for one thread.
 */
public final class ExpectationLog implements Closeable {
  private final TopicReader<Expectation> reader;
  private final Map<String, Expectation> byId = new HashMap<>();
  private final SortedSet<String> unreadable = new TreeSet<>();
  private final TopicReader.Handler<Expectation> handler =
      new TopicReader.Handler<>() {
        @Override
        public void accept(String key, @Nullable Expectation expectation) {
          unreadable.remove(key);
          byId.compute(key, (id, earlier) -> expectation);
        }

        @Override
        public void unreadable(String key) {
          unreadable.add(key);
        }
      };

  public ExpectationLog(TopicClients log) {
    reader = log.reader(Topics.EXPECTATIONS);
  }

  /** Writes to usage and to this topic, so that both have the version or neither does. */
  public static void write(TopicClients log, Expectation expectation, Instant now) {
    try (UsageWriter writer = log.writer("expect-" + expectation.getId())) {
      writer.send(Expectations.event(expectation, now));
      writer.send(Topics.EXPECTATIONS, expectation.getId(), expectation);
      writer.commit();
    }
  }

  /** Learns of every expectation that was made or withdrawn before this call. */
  public void catchUp() {
    reader.readToEnd(handler);
  }

  /** Learns what has come so far, without waiting. */
  void follow() {
    reader.poll(Duration.ZERO, handler);
  }

  /** Ended ones too, oldest first. */
  public List<Expectation> all() {
    return byId.values().stream()
        .sorted(Comparator.comparing(Expectation::getAskedAt).thenComparing(Expectation::getId))
        .toList();
  }

  public boolean isUnreadable(String id) {
    return unreadable.contains(id);
  }

  /** Why a command must not be carried out: it was issued without knowing of an expectation. */
  Optional<String> refusal(Command command, Instant now) {
    return all().stream()
        .filter(each -> !command.getExceeds().contains(each.getId()))
        .filter(each -> Expectations.mayCover(each, command, now))
        .findFirst()
        .map(
            each ->
                "Expectation %s, by %s, may cover this work: %s"
                    .formatted(each.getId(), each.getWho(), each.getWhy()));
  }

  Optional<String> unreadableRecord() {
    return unreadable.stream()
        .findFirst()
        .map(
            "Expectation %s cannot be read, and may cover anything. If a newer Snowfence wrote it, upgrade. Otherwise remove it with: snowfence expect withdraw ID"
                ::formatted);
  }

  @Override
  public void close() {
    reader.close();
  }
}
