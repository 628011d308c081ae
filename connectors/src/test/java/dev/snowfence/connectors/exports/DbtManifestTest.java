package dev.snowfence.connectors.exports;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.snowfence.connectors.dbt.DbtRunResults;
import dev.snowfence.core.dbt.DbtResult;
import dev.snowfence.events.DbtNodeRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DbtManifestTest {
  private static final String MANIFEST =
      """
      {"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json", "project_name": "shop"},
       "nodes": {
        "model.shop.orders": {"raw_code": "select secret", "alias": "fct_orders", "tags": ["b", "a"],
          "config": {"group": "sales", "tags": "a", "meta": {"owner": "Ana <ana@example.com>", "x": NaN}},
          "depends_on": {"nodes": ["model.shop.stg"]}},
        "model.shop.stg": {"group": "sales", "meta": {"owner": "bo@example.com"}},
        "model.shop.ads": {"group": "growth", "config": {"group": null}},
        "model.shop.raw": {"meta": {"owner": ["cy@example.com"]}},
        "test.shop.unique_orders.1a": {"attached_node": "model.shop.orders"}},
       "groups": {
        "group.shop.sales": {"name": "sales", "owner": {"name": "Sales data", "email": "s@example.com"}},
        "group.shop.growth": {"name": "growth", "owner": {"name": null, "email": ["g@example.com"]}}}}""";
  private static final String RUN_RESULTS =
      """
      {"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/run-results/v6.json"},
       "results": [
        {"unique_id": "model.shop.orders.v2", "status": "success", "adapter_response": {"query_id": "q1"}},
        {"unique_id": "model.shop.ads", "status": "error", "adapter_response": {}},
        {"unique_id": "model.shop.late", "status": "skipped"},
        {"unique_id": "test.shop.unique_orders.1a", "status": "pass"}],
       "args": {"which": "build"}}""";

  @TempDir Path folder;

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private List<DbtNodeRow> nodes(byte[] manifest) throws IOException {
    return new Folder(folder)
        .with("manifest.json", manifest).read().facts().stream()
            .filter(DbtNodeRow.class::isInstance)
            .map(DbtNodeRow.class::cast)
            .toList();
  }

  @Test
  void anOwnerIsMetaThenTheGroupsOwnerThenTheGroupAndNeverAnAddress() throws IOException {
    List<DbtNodeRow> nodes = nodes(MANIFEST.getBytes(UTF_8));

    assertThat(nodes)
        .extracting(DbtNodeRow::getOwner)
        .containsExactly("growth", "Ana", null, "Sales data", "Ana");
    assertThat(nodes.get(1))
        .isEqualTo(
            new DbtNodeRow(
                "shop",
                "model.shop.orders",
                "fct_orders",
                "Ana",
                "sales",
                List.of("a", "b"),
                List.of("model.shop.stg")));
    assertThat(nodes.toString()).doesNotContain("@", "secret");
    assertThat(nodes(MANIFEST.getBytes(UTF_16))).isEqualTo(nodes);
    assertThat(nodes(Folder.gzip(MANIFEST))).isEqualTo(nodes);
  }

  @Test
  void anOldManifestsProjectIsFoundByItsHash() throws IOException {
    String old =
        MANIFEST.replace(
            "\"project_name\": \"shop\"", "\"project_id\": \"fb54f3c5992b96d001bb16e8e92d968d\"");

    assertThat(nodes(old.getBytes(UTF_8))).extracting(DbtNodeRow::getProject).containsOnly("shop");
  }

  @Test
  void accentsAreComposedAndTextBeforeTheJsonIsRefused() throws IOException {
    assertThat(nodes(MANIFEST.replace("Ana", "Zoe\u0308").getBytes(UTF_8)).get(1).getOwner())
        .isEqualTo("Zo\u00eb");
    List<Path> commented = List.of(file("manifest.json", "// prod\n" + MANIFEST));
    assertThatThrownBy(() -> Exports.open(commented, null))
        .hasMessageContaining("does not begin as JSON");
  }

  @Test
  void aManifestThatIsCutAnywhereIsRefused() throws IOException {
    for (int end = 1; end < MANIFEST.length(); end += 7) {
      List<Path> cut = List.of(file("manifest.json", MANIFEST.substring(0, end)));
      assertThatThrownBy(() -> Exports.open(cut, null)).hasMessageContaining("is cut off");
    }
  }

  @Test
  void otherArtifactsAreSkippedInAFolderAndRefusedByName() throws IOException {
    Path results = file("run_results.json", RUN_RESULTS);
    Path manifest = file("manifest.json", MANIFEST);

    ImportSummary summary = new Folder(folder).read().summary();
    assertThat(summary.skipped()).singleElement().asString().contains("dbt's run-results file");
    assertThat(summary.manifests().get(0).ownedByAddress()).isEqualTo(1);
    assertThatThrownBy(() -> Exports.open(List.of(results), null))
        .hasMessageContaining("import manifest.json");
    assertThatThrownBy(() -> Exports.open(List.of(manifest, file("old.json", MANIFEST)), null))
        .hasMessageContaining("both manifests of project shop");
  }

  @Test
  void runResultsNameTheModelsThatDbtTriedToBuild() throws IOException {
    assertThat(DbtRunResults.read(file("r.json", RUN_RESULTS)))
        .containsExactly(new DbtResult("orders", true, "q1"), new DbtResult("ads", false, null));
    assertThatThrownBy(
            () -> DbtRunResults.read(file("r.json", RUN_RESULTS.replace("build", "generate"))))
        .hasMessageContaining("builds no model");
    assertThatThrownBy(() -> DbtRunResults.read(file("r.json", MANIFEST)))
        .hasMessageContaining("is not dbt's run_results.json");
  }
}
