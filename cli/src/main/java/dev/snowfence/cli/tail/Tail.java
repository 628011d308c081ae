package dev.snowfence.cli.tail;

import dev.snowfence.kafka.RecordDecoder;
import dev.snowfence.kafka.TopicScanner;
import dev.snowfence.topics.Topic;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Prints a topic's committed records from a time on, in order within each partition. */
public record Tail(TopicScanner scanner, Topic<?> topic, Instant from, PrintWriter out) {
  private static final Duration REST = Duration.ofMillis(200);

  /** Nobody reads what is printed any more. */
  private static final class OutputClosed extends RuntimeException {}

  /** Returns at the topic's end unless it is to follow, and as soon as the output is closed. */
  public void print(boolean follow) throws InterruptedException {
    try {
      List<Long> printed = print(scanner.startsAt(topic, from), scanner.ends(topic));
      while (follow) {
        Thread.sleep(REST.toMillis());
        printed = print(printed, scanner.ends(topic));
      }
    } catch (OutputClosed e) {
      // As when head has had enough, so there is nothing to say.
    }
  }

  private List<Long> print(List<Long> starts, List<Long> ends) {
    for (int partition = 0; partition < starts.size(); partition++) {
      scanner.read(topic, partition, starts.get(partition), ends.get(partition), this::print);
    }
    return ends;
  }

  private void print(ConsumerRecord<String, byte[]> record) {
    // Timestamps need not rise with offsets: a replay keeps those of the first ingestion.
    if (Instant.ofEpochMilli(record.timestamp()).isBefore(from)) {
      return;
    }
    if (record.value() == null) {
      out.println(JsonLine.of(record, null));
    }
    RecordDecoder.valuesOf(topic, record).forEach(value -> out.println(JsonLine.of(record, value)));
    if (out.checkError()) {
      throw new OutputClosed();
    }
  }
}
