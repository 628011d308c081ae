package dev.snowfence.service.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.snowfence.events.Amount;
import dev.snowfence.events.HourlyCost;
import dev.snowfence.events.Labels;
import dev.snowfence.events.Origin;
import dev.snowfence.events.PollSettled;
import dev.snowfence.events.QueryCost;
import dev.snowfence.events.QueryHour;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.RunNotes;
import dev.snowfence.events.Writer;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.KafkaUsageWriter;
import dev.snowfence.kafka.TopicSetup;
import dev.snowfence.kafka.UsageWriter;
import dev.snowfence.reporting.database.Database;
import dev.snowfence.reporting.database.DatabaseException;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.database.TestDatabases;
import dev.snowfence.reporting.sink.DatabaseSink;
import dev.snowfence.reporting.sink.SinkProgress;
import dev.snowfence.service.broker.SharedBroker;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedBroker.class)
@Tag("database")
@Timeout(120)
class DatabaseSinkTest {
  private static final Instant HOUR = Instant.parse("2026-03-01T02:00:00Z");
  private static final Labels LABELS = Labels.newBuilder().setModel("orders").build();
  private static final Duration WAIT = Duration.ofMillis(50);

  @TempDir Path folder;
  private KafkaCluster cluster;
  private Database database;
  private UsageWriter topology;
  private SinkProgress progress;
  private DatabaseSink sink;

  @BeforeEach
  void open(KafkaCluster cluster) {
    this.cluster = cluster;
    database = TestDatabases.in(folder);
    topology = new KafkaUsageWriter(cluster, "topology");
    progress = new SinkProgress(cluster, database);
    sink = new DatabaseSink(cluster, database);
  }

  @AfterEach
  void close() {
    sink.close();
    progress.close();
    topology.close();
  }

  @Test
  void revisionsReplaceTombstonesDeleteAndAbortedRecordsNeverShow() {
    String dated = RecordKeys.of("default", "ETL", HOUR, "labels");
    cost("a", 1);
    cost("b", 2);
    cost(dated, 3);
    topology.send(Topics.QUERY_COSTS, "shrinks", query(3));
    topology.send(Topics.QUERY_COSTS, "goes", query(2));
    commitAndCatchUp();
    assertThat(numbers("SELECT COUNT(*) FROM query_hours")).containsExactly(5L);

    cost("a", 5);
    topology.send(Topics.COSTS, "b", null);
    topology.send(Topics.COSTS, dated, null);
    topology.send(Topics.COSTS, "c", null);
    cost("c", 7);
    topology.send(Topics.QUERY_COSTS, "shrinks", query(1));
    topology.send(Topics.QUERY_COSTS, "goes", null);
    topology.commit();
    try (Producer<String, byte[]> doomed = cluster.transactionalProducer("doomed")) {
      doomed.beginTransaction();
      var unused = doomed.send(cluster.record(Topics.COSTS, null, "a", hourly(99)));
      doomed.flush();
      doomed.abortTransaction();
    }
    commitAndCatchUp();

    assertThat(costs()).containsExactly(5L, 7L);
    assertThat(numbers("SELECT COUNT(*) FROM query_hours")).containsExactly(1L);

    topology.send(Topics.QUERY_COSTS, "shrinks", query(2));
    commitAndCatchUp();
    assertThat(numbers("SELECT COUNT(*) FROM query_hours")).containsExactly(2L);
  }

  @Test
  void aSinkThatWasAwayLongerThanTombstonesLastFillsTheTablesAgain() {
    cost("kept", 1);
    cost("moved", 2);
    commitAndCatchUp();
    // Stands for a key whose records and tombstone have all been compacted away.
    try (DatabaseSession session = database.write()) {
      session.update("UPDATE hourly_costs SET key_hash = 7 WHERE nanocredits = 2");
    }
    topology.send(Topics.COSTS, "moved", null);

    catchUpAfter(29, 3);
    assertThat(costs()).containsExactly(1L, 2L, 3L);
    catchUpAfter(58, 4);
    assertThat(costs()).containsExactly(1L, 2L, 4L);
    catchUpAfter(88, 5);
    assertThat(costs()).containsExactly(1L, 5L);
  }

  private void catchUpAfter(int days, long nanocredits) {
    cost("new", nanocredits);
    topology.commit();
    InstantSource later = InstantSource.offset(InstantSource.system(), Duration.ofDays(days));
    try (DatabaseSink back = new DatabaseSink(cluster, database, later)) {
      stepUntil(back, () -> costs().contains(nanocredits));
      stepUntil(back, progress.caughtUp());
      back.step(WAIT);
    }
  }

  @Test
  void aBacklogOfManyPollsIsStoredWhole() {
    IntStream.rangeClosed(1, 5_000).forEach(n -> cost("key " + n % 4_000, n));
    commitAndCatchUp();

    assertThat(costs()).hasSize(4_000).startsWith(1_001L).endsWith(5_000L);
  }

  @Test
  void aSecondSinkThatIsBehindUndoesNothing() {
    try (DatabaseSink second = new DatabaseSink(cluster, database)) {
      second.step(WAIT);
      cost("a", 1);
      commitAndCatchUp();
      cost("a", 2);
      commitAndCatchUp();
      // Were the second sink to write what it has fetched, this would be overwritten.
      try (var session = database.write()) {
        session.update("UPDATE hourly_costs SET nanocredits = 3");
      }

      cost("b", 4);
      topology.commit();
      stepUntil(second, progress.caughtUp());
      cost("c", 5);
      commitAndCatchUp();
    }

    assertThat(costs()).containsExactly(3L, 4L, 5L);
  }

  @Test
  void aDatabaseDeletedUnderARunningSinkIsRebuilt() throws IOException {
    cost("a", 1);
    commitAndCatchUp();

    TestDatabases.delete(folder);
    catchUpAfterAFault();

    assertThat(costs()).containsExactly(1L);
  }

  @Test
  void aSinkThatLosesItsConnectionGoesOnWhereItWas() {
    cost("a", 1);
    commitAndCatchUp();

    TestDatabases.disconnect();
    cost("b", 2);
    catchUpAfterAFault();

    assertThat(costs()).containsExactly(1L, 2L);
  }

  @Test
  void aDatabaseFilledFromOtherTopicsIsRefusedAndKept(KafkaCluster other) {
    cost("a", 1);
    commitAndCatchUp();

    try (DatabaseSink stranger = new DatabaseSink(other, database)) {
      assertThatThrownBy(() -> stranger.step(WAIT))
          .hasMessageContaining("filled from other Kafka topics")
          .isInstanceOfSatisfying(
              DatabaseException.class, fault -> assertThat(fault.mayPass()).isFalse());
    }

    assertThat(costs()).containsExactly(1L);
  }

  @Test
  void aRecreatedTopicReplacesWhatTheOldOneLeft() throws Exception {
    cost("old", 1);
    commitAndCatchUp();

    SharedBroker.deleteTopics(cluster, List.of(cluster.name(Topics.COSTS)));
    TopicSetup.DEFAULT.prepare(cluster);
    topology.close();
    topology = new KafkaUsageWriter(cluster, "topology");
    cost("new", 2);
    commitAndCatchUp();

    assertThat(costs()).containsExactly(2L);
  }

  @Test
  void aPollIsCompleteOnlyWhenEveryPartitionHasSettledAndItsCostsAreStored() {
    BooleanSupplier complete = progress.complete("import-1");
    int partitions;
    try (var consumer = cluster.consumer(Map.of())) {
      partitions = consumer.partitionsFor(cluster.name(Topics.USAGE)).size();
    }
    IntStream.range(1, partitions).forEach(this::settle);
    commitAndCatchUp();
    assertThat(complete.getAsBoolean()).isFalse();

    settle(0);
    commitAndCatchUp();
    cost("a", 1);
    topology.commit();
    assertThat(complete.getAsBoolean()).isFalse();

    stepUntil(sink, complete);
    assertThat(costs()).containsExactly(1L);
  }

  @Test
  void anUnreadableRecordBlocksNothing() {
    try (Producer<String, byte[]> stranger = cluster.transactionalProducer("stranger")) {
      stranger.beginTransaction();
      var unused =
          stranger.send(new ProducerRecord<>(cluster.name(Topics.COSTS), 0, "a", new byte[3]));
      stranger.commitTransaction();
    }

    cost("a", 7);
    commitAndCatchUp();

    long stored =
        database.read(
            session -> session.number(Sql.of("SELECT SUM(nanocredits) FROM hourly_costs")));
    assertThat(stored).isEqualTo(7);
  }

  private void settle(int partition) {
    Origin origin = new Origin(Writer.IMPORT, "import-1", 0, HOUR, false, false);
    topology.send(
        Topics.POLLS,
        "default",
        new PollSettled("default", partition, origin, List.of(), List.of(), 1));
  }

  private void cost(String key, long nanocredits) {
    topology.send(Topics.COSTS, key, hourly(nanocredits));
  }

  private static HourlyCost hourly(long nanocredits) {
    return new HourlyCost(
        "default", "ETL", HOUR, LABELS, amount(nanocredits), List.of(), List.of(), 0L);
  }

  private static Amount amount(long nanocredits) {
    return new Amount(1L, nanocredits, 0L, 0L, 0L, 0L);
  }

  private static QueryCost query(int hours) {
    QueryRow row =
        QueryRow.newBuilder()
            .setQueryId("q")
            .setLabels(LABELS)
            .setNotes(RunNotes.newBuilder().setFullRefresh(true).build())
            .setStatus(QueryStatus.SUCCEEDED)
            .setStartedAt(HOUR)
            .setEndedAt(HOUR)
            .setExecutionMs(0)
            .build();
    List<QueryHour> parts =
        IntStream.range(0, hours)
            .mapToObj(i -> new QueryHour(HOUR.plus(Duration.ofHours(i)), amount(1)))
            .toList();
    return new QueryCost("default", "ETL", row, amount(hours), parts, null);
  }

  private void commitAndCatchUp() {
    topology.commit();
    stepUntil(sink, progress.caughtUp());
  }

  /** As the sink's role does, which tries again after a fault that may pass. */
  private void catchUpAfterAFault() {
    try {
      commitAndCatchUp();
    } catch (DatabaseException fault) {
      assertThat(fault.mayPass()).isTrue();
      commitAndCatchUp();
    }
  }

  private static void stepUntil(DatabaseSink sink, BooleanSupplier done) {
    while (!done.getAsBoolean()) {
      sink.step(WAIT);
    }
  }

  private List<Long> costs() {
    return numbers("SELECT nanocredits FROM hourly_costs ORDER BY nanocredits");
  }

  private List<Long> numbers(String query) {
    return database.read(session -> session.list(Sql.of(query), row -> row.getLong(1)));
  }
}
