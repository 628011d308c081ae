package dev.snowfence.cli.history;

import dev.snowfence.cli.options.BaseCommand;
import dev.snowfence.service.history.Rebuild;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "replay",
    description = {
      "Rebuild the topology's state and the database from the stored rows.",
      "It mends lost state and wrong figures, and neither alerts nor acts. A running service does the work, and goes on afterwards. If it is interrupted, the next run, import or replay finishes it."
    },
    footer = "%nExample:%n  snowfence replay")
public final class ReplayCommand extends BaseCommand {
  @Option(
      names = "--accept-loss",
      description =
          "Go on though records of the usage topic are lost or unreadable, and delete the figures that came of them.")
  boolean acceptLoss;

  @Override
  public Integer call() throws IOException, InterruptedException {
    long stale =
        HistoryCommandRunner.with(
            common,
            (installation, scratch, status) -> {
              Rebuild rebuild = new Rebuild(installation, status);
              return acceptLoss ? rebuild.runAcceptingLoss() : rebuild.run(List.of());
            });
    common
        .out()
        .printf("Rebuilt the state and the database from usage. Stale keys deleted: %,d.%n", stale);
    common.suggest("audit");
    return ExitCode.OK;
  }
}
