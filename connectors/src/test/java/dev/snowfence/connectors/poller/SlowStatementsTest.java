package dev.snowfence.connectors.poller;

import static dev.snowfence.connectors.snowflake.SandboxExtension.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.snowfence.events.Origin;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.Source;
import dev.snowfence.events.SourceRead;
import dev.snowfence.events.UsageEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.common.KafkaException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlowStatementsTest extends PollerFixture {
  private static final Predicate<String> HISTORY =
      sql -> sql.contains("ACCOUNT_USAGE.QUERY_HISTORY");

  @BeforeEach
  void watchA4XLarge() {
    live = true;
    backfillDays = 3;
    sandbox.admin("ALTER WAREHOUSE ETL SET WAREHOUSE_SIZE = X4LARGE");
  }

  /** A runaway starts, and burns 4 credits while a statement is held up. */
  private void runAwayDuringASlowRead(String start, Predicate<String> which) {
    account.run("ETL", start + "10s", "5h");
    account.hold(
        which,
        () -> {
          account.moveOnAndAwait("15s", "SHOW WAREHOUSES");
          account.moveOnAndAwait("2m", "RESULT_LIMIT");
        });
  }

  /** From a time on: sightings of running queries, and the ends of polls by who wrote them. */
  private List<String> story(String from) {
    List<String> story = new ArrayList<>();
    for (UsageEvent event : events()) {
      Origin origin = event.getOrigin();
      if (origin.getObservedAt().isBefore(at(from))) {
        continue;
      }
      if (event.getFact() instanceof QueryRow row && row.getStatus() == QueryStatus.RUNNING) {
        if (event.getWarehouse().equals("ETL")) {
          story.add("sighted");
        }
      } else if (event.getFact() instanceof PollEnd) {
        story.add(origin.getLive() ? "live" : origin.getWriter().name());
      }
    }
    return story;
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "routine poll, 1h, false, POLLER",
    "daily re-read, 24h, false, BACKFILL",
    "catch-up, 240h, true, BACKFILL"
  })
  void aRunawayIsSightedAndJudgedDuringASlow(
      String read, String start, boolean restart, String slowEnd) {
    pollAt("0s");
    if (restart) {
      stopPoller();
    }
    runAwayDuringASlowRead(start, HISTORY);

    pollAt(start);

    assertThat(story(start + "1m")).startsWith("sighted", "live", slowEnd);
  }

  @Test
  void theFirstBackfillIsWatchedButNothingIsJudgedAgainstHalfOfIt() {
    runAwayDuringASlowRead("0h", HISTORY);

    pollAt("0s");

    assertThat(story("0s")).containsExactly("sighted", "BACKFILL", "BACKFILL", "POLLER");
    assertThat(lastEnd().getReads())
        .filteredOn(read -> read.getSource() == Source.LIVE_QUERIES)
        .extracting(SourceRead::getTo)
        .containsExactly(at("0s"), at("2m15s"));
  }

  @Test
  void aRestartDuringTheFirstBackfillStillWaitsForItsEnd() {
    backfillDays = 10;
    account.run("ETL", "-230h", "1m");
    sandbox.beforeStatement(
        sql -> {
          if (HISTORY.test(sql) && !facts(PollEnd.class).isEmpty()) {
            log.failCommit(1, false);
          }
        });
    assertThatThrownBy(() -> pollAt("0s")).isInstanceOf(KafkaException.class);
    sandbox.beforeStatement(sql -> {});
    stopPoller();

    pollAt("1m");

    assertThat(story("1m")).startsWith("BACKFILL").endsWith("POLLER").doesNotContain("live");
  }

  @Test
  void anOutageDuringTheFirstBackfillDoesNotEndTheWait() {
    backfillDays = 10;
    sandbox.beforeStatement(
        sql -> {
          if (!facts(PollEnd.class).isEmpty()) {
            sandbox.timeOutStatement(1);
          }
        });
    pollAt("0s");
    assertThat(lastEnd().getProblems()).isNotEmpty();
    sandbox.beforeStatement(sql -> {});

    pollAt("1m");

    assertThat(story("0s")).endsWith("POLLER").containsOnlyOnce("POLLER").doesNotContain("live");
  }

  @Test
  void aLongBackfillIsJudgedOnceItsLatestWeeksAreIn() {
    backfillDays = 40;
    runAwayDuringASlowRead("0h", HISTORY.and(sql -> story("0s").contains("POLLER")));

    pollAt("0s");

    assertThat(story("1m")).startsWith("sighted", "live", "BACKFILL");
  }

  @ParameterizedTest
  @CsvSource({"RESULT_LIMIT", "SHOW DYNAMIC TABLES"})
  void warehousesAreShownDuringASlowLiveStatement(String statement) {
    account.hold(
        sql -> sql.contains(statement),
        () -> IntStream.range(0, 4).forEach(i -> account.moveOnAndAwait("15s", "SHOW WAREHOUSES")));

    pollAt("0s");

    assertThat(account.statementsWith("")).filteredOn("SHOW WAREHOUSES"::equals).hasSize(5);
    assertThat(lastEnd().getProblems()).isEmpty();
  }

  @Test
  void aCommitThatFailsWhileAViewIsAwaitedLosesAndDoublesNothing() {
    pollAt("0s");
    List<String> queries = IntStream.range(0, 600).mapToObj(i -> "q" + i).toList();
    queries.forEach(id -> query("1h", id, "10m"));
    account.run("ETL", "1h10s", "5h");
    account.hold(
        HISTORY,
        () -> {
          log.failCommit(1, true);
          account.moveOnAndAwait("15s", "SHOW WAREHOUSES");
        });

    assertThatThrownBy(() -> pollAt("1h")).isInstanceOf(KafkaException.class);
    assertThat(queryIds()).doesNotContainAnyElementsOf(queries);
    pollAt("1h1m");

    assertThat(queryIds()).containsOnlyOnceElementsOf(queries);
  }
}
