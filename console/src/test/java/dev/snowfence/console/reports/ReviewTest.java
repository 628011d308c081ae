package dev.snowfence.console.reports;

import static dev.snowfence.console.Books.at;
import static dev.snowfence.console.Books.by;
import static dev.snowfence.console.Books.lines;
import static dev.snowfence.console.Books.model;
import static dev.snowfence.console.Books.nano;
import static dev.snowfence.console.reports.ReportName.FORECAST;
import static dev.snowfence.console.reports.ReportName.MOVERS;
import static dev.snowfence.console.reports.ReportName.WASTE;
import static dev.snowfence.console.reports.Request.EVERYTHING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.console.Books;
import dev.snowfence.console.print.Report;
import dev.snowfence.events.Labels;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.WorkloadKind;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReviewTest {
  private Books books;

  @BeforeEach
  void open(@TempDir Path folder) {
    books = new Books(folder);
  }

  private static String time(int day, int hour) {
    return String.format(Locale.ROOT, "2026-03-%02dT%02d:00Z", day, hour);
  }

  private static Labels.Builder user(String name) {
    return Labels.newBuilder()
        .setWorkloadKind(WorkloadKind.USER)
        .setWorkload("user:" + name)
        .setWorkloadName(name);
  }

  @Test
  void eachChangeOfTheLastWholeWeekIsSplitIntoMoreRunsDearerRunsAndNewOrEndedWork() {
    for (int day = 1; day <= 14; day++) {
      boolean later = day > 7;
      books.query("ETL", time(day, 1), model("both"), later ? 3 : 1);
      books.query("ETL", time(day, 2), model(later ? "new" : "ended"), later ? 2 : 0.5);
      books.query("ETL", time(day, 3), model("steady"), 9);
      if (later) {
        books.query("ETL", time(day, 9), model("both"), 3);
      }
    }
    books.query("ETL", time(15, 1), model("partial_day"), 100);

    String[] columns = {
      "workload_name", "change_credits", "more_runs", "dearer_runs", "new_or_ended"
    };
    assertThat(lines(books.report(MOVERS, EVERYTHING), columns))
        .containsExactly(
            "both|35|7|28|0", "new|14|0|0|14", "ended|-3.5|0|0|-3.5", "steady|0|0|0|0");
    assertThat(
            lines(books.report(MOVERS, new Request(List.of(), null, null, List.of(), 1)), columns))
        .containsExactly("both|35|7|28|0", "(3 more)|10.5|0|0|10.5");
  }

  @Test
  void aFirstDayThatTheHistoryBeginsInIsComparedWithNothing() {
    for (int day = 1; day <= 14; day++) {
      if (day > 1) {
        books.query("ETL", time(day, 2), model("nightly"), 5);
      }
      books.query("ETL", time(day, 23), model("late"), 1);
    }

    Report report = books.report(MOVERS, EVERYTHING);
    assertThat(report.rows()).isEmpty();
    assertThat(report.notes()).singleElement().asString().contains("part way through 2026-03-01");

    books.query("ETL", time(1, 2), model("nightly"), 5);
    books.query("ETL", time(9, 0), model("nightly"), 0); // One early start changes nothing.
    assertThat(lines(books.report(MOVERS, EVERYTHING), "change_credits")).containsExactly("0", "0");
  }

  @Test
  void withNoEarlierPeriodNothingIsCalledNew() {
    books.query("ETL", time(1, 1), model("orders"), 1);
    books.query("ETL", time(9, 1), model("orders"), 1);

    Report report = books.report(MOVERS, EVERYTHING);

    assertThat(report.rows()).isEmpty();
    assertThat(report.notes()).singleElement().asString().contains("2026-03-01 to 2026-03-09");
  }

  @Test
  void wasteCountsNoCreditTwiceAndNoDayThatTheQueriesDoNotReach() {
    books.hash = "first";
    books.query("ETL", time(1, 1), model("a").setDag("d").setDagRun("r"), 2);
    books.query("ETL", time(1, 3), model("a").setDag("d").setDagRun("r"), 2.5);
    books.query("ETL", time(1, 1), model("a").setDag("d").setDagRun("healthy"), 1);
    books.query("ETL", time(1, 3), model("a").setDag("d").setDagRun("healthy"), 1);
    books.query("ETL", time(1, 5), user("ANA"), 4);
    books.status = QueryStatus.FAILED;
    books.query("ETL", time(1, 2), model("b").setDag("d").setDagRun("r"), 1.5);
    books.query("ETL", at(time(1, 6)), user("ANA").build(), null, nano(1), nano(2));
    books.meter("ETL", time(1, 1), 20);
    books.meter("ETL", time(2, 1), 50);

    assertThat(
            lines(books.report(WASTE, EVERYTHING), "kind", "workload_name", "queries", "credits"))
        .containsExactly(
            "idle|||5", "failed|ANA|1|3", "failed|b|1|1.5", "retried|a|1|2", "unlabelled|ANA|1|4");
  }

  @Test
  void theForecastFollowsWeekdaysIgnoresASpikeAndSeesNewWork() {
    for (int day = 1; day <= 23; day++) {
      boolean weekend = LocalDate.of(2026, 3, day).getDayOfWeek().getValue() > 5;
      books.meter("ETL", time(day, 1), day == 17 ? 110 : weekend ? 1 : 10);
      if (day >= 16) {
        books.meter("NEW", time(day, 1), 2);
      }
    }
    books.price("2026-01-01", "2", "USD");

    assertThat(
            lines(
                books.report(FORECAST, by("warehouse")),
                "warehouse",
                "month",
                "spent_credits",
                "forecast_credits",
                "forecast_cost"))
        .containsExactly("ETL|2026-03|267|329|658", "NEW|2026-03|16|32|64");
    assertThat(lines(books.report(FORECAST, EVERYTHING), "service", "spent_credits"))
        .containsExactly("WAREHOUSE_METERING|283");
  }

  @Test
  void snowfencesOwnCostIncludesItsIdleTime() {
    books.query("WATCH", time(1, 1), Labels.newBuilder().setTag("snowfence:poller"), 0.1);
    books.meter("WATCH", time(1, 1), 1);
    books.meter("ETL", time(1, 1), 49);

    Report report = books.report(ReportName.OVERHEAD, EVERYTHING);

    assertThat(lines(report, "month", "loaded_credits", "account_credits"))
        .containsExactly("2026-03|1|50");
    assertThat(report.notes()).singleElement().asString().contains("2.0%");
  }
}
