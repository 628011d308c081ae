package dev.snowfence.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.sandbox.views.SimulatedView;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ViewsTest {
  private static final String USAGE = " from snowflake.account_usage.";

  @RegisterExtension final SandboxFixture fixture = new SandboxFixture();
  private final Sandbox sandbox = fixture.sandbox;
  private Identity reader;

  @BeforeEach
  void anAccountWithOneWarehouse() {
    sandbox.createWarehouse("ETL", WarehouseSize.LARGE);
    reader = sandbox.createReader();
  }

  private List<String> readAt(String elapsed, String sql) throws SQLException {
    fixture.clockAt(elapsed);
    return fixture.connect(reader).run(sql + " where warehouse_name = 'ETL'");
  }

  @Test
  void aQueryReachesEachViewAfterItsDelay() throws Exception {
    sandbox.submit(
        SandboxFixture.START,
        SubmittedStatement.on("ETL", SandboxFixture.time("15m"))
            .tagged("nightly")
            .scanning(12, 4000));
    String history =
        "select query_tag, warehouse_size, execution_time, partitions_scanned"
            + USAGE
            + "query_history";
    String attribution = "select credits_attributed_compute" + USAGE + "query_attribution_history";

    assertThat(readAt("59m59s", history)).isEmpty();
    assertThat(readAt("1h", history)).containsExactly("nightly Large 900000 12");
    assertThat(readAt("8h14m59s", attribution)).isEmpty();
    assertThat(readAt("8h15m", attribution)).containsExactly("2.0");
  }

  @Test
  void aMeterRowGrowsAndItsSlowColumnsSettleLater() throws Exception {
    sandbox.submit(SandboxFixture.START, SubmittedStatement.on("ETL", SandboxFixture.time("44m")));
    String meter =
        "select credits_used_compute, credits_used_cloud_services, credits_attributed_compute_queries"
            + USAGE
            + "warehouse_metering_history";

    assertThat(readAt("3h", meter)).isEmpty();
    assertThat(readAt("3h30m", meter)).containsExactly("4.000000000 0.000000000 0.000000000");
    assertThat(readAt("4h", meter)).containsExactly("6.000000000 0.000000000 0.000000000");
    assertThat(readAt("7h", meter)).containsExactly("6.000000000 0.000080000 5.866666666");
  }

  @Test
  void rawRowsRepeatArriveLateAndAreRevised() throws Exception {
    SimulatedView view = SimulatedView.QUERY_ATTRIBUTION_HISTORY;
    Map<String, Object> part =
        Map.of("QUERY_ID", "a", "WAREHOUSE_NAME", "ETL", "CREDITS_ATTRIBUTED_COMPUTE", 1);
    sandbox.put(view, SandboxFixture.START, part);
    sandbox.put(view, SandboxFixture.at("1h"), part);
    sandbox.revise(
        view,
        SandboxFixture.at("2h"),
        Map.of("QUERY_ID", "a", "WAREHOUSE_NAME", "ETL", "CREDITS_ATTRIBUTED_COMPUTE", 5));
    String sql = "select credits_attributed_compute" + USAGE + view;

    assertThat(readAt("0s", sql)).containsExactly("1.0");
    assertThat(readAt("1h", sql)).containsExactly("1.0", "1.0");
    assertThat(readAt("2h", sql)).containsExactly("5.0");
  }

  @Test
  void aClientPagesThroughTiedTimestampsWithBinds() throws Exception {
    Instant end = SandboxFixture.at("-2h").plusMillis(123);
    for (String id : List.of("c", "a", "b", "d")) {
      sandbox.put(SimulatedView.QUERY_HISTORY, end, Map.of("QUERY_ID", id, "END_TIME", end));
    }
    assertThat(
            fixture
                .connect(reader)
                .run(
                    """
            with recent as (select q.* from "SNOWFLAKE".account_usage.query_history q -- isn't long
              where q.end_time >= dateadd('hours', -3, current_timestamp()))
            select query_id from recent where end_time > ? or (end_time = to_timestamp_ltz(?, 3) and query_id > ?)
            order by end_time, query_id limit ?;
            """,
                    end,
                    end.toEpochMilli(),
                    "a",
                    2))
        .containsExactly("b", "c");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      current_timestamp()                                     | 2026-06-28 17:00:00.000 -0700
      current_date                                            | 2026-06-28
      date_trunc(day, current_timestamp)                      | 2026-06-28 00:00:00.000 -0700
      current_timestamp() - interval '2 hours' as hour        | 2026-06-28 15:00:00.000 -0700
      to_timestamp_ltz('2026-01-01 00:00:00')                 | 2026-01-01 00:00:00.000 -0800
      '2026-01-01T00:00:00Z'::timestamp_ltz                   | 2025-12-31 16:00:00.000 -0800
      to_timestamp_ltz(60)                                    | 1969-12-31 16:01:00.000 -0800
      date_part(epoch_millisecond, current_timestamp())       | 1782691200000
      datediff('minute', '2026-06-28 16:00', getdate())       | 60
      extract(hour from '2026-06-28 16:00'::timestamp_ltz)    | 16
      (1 / 2)::number(38, 2)                                  | 0.50
      iff('It''s' ilike 'it\\'s', 7::string, 'no')            | 7
      """)
  void expressionsMeanWhatTheyDoInSnowflake(String expression, String value) throws Exception {
    assertThat(fixture.connect(reader).run("select " + expression)).containsExactly(value);
  }

  @Test
  void aSessionHasItsOwnZoneAndTagAndPaysForItsReading() throws Exception {
    Properties properties = reader.properties();
    properties.put("query_tag", "watching");
    var client = fixture.connect(properties);
    client.run("alter session set timezone = 'UTC'");
    assertThat(client.run("select current_date()")).containsExactly("2026-06-29");
    client.run("show warehouses");
    fixture.clockAt("10m");
    assertThat(sandbox.creditsBurned(Sandbox.POLLING_WAREHOUSE)).isZero();

    client.run("select count(*)" + USAGE + "query_history");
    fixture.clockAt("1h");
    assertThat(sandbox.creditsBurned(Sandbox.POLLING_WAREHOUSE)).isEqualByComparingTo("0.025");
    assertThat(
            client.run(
                "select query_tag, warehouse_size, count(*)"
                    + USAGE
                    + "query_history group by query_tag, warehouse_size order by 2"))
        .containsExactly("watching X-Small 1", "watching null 3");
  }

  @Test
  void mistakesAndMissingGrantsGetSnowflakesCodes() throws Exception {
    var client = fixture.connect(reader);
    assertThat(client.errorOf("select credits" + USAGE + "query_history")).isEqualTo(904);
    assertThat(client.errorOf("select * from account_usage.query_history")).isEqualTo(90105);
    assertThat(client.errorOf("select 1; select 2")).isEqualTo(8);
    assertThat(client.errorOf("select 'open")).isEqualTo(1003);

    sandbox.admin("revoke database role snowflake.governance_viewer from role snowfence_reader");
    assertThat(client.errorOf("select 1" + USAGE + "query_history")).isEqualTo(2003);
    assertThat(client.errorOf("select 1" + USAGE + "query_attribution_history")).isZero();

    sandbox.admin("revoke usage on warehouse snowfence_wh from role snowfence_reader");
    assertThat(client.errorOf("select 1" + USAGE + "query_attribution_history")).isEqualTo(606);
  }

  @Test
  void aViewDownloadsAsSnowsightWritesIt(@TempDir Path folder) throws Exception {
    sandbox.submit(
        SandboxFixture.at("-24h"), SubmittedStatement.on("ETL", SandboxFixture.time("14m")));
    sandbox.writeCsv(SimulatedView.WAREHOUSE_METERING_HISTORY, folder.resolve("meter.csv"));

    assertThat(Files.readAllLines(folder.resolve("meter.csv")))
        .hasSize(2)
        .endsWith(
            "2026-06-27 17:00:00.000 -0700,2026-06-27 18:00:00.000 -0700,100,ETL,2.000080000,2.000000000,0.000080000,1.866666666");
  }
}
