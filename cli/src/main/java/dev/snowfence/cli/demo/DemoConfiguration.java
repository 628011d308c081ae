package dev.snowfence.cli.demo;

import static java.util.stream.Collectors.joining;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.account.SimulatedAccount;
import dev.snowfence.sandbox.scenario.RunningScenario;
import dev.snowfence.sandbox.scenario.ScenarioDescription;
import dev.snowfence.service.config.Configuration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The demo's own configuration and tokens, as a user would write them, in a temporary folder. */
record DemoConfiguration(Path folder) implements AutoCloseable {
  private static final String ACCOUNT =
      """
      accounts:
        - name: demo
          url: jdbc:snowflake://127.0.0.1:%d/
          driver: {ssl: off, account: %s}
          user: %s
          warehouse: %s
          token: {file: reader.token}
          actuator:
            user: %s
            token: {file: actuator.token}
            warehouses: {%s}
      """;

  DemoConfiguration() throws IOException {
    this(Files.createTempDirectory("snowfence-demo"));
  }

  /** Ordinary work is armed too, so that only the policy keeps it from a command. */
  static List<String> armed(ScenarioDescription plot) {
    return Stream.concat(
            Stream.of(plot.warehouse()),
            plot.ordinary().map(ScenarioDescription.OrdinaryWork::warehouse).stream())
        .toList();
  }

  Configuration write(Sandbox sandbox, RunningScenario story, boolean suspendsIdle)
      throws IOException {
    Files.writeString(folder.resolve("reader.token"), story.reader().accessToken());
    Files.writeString(folder.resolve("actuator.token"), story.actuator().accessToken());
    String account =
        ACCOUNT.formatted(
            sandbox.port(),
            SimulatedAccount.NAME,
            story.reader().user(),
            story.reader().warehouse(),
            story.actuator().user(),
            armed(story.plot()).stream()
                .map(name -> name + ": {mode: automatic, hold: until_undone}")
                .collect(joining(", ")));
    if (suspendsIdle) {
      account += "      suspend_idle: {%s: automatic}\n".formatted(story.plot().warehouse());
    }
    return Configuration.read(Files.writeString(folder.resolve("snowfence.yaml"), account));
  }

  @Override
  public void close() throws IOException {
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
