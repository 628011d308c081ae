package dev.snowfence.cli.actions;

import dev.snowfence.cli.options.BaseCommand;
import dev.snowfence.connectors.operations.ActionRequests;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "retry",
    description = {
      "Ask again for a command that was a dry run, was refused or failed.",
      "A new command follows at the next poll that sees the waste going on. It passes every gate."
    },
    footer = "%nExample:%n  snowfence retry b1e8bcaea5c8")
public final class RetryCommand extends BaseCommand {
  @Mixin ActionRequestOptions requestOptions = new ActionRequestOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    return requestOptions.ask(common, ActionRequests::retry);
  }
}
