package dev.snowfence.cli.actions;

import dev.snowfence.cli.options.BaseCommand;
import dev.snowfence.cli.options.WhoOption;
import dev.snowfence.connectors.operations.ActionRequests;
import dev.snowfence.connectors.operations.Requester;
import dev.snowfence.errors.UserError;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.service.roles.Installation;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "stop",
    description = {
      "Stop all actions, in every process, until resumed.",
      "Watching, alerts, undo and the release of holds go on."
    },
    footer = "%nExample:%n  snowfence stop --why 'month-end close'%n  snowfence stop --resume")
public final class StopCommand extends BaseCommand {
  @Option(names = "--resume", description = "Allow actions again.")
  boolean resume;

  @Option(
      names = "--why",
      paramLabel = "TEXT",
      description = "Why, for the record. A stop needs one.")
  String reason = "";

  @Option(
      names = "--account",
      paramLabel = "NAME",
      description = "Only this account. Default: all.")
  @Nullable String account;

  @Mixin WhoOption who = new WhoOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!resume && reason.isBlank()) {
      throw new UserError(
          "Nothing was stopped. Say why, as in: snowfence stop --why 'month-end close'");
    }
    Configuration configuration = common.configuration();
    if (account != null
        && configuration.accounts().stream().noneMatch(each -> each.name().equals(account))) {
      throw new UserError(
          "No account is configured as %s. Leave --account out to mean all.".formatted(account));
    }
    Requester by = who.requester(common);
    try (Installation installation = ActionRequestOptions.installation(common, configuration)) {
      ActionRequests requests = new ActionRequests(installation.cluster(), by);
      common
          .out()
          .println(resume ? requests.resume(account, reason) : requests.stop(account, reason));
    }
    common.suggest("report actions");
    return ExitCode.OK;
  }
}
