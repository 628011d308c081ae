package dev.snowfence.reporting.advice;

import static dev.snowfence.reporting.DatabaseFixture.lines;
import static dev.snowfence.reporting.DatabaseFixture.model;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.credits.Credits;
import dev.snowfence.events.Labels;
import dev.snowfence.events.Price;
import dev.snowfence.events.PriceUnit;
import dev.snowfence.events.TableDayRow;
import dev.snowfence.events.TableSizeRow;
import dev.snowfence.reporting.DatabaseFixture;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.reports.ReportName;
import dev.snowfence.reporting.reports.request.ReportRequest;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NeverReadTest {
  private static final LocalDate FIRST = LocalDate.of(2026, 3, 1);
  private static final int DAYS = 40;

  private final List<Object> rows = new ArrayList<>();
  private DatabaseFixture fixture;

  @BeforeEach
  void open(@TempDir Path folder) {
    fixture = new DatabaseFixture(folder);
    fixture.price("2026-01-01", "2", "USD");
    for (int day = 0; day <= DAYS; day++) {
      fixture.query("BI", at(day).plusSeconds(7200), DatabaseFixture.NO_LABELS, null, 1);
    }
  }

  private static Instant at(int day) {
    return FIRST.plusDays(day).atStartOfDay(ZoneOffset.UTC).toInstant();
  }

  /** Replaces the table each night, for a credit. */
  private void build(String table, Labels.Builder labels, int firstDay, int lastDay) {
    fixture.hash = table;
    for (int day = firstDay; day <= lastDay; day++) {
      fixture.query("ETL", at(day), labels.build(), null, Credits.ONE);
      String query = fixture.lastQuery().getQuery().getQueryId();
      rows.add(new TableDayRow(FIRST.plusDays(day), table, table + day, 0L, 1L, query));
    }
  }

  private void read(String table, String id, int day) {
    rows.add(new TableDayRow(FIRST.plusDays(day), table, id, 1L, 0L, null));
  }

  private Report report() {
    fixture.metadata(at(DAYS), rows.toArray());
    return fixture.report(ReportName.ADVICE, ReportRequest.EVERYTHING);
  }

  private List<String> advice(String... columns) {
    Report report = report();
    List<String> kinds = lines(report, "kind");
    List<String> all = lines(report, columns);
    return IntStream.range(0, all.size())
        .filter(row -> kinds.get(row).equals("never_read"))
        .mapToObj(row -> all.get(row).replaceAll("\\.0+\\b", ""))
        .toList();
  }

  @Test
  void onlyAnOldModelThatIsStillBuiltAndThatNobodyReadsIsListed() {
    build("DB.S.UNREAD", model("unread"), 0, DAYS);
    build("DB.S.YOUNG", model("young"), 10, DAYS);
    build("DB.S.STOPPED", model("stopped"), 0, DAYS - 10);
    build("DB.S.MONTHLY", model("monthly"), 0, DAYS);
    read("DB.S.MONTHLY", "an earlier id", 0);
    build("DB.GREEN.SWAPPED", model("swapped"), 0, DAYS);
    read("DB.BLUE.RENAMED", "DB.GREEN.SWAPPED7", 8);

    assertThat(
            advice("subject", "warehouse", "monthly_credits_saved", "monthly_cost_saved", "change"))
        .containsExactly("unread|ETL|30|60|{{ config(enabled=false) }}");
    assertThat(advice("evidence"))
        .singleElement()
        .asString()
        .contains("In 40 days", "DB.S.UNREAD", "share's consumers", "dynamic tables");
  }

  @Test
  void aModelIsNotDisabledForItsUnreadCopyOrForItsHooksLog() {
    build("DB.PROD.ORDERS", model("orders"), 0, DAYS);
    read("DB.PROD.ORDERS", null, 30);
    build("DB.DEV.ORDERS", model("orders"), 0, DAYS);
    build("DB.S.\"audit log\"", model("a_view"), 0, DAYS);

    assertThat(advice("monthly_credits_saved", "change"))
        .containsExactly(
            "30|ALTER TABLE \"DB\".\"DEV\".\"ORDERS\" RENAME TO \"DB\".\"DEV\".\"ORDERS_UNUSED\";",
            "30|ALTER TABLE \"DB\".\"S\".\"audit log\" RENAME TO \"DB\".\"S\".\"audit log_UNUSED\";");
  }

  @Test
  void aKeptTableIsPricedByItsStorage() {
    fixture.prices.add(new Price(FIRST, "23", "USD", PriceUnit.TERABYTE_MONTH));
    IntStream.rangeClosed(0, DAYS).forEach(day -> read("DB.S.OLD_NAME", "2", day));
    fixture.metadata(at(DAYS - 1), new TableSizeRow("DB.S.DROPPED", "9", at(-90), 1L << 40));
    rows.add(new TableSizeRow("DB.S.ARCHIVE", "1", at(-90), 2L << 40));
    rows.add(new TableSizeRow("DB.S.NEW_NAME", "2", at(-90), 1L << 40));
    rows.add(new TableSizeRow("DB.S.NEW", "3", at(20), 1L << 40));
    rows.add(new TableSizeRow("DB.S.SMALL", "4", at(-90), 1L << 35));
    rows.add(new TableSizeRow("DB.S.X_UNUSED", "5", at(-90), 1L << 40));

    assertThat(advice("subject", "current", "monthly_cost_saved"))
        .containsExactly("DB.S.ARCHIVE|kept|46", "DB.S.X_UNUSED|kept|23");
    assertThat(advice("change"))
        .noneMatch(change -> change.contains("DROP") || change.contains("UNUSED_UNUSED"));
  }

  @Test
  void aHistoryWithAHoleOrWithNoMonthsEndJudgesNothing() {
    assertThat(report().notes())
        .anyMatch(note -> note.contains("never_read") && note.contains("Enterprise"));
    build("DB.S.UNREAD", model("unread"), 0, 25);
    assertThat(report().notes())
        .anyMatch(note -> note.contains("ACCESS_HISTORY ends on 2026-03-26"));
    build("DB.S.UNREAD", model("unread"), 33, DAYS);

    assertThat(advice("subject")).isEmpty();
    assertThat(report().notes()).anyMatch(note -> note.contains("and there are 7"));
  }
}
