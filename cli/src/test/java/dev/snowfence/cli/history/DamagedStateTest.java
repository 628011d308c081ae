package dev.snowfence.cli.history;

import static dev.snowfence.cli.history.RunawayEvents.USUAL;
import static dev.snowfence.cli.history.RunawayEvents.history;
import static dev.snowfence.cli.history.RunawayEvents.poll;
import static dev.snowfence.kafka.KafkaFutures.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import dev.snowfence.cli.Terminal;
import dev.snowfence.kafka.TopicSetup;
import dev.snowfence.kafka.TopicSetup.StreamsTopic;
import dev.snowfence.reporting.database.Database;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.service.broker.SharedBroker;
import dev.snowfence.service.history.Rebuild;
import dev.snowfence.streams.StreamsApp;
import dev.snowfence.streams.replay.Generations;
import dev.snowfence.streams.store.ScratchStore;
import dev.snowfence.streams.topology.CostTopology;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import dev.snowfence.topics.UsageEvents;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class DamagedStateTest extends DeploymentFixture {
  private List<Map<String, String>> costs;

  @BeforeEach
  void aRunawayHasPagedAndTheServiceHasStopped() throws Exception {
    service.start();
    service.send(history("ETL"));
    service.settle(poll("ETL", 45, USUAL));
    service.stop();
    costs = service.terminal.report("costs --by day");
  }

  @ParameterizedTest
  @ValueSource(strings = {".*", ".*\\.(sst|blob)", "kafka-streams-process-metadata"})
  void stateFilesThatAreDamagedAreRestored(String names) throws Exception {
    try (Stream<Path> files = Files.walk(service.installation.folder().streamsState())) {
      List<Path> victims =
          files
              .filter(
                  file -> Files.isRegularFile(file) && file.getFileName().toString().matches(names))
              .toList();
      assertThat(victims).isNotEmpty();
      for (Path file : victims) {
        overwrite(file, 0, 64);
      }
    }

    assertTheServiceGoesOn();
  }

  @Test
  void aLostChangelogBeginsAGeneration() throws Exception {
    SharedBroker.deleteTopics(
        service.cluster,
        CostTopology.ownTopics(StreamsApp.applicationId(service.cluster.prefix(), 0), 4).stream()
            .map(StreamsTopic::name)
            .toList());
    ScratchStore.remove(
        service
            .installation
            .folder()
            .streamsState()
            .resolve(StreamsApp.applicationId(service.cluster.prefix(), 0)));

    assertTheServiceGoesOn();
  }

  @Test
  void stateThatLayUnusedForLongerThanTombstonesLastIsDropped() throws Exception {
    try (Generations generations = new Generations(service.installation)) {
      Path state = generations.storage().folder(0);
      for (int days : List.of(29, 30)) {
        Files.setLastModifiedTime(state, FileTime.from(Instant.now().minus(Duration.ofDays(days))));

        assertThat(generations.prepare()).isPresent();
        assertThat(Files.exists(state)).isEqualTo(days == 29);
      }
    }
  }

  private void assertTheServiceGoesOn() throws InterruptedException {
    service.start();
    service.settle(poll("ETL", 46, USUAL));

    assertThat(service.read(Topics.ALERTS)).hasSize(1);
    assertThat(service.terminal.succeed("audit")).contains("The audit agrees");
  }

  @Test
  void aDatabaseWithADamagedHeadIsFilledAgainByAReport() throws Exception {
    overwrite(database(), 0, 64);

    assertThat(service.terminal.report("costs --by day")).isEqualTo(costs);
    assertThat(MoreFiles.listFiles(database().getParent()))
        .anyMatch(file -> file.toString().contains("-damaged-"));
  }

  @Test
  void aDatabaseDamagedInTheMiddleKeepsTheAlertsThatOnlyItHolds() throws Exception {
    deleteHead(Topics.ALERTS, 0);
    Database database = service.installation.folder().database();
    long page = database.read(session -> session.number(Sql.of("PRAGMA page_size")));
    long root =
        database.read(
            session ->
                session.number(
                    Sql.of("SELECT rootpage FROM sqlite_master WHERE name = 'hourly_costs'")));
    overwrite(database(), (root - 1) * page, 64);

    new Rebuild(service.installation, status -> {}).await();

    assertThat(service.terminal.report("costs --by day")).isEqualTo(costs);
    long alerts = database.read(session -> session.number(Sql.of("SELECT COUNT(*) FROM alerts")));
    assertThat(alerts).isEqualTo(1);
  }

  @Test
  void alertsOutlastTheirTopic() throws Exception {
    deleteTopic(Topics.ALERTS);
    var unused = TopicSetup.DEFAULT.prepare(service.cluster);

    service.start();
    service.send(history("BI"));
    service.settle(poll("BI", 46, USUAL));

    Sql alerts = Sql.of("SELECT summary FROM alerts ORDER BY step");
    List<String> summaries =
        service
            .installation
            .folder()
            .database()
            .read(session -> session.list(alerts, row -> row.getString(1)));
    assertThat(summaries)
        .satisfiesExactly(
            first -> assertThat(first).contains("on ETL"),
            second -> assertThat(second).contains("on BI"));
  }

  @Test
  void aReplayNoticesThatUsageLostOneRecord() throws Exception {
    deleteHead(Topics.USAGE, UsageEvents.partition(RecordKeys.of("acme", "ETL"), 4));

    Terminal.Result refused = service.terminal.run("replay");

    assertThat(refused.status()).isEqualTo(1);
    assertThat(refused.err()).contains("has only 31 of its 32 records");
    assertThat(service.terminal.report("costs --by day")).isEqualTo(costs);
  }

  @Test
  void aReplayNoticesThatUsageWasCreatedAgain() throws Exception {
    deleteTopic(Topics.USAGE);
    Terminal elsewhere = Terminal.on(service.cluster, folder.resolve("elsewhere"), "");

    assertThat(service.terminal.run("replay").err()).contains("filled from other Kafka topics");
    assertThat(elsewhere.run("replay").err()).contains("it was deleted and created again");
    assertThat(service.read(Topics.COSTS)).isNotEmpty();
  }

  private Path database() {
    return folder.resolve("data/snowfence.db");
  }

  private void deleteTopic(Topic<?> topic) {
    SharedBroker.deleteTopics(service.cluster, List.of(service.cluster.name(topic)));
  }

  private void deleteHead(Topic<?> topic, int partition) {
    try (Admin admin = service.cluster.admin()) {
      TopicPartition head = new TopicPartition(service.cluster.name(topic), partition);
      await(admin.deleteRecords(Map.of(head, RecordsToDelete.beforeOffset(1))).all());
    }
  }

  private static void overwrite(Path file, long at, int length) throws IOException {
    byte[] noise = new byte[length];
    new Random(1).nextBytes(noise);
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.write(ByteBuffer.wrap(noise), at);
    }
  }
}
