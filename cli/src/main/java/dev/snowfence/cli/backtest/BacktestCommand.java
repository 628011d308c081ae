package dev.snowfence.cli.backtest;

import dev.snowfence.cli.history.ImportCommand;
import dev.snowfence.cli.options.ExportOptions;
import dev.snowfence.cli.options.ReportingCommand;
import dev.snowfence.connectors.poller.cost.LivePollPacing;
import dev.snowfence.core.backtest.Backtest;
import dev.snowfence.core.backtest.PollPacing;
import dev.snowfence.core.encoding.ByteStore;
import dev.snowfence.service.config.Configuration;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "backtest",
    description = {
      "Show the incidents and commands that history would have raised.",
      "It plays exports, or else the stored history, forward as Snowflake would have revealed them, under the configuration's detection and policy. It changes no stored data."
    },
    footer = "%nExample:%n  snowfence backtest ~/Downloads/exports --config tuned.yaml")
public final class BacktestCommand extends ReportingCommand {
  @Parameters(
      paramLabel = "PATH",
      description = "A file or folder, as for import. With none, the stored history.")
  List<Path> paths = List.of();

  @Mixin ExportOptions exportOptions = new ExportOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Configuration configuration = common.configuration();
    try (BacktestScratch scratch = new BacktestScratch()) {
      return play(configuration, scratch.store);
    }
  }

  private int play(Configuration configuration, ByteStore scratch)
      throws IOException, InterruptedException {
    Backtest backtest =
        new Backtest(
            configuration.settings(),
            new PollPacing(
                configuration.polling().live(),
                LivePollPacing.TICK,
                LivePollPacing.BURN_BETWEEN_CALLS,
                LivePollPacing.SHORTEST_GAP),
            scratch);
    BacktestInput history = new BacktestInput(configuration, backtest::add, common.err());
    boolean whole = true;
    if (paths.isEmpty()) {
      history.readStored(common.folder(configuration), exportOptions.account);
    } else {
      whole = history.read(exportOptions.open(paths), exportOptions.account(configuration));
    }
    print(BacktestReport.of(backtest, configuration.prices()));
    return whole ? ExitCode.OK : ImportCommand.ROWS_REJECTED;
  }
}
