package dev.snowfence.cli.actions;

import dev.snowfence.cli.options.BaseCommand;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "undo",
    description = {
      "Reverse an action, or turn a waiting one down. For an incident, all that is in force or waits.",
      "Snowfence then takes no further action on that incident. It works while actions are stopped.",
      "It also marks the incident as ordinary, as `expect incident` does, unless you give --was-waste."
    },
    footer = "%nExample:%n  snowfence undo b1e8bcaea5c8")
public final class UndoCommand extends BaseCommand {
  @Option(
      names = "--was-waste",
      description =
          "The action was right, and its cause is mended. Do not mark the incident as ordinary.")
  boolean wasWaste;

  @Mixin ActionRequestOptions requestOptions = new ActionRequestOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    return requestOptions.ask(common, (requests, id, wait) -> requests.undo(id, wasWaste, wait));
  }
}
