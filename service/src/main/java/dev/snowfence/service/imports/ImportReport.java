package dev.snowfence.service.imports;

import dev.snowfence.connectors.dbt.DbtManifest;
import dev.snowfence.connectors.exports.ImportSummary;
import dev.snowfence.events.DbtNodeRow;
import dev.snowfence.reporting.database.Database;
import dev.snowfence.reporting.findings.ShortHistoryNotes;
import dev.snowfence.reporting.reports.Reports;
import dev.snowfence.text.Text;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.NavigableSet;

/** What an import did, for the person who ran it. */
public record ImportReport(ImportSummary summary, Database database) {
  private static final String LINE = "  %-30s %s%n";

  public static void printProblems(ImportSummary summary, PrintWriter err) {
    summary.skipped().forEach(file -> err.println(Text.printable("Skipped: " + file)));
    summary.rejections().forEach(row -> err.println(Text.printable("Rejected: " + row.message())));
    long unlisted = summary.rejectedRows() - summary.rejections().size();
    if (unlisted > 0) {
      err.printf("Rejected: %,d more%n", unlisted);
    }
  }

  public void print(PrintWriter out) {
    out.printf("Imported into account %s:%n", summary.account());
    summary.rows().forEach((view, rows) -> out.printf(LINE, view, Text.count(rows, "row")));
    summary.manifests().forEach(manifest -> print(manifest, out));
    if (summary.rejectedRows() > 0) {
      out.printf(
          LINE,
          "Rejected",
          Text.count(summary.rejectedRows(), "row") + ", to mend and import again");
    }
    NavigableSet<LocalDate> days = summary.days();
    if (!days.isEmpty()) {
      String covered =
          "%s to %s (%s, UTC)".formatted(days.first(), days.last(), Text.count(days.size(), "day"));
      out.printf(LINE, "Covering", covered);
      summary.lateStart().ifPresent(start -> out.printf(LINE, "First day", partial(start)));
      Reports.labelledShare(database, summary.account(), days.first(), days.last())
          .ifPresent(share -> out.printf(LINE, "Labelled", labelled(share)));
    }
    database.read(ShortHistoryNotes::notes).forEach(note -> out.println(Text.printable(note)));
  }

  private static void print(DbtManifest manifest, PrintWriter out) {
    List<DbtNodeRow> models = manifest.models();
    out.printf(
        LINE,
        "dbt project " + manifest.project(),
        "%s, %,d with an owner"
            .formatted(
                Text.count(models.size(), "model"),
                models.stream().filter(model -> model.getOwner() != null).count()));
    if (manifest.ownedByAddress() > 0) {
      out.printf(
          LINE,
          "Owned by an e-mail address",
          Text.count(manifest.ownedByAddress(), "model")
              + "; addresses are not stored, so give a name or a group");
    }
  }

  private static String partial(Instant start) {
    return "has no rows before %s UTC, so its figures may be partial"
        .formatted(LocalTime.ofInstant(start, ZoneOffset.UTC));
  }

  /** Rounded down, so that 100% means all. */
  private static String labelled(double share) {
    return (int) (100 * share) + "% of query credits name a model, table, task, dashboard or tag";
  }
}
