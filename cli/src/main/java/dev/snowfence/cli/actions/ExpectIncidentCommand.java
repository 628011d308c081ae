package dev.snowfence.cli.actions;

import dev.snowfence.cli.options.BaseCommand;
import dev.snowfence.connectors.operations.Requester;
import dev.snowfence.connectors.operations.SilencesAndExpectations;
import dev.snowfence.service.roles.Installation;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "incident",
    sortOptions = false,
    description = {
      "Mark an incident as ordinary. It is resolved, and its work may run to its end.",
      "The same work at about that cost raises nothing again. Several times that cost still does."
    },
    footer = "%nExample:%n  snowfence expect incident b1e8bcaea5c8 --why 'Quarterly restatement'")
final class ExpectIncidentCommand extends BaseCommand {
  @Parameters(paramLabel = "ID", description = "An id from: snowfence report incidents")
  String id = "";

  @Option(
      names = "--credits",
      paramLabel = "N",
      description =
          "What the work costs above its usual in a day, if that is more than the incident shows.")
  @Nullable String credits;

  @Mixin ReasonOptions reason = new ReasonOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    long least = credits == null ? 0 : common.read("--credits", credits, ExpectCommand.CREDITS);
    Requester by = reason.who.requester(common);
    String why = reason.why(common);
    try (Installation installation =
        ActionRequestOptions.installation(common, common.configuration())) {
      common
          .out()
          .println(
              new SilencesAndExpectations(installation.cluster(), by)
                  .expectIncident(id, least, why));
    }
    return ExitCode.OK;
  }
}
