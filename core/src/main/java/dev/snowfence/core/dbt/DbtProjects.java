package dev.snowfence.core.dbt;

import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.snowfence.events.DbtNodeRow;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The nodes of each dbt project's latest manifest. Rows may be added in any order. */
public final class DbtProjects {
  /** A manifest's row, with its id parsed. */
  public record Node(DbtNodeId id, DbtNodeRow row) {}

  /** Each node is listed under its name and its alias, in lower case. */
  private record Manifest(Instant observedAt, SetMultimap<String, Node> byName) {}

  private final Map<String, Map<String, Manifest>> byAccount = new HashMap<>();

  public void add(String account, Instant observedAt, DbtNodeRow row) {
    Map<String, Manifest> projects = byAccount.computeIfAbsent(account, unused -> new HashMap<>());
    Manifest latest = projects.get(row.getProject());
    if (latest == null || latest.observedAt.isBefore(observedAt)) {
      latest = new Manifest(observedAt, HashMultimap.create());
      projects.put(row.getProject(), latest);
    }
    DbtNodeId id = DbtNodeId.parse(row.getId()).orElse(null);
    if (id != null && latest.observedAt.equals(observedAt)) {
      Node node = new Node(id, row);
      latest.byName.put(Ascii.toLowerCase(id.name()), node);
      latest.byName.put(Ascii.toLowerCase(requireNonNullElse(row.getAlias(), id.name())), node);
    }
  }

  public boolean isEmpty() {
    return byAccount.isEmpty();
  }

  public DbtLineage lineage(String account) {
    return new DbtLineage(
        manifests(account).flatMap(each -> each.byName.values().stream()).toList());
  }

  /** The nodes that a query with these labels may be of. A tag may give no more than an alias. */
  public Match find(
      @Nullable String account,
      @Nullable String project,
      @Nullable String model,
      @Nullable String workload) {
    String name = Ascii.toLowerCase(nullToEmpty(model));
    List<Node> nodes =
        manifests(account)
            .flatMap(manifest -> manifest.byName.get(name).stream())
            .filter(
                node ->
                    project == null
                        || project.equals(node.row.getProject())
                        || project.equals(node.id.packageName()))
            .toList();
    nodes = prefer(nodes, node -> namesNode(nullToEmpty(workload), node.row.getId()));
    // A model that another project refers to is in both manifests, and its own knows more.
    return new Match(prefer(nodes, node -> node.row.getProject().equals(project)));
  }

  private Stream<Manifest> manifests(@Nullable String account) {
    return byAccount.getOrDefault(account, Map.of()).values().stream();
  }

  /** In a workload's name, a developer's schema or a target may follow the id. */
  private static boolean namesNode(String workload, String id) {
    return workload.endsWith(id) || workload.contains(id + '@') || workload.contains(id + '/');
  }

  private static List<Node> prefer(List<Node> nodes, Predicate<Node> better) {
    return nodes.stream().anyMatch(better) ? nodes.stream().filter(better).toList() : nodes;
  }

  /** What some nodes have in common. Where they differ, nothing is guessed. */
  public record Match(List<Node> nodes) {
    public @Nullable DbtNodeId id() {
      return agreed(Node::id);
    }

    public @Nullable String owner() {
      return agreed(node -> node.row.getOwner());
    }

    public @Nullable String group() {
      return agreed(node -> node.row.getGroup());
    }

    public List<String> tags() {
      return requireNonNullElse(agreed(node -> node.row.getTags()), List.of());
    }

    private <T> @Nullable T agreed(Function<Node, @Nullable T> field) {
      return nodes.stream().map(field).distinct().count() == 1 ? field.apply(nodes.get(0)) : null;
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DbtProjects that && byAccount.equals(that.byAccount);
  }

  @Override
  public int hashCode() {
    return byAccount.hashCode();
  }
}
