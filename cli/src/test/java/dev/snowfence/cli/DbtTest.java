package dev.snowfence.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.service.broker.SharedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedBroker.class)
@Tag("slow")
@Timeout(240)
class DbtTest {
  private static final String MANIFEST =
      """
      {"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json", "project_name": "shop"},
       "nodes": {"model.shop.%s": {"meta": {"owner": "%s"}}}}""";
  private static final String RUN_RESULTS =
      """
      {"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/run-results/v6.json"},
       "results": [{"unique_id": "model.shop.supplier_scores", "status": "success",
         "adapter_response": {"query_id": "01c70000-0000-0000-0000-000000000042"}}]}""";

  @Test
  void manifestsComeAndGoAndARunBecomesAComment(KafkaCluster cluster, @TempDir Path folder)
      throws IOException {
    Terminal terminal = Terminal.on(cluster, folder, "");
    Path manifest = folder.resolve("manifest.json");
    Files.writeString(manifest, MANIFEST.formatted("orders_enriched", "sales"));
    assertThat(terminal.succeed("import", Terminal.EXPORTS.resolve("spike"), manifest))
        .containsPattern("dbt project shop +1 model, 1 with an owner");
    assertThat(owners(terminal)).containsExactlyInAnyOrder("sales", "unowned");

    Files.writeString(manifest, MANIFEST.formatted("customer_value", "growth"));
    String id =
        terminal.succeed("import", manifest).replaceAll("(?s).*(import-[0-9a-f-]+).*", "$1");
    assertThat(owners(terminal)).containsExactlyInAnyOrder("growth", "unowned");

    terminal.succeed("imports", "remove", id);
    assertThat(owners(terminal)).containsExactlyInAnyOrder("sales", "unowned");

    Path results = Files.writeString(folder.resolve("run_results.json"), RUN_RESULTS);
    assertThat(terminal.succeed("compare", "--run-results", results, "--format", "markdown"))
        .contains("dbt ran 1 model.", "| `supplier_scores` |", "| 16.00 |");
    assertThat(terminal.run("compare").status()).isEqualTo(2);
  }

  private static List<String> owners(Terminal terminal) {
    return terminal.report("chargeback").stream().map(row -> row.get("owner")).toList();
  }
}
