package dev.snowfence.reporting.reports;

import static dev.snowfence.reporting.DatabaseFixture.at;
import static dev.snowfence.reporting.DatabaseFixture.by;
import static dev.snowfence.reporting.DatabaseFixture.lines;
import static dev.snowfence.reporting.DatabaseFixture.model;
import static dev.snowfence.reporting.DatabaseFixture.where;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.reporting.DatabaseFixture;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.reports.request.ReportRequest;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What must come out the same from SQLite and PostgreSQL, though they differ. */
class StoredDataTest {
  private DatabaseFixture fixture;

  @BeforeEach
  void open(@TempDir Path folder) {
    fixture = new DatabaseFixture(folder);
  }

  @Test
  void aNulInANameLosesNoCredits() {
    fixture.query("E\0TL", "2026-03-01T02:00Z", model("a\0b"), 1);
    fixture.query("E\uFFFDTL", "2026-03-01T02:00Z", model("a\0b"), 2);

    assertThat(
            lines(
                fixture.report(ReportName.COSTS, where("model=a\uFFFDb")), "warehouse", "credits"))
        .containsExactly("E\uFFFDTL|3");
  }

  @Test
  void theLongestNameThatAnExportMayHoldIsStored() {
    // Random, since an index would compress a repeated character to fit.
    StringBuilder name = new StringBuilder();
    new Random(1).ints(1024, 0x4E00, 0x9FFF).forEach(name::appendCodePoint);
    fixture.query(name.toString(), "2026-03-01T02:00Z", model("a"), 1);
    fixture.meter(name.toString(), "2026-03-01T02:00Z", 2);

    assertThat(lines(fixture.report(ReportName.COSTS, by()), "warehouse", "loaded_credits"))
        .containsExactly(name + "|2");
  }

  @Test
  void equallyDearQueriesAreChosenByTheirIds() {
    for (int hour = 23; hour > 0; hour--) {
      fixture.query("ETL", "2026-03-01T%02d:00Z".formatted(hour), model("a"), 1);
    }

    ReportRequest topTwo = new ReportRequest(List.of("query"), null, null, List.of(), 2);

    assertThat(lines(fixture.report(ReportName.COSTS, topTwo), "query"))
        .containsExactly("q1", "q10");
  }

  @Test
  void theViewsShowWhatTheReportsDo() {
    fixture.query("ETL", at("2026-03-01T23:00Z"), model("a").build(), null, 1_000_000_001, 7);
    fixture.meter("ETL", "2026-03-01T23:00Z", 3);

    String figures = "metered_credits, query_credits, idle_credits, unmetered_credits";
    assertThat(rows("SELECT usage_date, " + figures + " FROM spend_by_warehouse ORDER BY 1"))
        .containsExactly(
            "2026-03-01|3|1.000000001|1.999999999|0", "2026-03-02|0|0.000000007|0|0.000000007")
        .isEqualTo(
            lines(fixture.report(ReportName.RECONCILE, by()), ("day, " + figures).split(", ")));
    assertThat(rows("SELECT usage_date, model, credits FROM spend_by_hour ORDER BY hour_start"))
        .containsExactly("2026-03-01|a|1.000000001", "2026-03-02|a|0.000000007");
    assertThat(rows("SELECT query_id, status, credits FROM spend_by_query"))
        .containsExactly("q1|succeeded|1.000000008");
  }

  @Test
  void theViewsNameTheDagRunThoughItsLabelSetIsShared() {
    fixture.query("ETL", "2026-03-01T01:00Z", model("a").setDag("shop").setDagRun("monday"), 1);
    fixture.query("ETL", "2026-03-01T01:30Z", model("a").setDag("shop").setDagRun("again"), 2);

    assertThat(rows("SELECT dag_run, credits FROM spend_by_hour ORDER BY 2"))
        .containsExactly("monday|1", "again|2")
        .isEqualTo(rows("SELECT dag_run, credits FROM spend_by_query ORDER BY 2"));
    assertThat(rows("SELECT COUNT(*) FROM label_sets")).containsExactly("1");
  }

  private List<String> rows(String query) {
    return fixture
        .stored()
        .read(
            session ->
                session.list(
                    Sql.of(query),
                    row -> {
                      List<String> cells = new ArrayList<>();
                      for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                        cells.add(plain(row.getObject(i)));
                      }
                      return String.join("|", cells);
                    }));
  }

  private static String plain(Object cell) {
    return cell instanceof Number
        ? new BigDecimal(cell.toString()).stripTrailingZeros().toPlainString()
        : cell.toString();
  }
}
