package dev.snowfence.cli.registry;

import static dev.snowfence.cli.history.RunawayEvents.USUAL;
import static dev.snowfence.cli.history.RunawayEvents.history;
import static dev.snowfence.cli.history.RunawayEvents.poll;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.snowfence.cli.Terminal;
import dev.snowfence.cli.history.Deployment;
import dev.snowfence.events.Amount;
import dev.snowfence.events.HourlyCost;
import dev.snowfence.events.Labels;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.registry.RegistryException;
import dev.snowfence.registry.WireFormat;
import dev.snowfence.service.broker.SharedBroker;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(SharedBroker.class)
@Timeout(180)
class RegistryTest {
  private static final byte CONFLUENT = 0;
  private static final byte SINGLE_OBJECT = (byte) 0xC3;

  @TempDir Path folder;
  @AutoClose RegistryDouble registry;

  @BeforeEach
  void startRegistry() throws IOException {
    registry = new RegistryDouble();
  }

  @Test
  @Tag("slow")
  void aRegistryIsTurnedOnDuringItsOutageAndLaterOffAgain(KafkaCluster cluster) throws Exception {
    try (Deployment before = new Deployment(cluster, folder, "")) {
      before.start();
      before.settle(history("ETL"));
    }
    registry.status = 503;
    try (Deployment with = new Deployment(cluster, folder, registry.configuration(""))) {
      with.start();
      with.send(history("BI"));
      registry.refusals.acquire();
      registry.status = 200;
      with.settle(poll("ETL", 60, USUAL));
      registry.status = 503;
      with.settle(poll("BI", 60, USUAL));

      assertThat(with.read(Topics.DEAD_LETTERS)).isEmpty();
      assertThat(with.read(Topics.ALERTS)).hasSize(2);
      with.stop();

      assertThat(firstBytes(cluster, Topics.COSTS)).containsOnly(SINGLE_OBJECT, CONFLUENT);
      assertThat(firstBytes(cluster, Topics.USAGE)).containsOnly(SINGLE_OBJECT);
      assertThat(latest(cluster, Topics.ALERTS).values())
          .extracting(alert -> asAStockConsumerReads(alert).get("summary").toString())
          .hasSize(2)
          .allMatch(summary -> summary.contains("orders"));
      with.terminal.succeed("audit");

      registry.status = 200;
      with.terminal.succeed("replay");
      assertThat(firstBytes(cluster, Topics.COSTS)).containsOnly(CONFLUENT);
      assertThat(registry.subjects)
          .containsKeys(cluster.prefix() + "alerts-value", cluster.prefix() + "costs-value")
          .doesNotContainKey(cluster.prefix() + "usage-value");
    }
    Terminal after = Terminal.on(cluster, folder, "");
    after.succeed("audit");
    assertThat(after.succeed("tail", "alerts").lines()).hasSize(2);
    assertThat(after.report("incidents")).hasSize(2);
  }

  @Test
  void theSinkWaitsAtARecordWhoseIdTheRegistryCannotResolveYet(KafkaCluster cluster)
      throws Exception {
    Amount credit = new Amount(1L, 1_000_000_000L, 0L, 0L, 0L, 0L);
    HourlyCost cost =
        HourlyCost.newBuilder()
            .setAccount("acme")
            .setWarehouse("COPIED")
            .setHour(Instant.EPOCH)
            .setLabels(Labels.newBuilder().build())
            .setAmount(credit)
            .build();
    try (Deployment service = new Deployment(cluster, folder, registry.configuration(""))) {
      byte[] framed =
          service
              .installation
              .cluster()
              .framing()
              .serialize(cluster.name(Topics.COSTS), Topics.COSTS.serde().encode(cost));
      service.forge(Topics.COSTS, 0, "copied without its headers", framed);
      service.installation.cluster().framing().registerAll();
      registry.status = 404;
      service.start();

      registry.refusals.acquire(2);
      registry.status = 200;
      service.settle(history("ETL"));

      assertThat(service.terminal.report("costs --by warehouse"))
          .extracting(row -> row.get("warehouse"))
          .containsExactlyInAnyOrder("COPIED", "ETL");
    }
  }

  @Test
  void wrongCredentialsStopAnImportAndAreNotShown(KafkaCluster cluster) throws IOException {
    Files.writeString(folder.resolve("token"), "sesame\n");
    registry.status = 401;
    Terminal terminal =
        Terminal.on(cluster, folder, registry.configuration(", token: {file: token}"));

    Terminal.Result result = terminal.run("import", Terminal.EXPORTS.resolve("traps/first"));

    assertThat(registry.authorizations).containsOnly("Bearer sesame");
    assertThat(result.status()).isOne();
    assertThat(result.err())
        .contains("HTTP 401", "Check the credentials under kafka.schema_registry")
        .doesNotContain("sesame");
  }

  @ParameterizedTest
  @CsvSource({
    "200, ok, answers.",
    "403, WARN, forbids listing",
    "401, FAIL, Check the credentials",
    "202, FAIL, does not answer as one"
  })
  void doctorTriesTheRegistryAndRegistersNothing(int status, String mark, String words)
      throws IOException {
    Files.writeString(folder.resolve("token"), "sesame\n");
    String yaml = "data_dir: data\nkafka:\n" + registry.configuration(", token: {file: token}");
    Path file = Files.writeString(folder.resolve("snowfence.yaml"), yaml);
    registry.status = status;

    String out = new Terminal(List.of("--config", file.toString())).run("doctor").out();

    assertThat(out.lines().filter(line -> line.contains("schema registry at")))
        .singleElement()
        .satisfies(line -> assertThat(line.strip()).startsWith(mark).contains(words));
    assertThat(out).doesNotContain("sesame");
    assertThat(registry.authorizations).containsExactly("Bearer sesame");
    assertThat(registry.subjects).isEmpty();
  }

  @Test
  void aPasswordIsReadAfreshAndASchemaIsRegisteredOnce() throws IOException {
    WireFormat framing = framing(registry.configuration(", user: ana, password: {file: secret}"));
    assertThatThrownBy(framing::registerAll).hasMessageContaining("Cannot read the secret");

    Files.writeString(folder.resolve("secret"), "sesame\n");
    framing.registerAll();
    framing.registerAll();

    assertThat(registry.authorizations)
        .containsOnly("Basic YW5hOnNlc2FtZQ==")
        .hasSameSizeAs(Topics.PUBLIC);
  }

  @Test
  void aTokenOfTwoLinesIsRefusedUnquoted() throws IOException {
    Files.writeString(folder.resolve("token"), "sesame\nsesame");

    assertThatThrownBy(framing(registry.configuration(", token: {file: token}"))::registerAll)
        .hasMessageContaining("on one line")
        .hasMessageNotContaining("sesame");
  }

  @Test
  void anAnswerPastTheLimitIsRefused() throws IOException {
    registry.subjects.put("x".repeat(9 << 20), 1);
    String yaml = "data_dir: data\nkafka:\n" + registry.configuration("");
    Path file = Files.writeString(folder.resolve("snowfence.yaml"), yaml);

    assertThat(new Terminal(List.of("--config", file.toString())).run("doctor").out())
        .contains("over 8 MB");
  }

  @ParameterizedTest
  @CsvSource({
    "503, true, HTTP 503",
    "429, true, HTTP 429",
    "409, false, not compatible",
    "404, false, kafka.schema_registry.url",
    "202, true, does not answer as one"
  })
  void aRefusalSaysWhetherToWait(int status, boolean mayPass, String words) throws IOException {
    registry.status = status;

    assertThatThrownBy(framing(registry.configuration(""))::registerAll)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            RegistryException.class, fault -> assertThat(fault.mayPass()).isEqualTo(mayPass));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {url: "https://ana:sesame@localhost"}            | moved to user and password
          {url: "localhost:8081"}                          | must be a URL
          {url: "http://localhost", user: ana}             | either user and password
          {url: "http://localhost", token: sesame}         | is a secret
          """)
  void aMistakeInTheSettingsIsNamed(String settings, String words) {
    assertThatThrownBy(() -> framing("  schema_registry: " + settings))
        .hasMessageContaining(words)
        .hasMessageNotContaining("sesame");
  }

  private WireFormat framing(String settings) throws IOException {
    Path file = Files.writeString(folder.resolve("snowfence.yaml"), "kafka:\n" + settings, UTF_8);
    return Configuration.read(file).kafka().at("unused").framing();
  }

  private GenericRecord asAStockConsumerReads(byte[] value) throws IOException {
    Schema schema = new Schema.Parser().parse(registry.schema(ByteBuffer.wrap(value).getInt(1)));
    return new GenericDatumReader<GenericRecord>(schema)
        .read(null, DecoderFactory.get().binaryDecoder(value, 5, value.length - 5, null));
  }

  private static List<Byte> firstBytes(KafkaCluster cluster, Topic<?> topic) {
    return latest(cluster, topic).values().stream().map(value -> value[0]).toList();
  }

  /** The bytes of each key as they lie in the topic. */
  private static Map<String, byte[]> latest(KafkaCluster cluster, Topic<?> topic) {
    Map<String, Object> settings = new HashMap<>(cluster.clientSettings());
    settings.put("isolation.level", "read_committed");
    Map<String, byte[]> latest = new HashMap<>();
    try (var consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new ByteArrayDeserializer())) {
      List<TopicPartition> partitions =
          consumer.partitionsFor(cluster.name(topic)).stream()
              .map(info -> new TopicPartition(info.topic(), info.partition()))
              .toList();
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      while (partitions.stream().anyMatch(each -> consumer.position(each) < ends.get(each))) {
        consumer
            .poll(Duration.ofMillis(20))
            .forEach(record -> latest.compute(record.key(), (key, old) -> record.value()));
      }
    }
    return latest;
  }
}
