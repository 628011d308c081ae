package dev.snowfence.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.service.broker.SharedBroker;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedBroker.class)
@Timeout(240)
class CompareTest {
  private static final String MODEL = "orders_enriched";

  @Test
  @Tag("slow")
  void theSpikeGoesFromAbout9CreditsARunTo61AndFailsTheGate(
      KafkaCluster cluster, @TempDir Path folder) throws IOException {
    Terminal terminal = Terminal.on(cluster, folder, "");
    terminal.succeed("import", Terminal.EXPORTS.resolve("spike"));

    JsonNode sides =
        new ObjectMapper().readTree(terminal.succeed("compare", MODEL, "--format", "json"));
    assertThat(sides.at("/0/runs").asInt()).isEqualTo(21);
    assertThat(sides.at("/0/credits_per_run").asDouble()).isBetween(8.8, 9.2);
    assertThat(sides.at("/1/credits_per_run").asText()).isEqualTo("61");
    assertThat(sides.at("/1/partitions_scanned").asInt()).isEqualTo(4000);
    assertThat(terminal.report("models --where model=" + MODEL).get(0)).containsEntry("runs", "22");

    assertThat(terminal.run("compare", MODEL, "--fail-over", "10").status()).isEqualTo(4);
    Terminal.Result unnamed = terminal.run("compare", MODEL, "--fail-over", "600%");
    assertThat(unnamed.status()).isEqualTo(5);
    assertThat(unnamed.err()).contains("--query", "--after");
    terminal.succeed("compare", MODEL, "--after", "2026-06-29", "--fail-over", "600%");
    assertThat(terminal.run("compare", MODEL, "--after", "2026-06-30", "--fail-over", 10).status())
        .isEqualTo(5);
    assertThat(terminal.run("compare", "orders_enriche", "--fail-over", 10).status()).isEqualTo(1);
    assertThat(terminal.run("compare", MODEL, "--after", "2026-06-29T02:00").err())
        .contains("with its offset");
  }
}
