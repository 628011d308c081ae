package dev.snowfence.cli.history;

import dev.snowfence.cli.options.BaseCommand;
import dev.snowfence.errors.UserError;
import dev.snowfence.service.backup.Backup;
import dev.snowfence.service.imports.StatusLine;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.service.signals.Signals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(
    name = "backup",
    description = {
      "Copy all that cannot be derived again into one file.",
      "It is safe beside a running service. The file holds neither the configuration nor any secret, and only you can read it."
    },
    footer = "%nExample:%n  snowfence backup /backups/snowfence-2026-07-01.gz")
public final class BackupCommand extends BaseCommand {
  @Parameters(paramLabel = "FILE", description = "The file to make. It must not exist.")
  Path file = Path.of("");

  @Override
  public Integer call() throws IOException, InterruptedException {
    Signals.interruptThisThread();
    long records;
    try (Installation installation = common.openInstallation();
        StatusLine status = new StatusLine(common.err())) {
      if (installation.folder().holdsDemo()) {
        throw new UserError("The data there is the demo's, which must never pass for real data.");
      }
      records = new Backup(installation, status::show).writeTo(file);
    }
    common
        .out()
        .printf("Backed up %,d records to %s (%,.1f MB).%n", records, file, Files.size(file) / 1e6);
    return ExitCode.OK;
  }
}
