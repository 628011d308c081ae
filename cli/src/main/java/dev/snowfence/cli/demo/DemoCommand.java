package dev.snowfence.cli.demo;

import dev.snowfence.cli.options.BaseCommand;
import dev.snowfence.reporting.http.HttpAccess;
import dev.snowfence.reporting.http.WebServer;
import dev.snowfence.reporting.web.act.Controls;
import dev.snowfence.sandbox.scenario.Scenario;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.service.folder.DataFolder;
import dev.snowfence.service.folder.FolderPurpose;
import dev.snowfence.service.logging.LogSetup;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.service.signals.Signals;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = {
      "Watch a spike get caught in a simulated account.",
      "It uses no configured account or cluster, refuses a data folder with real data, and leaves data that report reads."
    },
    footer = "%nExample:%n  snowfence demo --scenario runaway --exit")
public final class DemoCommand extends BaseCommand {
  @Option(
      names = "--scenario",
      paramLabel = "NAME",
      description = "One of: ${COMPLETION-CANDIDATES}. Default: ${DEFAULT-VALUE}.")
  Scenario scenario = Scenario.MONTH_END;

  @Option(
      names = "--exit",
      description = "End when the story is over, rather than keep the dashboard up.")
  boolean exit;

  @Override
  public Integer call() throws IOException, InterruptedException {
    LogSetup.quiet();
    DataFolder folder = common.folder(common.configuration());
    Signals.interruptThisThread();
    try (Installation installation = new Installation(folder, Demo.KAFKA, FolderPurpose.DEMO);
        WebServer server =
            new WebServer(
                HttpAccess.LOCAL,
                0,
                List.of(Configuration.defaults().dashboard(folder, Controls.NONE)))) {
      common.out().printf("Dashboard: %s%n%n", server.url());
      Demo.play(scenario, installation, common.out(), common.width());
      common.suggest(
          "report incidents",
          "report actions",
          "report savings",
          "report costs --by workload,day --top 10");
      if (!exit) {
        stayUp(installation, server);
      }
    }
    return ExitCode.OK;
  }

  private void stayUp(Installation installation, WebServer server) {
    common
        .err()
        .printf(
            "%nThe story is over. Until you press Ctrl-C, the dashboard stays up at %s%nand your own consumers can read %s, with the settings in %s.%n",
            server.url(),
            installation.cluster(),
            installation.folder().brokerFiles().clientConfiguration());
    try {
      Thread.currentThread().join();
    } catch (InterruptedException e) {
      common.err().println("Stopped.");
    }
  }
}
