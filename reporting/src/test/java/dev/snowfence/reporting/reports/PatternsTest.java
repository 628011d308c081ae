package dev.snowfence.reporting.reports;

import static dev.snowfence.reporting.DatabaseFixture.by;
import static dev.snowfence.reporting.DatabaseFixture.lines;
import static dev.snowfence.reporting.DatabaseFixture.nano;
import static dev.snowfence.reporting.DatabaseFixture.where;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.events.InsightDayRow;
import dev.snowfence.reporting.DatabaseFixture;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.reports.request.ReportRequest;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PatternsTest {
  private DatabaseFixture fixture;

  /** Two weeks, in the second of which pattern a doubles. */
  @BeforeEach
  void open(@TempDir Path folder) {
    fixture = new DatabaseFixture(folder);
    fixture.price("2026-01-01", "2", "USD");
    for (int day = 10; day < 24; day++) {
      run("a", "2026-03-" + day + "T01:00Z", "orders", "ANA", day < 17 ? 1 : 2);
      run("b", "2026-03-" + day + "T01:10Z", "orders", "ANA", 0.5);
      fixture.meter("BI", "2026-03-" + day + "T01:00Z", 5);
    }
    run("a", "2026-03-23T23:00Z", "people", "BOB", 0);
    run(null, "2026-03-23T23:10Z", "people", "BOB", 0);
  }

  private void run(String hash, String time, String model, String user, double credits) {
    fixture.hash = hash;
    fixture.details =
        row ->
            row.setQueryId(time + hash)
                .setBytesScanned(100L)
                .setPartitionsScanned(1L)
                .setPartitionsTotal(4L);
    fixture.query("BI", time, DatabaseFixture.model(model).setUser(user), credits);
  }

  private Report patterns(String... conditions) {
    return fixture.report(ReportName.PATTERNS, where(conditions));
  }

  private static BigDecimal sum(Report report, String column) {
    return lines(report, column).stream()
        .map(BigDecimal::new)
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  @Test
  void eachPatternHasItsRunsTrendAndAnExampleThatUsedCredits() {
    assertThat(
            lines(
                patterns(),
                "pattern",
                "runs",
                "trend_percent",
                "run_by",
                "users",
                "bytes_scanned",
                "scanned_percent",
                "example_query"))
        .containsExactly(
            "a|15|100|orders|2|1500|25|2026-03-23T01:00Za",
            "b|14|0|orders|1|1400|25|2026-03-23T01:10Zb");
    assertThat(lines(patterns("user=BOB"), "pattern", "runs")).containsExactly("a|1");
    assertThat(lines(patterns("day=2026-03-11"), "pattern", "trend_percent"))
        .containsExactly("a|", "b|");
  }

  @Test
  void costsByPatternAddUpToTheMeterAndAgreeWithTheReport() {
    Report costs = fixture.report(ReportName.COSTS, by("pattern"));
    assertThat(lines(costs, "pattern", "queries", "credits", "cost").subList(0, 2))
        .isEqualTo(lines(patterns(), "pattern", "runs", "credits", "cost"));
    assertThat(sum(costs, "loaded_credits")).isEqualByComparingTo("70");
    ReportRequest queriesOfB =
        new ReportRequest(List.of("query"), null, null, List.of("pattern=b"), null);
    assertThat(sum(fixture.report(ReportName.COSTS, queriesOfB), "caused_idle_credits"))
        .isPositive()
        .isEqualByComparingTo(lines(costs, "caused_idle_credits").get(1));
    assertThat(lines(fixture.report(ReportName.COSTS, where("pattern=b")), "loaded_credits"))
        .containsExactly(lines(costs, "loaded_credits").get(1));
    assertThat(lines(fixture.report(ReportName.QUERIES, where("pattern=")), "query"))
        .containsExactly("2026-03-23T23:10Znull");
  }

  @Test
  void theTopPatternMayBeManyCheapQueries() {
    run("once", "2026-03-20T05:00Z", "people", "BOB", 3);
    ReportRequest top = new ReportRequest(List.of("pattern"), null, null, List.of(), 2);
    assertThat(lines(fixture.report(ReportName.COSTS, top), "pattern", "queries"))
        .containsExactly("a|15", "b|14");
  }

  @Test
  void aQueryOverMidnightIsOneRunWhoseCreditsAreSplit() {
    fixture.hash = "long";
    fixture.query(
        "BI",
        DatabaseFixture.at("2026-03-11T23:30Z"),
        DatabaseFixture.NO_LABELS,
        null,
        nano(1),
        nano(4));
    assertThat(lines(patterns("pattern=long"), "runs", "credits")).containsExactly("1|5");
    assertThat(lines(patterns("pattern=long", "day=2026-03-12"), "runs", "credits"))
        .containsExactly("0|4");
  }

  @Test
  void insightsAreCountedOverThePeriodsDays() {
    LocalDate day = LocalDate.of(2026, 3, 11);
    fixture.metadata(
        DatabaseFixture.at("2026-03-24T00:00Z"),
        new InsightDayRow(day, "a", "QUERY_INSIGHT_EXPLODING_JOIN", 1L),
        new InsightDayRow(day, "a", "QUERY_INSIGHT_REMOTE_SPILLAGE", 1L),
        new InsightDayRow(day.plusDays(1), "a", "QUERY_INSIGHT_REMOTE_SPILLAGE", 1L));
    assertThat(lines(patterns(), "insights"))
        .containsExactly("remote spillage (2 runs), exploding join (1 run)", "");
    assertThat(lines(patterns("day=2026-03-12"), "insights"))
        .containsExactly("remote spillage (1 run)", "");
  }
}
