package dev.snowfence.connectors.poller;

import static dev.snowfence.connectors.snowflake.SandboxExtension.at;
import static dev.snowfence.connectors.snowflake.SandboxExtension.time;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Iterables;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.Source;
import dev.snowfence.events.SourceProblem;
import dev.snowfence.events.SourceRead;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.WarehouseRow;
import dev.snowfence.sandbox.account.SimulatedAccount;
import dev.snowfence.sandbox.protocol.StatementRequests.Received;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LiveSourcesTest extends PollerFixture {
  @BeforeEach
  void watchLive() {
    live = true;
    backfillDays = 1;
  }

  private List<QueryRow> sightings(String id) {
    return events(QueryRow.class).stream()
        .filter(event -> event.getOrigin().getLive())
        .map(event -> (QueryRow) event.getFact())
        .filter(row -> row.getQueryId().equals(id))
        .toList();
  }

  private List<SourceProblem> problems() {
    return facts(PollEnd.class).stream().flatMap(end -> end.getProblems().stream()).toList();
  }

  @Test
  void aRunawayOnA4XLargeIsSightedEveryMinuteOrTwo() {
    sandbox.admin("ALTER WAREHOUSE ETL SET WAREHOUSE_SIZE = X4LARGE");
    String runaway = account.run("ETL", "2m", "5h");

    watchUntil("15m");

    Instant previous = at("2m");
    assertThat(sightings(runaway)).hasSizeGreaterThan(6);
    for (QueryRow sighting : sightings(runaway)) {
      assertThat(sighting.getStatus()).isEqualTo(QueryStatus.RUNNING);
      assertThat(Duration.between(previous, sighting.getEndedAt()))
          .isBetween(time("1m"), time("2m"));
      assertThat(sighting.getEndedAt().minusMillis(sighting.getExecutionMs()))
          .isBetween(at("2m"), at("2m5s"));
      assertThat(sighting.getNanocreditsPerHour()).isEqualTo(128 * Credits.ONE);
      previous = sighting.getEndedAt();
    }
  }

  private String runWithNoSize(String start) {
    return sandbox.submit(
        at(start), SubmittedStatement.on("ETL", time("1h")).with("WAREHOUSE_SIZE", ""));
  }

  @Test
  void aRunningQueryWithNoSizeIsPricedAsItsWarehouseIsShown() {
    String query = runWithNoSize("-1m");
    sandbox.admin("ALTER WAREHOUSE ETL SET WAREHOUSE_SIZE = X4LARGE GENERATION = '2'");

    pollAt("0s");

    assertThat(sightings(query))
        .extracting(QueryRow::getSize, QueryRow::getNanocreditsPerHour)
        .containsExactly(tuple("4X-Large", 172_800_000_000L));
    assertThat(problems()).isEmpty();
  }

  @Test
  void aRunningStatementThatItsWarehouseDoesNotCountStaysFree() {
    account.run("ETL", "-1m", "1h");
    // The warehouse is shown with one query, and the function then lists two.
    List<String> late = new ArrayList<>();
    sandbox.beforeStatement(
        sql -> {
          if (sql.contains("RESULT_LIMIT")) {
            late.add(runWithNoSize("0s"));
          }
        });

    pollAt("0s");

    assertThat(sightings(late.get(0)))
        .extracting(QueryRow::getStatus, QueryRow::getNanocreditsPerHour)
        .containsExactly(tuple(QueryStatus.RUNNING, 0L));
  }

  @Test
  void aBusyAdaptiveWarehouseHasItsQueriesAndTheirCreditsReadEveryTenMinutes() {
    sandbox.admin(
        "CREATE ADAPTIVE WAREHOUSE FLEX; GRANT MONITOR ON WAREHOUSE FLEX TO SNOWFENCE_READER");
    account.run("FLEX", "1m", "5m");
    String runaway = account.run("FLEX", "10m", "25m");

    watchUntil("45m");

    assertThat(sightings(runaway))
        .extracting(QueryRow::getEndedAt, QueryRow::getNanocreditsPerHour)
        .containsExactly(tuple(at("20m"), 0L), tuple(at("30m"), 0L));
    assertThat(sandbox.statements())
        .filteredOn(sent -> sent.sql().contains("ACCOUNT_USAGE") && sent.at().isAfter(at("0s")))
        .filteredOn(sent -> !sent.sql().contains("CORTEX_AI_FUNCTIONS"))
        .allMatch(sent -> sent.sql().contains("QUERY_METERING_HISTORY"))
        .extracting(Received::at)
        .containsExactly(at("20m"), at("30m"));
  }

  @Test
  void theFunctionIsCalledAtMostOnceAMinute() {
    sandbox.admin("ALTER WAREHOUSE ETL SET WAREHOUSE_SIZE = X6LARGE");
    account.run("ETL", "0s", "1h");

    watchUntil("5m");

    assertThat(account.statementsWith("INFORMATION_SCHEMA")).hasSize(6);
  }

  @Test
  void anEndedQueryIsPublishedOnceEvenAcrossARestart() {
    String query = account.run("ETL", "-20s", "10s");
    pollAt("0s");
    stopPoller();
    pollAt("10s");

    assertThat(sightings(query))
        .extracting(QueryRow::getStatus)
        .containsExactly(QueryStatus.SUCCEEDED);
  }

  @Test
  void timeSeenQueuedIsNeverCountedEvenAcrossARestart() {
    IntStream.range(0, 8).forEach(i -> account.run("ETL", "-2m", "10m"));
    String waiter = account.run("ETL", "-1m", "3h");
    pollAt("0s");
    stopPoller();
    pollAt("20m");
    pollAt("1h20m");

    List<QueryRow> sightings = sightings(waiter);
    assertThat(sightings)
        .extracting(QueryRow::getStatus)
        .containsExactly(QueryStatus.QUEUED, QueryStatus.RUNNING, QueryStatus.RUNNING);
    assertThat(sightings.get(0).getExecutionMs()).isZero();
    assertThat(sightings.get(1).getExecutionMs()).isLessThanOrEqualTo(time("12m").toMillis());
    assertThat(sightings.get(2).getExecutionMs() - sightings.get(1).getExecutionMs())
        .isEqualTo(time("1h").toMillis());
  }

  @Test
  void queriesPastTheCapArePagedThrough() {
    pageSize = 20;
    List<String> queries =
        IntStream.range(0, 50)
            .mapToObj(i -> account.run("ETL", "-" + (40 - i / 2) + "m", "1s"))
            .toList();

    pollAt("0s");

    assertThat(queries).allSatisfy(query -> assertThat(sightings(query)).hasSize(1));
    assertThat(problems()).isEmpty();
  }

  @Test
  void aPollThatCannotPagePastTheCapSaysSo() {
    pageSize = 3;
    IntStream.range(0, 4).forEach(i -> account.run("ETL", "-1m", "1h"));

    pollAt("0s");

    assertThat(problems()).singleElement().asString().contains("LIVE_QUERIES", "incomplete");
    assertThat(lastEnd().getReads()).noneMatch(read -> read.getSource() == Source.LIVE_QUERIES);
  }

  @Test
  void aWarehouseIsPublishedWhenItsBillingChangesAndOnAHeartbeat() {
    account.run("ETL", "50s", "11m");
    account.run("ETL", "2m", "1m");

    watchUntil("1h");

    assertThat(events(WarehouseRow.class))
        .extracting(
            event -> event.getOrigin().getObservedAt().getEpochSecond() - at("0s").getEpochSecond(),
            event -> ((WarehouseRow) event.getFact()).getStartedClusters(),
            event -> ((WarehouseRow) event.getFact()).getRunning())
        .containsExactly(
            tuple(0L, 0, 0),
            tuple(60L, 1, 1),
            tuple(300L, 1, 1),
            tuple(600L, 1, 1),
            tuple(720L, 1, 0),
            tuple(780L, 0, 0),
            tuple(3600L, 0, 0));
  }

  @Test
  void anAccountWhereNothingRunsIsStillHeardFromEveryFiveMinutes() {
    for (int minute = 10; minute < 60; minute += 7) {
      watchUntil(minute + "m");

      assertThat(lastEnd().getReads())
          .filteredOn(read -> read.getSource() == Source.SHOW_WAREHOUSES)
          .singleElement()
          .extracting(SourceRead::getTo)
          .matches(at(minute - 5 + "m")::isBefore);
    }
  }

  @Test
  void aSuspendedWarehouseBillsWhileItsQueriesRunEvenWithNoClusterColumns() {
    sandbox.arrange(SimulatedAccount::useStandardEdition);
    account.run("ETL", "-1m", "1h");
    sandbox.admin("ALTER WAREHOUSE ETL SUSPEND");

    pollAt("0s");

    assertThat(facts(WarehouseRow.class))
        .extracting(WarehouseRow::getState, WarehouseRow::getStartedClusters)
        .containsExactly(tuple("SUSPENDED", 1));
  }

  @Test
  void aWarehouseThatIsNoLongerListedStopsBilling() {
    account.run("ETL", "-1m", "1h");
    pollAt("0s");
    sandbox.admin("REVOKE MONITOR ON WAREHOUSE ETL FROM ROLE SNOWFENCE_READER");
    pollAt("15s");

    assertThat(facts(WarehouseRow.class))
        .extracting(WarehouseRow::getState, WarehouseRow::getStartedClusters)
        .containsExactly(tuple("STARTED", 1), tuple("GONE", 0));
  }

  @Test
  void theShownGenerationPricesTheBackfillAndAChangeOfItResendsNothing() {
    sandbox.admin("ALTER WAREHOUSE ETL SET GENERATION = '2'");
    query("0s", "q", "-1h", "WAREHOUSE_SIZE", "Large");
    query("0s", "old", "-20h", "WAREHOUSE_SIZE", "Large");
    pollAt("0s");
    sandbox.admin("ALTER WAREHOUSE ETL SET GENERATION = '1'");
    pollAt("1h");

    assertThat(facts(QueryRow.class))
        .extracting(QueryRow::getNanocreditsPerHour)
        .containsExactly(10_800_000_000L, 10_800_000_000L);
  }

  @Test
  void workSightedLiveKeepsItsWarehousesNameAfterARename() {
    query("0s", "earlier", "-2h");
    String query = account.run("ETL", "-5m", "2h");
    pollAt("0s");

    query("1h", query, "10m", "WAREHOUSE_NAME", "ELT", "START_TIME", at("-5m"));
    pollAt("1h");

    assertThat(events(QueryRow.class))
        .hasSize(4)
        .extracting(UsageEvent::getWarehouse)
        .containsOnly("ETL");
  }

  @Test
  void aQueryThatRunsAcrossARenameClaimsNoNewerWorkForTheOldName() {
    pollAt("0s");
    sandbox.admin("REVOKE MONITOR ON WAREHOUSE ETL FROM ROLE SNOWFENCE_READER"); // ETL is unlisted.
    query("1h", "across", "12m", "START_TIME", at("1m"));
    query("1h", "newer", "14m", "WAREHOUSE_NAME", "ELT", "START_TIME", at("10m"));
    pollAt("1h");

    assertThat(events(QueryRow.class))
        .extracting(UsageEvent::getWarehouse)
        .containsExactly("ETL", "ELT");
  }

  @Test
  void switchedOffOnlyTheViewsAreRead() {
    live = false;

    watchUntil("1h");

    assertThat(account.statementsWith("SHOW")).isEmpty();
    assertThat(account.statementsWith("INFORMATION_SCHEMA")).isEmpty();
    assertThat(lastEnd().getReads()).extracting(SourceRead::getSource).isEqualTo(hourlyViews());
  }

  @Test
  void aCallThatTimesOutIsMadeAgainInAMinuteThoughNothingBurns() {
    watchUntil("59m59s");
    int before = sandbox.statements().size();
    watchUntil("1h");
    List<String> hourly = account.statementsWith("").subList(before, sandbox.statements().size());
    watchUntil("1h59m59s");

    sandbox.timeOutStatement(1 + Iterables.indexOf(hourly, sql -> sql.contains("RESULT_LIMIT")));
    watchUntil("2h");
    assertThat(health().trouble().orElseThrow()).contains("LIVE_QUERIES");

    watchUntil("2h1m");
    assertThat(health().trouble()).isEmpty();
  }
}
