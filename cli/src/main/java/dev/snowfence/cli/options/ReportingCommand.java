package dev.snowfence.cli.options;

import dev.snowfence.reporting.print.OutputFormat;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.service.folder.DataFolder;
import picocli.CommandLine.Option;

/** A command that prints a report. */
public abstract class ReportingCommand extends BaseCommand {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      order = CommonOptions.LAST,
      description =
          "table (the default), csv, json or markdown. CSV and JSON never shorten or round.")
  OutputFormat format = OutputFormat.TABLE;

  /** For a report on the folder's data. */
  protected void print(Report report, DataFolder folder) {
    print(folder.holdsDemo() ? report.withNote("This is the demo's simulated data.") : report);
  }

  protected void print(Report report) {
    format.print(report, common.out(), common.err(), common.width());
  }
}
