package dev.snowfence.cli.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.cli.ReusedRsaKeys;
import dev.snowfence.cli.Terminal;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.scenario.Scenario;
import dev.snowfence.sandbox.scenario.ScenarioDescription;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(ReusedRsaKeys.class)
class SandboxSetupTest {
  @TempDir Path folder;
  private volatile Instant now = Instant.parse("2026-06-29T12:07:41Z");

  @ParameterizedTest
  @CsvSource({"REGRESSION, 8", "RUNAWAY, 128", "DYNAMIC_TABLE, 8", "IDLE, 16", "RETRY_LOOP, 16"})
  void atAnyTimeOfDayTheWarehouseIsBurningWithinMinutes(Scenario scenario, int creditsAnHour)
      throws IOException {
    try (Sandbox sandbox = Sandbox.start(() -> now)) {
      ScenarioDescription plot =
          SandboxSetup.prepare(sandbox, scenario, folder.resolve("sandbox.yaml"), Path.of("data"));
      assertThat(plot.trouble().orElseThrow().start())
          .isBetween(now.plusSeconds(120), now.plusSeconds(180));

      now = now.plus(Duration.ofMinutes(5));
      BigDecimal before = sandbox.creditsBurned(plot.warehouse());
      now = now.plus(Duration.ofMinutes(15));

      assertThat(sandbox.creditsBurned(plot.warehouse()).subtract(before))
          .isEqualByComparingTo(BigDecimal.valueOf(creditsAnHour / 4));
    }
  }

  @Test
  void theSandboxTakesNeitherAUsersConfigurationNorTheirData() throws IOException {
    Path mine = Files.writeString(folder.resolve("snowfence.yaml"), "prices: {per_credit: 3}");
    Terminal terminal = new Terminal(List.of());

    assertThat(terminal.run("sandbox", "--scenario", "idle", "--config", mine).err())
        .contains("Nothing was written");
    assertThat(
            terminal
                .run("sandbox", "--config", folder.resolve("new.yaml"), "--data-dir", folder)
                .err())
        .contains("must not mix");
    assertThat(folder.toFile().list()).containsExactly("snowfence.yaml");
    assertThat(mine).hasContent("prices: {per_credit: 3}");
  }
}
