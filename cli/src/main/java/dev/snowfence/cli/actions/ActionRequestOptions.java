package dev.snowfence.cli.actions;

import static dev.snowfence.text.Text.word;

import com.google.common.base.Stopwatch;
import dev.snowfence.cli.options.CommonOptions;
import dev.snowfence.connectors.actuator.ActionRequestClient;
import dev.snowfence.errors.UserError;
import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.ActionRequest;
import dev.snowfence.events.Outcome;
import dev.snowfence.service.config.AccountSection;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.service.folder.DataFolder;
import dev.snowfence.service.roles.ActuatorRole;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.service.signals.Signals;
import dev.snowfence.text.Text;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** The options and the steps that approve, undo and stop share. */
final class ActionRequestOptions {

  private static final Duration CHECK_INTERVAL = Duration.ofMillis(250);

  @Option(
      names = "--who",
      paramLabel = "NAME",
      description = "Who asks, for the record. Default: your login name.")
  String by = System.getProperty("user.name");

  Duration answerTimeout = Duration.ofMinutes(3);

  /** A request left in the demo's folder would seem to work, and reach nobody. */
  static Installation installation(CommonOptions common, Configuration configuration)
      throws IOException, InterruptedException {
    DataFolder folder = common.folder(configuration);
    if (folder.holdsDemo()) {
      throw new UserError(
          "%s holds the demo's data. Give the --config and --data-dir that the service uses."
              .formatted(folder.path()));
    }
    return common.openInstallation(configuration);
  }

  ActionRequest.Builder request(Action action, @Nullable String account) {
    if (by.isBlank()) {
      throw new UserError("--who must name who asks.");
    }
    return ActionRequestClient.of(action, account, by, Instant.now());
  }

  /**
   * Prints the outcome, and returns the exit status.
   *
   * @param unlessDenied gets the command if the request was carried out, or may yet be
   */
  int ask(
      Action action,
      String commandId,
      CommonOptions common,
      BiConsumer<Installation, ActionRecord> unlessDenied)
      throws IOException, InterruptedException {
    Configuration configuration = common.configuration();
    Signals.interruptThisThread();
    try (Installation installation = installation(common, configuration);
        ActionRequestClient requests = new ActionRequestClient(installation.cluster())) {
      ActionRecord command =
          requests
              .find(step -> step.getCommandId().equals(commandId))
              .orElseThrow(
                  () ->
                      new UserError(
                          "There is no command %s. Take a command_id from: snowfence report actions"
                              .formatted(commandId)));
      AccountSection account = configuration.account(command.getAccount());
      ActionRequest request = request(action, account.name()).setCommandId(commandId).build();
      requests.send(request);
      ActionRecord answer = await(request, requests, account, installation).orElse(null);
      if (answer == null) {
        unlessDenied.accept(installation, command);
        throw new UserError(
            "No actuator has answered. The request stands for %d minutes in all. Check the service, then see: snowfence report actions"
                .formatted(ActionRequestClient.LIFE.toMinutes()));
      }
      common
          .out()
          .println(
              Text.printable(
                  "%s %s: %s. %s"
                      .formatted(
                          word(answer.getAction()),
                          answer.getTarget(),
                          word(answer.getOutcome()),
                          answer.getReason())));
      if (answer.getOutcome() != Outcome.DONE) {
        return ExitCode.SOFTWARE;
      }
      unlessDenied.accept(installation, command);
      return ExitCode.OK;
    }
  }

  private Optional<ActionRecord> await(
      ActionRequest request,
      ActionRequestClient requests,
      AccountSection account,
      Installation installation)
      throws IOException, InterruptedException {
    Stopwatch waited = Stopwatch.createStarted();
    while (waited.elapsed().compareTo(answerTimeout) < 0) {
      ActuatorRole.standIn(account, installation);
      Optional<ActionRecord> answer = requests.answerTo(request);
      if (answer.isPresent()) {
        return answer;
      }
      Thread.sleep(CHECK_INTERVAL.toMillis());
    }
    return Optional.empty();
  }
}
