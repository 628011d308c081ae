package dev.snowfence.cli.sandbox;

import static java.util.Objects.requireNonNullElseGet;

import dev.snowfence.cli.options.BaseCommand;
import dev.snowfence.errors.UserError;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.scenario.Scenario;
import dev.snowfence.sandbox.scenario.ScenarioDescription;
import dev.snowfence.service.config.WebSection;
import dev.snowfence.service.signals.Signals;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.InstantSource;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "sandbox",
    description = {
      "Serve a simulated account, to rehearse doctor, run and arming.",
      "It runs on the real clock and on loopback until stopped. It writes its configuration in a new folder, or where --config says, and overwrites nothing."
    },
    footer = "%nExample:%n  snowfence sandbox --scenario retry-loop")
public final class SandboxCommand extends BaseCommand {
  @Option(
      names = "--scenario",
      paramLabel = "NAME",
      description = "One of: ${COMPLETION-CANDIDATES}. Default: ${DEFAULT-VALUE}.")
  Scenario scenario = Scenario.RUNAWAY;

  @Option(names = "--port", paramLabel = "N", description = "Default: any free port.")
  int port;

  @Override
  public Integer call() throws IOException {
    Path configuration = requireNonNullElseGet(common.config, SandboxSetup::unusedConfiguration);
    Path data = common.dataDir == null ? Path.of("sandbox-data") : common.dataDir.toAbsolutePath();
    Signals.interruptThisThread();
    try (Sandbox sandbox = start()) {
      ScenarioDescription description =
          SandboxSetup.prepare(sandbox, scenario, configuration, data);
      common.config = configuration;
      printInstructions(description, sandbox.port(), configuration);
      Thread.currentThread().join();
    } catch (InterruptedException e) {
      common.err().println("Stopped. The simulated account is gone, and its files can be deleted.");
    }
    return ExitCode.OK;
  }

  private Sandbox start() {
    if (port < 0 || port > WebSection.LAST_PORT) {
      throw new UserError("--port must be from 1 to %d.".formatted(WebSection.LAST_PORT));
    }
    try {
      return Sandbox.start(InstantSource.system(), 1, port);
    } catch (UncheckedIOException e) {
      throw new UserError("Cannot listen on port %d. Give another with --port.".formatted(port), e);
    }
  }

  private void printInstructions(
      ScenarioDescription description, int listening, Path configuration) {
    PrintWriter out = common.out();
    out.printf(
        "A simulated account is listening on 127.0.0.1:%d until you press Ctrl-C.%n", listening);
    out.println(description.introduction());
    description
        .trouble()
        .ifPresent(trouble -> out.printf("The trouble starts at %s.%n", trouble.start()));
    out.printf(
        "%nUse another terminal for the commands below. To arm %s, change its dry_run in %s to approval or automatic, and start run again.%n",
        description.warehouse(), configuration);
    common.suggest("doctor", "run", "report incidents", "report actions");
  }
}
