package dev.snowfence.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.snowfence.sandbox.scenario.RunningScenario;
import dev.snowfence.sandbox.scenario.Scenario;
import dev.snowfence.sandbox.views.StatementResult;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ScenarioTest {
  private static final String SALES = "analytics.marts.daily_sales";

  @RegisterExtension final SandboxFixture fixture = new SandboxFixture();
  private final Sandbox sandbox = fixture.sandbox;
  private RunningScenario story;

  private void setUp(String scenario) {
    story = Scenario.named(scenario).setUp(sandbox);
  }

  private void intoTheTrouble(String elapsed) {
    fixture.clockAt(
        story.plot().trouble().orElseThrow().start().plus(SandboxFixture.time(elapsed)));
  }

  private double burnedInTheNext(String span) {
    BigDecimal before = sandbox.creditsBurned(story.plot().warehouse());
    fixture.clockAt(
        sandbox.read(account -> account.timeline().now()).plus(SandboxFixture.time(span)));
    return sandbox.creditsBurned(story.plot().warehouse()).subtract(before).doubleValue();
  }

  private SandboxFixture.Client actuator() throws SQLException {
    return fixture.connect(story.actuator());
  }

  private void cancelLongestRunning() throws SQLException {
    String id =
        fixture
            .connect(story.reader())
            .run(
                """
        select query_id from table(snowflake.information_schema.query_history())
        where execution_status = 'RUNNING' and warehouse_name = ? order by start_time
        """,
                story.plot().warehouse())
            .get(0);
    actuator().run("select system$cancel_query(?)", id);
  }

  @Test
  void theRegressionTakesANightFrom40CreditsTo96() throws Exception {
    setUp("regression");
    assertThat(sandbox.creditsBurned("TRANSFORM_L").doubleValue() / 35).isCloseTo(40, within(1.0));
    assertThat(burnedInTheNext("24h")).isCloseTo(96, within(4.0));

    List<String> builds =
        fixture
            .connect(story.reader())
            .run(
                """
        select partitions_scanned, bytes_spilled_to_remote_storage > 0, count(*), round(avg(credits_attributed_compute) / 10)
        from snowflake.account_usage.query_history join snowflake.account_usage.query_attribution_history using (query_id)
        where query_text like '%"model.tpch.orders_enriched"} */;'
        group by partitions_scanned, bytes_spilled_to_remote_storage order by 1
        """);
    assertThat(builds).containsExactly("12 FALSE 35 1.0", "4000 TRUE 1 6.0");
  }

  @Test
  void afterACancelTheLastModelIsBuiltAndTheNextNightStillRuns() throws Exception {
    setUp("regression");
    intoTheTrouble("4h");
    cancelLongestRunning();
    assertThat(burnedInTheNext("19h")).isCloseTo(18, within(1.0));
    assertThat(burnedInTheNext("2h")).isCloseTo(8, within(0.01));
  }

  @Test
  void aSuspendDoesNotStopARunawayButACancelDoes() throws Exception {
    setUp("runaway");
    intoTheTrouble("5m");
    actuator().run("alter warehouse adhoc_4xl suspend");
    assertThat(burnedInTheNext("1h")).isCloseTo(128, within(0.01));
    cancelLongestRunning();
    assertThat(burnedInTheNext("2h")).isBetween(5.0, 30.0);
  }

  @Test
  void aCancelDoesNotStopARetryLoopButAHoldDoesUntilItIsUndone() throws Exception {
    setUp("retry-loop");
    intoTheTrouble("20m");
    cancelLongestRunning();
    assertThat(burnedInTheNext("1h")).isCloseTo(16, within(0.01));

    var actuator = actuator();
    for (String step : List.of("set auto_resume = false", "suspend", "abort all queries")) {
      actuator.run("alter warehouse hourly_xl " + step);
    }
    assertThat(burnedInTheNext("1h")).isZero();
    actuator.run("alter warehouse hourly_xl set auto_resume = true");
    assertThat(burnedInTheNext("1h")).isCloseTo(16, within(0.05));
  }

  @Test
  void anIdleWarehouseBurnsUntilItIsSuspended() throws Exception {
    setUp("idle");
    intoTheTrouble("0s");
    assertThat(burnedInTheNext("1h")).isCloseTo(16, within(0.01));
    actuator().run("alter warehouse reporting_xl suspend");
    assertThat(burnedInTheNext("1h")).isZero();
  }

  @Test
  void suspendingARestlessTableStopsItsReadersToo() throws Exception {
    setUp("dynamic-table");
    intoTheTrouble("0s");
    assertThat(burnedInTheNext("1h")).isCloseTo(8, within(0.01));

    var actuator = actuator();
    actuator.run("alter dynamic table " + SALES + " suspend");
    assertThat(
            actuator.show(
                "show dynamic tables in schema analytics.marts",
                "name",
                "target_lag",
                "scheduling_state"))
        .containsExactly("DAILY_SALES 1 minute SUSPENDED", "SALES_BY_REGION 6 hours SUSPENDED");
    assertThat(burnedInTheNext("7h")).isLessThan(0.3);

    var reader = fixture.connect(story.reader());
    assertThat(
            reader.run(
                "select name from table(snowflake.information_schema.dynamic_table_graph_history()) where contains(inputs, upper(?))",
                SALES))
        .containsExactly("SALES_BY_REGION");
    assertThat(
            reader.run(
                "select state, count(*) from snowflake.account_usage.dynamic_table_refresh_history where target_lag_sec = 60 group by state"))
        .containsExactly("SUCCEEDED 61");
    assertThat(reader.errorOf("alter dynamic table " + SALES + " resume")).isEqualTo(3001);
  }

  @Test
  void aLongerLagLetsTheWarehouseSleepAgain() throws Exception {
    setUp("dynamic-table");
    intoTheTrouble("1h");
    var actuator = actuator();
    String setLag = "alter dynamic table " + SALES + " set target_lag = ";
    assertThat(
            Stream.of("'30 seconds'", "'7 hours'", "'2 hours'", "downstream")
                .map(lag -> actuator.errorOf(setLag + lag)))
        .containsExactly(1008, 1008, 0, 0);
    assertThat(burnedInTheNext("24h")).isBetween(1.5, 2.5);
  }

  @Test
  void aSteadyAccountSpendsOver300CreditsEveryDayAndItsViewsAddUp() throws Exception {
    setUp("steady");
    fixture.clockAt("240h");
    List<Double> days =
        fixture
            .connect(story.reader())
            .run(
                """
            select sum(credits_used_compute) from (
              select floor(date_part(epoch_second, start_time) / 86400) as day, credits_used_compute
              from snowflake.account_usage.warehouse_metering_history where start_time < ?)
            group by day
            """,
                SandboxFixture.at("216h"))
            .stream()
            .map(Double::valueOf)
            .toList();
    assertThat(days).hasSize(44).allSatisfy(credits -> assertThat(credits).isBetween(300.0, 345.0));

    String settled = " where warehouse_name = 'MARTS_XL' and start_time < '2026-07-01T00:00:00Z'";
    double byQuery =
        Double.parseDouble(
            fixture
                .seen(
                    "select sum(credits_attributed_compute) from snowflake.account_usage.query_attribution_history"
                        + settled)
                .get(0));
    double byHour =
        Double.parseDouble(
            fixture
                .seen(
                    "select sum(credits_attributed_compute_queries) from snowflake.account_usage.warehouse_metering_history"
                        + settled)
                .get(0));
    assertThat(byQuery).isPositive().isCloseTo(byHour, within(1e-5));
  }

  @Test
  void theSameSeedGivesTheSameHistory() {
    Function<Long, StatementResult> history =
        seed -> {
          try (Sandbox other = Sandbox.start(InstantSource.fixed(SandboxFixture.START), seed, 0)) {
            Scenario.IDLE.setUp(other);
            return other.admin(
                "select start_time, end_time from snowflake.account_usage.query_history");
          }
        };
    assertThat(history.apply(7L)).isEqualTo(history.apply(7L)).isNotEqualTo(history.apply(8L));
  }
}
