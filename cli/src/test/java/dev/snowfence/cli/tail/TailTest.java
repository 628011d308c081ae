package dev.snowfence.cli.tail;

import static dev.snowfence.kafka.KafkaFutures.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.snowfence.cli.Snowfence;
import dev.snowfence.cli.Terminal;
import dev.snowfence.cli.history.RunawayEvents;
import dev.snowfence.events.Amount;
import dev.snowfence.events.TagHour;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.service.broker.SharedBroker;
import dev.snowfence.topics.Topics;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedBroker.class)
@Timeout(120)
class TailTest {
  private static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");
  private static final ObjectMapper JSON = new ObjectMapper();

  @TempDir Path folder;
  private KafkaCluster cluster;
  private Terminal terminal;

  @BeforeEach
  void connect(KafkaCluster cluster) throws IOException {
    this.cluster = cluster;
    terminal = Terminal.on(cluster, folder, "");
  }

  @Test
  void itPrintsWhatWasCommittedAsPlainJsonAndOnlyADeletionAsNull() throws IOException {
    try (Producer<String, byte[]> producer = cluster.transactionalProducer("test")) {
      producer.beginTransaction();
      await(producer.send(record("aborted", NOON, tagHour("x"))));
      producer.abortTransaction();
      producer.beginTransaction();
      await(producer.send(record("a", NOON, tagHour("café\n\u009B"))));
      producer.commitTransaction();
    }
    send(record("damaged", NOON, new byte[] {0, 0, 0, 0, 9, 9}));
    send(record("b", NOON.plusMillis(1), null));

    List<String> lines = terminal.succeed("tail", "tag-hours").lines().toList();

    assertThat(lines).hasSize(2);
    assertThat(lines.get(0))
        .startsWith(
            """
            {"key":"a","partition":0,"offset":2,"timestamp":"2026-03-01T12:00:00Z","value":\
            {"account":"acme","tag":"café\\n\\u009B","hour":"2026-03-01T12:00:00Z",\
            "amount":{"queries":1,"nanocredits":9007199254740993,\
            """);
    assertThat(JSON.readTree(lines.get(1)).get("value").isNull()).isTrue();
  }

  @Test
  void aUsageEventSaysWhichFactItIs() throws IOException {
    send(cluster.record(Topics.USAGE, 3, "acme/ETL", RunawayEvents.history("ETL").get(0)));

    JsonNode line = JSON.readTree(terminal.succeed("tail", cluster.name(Topics.USAGE)));

    assertThat(line.get("partition").asInt()).isEqualTo(3);
    assertThat(line.at("/value/fact/QueryRow/labels/model").asText()).isEqualTo("orders");
    assertThat(line.at("/value/fact/QueryRow/status").asText()).isEqualTo("SUCCEEDED");
  }

  @Test
  void itStartsAtATimeADayOrSoLongAgo() throws IOException {
    send(record("before", NOON.minusSeconds(1), null));
    send(record("at", NOON, null));
    send(record("replayed", Instant.EPOCH, null));
    send(record("now", Instant.now(), null));

    assertThat(keysFrom("2026-03-01T13:00+01:00")).containsExactly("at", "now");
    assertThat(keysFrom("2026-03-01")).containsExactly("before", "at", "now");
    assertThat(keysFrom("1h")).containsExactly("now");
    assertThat(keysFrom("2999-01-01")).isEmpty();
    assertThat(terminal.run("tail", "costs", "--from", "noon").err()).contains("--from must be");
    assertThat(terminal.run("tail", "alert").err())
        .contains("must be one of actions, alerted-incidents, alerts");
  }

  @Test
  void itFollowsUntilItsReaderHasHadEnough() throws Exception {
    send(record("first", NOON, null));
    Pipe pipe = Pipe.open();
    PrintWriter out = new PrintWriter(Channels.newOutputStream(pipe.sink()), true, UTF_8);
    StringWriter err = new StringWriter();
    String[] words = {"tail", "tag-hours", "--follow", "--config", folder + "/snowfence.yaml"};
    var tail = CompletableFuture.runAsync(() -> Snowfence.run(out, new PrintWriter(err), words));

    try (BufferedReader lines = new BufferedReader(Channels.newReader(pipe.source(), UTF_8))) {
      assertThat(lines.readLine()).contains("first");
      send(record("second", NOON, null));
      assertThat(lines.readLine()).contains("second");
    }
    send(record("unread", NOON, null));

    tail.get();
    assertThat(err.toString()).isEmpty();
  }

  private List<String> keysFrom(String time) throws IOException {
    String lines = terminal.succeed("tail", "tag-hours", "--from", time);
    return JSON.readerFor(JsonNode.class).<JsonNode>readValues(lines).readAll().stream()
        .map(line -> line.get("key").asText())
        .toList();
  }

  private static byte[] tagHour(String tag) {
    Amount amount = new Amount(1L, (1L << 53) + 1, 0L, 0L, 0L, 0L);
    return Topics.TAG_HOURS.serde().encode(new TagHour("acme", tag, NOON, amount));
  }

  private ProducerRecord<String, byte[]> record(String key, Instant at, byte[] value) {
    return new ProducerRecord<>(cluster.name(Topics.TAG_HOURS), 0, at.toEpochMilli(), key, value);
  }

  private void send(ProducerRecord<String, byte[]> record) {
    try (Producer<String, byte[]> producer = cluster.producer()) {
      await(producer.send(record));
    }
  }
}
