package dev.snowfence.cli.history;

import static dev.snowfence.cli.history.RunawayEvents.USUAL;
import static dev.snowfence.cli.history.RunawayEvents.history;
import static dev.snowfence.cli.history.RunawayEvents.poll;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.cli.Terminal;
import dev.snowfence.events.AlertEvent;
import dev.snowfence.events.Expiry;
import dev.snowfence.events.Origin;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.Source;
import dev.snowfence.events.SourceRead;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.Writer;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.TopicScanner;
import dev.snowfence.reporting.database.TestDatabases;
import dev.snowfence.service.broker.SharedBroker;
import dev.snowfence.service.history.Rebuild;
import dev.snowfence.service.history.RetentionRole;
import dev.snowfence.service.roles.Role;
import dev.snowfence.streams.replay.StoredUsage;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topics;
import dev.snowfence.topics.UsageEvents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Two weeks of March expire, and a query of May stays. */
@Tag("slow")
@ExtendWith(SharedBroker.class)
@Timeout(600)
class RetentionTest {
  private static final Instant MAY = Instant.parse("2026-05-01T00:00:00Z");
  private static final List<String> TOTALS =
      List.of("costs --by day,warehouse,workload", "reconcile", "chargeback", "incidents");

  @TempDir Path folder;
  private Deployment service;
  private Terminal terminal;

  @BeforeEach
  void aRunawayHasPagedLongAgo(KafkaCluster cluster) throws Exception {
    service =
        new Deployment(
            cluster, folder, "retention: {queries: 35d}\n" + TestDatabases.section(folder));
    terminal = service.terminal;
    service.start();
    service.send(history("ETL"));
    service.send(
        as(
            new Origin(Writer.IMPORT, "import-march", 0, RunawayEvents.START, false, false),
            history("BI")));
    service.send(poll("ETL", 45, USUAL));
    service.settle(queryAt(MAY.minusSeconds(7_200), MAY));
  }

  @AfterEach
  void close() throws Exception {
    service.close();
  }

  @Test
  void detailGoesAndTotalsStayThroughLateRowsARenameAndARestore() throws Exception {
    List<?> totals = totals();
    assertThat(terminal.succeed("expire"))
        .contains("Would expire the queries of account acme from 2026-03-06 to 2026-03-25");
    assertThat(service.read(Topics.CHECKPOINTS)).isEmpty();

    terminal.succeed("expire", "--yes");

    assertThat(totals()).isEqualTo(totals);
    assertThat(storedQueries()).containsExactly(MAY.toString());
    assertThat(service.read(Topics.USAGE))
        .allMatch(entry -> entry.value().getFact() instanceof Expiry);
    try (TopicScanner scanner = new TopicScanner(service.cluster)) {
      List<String> keys = new ArrayList<>();
      scanner.read(Topics.QUERY_COSTS, record -> keys.add(record.key()));
      assertThat(keys).as("with tombstones").containsExactly(RecordKeys.of("acme", "ETL", MAY));
    }
    assertThat(terminal.report("queries")).hasSize(1);
    assertThat(terminal.succeed("report", "queries"))
        .contains("from before 2026-03-26 have expired");
    assertThat(terminal.succeed("report", "queries", "--from", "2026-04-01"))
        .doesNotContain("expired");
    Terminal.Result backtest = terminal.run("backtest");
    assertThat(backtest.err()).contains("from before 2026-03-26 have expired");
    assertThat(backtest.out()).doesNotContain("2026-03-");

    assertThatMarchIsClosed();
    service.settle(as(new Origin(Writer.BACKFILL, "again", 0, MAY, false, false), history("ETL")));
    assertThat(service.read(Topics.DEAD_LETTERS))
        .isNotEmpty()
        .allMatch(entry -> entry.value().getReason().contains("expired day"));
    assertThat(terminal.succeed("audit")).contains("The audit agrees");

    service.stop();
    terminal.succeed("accounts", "rename", "acme", "prod");
    terminal.succeed("accounts", "rename", "prod", "acme");
    assertThat(totals()).isEqualTo(totals);
    assertThat(terminal.succeed("report", "queries"))
        .contains("account acme from before 2026-03-26");
    assertThat(terminal.succeed("audit")).contains("The audit agrees");
    assertThat(service.read(Topics.ALERTS))
        .filteredOn(entry -> entry.value().getEvent() == AlertEvent.OPENED)
        .hasSize(1);

    Path backup = folder.resolve("backup");
    terminal.succeed("backup", backup);
    Terminal restored =
        Terminal.on(
            new KafkaCluster(
                service.cluster.clientSettings(), service.cluster.prefix() + "restored."),
            folder.resolve("restored"),
            "");
    restored.succeed("restore", backup);
    assertThat(TOTALS.stream().map(restored::report).toList()).isEqualTo(totals);
    assertThat(restored.succeed("audit")).contains("The audit agrees");
  }

  @Test
  void theServiceExpiresAgainAndAgainButNeverFiguresThatItCannotReproduce() throws Exception {
    Instant july = MAY.plus(Duration.ofDays(70));
    String key = service.read(Topics.WAREHOUSE_HOURS).get(0).key();
    service.forge(Topics.WAREHOUSE_HOURS, 0, key, null);
    assertThat(terminal.run("expire", "--yes").err()).contains("nothing was deleted", key);
    assertThat(storedQueries()).contains("night-1");
    terminal.succeed("replay");
    assertThatMarchIsClosed();

    // A week after May's poll only three weeks are due, which is not worth a rebuild.
    lookAt(MAY.plus(Duration.ofDays(8)));
    assertThat(storedQueries()).contains("night-1");
    terminal.succeed("expire", "--yes");
    service.settle(queryAt(july.minusSeconds(7_200), july));
    List<?> totals = totals();
    lookAt(july.plus(Duration.ofDays(8)));

    assertThat(storedQueries()).containsExactly(july.toString());
    assertThat(totals()).isEqualTo(totals);
    assertThat(terminal.succeed("audit")).contains("The audit agrees");

    try (Admin admin = service.cluster.admin()) {
      int partition =
          UsageEvents.partition(
              RecordKeys.of("acme", "ETL"), service.installation.usage().partitions());
      admin
          .deleteRecords(
              Map.of(
                  new TopicPartition(service.cluster.name(Topics.CHECKPOINTS), partition),
                  RecordsToDelete.beforeOffset(-1)))
          .all()
          .get();
    }
    assertThat(terminal.run("replay").err()).contains("checkpoints has lost records");
    assertThat(totals()).isEqualTo(totals);
    terminal.succeed("replay", "--accept-loss");
    assertThat(terminal.report("costs --where warehouse=ETL")).isEmpty();
  }

  @Test
  @Tag("database")
  void pollsThatComeAllThroughAnExpiryAreEachCountedOnce() throws Exception {
    long before = queriesCounted();
    Future<String> expiry =
        CompletableFuture.supplyAsync(() -> terminal.succeed("expire", "--yes"));
    Set<String> sent = new HashSet<>(Set.of(MAY.toString()));
    for (Instant now = MAY.plusSeconds(1); !expiry.isDone(); now = now.plusSeconds(1)) {
      service.settle(queryAt(now.minusSeconds(7_200), now));
      sent.add(now.toString());
    }
    expiry.get();
    assertThat(sent).hasSizeGreaterThan(2);
    Instant last = MAY.plus(Duration.ofHours(12));
    service.settle(queryAt(last.minusSeconds(7_200), last));
    sent.add(last.toString());

    assertThat(storedQueries()).isEqualTo(sent);
    assertThat(queriesCounted()).isEqualTo(before + sent.size() - 1);
    assertThat(terminal.report("queries --top 1000000")).hasSameSizeAs(sent);
    assertThat(terminal.succeed("audit")).contains("The audit agrees");
  }

  private long queriesCounted() {
    return terminal.report("costs").stream()
        .mapToLong(row -> Long.parseLong(row.get("queries")))
        .sum();
  }

  private void assertThatMarchIsClosed() throws IOException {
    assertThat(terminal.run("imports", "remove", "import-march").err())
        .contains("cannot be taken back");
    Path file =
        Files.writeString(
            folder.resolve("late.csv"),
            """
        QUERY_ID,WAREHOUSE_NAME,WAREHOUSE_SIZE,START_TIME,END_TIME,EXECUTION_TIME,USER_NAME
        late,ETL,Large,2026-03-10T05:00:00Z,2026-03-10T05:30:00Z,1800000,ANA
        """);
    assertThat(terminal.run("import", file, "--account", "acme").err())
        .contains("line 2: START_TIME is before 2026-03-26");
  }

  private void lookAt(Instant now) throws InterruptedException {
    Role role =
        RetentionRole.open(Duration.ofDays(35), service.installation, InstantSource.fixed(now));
    assertThat(role.step().get()).isEqualTo(Duration.ofHours(1));
    assertThat(role.step().get()).isEqualTo(Duration.ofDays(7));
    new Rebuild(service.installation, status -> {}).await();
  }

  private List<?> totals() {
    return TOTALS.stream().map(terminal::report).toList();
  }

  private Set<String> storedQueries() {
    Set<String> ids = new HashSet<>();
    StoredUsage.read(
        service.installation,
        event -> {
          if (event.getFact() instanceof QueryRow row) {
            ids.add(row.getQueryId());
          }
        });
    return ids;
  }

  /** A poll with one query, which has the poll's time as its id. */
  private static List<UsageEvent> queryAt(Instant start, Instant polled) {
    Origin origin = new Origin(Writer.POLLER, polled.toString(), 0, polled, false, false);
    QueryRow row =
        QueryRow.newBuilder((QueryRow) history("ETL").get(0).getFact())
            .setQueryId(polled.toString())
            .setStartedAt(start)
            .setEndedAt(start.plusSeconds(450))
            .build();
    PollEnd end =
        new PollEnd(List.of(new SourceRead(Source.QUERY_HISTORY, start, polled)), List.of(), USUAL);
    return List.of(RunawayEvents.event("ETL", origin, row), RunawayEvents.event("", origin, end));
  }

  private static List<UsageEvent> as(Origin origin, List<UsageEvent> events) {
    return events.stream()
        .map(event -> UsageEvent.newBuilder(event).setOrigin(origin).build())
        .toList();
  }
}
