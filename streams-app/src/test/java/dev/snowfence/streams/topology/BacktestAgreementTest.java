package dev.snowfence.streams.topology;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.backtest.Backtest;
import dev.snowfence.core.backtest.TroubledWeeks;
import dev.snowfence.events.Command;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.streams.StreamsApp;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.TestInputTopic;
import org.apache.kafka.streams.TestOutputTopic;
import org.apache.kafka.streams.TopologyTestDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BacktestAgreementTest {
  @Test
  void theTopologyAgreesOnTheSameEvents(@TempDir Path state) {
    Backtest backtest = TroubledWeeks.create().backtest(true);
    Properties settings =
        StreamsApp.settings(Map.of("bootstrap.servers", "127.0.0.1:1"), "", state);

    try (TopologyTestDriver driver =
        new TopologyTestDriver(
            CostTopology.build(
                "",
                new ByteArraySerializer(),
                settings,
                new StoredProgress("usage", 1, 0, Map.of()),
                TopologyMode.SERVICE),
            settings)) {
      TestInputTopic<String, UsageEvent> usage =
          driver.createInputTopic(
              "usage", new StringSerializer(), Topics.USAGE.serde().serializer());

      backtest.reveal(event -> usage.pipeInput("key", event));

      List<Backtest.Result> results = backtest.run();
      assertThat(output(driver, Topics.INCIDENTS).readKeyValuesToMap().values())
          .containsExactlyInAnyOrderElementsOf(
              results.stream().map(Backtest.Result::incident).toList());
      List<Command> commands =
          results.stream().flatMap(result -> result.commands().stream()).toList();
      assertThat(output(driver, Topics.COMMANDS).readValuesToList())
          .isNotEmpty()
          .isEqualTo(commands);
    }
  }

  private static <V extends SpecificRecord> TestOutputTopic<String, V> output(
      TopologyTestDriver driver, Topic<V> topic) {
    return driver.createOutputTopic(
        topic.shortName(), new StringDeserializer(), topic.serde().deserializer());
  }
}
