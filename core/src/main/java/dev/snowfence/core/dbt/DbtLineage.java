package dev.snowfence.core.dbt;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which nodes feed only one other: every path downstream of them passes through it. That is the
 * graph's post-dominator tree. A test is not a reader, but an exposure is.
 */
public final class DbtLineage {
  /** For each node that feeds only others, the nearest of them. */
  private final Map<DbtNodeId, DbtNodeId> nearest = new HashMap<>();

  DbtLineage(List<DbtProjects.Node> nodes) {
    SetMultimap<DbtNodeId, DbtNodeId> parents = HashMultimap.create();
    SetMultimap<DbtNodeId, DbtNodeId> children = HashMultimap.create();
    for (DbtProjects.Node node : nodes) {
      node.row().getParents().stream()
          .flatMap(id -> DbtNodeId.parse(id).stream())
          .filter(parent -> !node.id().isTest() && !parent.equals(node.id()))
          .forEach(
              parent -> {
                parents.put(node.id(), parent);
                children.put(parent, node.id());
              });
    }
    // Children go before parents. A node in or above a cycle is never reached, so it joins none.
    Multiset<DbtNodeId> waiting = HashMultiset.create(children.keys());
    Deque<DbtNodeId> ready = new ArrayDeque<>(Sets.difference(parents.keySet(), children.keySet()));
    while (!ready.isEmpty()) {
      for (DbtNodeId parent : parents.get(ready.remove())) {
        if (waiting.remove(parent, 1) == 1) {
          firstInCommon(children.get(parent)).ifPresent(common -> nearest.put(parent, common));
          ready.add(parent);
        }
      }
    }
  }

  private Optional<DbtNodeId> firstInCommon(Set<DbtNodeId> nodes) {
    List<DbtNodeId> common = chainFrom(nodes.iterator().next());
    nodes.forEach(node -> common.retainAll(new HashSet<>(chainFrom(node))));
    return common.stream().findFirst();
  }

  private List<DbtNodeId> chainFrom(@Nullable DbtNodeId first) {
    List<DbtNodeId> chain = new ArrayList<>();
    for (DbtNodeId node = first; node != null; node = nearest.get(node)) {
      chain.add(node);
    }
    return chain;
  }

  /** Each node without which nothing would need this one, the nearest first. */
  public List<DbtNodeId> soleConsumersOf(DbtNodeId node) {
    return chainFrom(nearest.get(node));
  }
}
