package dev.snowfence.cli.actions;

import dev.snowfence.cli.options.BaseCommand;
import dev.snowfence.connectors.operations.ActionRequests;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "approve",
    description = {
      "Let a waiting command go ahead.",
      "It passes every gate again first. If no actuator is running, this command acts as one."
    },
    footer = "%nExample:%n  snowfence approve b1e8bcaea5c8")
public final class ApproveCommand extends BaseCommand {
  @Mixin ActionRequestOptions requestOptions = new ActionRequestOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    return requestOptions.ask(common, ActionRequests::approve);
  }
}
