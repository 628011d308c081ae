package dev.snowfence.connectors.exports;

import static dev.snowfence.connectors.snowflake.SandboxExtension.at;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import de.siegmar.fastcsv.writer.CsvWriter;
import dev.snowfence.connectors.poller.PollerSettings;
import dev.snowfence.connectors.snowflake.SandboxExtension;
import dev.snowfence.core.sources.UsageView;
import dev.snowfence.events.SourceRead;
import dev.snowfence.sandbox.views.SimulatedView;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ExportSqlTest {
  private static final Pattern SQL_BLOCK = Pattern.compile("(?s)```sql\n(.*?)```");

  @RegisterExtension final SandboxExtension account = new SandboxExtension();

  @Test
  void theManualsSqlExportsEveryViewFromMidnightUtc(@TempDir Path path) throws Exception {
    account.sandbox.createWarehouse("ETL", WarehouseSize.SMALL);
    account.sandbox.admin("ALTER WAREHOUSE ETL SET AUTO_SUSPEND = 60");
    account.run("ETL", "22h", "10m");
    account.run("ETL", "24h5m", "10m");
    account.sandbox.submit(
        at("24h6m"),
        SubmittedStatement.on("ETL", Duration.ofMinutes(1))
            .reading("DB.S.T", 1)
            .withInsight("QUERY_INSIGHT_EXPLODING_JOIN", "a = 'secret'"));
    account.moveTo(at("30h"));
    account.sandbox.admin("ALTER WAREHOUSE ETL SET WAREHOUSE_SIZE = LARGE");
    account.moveTo(at((PollerSettings.DEFAULT_BACKFILL_DAYS + 1) * 24 + 12 + "h"));
    String manual = Files.readString(Path.of("../docs/exporting.md"));
    Properties reader = account.sandbox.createReader().properties();
    account.sandbox.admin(
        "GRANT DATABASE ROLE SNOWFLAKE.ORGANIZATION_BILLING_VIEWER TO SNOWFENCE_READER");
    putMetadata();
    int files = 0;
    for (String block : SQL_BLOCK.matcher(manual).results().map(sql -> sql.group(1)).toList()) {
      // A new session is in Los Angeles.
      try (Connection session = DriverManager.getConnection(account.sandbox.jdbcUrl(), reader);
          Statement statement = session.createStatement()) {
        for (String sql : Splitter.on(';').trimResults().omitEmptyStrings().split(block)) {
          if (statement.execute(sql) && sql.startsWith("SELECT")) {
            download(statement.getResultSet(), path.resolve(++files + ".csv"));
          }
        }
      }
    }

    ImportSummary summary = new Folder(path).read().summary();

    assertThat(summary.rejections()).isEmpty();
    assertThat(summary.rows()).containsOnlyKeys(UsageView.values());
    assertThat(summary.rows()).containsEntry(UsageView.WAREHOUSE_EVENTS_HISTORY, 2L);
    assertThat(summary.reads())
        .extracting(SourceRead::getFrom)
        .filteredOn(from -> from.isBefore(at("48h")))
        .containsOnly(at("24h"));
    assertThat(summary.lateStart()).isEmpty();
  }

  @Test
  void anExportFromMidnightElsewhereIsKnownToStartLate(@TempDir Path path) throws IOException {
    Folder folder = new Folder(path).with("m.csv", Folder.METER + "ETL,2026-10-20T00:00-07,1\n");

    assertThat(folder.read().summary().lateStart()).contains(Instant.parse("2026-10-20T07:00:00Z"));
  }

  private void putMetadata() {
    account.sandbox.put(
        SimulatedView.TABLE_STORAGE_METRICS,
        at("0s"),
        Map.of(
            "TABLE_CATALOG",
            "DB",
            "TABLE_SCHEMA",
            "S",
            "TABLE_NAME",
            "T",
            "TABLE_CREATED",
            at("0s"),
            "ACTIVE_BYTES",
            1L << 40));
    LocalDate day = LocalDate.of(2026, 7, 1);
    account.sandbox.put(
        SimulatedView.REMAINING_BALANCE_DAILY,
        at("0s"),
        Map.of("DATE", day, "CURRENCY", "USD", "CAPACITY_BALANCE", 5_000_000));
    account.sandbox.put(
        SimulatedView.CONTRACT_ITEMS,
        at("0s"),
        Map.of(
            "START_DATE",
            day,
            "END_DATE",
            day.plusYears(3),
            "CONTRACT_ITEM",
            "Capacity",
            "CURRENCY",
            "USD",
            "AMOUNT",
            5_000_000));
    account.sandbox.put(
        SimulatedView.TAG_REFERENCES,
        at("0s"),
        Map.of(
            "DOMAIN", "USER",
            "OBJECT_NAME", "ANA",
            "TAG_DATABASE", "GOV",
            "TAG_SCHEMA", "TAGS",
            "TAG_NAME", "TEAM"));
  }

  private static void download(ResultSet result, Path file) throws IOException, SQLException {
    try (CsvWriter csv = CsvWriter.builder().build(file)) {
      List<String> names = new ArrayList<>();
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        names.add(result.getMetaData().getColumnLabel(column));
      }
      csv.writeRecord(names);
      while (result.next()) {
        List<String> cells = new ArrayList<>();
        for (String name : names) {
          cells.add(result.getString(name));
        }
        csv.writeRecord(cells);
      }
    }
  }
}
