package dev.snowfence.cli.sandbox;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.cli.ReusedRsaKeys;
import dev.snowfence.cli.Terminal;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.access.AccessControl;
import dev.snowfence.sandbox.access.Securable;
import dev.snowfence.sandbox.scenario.Scenario;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(ReusedRsaKeys.class)
class TaskGrantsTest {
  private volatile Instant now = Instant.parse("2026-06-29T12:30:00Z");

  @Test
  @Tag("slow")
  void initGrantsOnTodaysTasksAndDoctorOnLaterOnes(@TempDir Path folder) throws IOException {
    try (Sandbox sandbox = Sandbox.start(() -> now)) {
      Path file = folder.resolve("sandbox.yaml");
      Terminal terminal = new Terminal(List.of("--config", file.toString()));
      addTask(sandbox, "LAKE.RAW.EARLY", "LOADER");
      SandboxSetup.prepare(sandbox, Scenario.DYNAMIC_TABLE, file, Path.of("data"));
      assertThat(mayCancel(sandbox, "LAKE.RAW.EARLY")).isTrue();
      AccessControl.Rights reader =
          sandbox.read(it -> it.access().rightsOf(Securable.role("SNOWFENCE_READER")));
      assertThat(reader.seesInSchema(Securable.Kind.TASK.named("LAKE.RAW.EARLY"))).isTrue();

      addTask(sandbox, "SHOP.RAW.LATE", "SALES");
      now = now.plus(Duration.ofMinutes(61));
      String report = terminal.succeed("doctor");
      assertThat(report).contains("scheduled work that the role SALES runs on REFRESH_L");
      assertThat(mayCancel(sandbox, "SHOP.RAW.LATE")).isFalse();

      sandbox.admin(
          report.lines().filter(line -> line.startsWith(" ".repeat(10))).collect(joining("\n")));

      assertThat(mayCancel(sandbox, "SHOP.RAW.LATE")).isTrue();
      assertThat(terminal.succeed("doctor")).doesNotContain("scheduled work", "some tasks");
    }
  }

  private static void addTask(Sandbox sandbox, String name, String owner) {
    SubmittedStatement job =
        SubmittedStatement.on("REFRESH_L", Duration.ofSeconds(5)).by("SYSTEM").as(owner);
    sandbox.arrange(it -> it.tasks().create(name, Duration.ofHours(1), job));
  }

  private static boolean mayCancel(Sandbox sandbox, String task) {
    return sandbox.read(
        it ->
            it.access()
                .rightsOf(Securable.role("SNOWFENCE_ACTUATOR"))
                .has("OPERATE", Securable.Kind.TASK.named(task)));
  }
}
