package dev.snowfence.service.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.connectors.snowflake.SnowflakeSession;
import dev.snowfence.connectors.snowflakesink.SnowflakeSink;
import dev.snowfence.events.Amount;
import dev.snowfence.events.ChargebackEntry;
import dev.snowfence.events.HourlyCost;
import dev.snowfence.events.Labels;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.TopicSetup;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.protocol.StatementRequests;
import dev.snowfence.service.broker.SharedBroker;
import dev.snowfence.topics.Topics;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SharedBroker.class)
@Timeout(180)
class SnowflakeSinkTest {
  private static final Instant HOUR = Instant.parse("2026-03-01T02:00:00Z");

  private volatile Instant now = HOUR;
  private final Sandbox sandbox = Sandbox.start(() -> now);
  private final SnowflakeSinkFixture finops = SnowflakeSinkFixture.in(sandbox);

  private KafkaCluster cluster;
  private Producer<String, byte[]> topology;
  private SnowflakeSink sink;

  @BeforeEach
  void open(KafkaCluster cluster) {
    this.cluster = cluster;
    topology = cluster.producer();
    sink = sinkOn(cluster);
  }

  @AfterEach
  void close() {

    topology.close();
    sandbox.close();
  }

  @Test
  void revisionsReplaceAndTombstonesDeleteExactlyAndLabelsStayText() {
    String tag = "it's \"?\"); DROP TABLE x -- \\ é";
    cost(tag, 9_007_199_254_740_993L);
    cost("revised", 1);
    cost("moved", 2);
    assertThat(nextRound()).isEqualTo(Step.WRITTEN);

    cost("revised", 3);
    cost("revised", 4);
    delete("moved");
    delete("never there");
    assertThat(nextRound()).isEqualTo(Step.WRITTEN);

    assertThat(costs()).containsExactly(tag + " 9007199.254740993", "revised 4E-9");
    assertThat(finops.select("DISTINCT hour_start, extra, model", "hourly_costs"))
        .containsExactly(HOUR + " {\"team\":\"data\"} null");
    assertThat(sandbox.statements())
        .allMatch(sent -> sent.tag().equals("snowfence:sink") && !sent.sql().contains("DROP"));
  }

  @Test
  void aTableOfAnEarlierReleaseGetsTheColumnsThatItLacks() throws SnowflakeException {
    try (SnowflakeSession session = new SnowflakeSession(finops.settings().signIn(), "sink")) {
      session.execute("CREATE TABLE finops.public.hourly_costs (ROW_KEY VARCHAR PRIMARY KEY)");
    }
    cost("a", 4);

    assertThat(nextRound()).isEqualTo(Step.WRITTEN);
    assertThat(costs()).containsExactly("a 4E-9");
  }

  @Test
  void snowflakeIsLeftAloneBetweenRoundsAndWhenNothingHasChangedEvenAfterARestart() {
    nextRound();
    cost("a", 1);
    now = now.plus(Duration.ofMinutes(59));
    assertThat(step()).isEqualTo(Step.SENT_NOTHING);
    now = now.plus(Duration.ofMinutes(1));
    assertThat(step()).isEqualTo(Step.WRITTEN);
    int sent = sandbox.statements().size();

    assertThat(nextRound()).isEqualTo(Step.SENT_NOTHING);

    sink = sinkOn(cluster);
    assertThat(nextRound()).isEqualTo(Step.SENT_NOTHING);
    assertThat(sandbox.statements()).hasSize(sent);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("slow")
  void aRoundThatStopsAtAnyStatementIsMadeGoodByTheNext(boolean tableDropped) {
    int failed = 0;
    for (int statement = 1; failed == statement - 1; statement++) {
      cost("a", statement);
      cost("only in " + statement, 7);
      delete("only in " + (statement - 1));
      if (tableDropped && statement > 1) {
        sandbox.admin("DROP TABLE finops.public.hourly_costs");
      }
      sandbox.timeOutStatement(statement);
      failed += nextRound() == Step.FAILED ? 1 : 0;
      nextRound();

      assertThat(finops.select("query_tag, credits * 1000000000 = " + statement, "hourly_costs"))
          .contains("a true")
          .hasSize(2);
    }
    assertThat(failed).isGreaterThan(10);
  }

  @Test
  void aBacklogGoesInBoundedStatementsAndResumesWhereItStopped() {
    for (int i = 0; i < 1500; i++) {
      send((i % 2 == 0 ? "x" : "é".repeat(900)) + i, 1_000_000_000L);
    }
    topology.flush();
    sandbox.timeOutStatement(10);

    assertThat(nextRound()).isEqualTo(Step.FAILED);
    now = now.plusSeconds(59);
    assertThat(step()).isEqualTo(Step.SENT_NOTHING);
    assertThat(sink.trouble().orElseThrow()).contains("timeout");
    now = now.plusSeconds(1);
    assertThat(step()).isEqualTo(Step.WRITTEN);
    assertThat(sink.trouble()).isEmpty();

    assertThat(finops.select("COUNT(*), SUM(credits)", "hourly_costs"))
        .containsExactly("1500 1500.000000000");
    // Four hold it all. One is sent again, because its checkpoint was what failed.
    assertThat(merges())
        .hasSize(5)
        .allMatch(merge -> (merge.sql() + merge.binds()).getBytes(UTF_8).length < 1_000_000);
  }

  @Test
  void oneSinkWritesTheOtherTakesOverAndALateStatementUndoesNothing() throws Exception {
    cost("gone", 1);
    nextRound();
    StatementRequests.Received late = merges().get(0);

    sink = sinkOn(cluster);
    delete("gone");
    cost("kept", 2);
    assertThat(nextRound()).isEqualTo(Step.WRITTEN);
    try (SnowflakeSession paused = new SnowflakeSession(finops.settings().signIn(), "sink")) {
      List<String> binds = late.binds().stream().map(v -> v.equals("NULL") ? null : v).toList();
      assertThat(paused.update(late.sql(), binds)).isZero();
    }

    assertThat(costs()).containsExactly("kept 2E-9");
  }

  @Test
  void aRoundSucceedsWhileASinkOfTheLastReleaseIsStillInTheGroup() {
    cost("a", 1);
    try (var older =
        cluster.consumer(Map.of("group.id", cluster.prefix() + finops.settings().job()))) {
      older.subscribe(List.of(cluster.name(Topics.LAYOUT)));
      while (older.assignment().isEmpty()) {
        older.poll(Duration.ofMillis(20));
      }

      assertThat(nextRound()).isEqualTo(Step.WRITTEN);
    }
    assertThat(costs()).containsExactly("a 1E-9");
  }

  @Test
  void aSchemaOfTheLastReleaseGainsTheChargebackWithExactMoney() {
    cost("a", 1);
    nextRound();
    sandbox.admin(
        "DROP TABLE finops.public.chargeback; DELETE FROM finops.public.sink_progress WHERE table_name = 'CHARGEBACK'");
    LocalDate day = LocalDate.of(2026, 2, 28);
    cluster.write(
        Topics.CHARGEBACK,
        "key",
        new ChargebackEntry(
            day.plusDays(1),
            day,
            "default",
            "STORAGE",
            "sales",
            Map.of("database", "CRM"),
            0L,
            5L,
            "-1234567.123456789012",
            "USD",
            false,
            false));

    assertThat(nextRound()).isEqualTo(Step.WRITTEN);

    assertThat(
            finops.select(
                "billing_month, usage_date, owner, database_name, cost, basis", "chargeback"))
        .containsExactly("2026-03-01 2026-02-28 sales CRM -1234567.123456789012 invoice");
    assertThat(costs()).containsExactly("a 1E-9");
  }

  @Test
  void aTopicThatIsMadeAnewReplacesItsTablesRows() throws Exception {
    cost("old", 1);
    nextRound();
    SharedBroker.deleteTopics(cluster, List.of(cluster.name(Topics.COSTS)));
    TopicSetup.DEFAULT.prepare(cluster);
    topology.close();
    topology = cluster.producer();
    cost("new", 2);

    assertThat(nextRound()).isEqualTo(Step.WRITTEN);
    assertThat(costs()).containsExactly("new 2E-9");
  }

  @Test
  void aTableThatWasBehindForLongerThanTombstonesLastIsFilledAgain() {
    cost("moved", 1);
    nextRound();
    // Stands for a key whose records and tombstone have all been compacted away.
    sandbox.admin("UPDATE finops.public.hourly_costs SET row_key = 'gone'");
    delete("moved");

    for (int days : List.of(29, 29)) {
      now = now.plus(Duration.ofDays(days));
      cost("new", 2);
      assertThat(nextRound()).isEqualTo(Step.WRITTEN);
      assertThat(costs()).containsExactly("moved 1E-9", "new 2E-9");
    }
    now = now.plus(Duration.ofDays(30));
    cost("new", 3);

    assertThat(nextRound()).isEqualTo(Step.WRITTEN);
    assertThat(costs()).containsExactly("new 3E-9");
  }

  @Test
  void anotherInstallationDoesNotTouchTheHistory(KafkaCluster other) {
    cost("last year", 1);
    nextRound();
    SnowflakeSink first = sink;

    sink = sinkOn(other);
    assertThat(nextRound()).isEqualTo(Step.FAILED);
    sink = first;
    cost("today", 2);

    assertThat(nextRound()).isEqualTo(Step.WRITTEN);
    assertThat(costs()).containsExactly("last year 1E-9", "today 2E-9");
  }

  private SnowflakeSink sinkOn(KafkaCluster on) {
    return new SnowflakeSink(finops.settings(), on, () -> now);
  }

  private Step nextRound() {
    now = now.plus(Duration.ofHours(1));
    Step step = step();
    return sink.trouble().isPresent() ? Step.FAILED : step;
  }

  private enum Step {
    SENT_NOTHING,
    WRITTEN,
    FAILED
  }

  private Step step() {
    int before = sandbox.statements().size();
    sink.step();
    if (sandbox.statements().size() == before) {
      return Step.SENT_NOTHING;
    }
    return sink.trouble().isPresent() ? Step.FAILED : Step.WRITTEN;
  }

  private void cost(String tag, long nanocredits) {
    send(tag, nanocredits);
    topology.flush();
  }

  private void send(String tag, long nanocredits) {
    Labels labels = Labels.newBuilder().setTag(tag).setExtra(Map.of("team", "data")).build();
    HourlyCost cost =
        HourlyCost.newBuilder()
            .setAccount("default")
            .setWarehouse("ETL")
            .setHour(HOUR)
            .setLabels(labels)
            .setAmount(new Amount(1L, nanocredits, 0L, 0L, 0L, 0L))
            .build();
    var unused = topology.send(cluster.record(Topics.COSTS, null, tag, cost));
  }

  private void delete(String tag) {
    var unused = topology.send(cluster.record(Topics.COSTS, null, tag, null));
    topology.flush();
  }

  private List<String> costs() {
    return finops.select("query_tag, credits", "hourly_costs ORDER BY 1");
  }

  private List<StatementRequests.Received> merges() {
    return sandbox.statements().stream()
        .filter(sent -> sent.sql().matches("(?s)MERGE INTO \\S+HOURLY_COSTS.*"))
        .toList();
  }
}
