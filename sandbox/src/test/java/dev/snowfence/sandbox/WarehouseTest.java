package dev.snowfence.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.sandbox.account.SimulatedAccount;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import dev.snowfence.sandbox.warehouse.WarehouseType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class WarehouseTest {
  private static final String LIVE = " from table(snowflake.information_schema.query_history(";

  @RegisterExtension final SandboxFixture fixture = new SandboxFixture();
  private final Sandbox sandbox = fixture.sandbox;
  private SandboxFixture.Client reader;
  private SandboxFixture.Client actuator;

  @BeforeEach
  void aLargeWarehouseAndItsWatchers() throws SQLException {
    sandbox.createWarehouse("ETL", WarehouseSize.LARGE);
    sandbox.arrange(account -> account.createWarehouse("FLEX", WarehouseType.ADAPTIVE));
    reader = fixture.connect(sandbox.createReader());
    actuator = fixture.connect(sandbox.createActuator());
  }

  private String submit(String at, String duration) {
    return submit("ETL", at, duration);
  }

  private String submit(String warehouse, String at, String duration) {
    return sandbox.submit(
        SandboxFixture.at(at), SubmittedStatement.on(warehouse, SandboxFixture.time(duration)));
  }

  private String stateAt(String elapsed) throws SQLException {
    fixture.clockAt(elapsed);
    return actuator
        .show("show warehouses like 'e_l'", "state", "started_clusters", "running", "queued")
        .get(0);
  }

  private List<String> live(String columns, String arguments, Object... binds) throws SQLException {
    return reader.run(
        "select "
            + columns
            + LIVE
            + arguments
            + ")) where user_name = 'ANALYST' order by start_time",
        binds);
  }

  @Test
  void everyResumeCostsAtLeastAMinute() throws Exception {
    sandbox.admin("alter warehouse etl set warehouse_size = 'x-small' generation = '2'");
    for (String time : List.of("10s", "20s")) {
      actuator.run("alter warehouse etl resume");
      fixture.clockAt(time);
      actuator.run("alter warehouse etl suspend");
    }
    assertThat(sandbox.creditsBurned("ETL")).isEqualByComparingTo("0.045");
  }

  @Test
  void queriesFillClustersThenQueueAndShareTheirClustersCost() throws Exception {
    sandbox.admin("alter warehouse etl set max_cluster_count = 2");
    IntStream.range(0, 17).forEach(i -> submit("0s", "30m"));

    assertThat(stateAt("1m")).isEqualTo("STARTED 2 16 1");
    assertThat(live("execution_status, cluster_number", ""))
        .containsOnly("RUNNING 1", "RUNNING 2", "QUEUED null");
    assertThat(stateAt("45m")).isEqualTo("STARTED 1 1 0");
    assertThat(stateAt("61m")).isEqualTo("SUSPENDED 0 0 0");
    fixture.clockAt("10h");
    assertThat(
            fixture.seen(
                """
            select credits_attributed_compute, count(*) from snowflake.account_usage.query_attribution_history
            where warehouse_name = 'ETL' group by credits_attributed_compute order by 1
            """))
        .containsExactly("0.5 16", "4.0 1");
  }

  @Test
  void aSuspendLetsQueriesFinishAndTheNextOneResumes() throws Exception {
    submit("0s", "1h");
    submit("30m", "1m");
    actuator.run("alter warehouse \"ETL\" suspend");

    assertThat(stateAt("15m")).isEqualTo("SUSPENDED 0 1 0");
    assertThat(sandbox.creditsBurned("ETL")).isEqualByComparingTo("2");
    assertThat(actuator.errorOf("alter warehouse etl suspend")).isEqualTo(90064);
    assertThat(stateAt("30m")).isEqualTo("STARTED 1 2 0");
    assertThat(actuator.errorOf("alter warehouse etl resume")).isEqualTo(90063);
    assertThat(actuator.errorOf("alter warehouse identifier(?) resume if suspended", "etl"))
        .isZero();
  }

  @Test
  void aCancelSaysWhatItDid() throws Exception {
    String id = submit("0s", "1h");
    fixture.clockAt("1m");

    assertThat(reader.errorOf("select system$cancel_query(?)", id)).isEqualTo(3001);
    assertThat(actuator.run("select system$cancel_query(?)", id))
        .containsExactly("query [" + id + "] terminated.");
    assertThat(actuator.run("select system$cancel_query('" + id + "')"))
        .containsExactly("Identified SQL statement is not currently executing.");
    assertThat(live("execution_status, error_message, execution_time", ""))
        .containsExactly("FAILED_WITH_ERROR SQL execution canceled 60000");
  }

  @Test
  void controlNeedsTheRightPrivilegeAndTheExactName() {
    assertThat(reader.errorOf("alter warehouse etl resume")).isEqualTo(3001);
    assertThat(actuator.errorOf("alter warehouse \"etl\" resume")).isEqualTo(2003);
    assertThat(actuator.errorOf("alter warehouse etl set auto_suspend = soon")).isEqualTo(1008);
    sandbox.admin("revoke modify on warehouse etl from role snowfence_actuator");
    assertThat(actuator.errorOf("alter warehouse etl set auto_resume = false")).isEqualTo(3001);
    sandbox.admin("grant manage warehouses on account to role snowfence_actuator");
    assertThat(actuator.errorOf("alter warehouse etl set auto_resume = false")).isZero();
  }

  @Test
  void theLiveFunctionHasRunningQueriesOnlyWhenItsRangeIsOpen() throws Exception {
    submit("0s", "1m");
    submit("2m", "1h");
    fixture.clockAt("5m");
    String columns = "execution_status, date_part(epoch_second, end_time)";

    assertThat(live(columns, "end_time_range_start => current_timestamp()"))
        .containsExactly("RUNNING 0");
    assertThat(
            live(
                columns,
                "end_time_range_start => ?, end_time_range_end => ?",
                SandboxFixture.START,
                SandboxFixture.at("5m")))
        .containsExactly("SUCCESS " + SandboxFixture.at("1m").getEpochSecond());
    assertThat(reader.errorOf("select warehouse_id" + LIVE + "))")).isEqualTo(904);
    assertThat(
            reader.errorOf(
                "select 1" + LIVE + "end_time_range_start => ?))", SandboxFixture.at("-169h")))
        .isEqualTo(90150);
  }

  @Test
  void theLiveFunctionCutsRowsBeforeTheWhereClauseAndHidesUnmonitoredWork() throws Exception {
    submit("0s", "1m");
    submit("FLEX", "1m", "1m");
    fixture.clockAt("5m");

    // The caller's own statement is running, and takes the first place.
    assertThat(live("warehouse_name", "result_limit => ?", 2)).containsExactly("FLEX");
    assertThat(
            reader.run(
                "select warehouse_name from table(snowflake.information_schema.query_history_by_warehouse(warehouse_name => 'etl'))"))
        .containsExactly("ETL");
    assertThat(reader.errorOf("select 1" + LIVE + "result_limit => 10001))")).isEqualTo(1008);
    sandbox.admin("revoke monitor on warehouse flex from role snowfence_reader");
    assertThat(live("warehouse_name", "")).containsExactly("ETL");
    assertThat(reader.show("show warehouses", "name")).containsExactly("ETL", "SNOWFENCE_WH");
  }

  @Test
  void someAccountsShowFewerColumns() throws Exception {
    sandbox.arrange(SimulatedAccount::useStandardEdition);
    assertThat(stateAt("0s")).isEqualTo("SUSPENDED 0 0");
  }

  @Test
  void anAdaptiveQueryIsMeteredByTheHourWhileItRuns() throws Exception {
    submit("FLEX", "0s", "90m");
    submit("FLEX", "10m", "1m");
    assertThat(actuator.errorOf("alter warehouse flex suspend")).isEqualTo(2);
    actuator.run("alter warehouse flex disable");
    String sql =
        "select user_name, credits_used_compute from snowflake.account_usage.query_metering_history order by query_metering_hour";

    fixture.clockAt("90m");
    assertThat(reader.run(sql)).containsExactly("null 0.500000000");
    fixture.clockAt("150m");
    assertThat(reader.run(sql)).containsExactly("ANALYST 1.000000000", "ANALYST 0.500000000");
    assertThat(live("warehouse_size, error_code", ""))
        .containsExactly("ADAPTIVE null", "null 000608");
    assertThat(sandbox.creditsBurned("FLEX")).isEqualByComparingTo("1.5");
  }

  @Test
  void anInteractiveWarehouseTimesOutQueriesAndChargesAnHour() throws Exception {
    sandbox.admin(
        "create interactive warehouse fast; grant monitor on warehouse fast to role snowfence_reader");
    submit("FAST", "0s", "6s");
    fixture.clockAt("1m");
    sandbox.admin("alter warehouse fast suspend");

    assertThat(live("error_code, execution_time", "")).containsExactly("000630 5000");
    assertThat(sandbox.creditsBurned("FAST")).isEqualByComparingTo("0.6");
  }

  @Test
  void aSetUpScriptMakesAUserWhoCanSignInAndRead(@TempDir Path folder) throws Exception {
    Identity keys = new Identity("WATCHER", "", "");
    String script =
        """
        use role useradmin;
        create role if not exists "Watch""ers" comment = 'reads; nothing else';
        create user if not exists watcher type = service rsa_public_key = '%s'
          default_role = "Watch""ers" default_secondary_roles = () default_warehouse = watch_wh;
        grant role "Watch""ers" to user watcher;
        use role accountadmin;
        create resource monitor if not exists watch_limit with credit_quota = 50 frequency = monthly
          start_timestamp = immediately triggers on 80 percent do notify on 100 percent do suspend;
        create warehouse if not exists watch_wh with warehouse_size = xsmall auto_suspend = 60
          initially_suspended = true resource_monitor = watch_limit;
        grant usage, monitor on warehouse watch_wh to role "Watch""ers";
        grant database role snowflake.usage_viewer to role "Watch""ers";
        """
            .formatted(keys.publicKeyBase64());
    sandbox.admin(script + script);
    Properties properties = new Properties();
    properties.put("user", "watcher");
    properties.put(
        "private_key_file",
        Files.writeString(folder.resolve("key.p8"), keys.privateKeyPem()).toString());
    var watcher = fixture.connect(properties);

    assertThat(watcher.show("show warehouses", "name", "state", "resource_monitor"))
        .containsExactly("WATCH_WH SUSPENDED WATCH_LIMIT");
    assertThat(
            watcher.run("select count(*) from snowflake.account_usage.warehouse_metering_history"))
        .containsExactly("0");
    assertThat(watcher.show("show grants to role \"Watch\"\"ers\"", "privilege", "name"))
        .containsExactly("USAGE WATCH_WH", "MONITOR WATCH_WH", "USAGE SNOWFLAKE.USAGE_VIEWER");
    assertThat(watcher.errorOf("create role mine")).isEqualTo(3001);
    assertThat(watcher.errorOf("grant operate on warehouse watch_wh to role public"))
        .isEqualTo(3001);
  }
}
