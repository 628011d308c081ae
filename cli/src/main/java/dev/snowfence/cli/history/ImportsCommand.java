package dev.snowfence.cli.history;

import dev.snowfence.cli.options.BaseCommand;
import dev.snowfence.cli.options.HelpOption;
import dev.snowfence.cli.options.ReportingCommand;
import dev.snowfence.errors.UserError;
import dev.snowfence.events.ImportState;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportLayout;
import dev.snowfence.service.history.StoredImports;
import dev.snowfence.service.history.StoredImports.StoredImport;
import dev.snowfence.service.roles.Installation;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "imports",
    description = "List earlier imports, or take one back.",
    footer = "%nExample:%n  snowfence imports list",
    synopsisSubcommandLabel = "(list | remove)",
    subcommands = {ImportsCommand.Listing.class, ImportsCommand.Remove.class})
public final class ImportsCommand {
  @Mixin HelpOption help = new HelpOption();

  @Command(
      name = "list",
      description = "List the imports whose rows count, oldest first.",
      footer = "%nExample:%n  snowfence imports list")
  static final class Listing extends ReportingCommand {
    @Override
    public Integer call() throws IOException, InterruptedException {
      List<StoredImport> imports;
      try (Installation installation = common.openInstallation()) {
        imports = new StoredImports(installation).list();
      }
      print(
          new ReportLayout<StoredImport>()
              .add("id", Content.WORD, each -> each.status().getId())
              .add("account", Content.WORD, each -> each.status().getAccount())
              .add("started_at", Content.TIME, each -> each.status().getStartedAt())
              .add(
                  "state",
                  Content.WORD,
                  each ->
                      each.status().getState() == ImportState.FINISHED ? "finished" : "unfinished")
              .add("rows", Content.COUNT, StoredImport::rows)
              .add("files", Content.SENTENCE, each -> String.join(", ", each.status().getFiles()))
              .report(imports)
              .whenEmpty("Nothing has been imported."));
      return ExitCode.OK;
    }
  }

  @Command(
      name = "remove",
      description = {
        "Take an import back.",
        "Every figure is then as it would be without it, so rows that it replaced count again."
      },
      footer = "%nExample:%n  snowfence imports remove import-5b1e0c52-7a41-4f0e-9d3c-2f6a8c1b7e90")
  static final class Remove extends BaseCommand {
    @Parameters(paramLabel = "ID", description = "As `import` or `imports list` shows it.")
    String id = "";

    @Override
    public Integer call() throws IOException, InterruptedException {
      HistoryChange.run(
          common,
          (installation, rebuild) -> {
            StoredImports imports = new StoredImports(installation);
            StoredImport found =
                imports.list().stream()
                    .filter(each -> each.status().getId().equals(id))
                    .findAny()
                    .orElseThrow(
                        () ->
                            new UserError(
                                "There is no import %s. See: snowfence imports list"
                                    .formatted(id)));
            imports.remove(found.status(), rebuild);
          });
      common.out().printf("Import %s no longer counts in any figure.%n", id);
      return ExitCode.OK;
    }
  }
}
