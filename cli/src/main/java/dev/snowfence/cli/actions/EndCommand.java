package dev.snowfence.cli.actions;

import dev.snowfence.cli.options.BaseCommand;
import dev.snowfence.cli.options.WhoOption;
import dev.snowfence.connectors.operations.Requester;
import dev.snowfence.connectors.operations.SilencesAndExpectations;
import dev.snowfence.service.roles.Installation;
import java.io.IOException;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Ends a silence or an expectation. */
abstract class EndCommand extends BaseCommand {
  @Parameters(paramLabel = "ID", description = "As `list` shows it.")
  String id = "";

  @Mixin WhoOption who = new WhoOption();

  abstract String end(SilencesAndExpectations stored);

  @Override
  public Integer call() throws IOException, InterruptedException {
    Requester by = who.requester(common);
    try (Installation installation = common.openInstallation()) {
      common.out().println(end(new SilencesAndExpectations(installation.cluster(), by)));
    }
    return ExitCode.OK;
  }
}
