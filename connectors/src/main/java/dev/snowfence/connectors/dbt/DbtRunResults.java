package dev.snowfence.connectors.dbt;

import static com.google.common.base.Strings.emptyToNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.snowfence.core.dbt.DbtNodeId;
import dev.snowfence.core.dbt.DbtResult;
import dev.snowfence.errors.UserError;
import dev.snowfence.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads dbt's run_results.json. */
public final class DbtRunResults {
  private static final Set<String> FIELDS =
      Set.of("results", "unique_id", "status", "adapter_response", "query_id", "args", "which");
  private static final Set<String> NOT_BUILT = Set.of("skipped", "no-op", "reused");

  /** Other commands, such as docs generate, overwrite the file with results that built nothing. */
  private static final Set<String> BUILDING = Set.of("build", "run", "retry", "snapshot");

  private DbtRunResults() {}

  /** Of models and snapshots. Throws UserError for any other file. */
  public static List<DbtResult> read(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new UserError(file + " is not a file; dbt build writes target/run_results.json");
    }
    DbtArtifact artifact = DbtArtifact.read(file, Set.of(), FIELDS);
    artifact.checkWhole(file);
    if (!artifact.kind().equals("run-results") || !artifact.fields().path("results").isArray()) {
      throw new UserError(file + " is not dbt's run_results.json");
    }
    String command = artifact.fields().at("/args/which").asText("build");
    if (!BUILDING.contains(command)) {
      throw new UserError(
          "%s is from dbt's %s command, which builds no model; copy it right after dbt build or dbt run"
              .formatted(file, Text.oneLine(Text.head(command, 30))));
    }
    List<DbtResult> results = new ArrayList<>();
    for (JsonNode result : artifact.fields().path("results")) {
      String status = result.path("status").asText();
      String query = result.at("/adapter_response/query_id").asText("");
      DbtNodeId.parse(result.path("unique_id").asText())
          .filter(id -> id.isBuilt() && !id.type().equals("seed") && !NOT_BUILT.contains(status))
          .ifPresent(
              id ->
                  results.add(
                      new DbtResult(id.name(), status.equals("success"), emptyToNull(query))));
    }
    return results;
  }
}
