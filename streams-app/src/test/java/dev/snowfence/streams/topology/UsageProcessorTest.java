package dev.snowfence.streams.topology;

import static dev.snowfence.streams.Work.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.events.Progress;
import dev.snowfence.events.Stage;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.Writer;
import dev.snowfence.streams.Pipeline;
import dev.snowfence.streams.StreamsApp;
import dev.snowfence.streams.Weeks;
import dev.snowfence.streams.Work;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.TestOutputTopic;
import org.apache.kafka.streams.TopologyTestDriver;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The driver's clock is far behind, so every turn is over after one piece of work. */
class UsageProcessorTest {
  private TopologyTestDriver driver;

  @BeforeEach
  void start(@TempDir Path state) {
    Properties settings =
        StreamsApp.settings(Map.of("bootstrap.servers", "127.0.0.1:1"), "app", state);
    Outset outset = new Outset("usage", 0, Map.of());
    driver =
        new TopologyTestDriver(
            CostTopology.build("", new ByteArraySerializer(), settings, outset, Mode.SERVICE),
            settings,
            Instant.EPOCH);
  }

  @AfterEach
  void stop() {
    driver.close();
  }

  @Test
  void aCommitTakesTheHeldBackWritesWithIt() {
    send(new Weeks(1).run(Work.user("ANA"), at(0, 1), 1).events(Writer.IMPORT).subList(0, 1));

    assertThat(
            driver
                .createOutputTopic(
                    "app-warehouses-changelog",
                    new StringDeserializer(),
                    new ByteArrayDeserializer())
                .readKeyValuesToMap())
        .containsKey("query:acme/ETL/q0");
  }

  @Test
  void recordsWaitBehindALongSettlementAndEndAsIfItHadBeenOne() {
    List<UsageEvent> events = new ArrayList<>();
    events.addAll(new Weeks(3).nightly("orders", 2, day -> 9).events(Writer.IMPORT));
    events.addAll(new Weeks(4).nightly("visits", 23.9, day -> 3).events(Writer.POLLER));
    Pipeline atOnce = new Pipeline();
    events.forEach(atOnce::accept);

    send(events);
    driver.advanceWallClockTime(Duration.ofMillis(1));

    Progress midway = output(Topics.PROGRESS).readValue();
    assertThat(List.of(midway.getStage(), midway.getDone(), midway.getBegun()))
        .containsExactly(Stage.SETTLE, 0L, 4L);
    assertThat(output(Topics.QUERY_COSTS).getQueueSize()).isEqualTo(1);

    for (int turn = 0; turn < 200; turn++) {
      driver.advanceWallClockTime(Duration.ofMillis(1));
    }

    assertThat(output(Topics.POLLS).getQueueSize()).isEqualTo(2);
    for (Topic<?> topic : Topics.DERIVED) {
      Map<String, ?> published = output(topic).readKeyValuesToMap();
      published.values().removeIf(deleted -> deleted == null);
      assertThat(published).as(topic.shortName()).isEqualTo(atOnce.latest(topic));
    }
  }

  private void send(List<UsageEvent> events) {
    driver
        .createInputTopic("usage", new StringSerializer(), Topics.USAGE.serde().serializer())
        .pipeValueList(events);
  }

  private <V extends SpecificRecord> TestOutputTopic<String, V> output(Topic<V> topic) {
    return driver.createOutputTopic(
        topic.shortName(), new StringDeserializer(), topic.serde().deserializer());
  }
}
