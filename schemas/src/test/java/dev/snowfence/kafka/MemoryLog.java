package dev.snowfence.kafka;

import dev.snowfence.events.UsageEvent;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.errors.TimeoutException;

/** Transactional topics in memory, whose commits can be made to fail. */
public final class MemoryLog implements TopicClients {
  @SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
  private record Entry(Topic<?> topic, String key, byte[] value) {}

  private final List<Entry> committed = new ArrayList<>();
  private int commitsUntilFailure;
  private boolean failureCommits;

  /** Counting from 1, that commit times out, whether or not it took effect. */
  public void failCommit(int nthNext, boolean takesEffect) {
    commitsUntilFailure = nthNext;
    failureCommits = takesEffect;
  }

  public <V extends SpecificRecord> List<V> values(Topic<V> topic) {
    return committed.stream()
        .filter(entry -> entry.topic().equals(topic) && entry.value() != null)
        .map(entry -> topic.serde().decode(entry.value()))
        .toList();
  }

  /** What compaction would leave. */
  public Map<String, byte[]> latest(Topic<?> topic) {
    Map<String, byte[]> latest = new HashMap<>();
    committed.stream()
        .filter(entry -> entry.topic().equals(topic))
        .forEach(entry -> latest.compute(entry.key(), (same, old) -> entry.value()));
    return latest;
  }

  public <V extends SpecificRecord> void add(Topic<V> topic, V value) {
    add(topic, topic.serde().encode(value));
  }

  public void add(Topic<?> topic, byte[] value) {
    add(topic, "", value);
  }

  public void add(Topic<?> topic, String key, byte[] value) {
    committed.add(new Entry(topic, key, value));
  }

  @Override
  public UsageWriter writer(String name) {
    return new UsageWriter() {
      private final List<Entry> open = new ArrayList<>();

      @Override
      public void send(UsageEvent event) {
        send(Topics.USAGE, event.getWarehouse(), event);
      }

      @Override
      public <V extends SpecificRecord> void send(Topic<V> topic, String key, V value) {
        open.add(new Entry(topic, key, value == null ? null : topic.serde().encode(value)));
      }

      @Override
      public void commit() {
        boolean fails = --commitsUntilFailure == 0;
        if (!fails || failureCommits) {
          committed.addAll(open);
        }
        open.clear();
        if (fails) {
          throw new TimeoutException("The commit timed out");
        }
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public <V extends SpecificRecord> TopicReader<V> reader(Topic<V> topic) {
    return new MemoryReader<>() {
      private int next;

      @Override
      public void readToEnd(Handler<V> handler) {
        while (next < committed.size()) {
          MemoryLog.Entry entry = committed.get(next++);
          if (entry.topic().equals(topic)) {
            deliver(topic, entry, handler);
          }
        }
      }
    };
  }

  private static <V extends SpecificRecord> void deliver(
      Topic<V> topic, Entry entry, TopicReader.Handler<V> handler) {
    V value;
    try {
      value = entry.value() == null ? null : topic.serde().decode(entry.value());
    } catch (SerializationException e) {
      handler.unreadable(entry.key());
      return;
    }
    handler.accept(entry.key(), value);
  }
}
