package dev.snowfence.connectors.poller;

import static dev.snowfence.connectors.snowflake.SandboxExtension.at;
import static java.util.function.Predicate.not;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.snowfence.core.sources.SourceTimings;
import dev.snowfence.events.AttributionRow;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.Source;
import dev.snowfence.events.SourceProblem;
import dev.snowfence.events.SourceRead;
import dev.snowfence.events.Writer;
import dev.snowfence.topics.Topics;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.KafkaException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackfillTest extends PollerFixture {
  /** TABLE_STORAGE_METRICS has no history, so only a routine poll reads it. */
  private static final int SNAPSHOTS = 1;

  /** One query at noon on each of the last days, oldest first. */
  private List<String> nightly(int days) {
    return IntStream.range(0, days)
        .mapToObj(day -> account.run("ETL", "-" + (24 * (days - day) - 12) + "h", "10m"))
        .toList();
  }

  @Test
  void aSmallAccountsHistoryComesOldestFirstInWholeDaysAndFewStatements() {
    List<String> queries = nightly(40);

    pollAt("0s");

    assertThat(queryIds()).isEqualTo(queries.subList(5, 40));
    assertThat(events(QueryRow.class))
        .allMatch(event -> event.getOrigin().getWriter() == Writer.BACKFILL);
    assertThat(facts(PollEnd.class).get(0).getReads())
        .hasSameSizeAs(ownViews())
        .allMatch(read -> read.getFrom().equals(at("-840h")) && read.getTo().equals(at("-792h")));
    assertThat(account.statementsWith("ACCOUNT_USAGE")).hasSize(4 * ownViews().size() + SNAPSHOTS);
  }

  @Test
  void aRoutinePollAndThePositionDoNotGrowWithHistory() {
    backfillDays = 365;
    nightly(365);
    pollAt("0s");
    int statements = account.statementsWith("ACCOUNT_USAGE").size();

    pollAt("1h");

    assertThat(queryIds()).hasSize(365);
    assertThat(account.statementsWith("ACCOUNT_USAGE")).hasSize(statements + hourlyViews().size());
    assertThat(lastEnd().getReads()).extracting(SourceRead::getFrom).allMatch(at("-15h")::isBefore);
    assertThat(log.latest(Topics.POSITIONS).values().stream().mapToInt(bytes -> bytes.length).sum())
        .isLessThan(300 * ViewQuery.ALL.size());
  }

  @Test
  void theBaselineAndTheRoutinePollComeBeforeOlderHistory() {
    backfillDays = 60;
    List<String> queries = new ArrayList<>(nightly(60));
    queries.add(account.run("ETL", "-2h", "1m"));

    pollAt("0s");

    Collections.rotate(queries, -25);
    assertThat(queryIds()).isEqualTo(queries);
  }

  @Test
  void theDefaultsOlderMonthsTakeFewStatementsAndLeaveNoHoleWhileTheyLoad() {
    backfillDays = PollerSettings.DEFAULT_BACKFILL_DAYS;
    List<String> queries = nightly(100);

    pollAt("0s");

    assertThat(queryIds()).containsExactlyInAnyOrderElementsOf(queries);
    assertThat(account.statementsWith("ACCOUNT_USAGE")).hasSize(7 * ownViews().size() + SNAPSHOTS);
    RangeSet<Instant> stored = TreeRangeSet.create();
    for (PollEnd end : facts(PollEnd.class)) {
      end.getReads().stream()
          .filter(read -> read.getSource() == Source.QUERY_HISTORY)
          .forEach(read -> stored.add(Range.closed(read.getFrom(), read.getTo())));
      assertThat(stored.asRanges()).hasSize(1);
    }
    assertThat(stored.span().lowerEndpoint()).isEqualTo(at("-2400h"));
  }

  @Test
  void aPageOfAttributionNamesItsViewOnce() {
    pollAt("0s");

    assertThat(account.statementsWith("QUERY_ATTRIBUTION_HISTORY"))
        .isNotEmpty()
        .allSatisfy(sql -> assertThat(sql).containsOnlyOnce("QUERY_ATTRIBUTION_HISTORY"));
  }

  @Test
  void raisingTheBackfillFetchesOnlyTheOlderDays() {
    List<String> queries = nightly(20);
    backfillDays = 5;
    pollAt("0s");
    stopPoller();

    backfillDays = 20;
    pollAt("1h");

    assertThat(queryIds()).containsExactlyInAnyOrderElementsOf(queries);
  }

  @Test
  void anOutageLongerThanTheBackfillIsCaughtUpAsHistory() {
    backfillDays = 1;
    pollAt("0s");
    stopPoller();
    String missed = account.run("ETL", "5h", "1m");
    String fresh = account.run("ETL", "239h", "1m");

    pollAt("240h");

    assertThat(queryIds()).containsExactly(missed, fresh);
    assertThat(events(QueryRow.class))
        .extracting(event -> event.getOrigin().getWriter())
        .containsExactly(Writer.BACKFILL, Writer.POLLER);
  }

  @Test
  void aViewThatIsNotGrantedNamesItsGrantAndIsBackfilledOnceItIs() {
    List<String> queries = nightly(10);
    List<Source> ofGovernance =
        ownViews().stream()
            .filter(
                view ->
                    view.view().definition().access().databaseRole().equals("GOVERNANCE_VIEWER"))
            .map(ViewQuery::source)
            .toList();
    sandbox.admin("REVOKE DATABASE ROLE SNOWFLAKE.GOVERNANCE_VIEWER FROM ROLE SNOWFENCE_READER");

    pollAt("0s");

    assertThat(facts(AttributionRow.class)).hasSize(10);
    assertThat(lastEnd().getReads()).hasSize(ownViews().size() + SNAPSHOTS - ofGovernance.size());
    assertThat(lastEnd().getProblems())
        .extracting(SourceProblem::getSource)
        .contains(Source.QUERY_HISTORY)
        .isEqualTo(ofGovernance.stream().filter(not(SourceTimings::isOptional)).toList());
    String message = lastEnd().getProblems().get(0).getMessage();

    sandbox.admin(message.substring(message.indexOf("GRANT")));
    pollAt("1h");

    assertThat(queryIds()).isEqualTo(queries);
    assertThat(lastEnd().getProblems()).isEmpty();
  }

  @Test
  void aPieceOfHistoryThatOnlyFailsIsNotEnded() {
    sandbox.admin("REVOKE DATABASE ROLE SNOWFLAKE.GOVERNANCE_VIEWER FROM ROLE SNOWFENCE_READER");
    pollAt("0s");

    assertThat(pollAt("1h")).hasSize(1);
    assertThat(health().trouble().orElseThrow()).contains("QUERY_HISTORY");
  }

  @Test
  void aWarehouseThatIsNotGrantedIsNamed() {
    sandbox.admin("REVOKE USAGE ON WAREHOUSE SNOWFENCE_WH FROM ROLE SNOWFENCE_READER");
    pollAt("0s");
    String message = lastEnd().getProblems().get(0).getMessage();

    sandbox.admin(message.substring(message.indexOf("GRANT")));
    pollAt("1h");

    assertThat(lastEnd().getProblems()).isEmpty();
  }

  @Test
  void anUnreachableAccountIsReportedAndTriedAgainInAMinute() {
    List<String> queries = nightly(2);
    sandbox.timeOutStatement(1);

    pollAt("0s");
    assertThat(lastEnd().getProblems())
        .extracting(SourceProblem::getSource)
        .containsAll(
            ownViews().stream()
                .map(ViewQuery::source)
                .filter(not(SourceTimings::isOptional))
                .toList());
    pollAt("1m");

    assertThat(queryIds()).isEqualTo(queries);
  }

  @Test
  void aStatementThatFailsBetweenPagesDoublesNothing() {
    backfillDays = 10;
    pageSize = 2;
    List<String> queries = nightly(10);
    sandbox.timeOutStatement(3);

    pollAt("0s");
    assertThat(queryIds()).hasSize(1);
    sandbox.expireLogins();
    pollAt("1h");

    assertThat(queryIds()).isEqualTo(queries);
  }

  @ParameterizedTest
  @CsvSource({"2, true", "2, false", "3, true", "5, true", "5, false", "7, true", "7, false"})
  void aCommitThatTimesOutLosesAndDoublesNothing(int commit, boolean tookEffect) {
    backfillDays = 10;
    List<String> queries = nightly(10);
    log.failCommit(commit, tookEffect);

    assertThatThrownBy(() -> pollAt("0s")).isInstanceOf(KafkaException.class);
    pollAt("1m");

    assertThat(queryIds()).isEqualTo(queries);
    assertThat(facts(AttributionRow.class)).hasSize(10);
    RangeSet<Instant> told = TreeRangeSet.create();
    facts(PollEnd.class).stream()
        .flatMap(end -> end.getReads().stream())
        .filter(read -> read.getSource() == Source.QUERY_HISTORY)
        .forEach(read -> told.add(Range.closed(read.getFrom(), read.getTo())));
    assertThat(told.asRanges()).containsExactly(Range.closed(at("-240h"), at("-44m")));
  }
}
