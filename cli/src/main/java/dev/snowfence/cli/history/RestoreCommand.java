package dev.snowfence.cli.history;

import dev.snowfence.cli.options.BaseCommand;
import dev.snowfence.service.backup.BackupFile;
import dev.snowfence.service.backup.Restore;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.service.folder.DataFolder;
import dev.snowfence.service.folder.FolderPurpose;
import dev.snowfence.service.folder.ProcessLock;
import dev.snowfence.service.imports.StatusLine;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.service.signals.Signals;
import dev.snowfence.text.Text;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(
    name = "restore",
    description = {
      "Fill a new data folder, or new topics on your own cluster, from a backup.",
      "It checks the whole file first, and ends when the reports are whole. It neither alerts nor acts, and leaves all actions stopped."
    },
    footer = "%nExample:%n  snowfence restore /backups/snowfence-2026-07-01.gz --data-dir restored")
public final class RestoreCommand extends BaseCommand {
  @Parameters(paramLabel = "FILE", description = "A file that backup has made.")
  Path file = Path.of("");

  @Override
  public Integer call() throws IOException, InterruptedException {
    Configuration configuration = common.configuration();
    DataFolder folder = common.folder(configuration);
    Signals.interruptThisThread();
    BackupFile backup = BackupFile.open(file);
    try (ProcessLock unused = folder.awaitTurn("restore", "restore", common.err());
        Installation installation =
            new Installation(
                folder,
                configuration.kafka().withPartitions(backup.partitions()),
                FolderPurpose.RESTORE);
        StatusLine status = new StatusLine(common.err())) {
      new Restore(backup, installation, status::show).run();
    }
    common
        .out()
        .printf(
            "Restored the backup of %s. Actions are stopped, and the incidents that were open then are silenced for an hour.%nResume actions only once the original has stopped for good.%n",
            Text.time(backup.takenAt()));
    common.suggest("audit", "run", "stop --resume");
    return ExitCode.OK;
  }
}
