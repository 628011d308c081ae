package dev.snowfence.cli.demo;

import static java.util.Objects.requireNonNull;

import dev.snowfence.core.owners.Owners;
import dev.snowfence.credits.Credits;
import dev.snowfence.reporting.database.Database;
import dev.snowfence.reporting.findings.FindingSettings;
import dev.snowfence.reporting.print.OutputFormat;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn;
import dev.snowfence.reporting.reports.ReportName;
import dev.snowfence.reporting.reports.Reports;
import dev.snowfence.reporting.reports.request.ReportRequest;
import dev.snowfence.reporting.spend.PricesAndOwners;
import java.io.PrintWriter;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;

/** The story's figures, from the same reports that a user would run. */
final class DemoTotals {
  private static final int DAYS = 5;
  private static final int MOVERS = 2;
  private static final int BAR = 40;

  private final Reports reports;
  private final List<String> where;
  private final PrintWriter out;
  private final int width;

  DemoTotals(Database database, String warehouse, InstantSource clock, PrintWriter out, int width) {
    reports =
        new Reports(
            database,
            new PricesAndOwners(List.of(), Owners.NONE),
            FindingSettings.DEFAULT,
            List.of(),
            clock);
    where = List.of("warehouse=" + warehouse);
    this.out = out;
    this.width = width;
  }

  void showMeter(LocalDate last) {
    ReportRequest days = new ReportRequest(List.of(), last.minusDays(DAYS - 1), last, where, null);
    showBars(reports.run(ReportName.RECONCILE, days), "metered_credits");
  }

  /** Every day on which a tag's queries ran. */
  void showDaysOf(String tag) {
    ReportRequest days = new ReportRequest(List.of("day"), null, null, List.of("tag=" + tag), null);
    showBars(reports.run(ReportName.COSTS, days), "credits");
  }

  private void showBars(Report report, String column) {
    List<String> columns = report.columns().stream().map(ReportColumn::name).toList();
    int day = columns.indexOf("day");
    int figure = columns.indexOf(column);
    long[] credits =
        report.rows().stream().mapToLong(row -> (Long) requireNonNull(row.get(figure))).toArray();
    long most = Arrays.stream(credits).reduce(1, Math::max);
    for (int i = 0; i < credits.length; i++) {
      out.printf(
          "  %s  %s %s%n",
          report.rows().get(i).get(day),
          "#".repeat((int) (BAR * credits[i] / most)),
          Credits.rounded(credits[i]));
    }
  }

  void showSavings() {
    OutputFormat.TABLE.print(
        reports.run(ReportName.SAVINGS, ReportRequest.EVERYTHING), out, out, width);
  }

  void showMovers(LocalDate day) {
    ReportRequest request = new ReportRequest(List.of(), day, day, List.of(), MOVERS);
    OutputFormat.TABLE.print(reports.run(ReportName.MOVERS, request), out, out, width);
  }
}
