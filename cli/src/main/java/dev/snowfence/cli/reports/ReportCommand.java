package dev.snowfence.cli.reports;

import dev.snowfence.cli.options.GateExitCodes;
import dev.snowfence.cli.options.ReportingCommand;
import dev.snowfence.reporting.advice.AdviceKind;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.reports.ReportName;
import dev.snowfence.reporting.reports.Reports;
import dev.snowfence.reporting.reports.request.ReportRequest;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.service.folder.DataFolder;
import dev.snowfence.text.Text;
import java.io.IOException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "report",
    description = {
      "Print a report on costs, incidents or actions, or advice on what to change.",
      "It reads the database alone, so it works beside any other command. Days are UTC, and with none given it covers everything."
    },
    footer =
        "%nExample:%n  snowfence report costs --by model,day --where warehouse=TRANSFORM_WH --top 20")
public final class ReportCommand extends ReportingCommand {
  @Parameters(paramLabel = "NAME", description = "One of: ${COMPLETION-CANDIDATES}.")
  ReportName name = ReportName.COSTS;

  @Option(
      names = "--by",
      split = ",",
      paramLabel = "DIMENSION",
      completionCandidates = Dimensions.class,
      description =
          "Group costs or chargeback by any of: ${COMPLETION-CANDIDATES}. Chargeback also takes labels such as team.")
  List<String> by = List.of();

  @Option(names = "--from", paramLabel = "DAY", description = "The first day, such as 2026-03-01.")
  @Nullable LocalDate from;

  @Option(names = "--to", paramLabel = "DAY", description = "The last day, which is included.")
  @Nullable LocalDate to;

  @Option(
      names = "--where",
      paramLabel = "DIMENSION=VALUE",
      description = "Keep only what matches. May be repeated.")
  List<String> where = List.of();

  @Option(names = "--top", paramLabel = "N", description = "Keep only the N dearest rows.")
  @Nullable Integer top;

  @Option(
      names = "--fail-on",
      split = ",",
      paramLabel = "KIND",
      description = "Fail as a CI gate on advice of any of these kinds: ${COMPLETION-CANDIDATES}.")
  List<AdviceKind> failOn = List.of();

  @Override
  public Integer call() throws IOException, InterruptedException {
    return DatabaseRepair.around(common, this::report);
  }

  private int report() {
    Configuration configuration = common.configuration();
    DataFolder folder = common.folder(configuration);
    Reports reports = configuration.reports(folder);
    ReportRequest request = new ReportRequest(by, from, to, where, top);
    if (failOn.isEmpty()) {
      print(reports.run(name, request), folder);
      return ExitCode.OK;
    }
    Reports.Gated gated = reports.gate(name, request, failOn);
    print(gated.report(), folder);
    gated.failures().forEach(why -> common.err().println(Text.printable("Failed: " + why)));
    gated.doubts().forEach(why -> common.err().println(Text.printable("Undecided: " + why)));
    if (!gated.failures().isEmpty()) {
      return GateExitCodes.FAILED;
    }
    return gated.doubts().isEmpty() ? ExitCode.OK : GateExitCodes.UNDECIDED;
  }

  /** For the help. */
  static final class Dimensions implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Arrays.stream(Dimension.values()).map(Dimension::word).iterator();
    }
  }
}
