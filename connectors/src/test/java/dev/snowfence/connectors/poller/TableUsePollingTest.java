package dev.snowfence.connectors.poller;

import static dev.snowfence.connectors.snowflake.SandboxExtension.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.sources.UsageView;
import dev.snowfence.events.InsightDayRow;
import dev.snowfence.events.Source;
import dev.snowfence.events.SourceProblem;
import dev.snowfence.events.TableDayRow;
import dev.snowfence.events.TableSizeRow;
import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.views.SimulatedView;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TableUsePollingTest extends PollerFixture {
  private static final SubmittedStatement WORK =
      SubmittedStatement.on("ETL", Duration.ofMinutes(1));

  @BeforeEach
  void startToday() {
    backfillDays = 2;
  }

  @Test
  void aModelsOwnReadsAndItsTestsAreNoUseOfIt() {
    sandbox.submit(
        at("1h"),
        WORK.reading("DB.S.RAW", 1).reading("DB.S.ORDERS", 2).writing("DB.S.ORDERS__DBT_TMP", 3));
    sandbox.submit(
        at("2h"),
        WORK.reading("DB.S.ORDERS__DBT_TMP", 3)
            .reading("DB.S.ORDERS", 2)
            .writing("DB.S.ORDERS", 2));
    sandbox.submit(
        at("3h"),
        WORK.reading("DB.S.ORDERS", 2).text("select 1 from (select 1) dbt_internal_test"));
    sandbox.submit(
        at("4h"),
        WORK.reading("DB.S.ORDERS", 2).text("create table x /* {\"node_id\": \"test.shop.t\"} */"));
    sandbox.submit(at("5h"), WORK.reading("DB.S.RAW", 1).reading("DB.S.\"a b\"", 4));
    sandbox.submit(at("25h"), WORK.reading("DB.S.ORDERS", 2));

    pollAt("30h");

    assertThat(facts(TableDayRow.class))
        .extracting(
            row ->
                row.getTableName()
                    + " "
                    + row.getTableId()
                    + " "
                    + row.getReads()
                    + " "
                    + row.getWrites())
        .containsExactlyInAnyOrder(
            "DB.S.RAW 1 2 0",
            "DB.S.ORDERS 2 0 1",
            "DB.S.ORDERS null 0 1",
            "DB.S.\"a b\" 4 1 0",
            "DB.S.ORDERS 2 1 0");
  }

  @Test
  void aDayThatIsReadWhileItLastsIsReadWholeLater() {
    sandbox.submit(at("1h"), WORK.reading("DB.S.T", 1));
    sandbox.submit(at("23h58m"), WORK.reading("DB.S.T", 1));

    List.of("6h", "30h").forEach(this::pollAt);

    assertThat(facts(TableDayRow.class)).extracting(TableDayRow::getReads).containsExactly(1L, 2L);
  }

  @Test
  void aReadThatTimesOutIsReportedAndWaitsForTheNextDay() {
    sandbox.beforeStatement(
        sql -> {
          if (sql.contains("ACCESS_HISTORY")) {
            sandbox.failStatement(1, SqlError.timedOut(Duration.ofMinutes(5)));
          }
        });

    pollAt("0s");
    assertThat(lastEnd().getProblems())
        .extracting(SourceProblem::getSource)
        .containsExactly(Source.ACCESS_HISTORY);
    watchUntil("2h");

    assertThat(account.statementsWith("ACCESS_HISTORY")).hasSize(1);
  }

  @Test
  void aUsersStageAndAFunctionAreNoTables() {
    sandbox.submit(
        at("1h"),
        WORK.with(
                "BASE_OBJECTS_ACCESSED",
                List.of(
                    Map.of("objectDomain", "Stage", "objectName", "ana@example.com", "objectId", 7),
                    Map.of("objectDomain", "FUNCTION", "objectName", "DB.S.F", "objectId", 8)))
            .reading("DB.S.T", 1));

    pollAt("6h");

    assertThat(facts(TableDayRow.class))
        .extracting(TableDayRow::getTableName)
        .containsExactly("DB.S.T");
  }

  @Test
  void aPieceOfHistoryScansOnlyItsOwnDays() {
    ViewQuery view = new ViewQuery(UsageView.ACCESS_HISTORY);

    assertThat(view.page(at("0s"), at("24h"), at("0s"), 1).times())
        .containsOnly(at("0s"), at("24h"));
    assertThat(view.page(at("0s"), at("25h"), at("0s"), 1).times())
        .containsOnly(at("0s"), at("25h"), at("48h"));
  }

  @Test
  void slowHistoryIsSpreadOverDaysAndHoldsUpNoOtherView() {
    backfillDays = 35;
    String old = account.run("ETL", "-100h", "1m");
    sandbox.submit(at("-99h"), WORK.reading("DB.S.T", 1));
    sandbox.beforeStatement(
        sql -> {
          if (sql.contains("ACCESS_HISTORY")) {
            localClockAhead = localClockAhead.plusMinutes(6);
          }
        });

    pollAt("0s");
    assertThat(account.statementsWith("ACCESS_HISTORY")).as("two pieces, and today").hasSize(3);
    assertThat(queryIds()).contains(old);
    assertThat(facts(TableDayRow.class)).isEmpty();

    pollAt("25h");
    assertThat(facts(TableDayRow.class)).hasSize(1);
  }

  @Test
  void theViewCanBeLeftOut() {
    accessHistory = false;

    pollAt("0s");

    assertThat(account.statementsWith("ACCESS_HISTORY")).isEmpty();
    assertThat(lastEnd().getProblems()).isEmpty();
  }

  @Test
  void insightsAreCountedAndTheirMessagesStayInSnowflake() {
    SubmittedStatement join =
        WORK.withInsight("QUERY_INSIGHT_EXPLODING_JOIN", "ssn = '078-05-1120'");
    sandbox.submit(at("1h"), join.text("select 1"));
    sandbox.submit(at("2h"), join.text("select 2"));
    sandbox.submit(at("3h"), join.with("IS_OPPORTUNITY", false));

    pollAt("6h");

    assertThat(facts(InsightDayRow.class))
        .extracting(InsightDayRow::getQueries)
        .containsExactly(2L);
    assertThat(events().toString()).doesNotContain("078-05");
    assertThat(account.statementsWith("QUERY_INSIGHTS").toString()).doesNotContain("MESSAGE");
  }

  @Test
  void onlyLargeLiveTablesWithoutClonesAreRead() {
    table(1, "KEPT", 1, 1L << 40, Map.of());
    table(2, "SMALL", 2, 1L << 20, Map.of());
    table(3, "CLONED", 3, 1L << 40, Map.of());
    table(4, "CLONE", 3, 0, Map.of());
    table(5, "DROPPED", 5, 1L << 40, Map.of("TABLE_DROPPED", at("0s")));

    pollAt("1h");

    assertThat(facts(TableSizeRow.class))
        .containsExactly(new TableSizeRow("DB.S.KEPT", "1", at("0s"), 1L << 40));
  }

  private void table(long id, String name, long group, long bytes, Map<String, Object> more) {
    Map<String, Object> row = new HashMap<>(more);
    row.putAll(Map.of("ID", id, "TABLE_CATALOG", "DB", "TABLE_SCHEMA", "S", "TABLE_NAME", name));
    row.putAll(Map.of("CLONE_GROUP_ID", group, "ACTIVE_BYTES", bytes, "TABLE_CREATED", at("0s")));
    sandbox.put(SimulatedView.TABLE_STORAGE_METRICS, at("0s"), row);
  }
}
