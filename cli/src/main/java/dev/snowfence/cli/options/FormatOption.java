package dev.snowfence.cli.options;

import dev.snowfence.reporting.print.OutputFormat;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.service.folder.DataFolder;
import picocli.CommandLine.Option;

/** The option of a command that prints a report. */
public final class FormatOption {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "table (the default), csv, json or markdown. CSV and JSON never shorten or round.")
  OutputFormat format = OutputFormat.TABLE;

  /** For a report on the folder's data. */
  public void print(Report report, DataFolder folder, CommonOptions common) {
    print(
        folder.holdsDemo() ? report.withNote("This is the demo's simulated data.") : report,
        common);
  }

  public void print(Report report, CommonOptions common) {
    format.print(report, common.out(), common.err(), common.width());
  }
}
