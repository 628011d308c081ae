package dev.snowfence.connectors.dbt;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.hash.Hashing;
import dev.snowfence.core.dbt.DbtNodeId;
import dev.snowfence.errors.UserError;
import dev.snowfence.events.DbtNodeRow;
import dev.snowfence.text.Text;
import dev.snowfence.topics.EmailAddresses;
import java.io.IOException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What is kept of dbt's manifest.json.
 *
 * @param ownedByAddress how many models have no owner because theirs is only an e-mail address
 */
public record DbtManifest(Path path, String project, List<DbtNodeRow> nodes, long ownedByAddress) {
  /** Exposures and semantic models cost nothing, but they keep what they read in use. */
  private static final List<String> NODE_MAPS =
      List.of(
          "nodes", "sources", "unit_tests", "functions", "exposures", "semantic_models", "metrics");

  private static final Set<String> FIELDS =
      Set.of(
          "project_name",
          "project_id",
          "alias",
          "config",
          "meta",
          "owner",
          "name",
          "email",
          "group",
          "tags",
          "depends_on",
          "nodes",
          "attached_node");
  private static final int LONGEST_LABEL = 256;

  /** Leaves room for the rest of a usage event. */
  private static final int MOST_NODE_BYTES = 120_000;

  /** A file that dbt wrote, but not a manifest. Its message is a whole sentence. */
  public static final class OtherArtifactException extends Exception {
    OtherArtifactException(String message) {
      super(message);
    }
  }

  /**
   * Empty for JSON that dbt did not write.
   *
   * @throws UserError for a manifest that cannot be used
   */
  public static Optional<DbtManifest> read(Path file) throws IOException, OtherArtifactException {
    DbtArtifact artifact =
        DbtArtifact.read(file, Sets.union(Set.copyOf(NODE_MAPS), Set.of("groups")), FIELDS);
    if (artifact.kind().isEmpty()) {
      // It may break off before it says what it is.
      if (file.getFileName().toString().startsWith("manifest")) {
        artifact.checkWhole(file);
      }
      return Optional.empty();
    }
    if (!artifact.kind().equals("manifest")) {
      throw new OtherArtifactException(
          "%s is dbt's %s file, not its manifest; import manifest.json, from the same folder"
              .formatted(file, artifact.kind()));
    }
    artifact.checkWhole(file);
    return Optional.of(of(file, artifact.fields()));
  }

  private static DbtManifest of(Path file, JsonNode manifest) {
    Map<String, JsonNode> nodes = new TreeMap<>();
    NODE_MAPS.forEach(
        map ->
            manifest
                .path(map)
                .properties()
                .forEach(node -> nodes.put(node.getKey(), node.getValue())));
    nodes.keySet().removeIf(id -> !isUsableId(id));
    if (nodes.isEmpty()) {
      throw new UserError(file + " has no nodes; write it again with: dbt parse");
    }
    String project =
        project(manifest.path("metadata"), nodes.keySet())
            .orElseThrow(
                () ->
                    new UserError(
                        file + " does not name its project; write it again with dbt 1.6 or later"));
    Map<String, JsonNode> groupOwners = new HashMap<>();
    manifest
        .path("groups")
        .forEach(group -> groupOwners.put(group.path("name").asText(), group.path("owner")));
    List<DbtNodeRow> rows = new ArrayList<>();
    long ownedByAddress = 0;
    for (var entry : nodes.entrySet()) {
      DbtNodeId id = DbtNodeId.parse(entry.getKey()).orElseThrow();
      JsonNode node = entry.getValue();
      JsonNode tested =
          id.isTest() ? nodes.getOrDefault(testedId(node), MissingNode.getInstance()) : node;
      DbtNodeRow row = row(project, entry.getKey(), List.of(node, tested), groupOwners);
      if (row.toString().getBytes(UTF_8).length > MOST_NODE_BYTES) {
        throw new UserError(
            "%s has a node with too many parents or tags to store: %s"
                .formatted(file, Text.head(row.getId(), LONGEST_LABEL)));
      }
      rows.add(row);
      if (id.isBuilt()
          && row.getOwner() == null
          && setting(node, "/meta/owner")
              .anyMatch(owner -> EmailAddresses.occurIn(owner.toString()))) {
        ownedByAddress++;
      }
    }
    return new DbtManifest(file, project, rows, ownedByAddress);
  }

  private static boolean isUsableId(String id) {
    return DbtNodeId.parse(id).isPresent()
        && id.equals(Text.oneLine(id))
        && !EmailAddresses.occurIn(id);
  }

  /** Before dbt 1.6, a manifest has only the MD5 of its project's name. */
  @SuppressWarnings("deprecation")
  private static Optional<String> project(JsonNode metadata, Set<String> ids) {
    String hash = metadata.path("project_id").asText();
    return labels(metadata.path("project_name"))
        .findFirst()
        .or(
            () ->
                ids.stream()
                    .map(id -> DbtNodeId.parse(id).orElseThrow().packageName())
                    .filter(name -> Hashing.md5().hashString(name, UTF_8).toString().equals(hash))
                    .findFirst());
  }

  /** Empty for a test that is attached to no node and reads several. */
  private static String testedId(JsonNode test) {
    JsonNode parents = test.at("/depends_on/nodes");
    return test.path("attached_node").asText(parents.size() == 1 ? parents.path(0).asText() : "");
  }

  /**
   * @param settings the node, and then what it takes its missing settings from
   */
  private static DbtNodeRow row(
      String project, String id, List<JsonNode> settings, Map<String, JsonNode> groupOwners) {
    JsonNode node = settings.get(0);
    Optional<String> group = labels(settings, "/group").findFirst();
    Optional<String> owner =
        labels(settings, "/meta/owner")
            .findFirst()
            .or(() -> group.map(groupOwners::get).flatMap(its -> labels(its).findFirst()))
            .or(() -> group);
    return new DbtNodeRow(
        project,
        id,
        labels(node.path("alias")).findFirst().orElse(null),
        owner.orElse(null),
        group.orElse(null),
        labels(settings, "/tags").distinct().sorted().toList(),
        Streams.stream(node.at("/depends_on/nodes"))
            .map(JsonNode::asText)
            .filter(DbtManifest::isUsableId)
            .distinct()
            .toList());
  }

  /** dbt writes a setting under config, beside it, or both. */
  private static Stream<JsonNode> setting(JsonNode node, String path) {
    return Stream.of(node.at("/config" + path), node.at(path));
  }

  private static Stream<String> labels(List<JsonNode> nodes, String path) {
    return nodes.stream().flatMap(node -> setting(node, path)).flatMap(DbtManifest::labels);
  }

  /** Of a text, a list, or an owner with a name. E-mail addresses are taken out. */
  private static Stream<String> labels(JsonNode value) {
    if (value.isContainerNode()) {
      return value.isArray()
          ? Streams.stream(value).flatMap(DbtManifest::labels)
          : labels(value.path("name"));
    }
    // One owner, however an editor stored its accents.
    String composed = Normalizer.normalize(value.asText(""), Normalizer.Form.NFC);
    String text = EmailAddresses.removed(Text.oneLine(composed));
    return text.isEmpty() ? Stream.empty() : Stream.of(Text.head(text, LONGEST_LABEL));
  }

  /** Those that dbt builds: models, snapshots and seeds. */
  public List<DbtNodeRow> models() {
    return nodes.stream()
        .filter(node -> DbtNodeId.parse(node.getId()).orElseThrow().isBuilt())
        .toList();
  }
}
