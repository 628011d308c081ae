package dev.snowfence.cli.history;

import dev.snowfence.cli.options.BaseCommand;
import dev.snowfence.cli.options.ExportOptions;
import dev.snowfence.connectors.exports.Exports;
import dev.snowfence.connectors.exports.ImportSummary;
import dev.snowfence.service.config.AccountSection;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.service.folder.DataFolder;
import dev.snowfence.service.imports.ImportJob;
import dev.snowfence.service.imports.ImportReport;
import dev.snowfence.service.signals.Signals;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    description = {
      "Load exports of Snowflake's usage views, or dbt's manifest.json.",
      "It ends once the reports are complete. Importing again changes nothing, and an import never alerts or acts. The exit status is 3 if some rows were rejected and the rest loaded."
    },
    footer = "%nExample:%n  snowfence import ~/Downloads/exports --timezone America/Los_Angeles")
public final class ImportCommand extends BaseCommand {
  public static final int ROWS_REJECTED = 3;

  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description =
          "A file, or a folder of .csv, .tsv, .csv.gz and .tsv.gz files and dbt manifests.")
  List<Path> paths = List.of();

  @Mixin ExportOptions exportOptions = new ExportOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Configuration configuration = common.configuration();
    AccountSection account = exportOptions.account(configuration);
    Exports exports = exportOptions.open(paths);
    DataFolder folder = common.folder(configuration);
    Signals.interruptThisThread();
    ImportSummary summary = ImportJob.run(configuration, folder, exports, account, common.err());

    ImportReport.printProblems(summary, common.err());
    new ImportReport(summary, folder.database()).print(common.out());
    common.out().printf("Its id, should you take it back, is %s.%n", summary.origin().getPoll());
    if (summary.rows().isEmpty()) {
      common.suggest("report chargeback", "report models");
    } else {
      common.suggest("report costs --by workload --top 20", "report reconcile", "report incidents");
    }
    return summary.rejectedRows() == 0 ? ExitCode.OK : ROWS_REJECTED;
  }
}
