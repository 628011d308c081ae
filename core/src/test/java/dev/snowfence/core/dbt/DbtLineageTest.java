package dev.snowfence.core.dbt;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.snowfence.events.DbtNodeRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DbtLineageTest {
  private static final int NODES = 9;

  private static DbtNodeId id(int node) {
    return new DbtNodeId("model", "shop", "m" + node);
  }

  @Test
  void aNodeFeedsOnlyAnotherIfNoPathToAnEndAvoidsIt() {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      SetMultimap<Integer, Integer> children = HashMultimap.create();
      DbtProjects projects = new DbtProjects();
      for (int node = 0; node < NODES; node++) {
        List<String> parents = new ArrayList<>();
        for (int parent = 0; parent < node; parent++) {
          if (random.nextInt(3) == 0) {
            parents.add("model.shop.m" + parent);
            children.put(parent, node);
          }
        }
        add(projects, "model.shop.m" + node, parents);
        add(projects, "test.shop.t" + node + ".1a", parents);
      }
      DbtLineage lineage = projects.lineage("a");
      for (int node : IntStream.range(0, NODES).toArray()) {
        assertThat(lineage.soleConsumersOf(id(node)))
            .isEqualTo(
                IntStream.range(node + 1, NODES)
                    .filter(other -> !ends(children, node, other))
                    .mapToObj(DbtLineageTest::id)
                    .toList());
      }
    }
  }

  @Test
  void aCycleJoinsNothing() {
    DbtProjects projects = new DbtProjects();
    add(projects, "model.shop.m0", List.of("model.shop.m1"));
    add(projects, "model.shop.m1", List.of("model.shop.m0"));

    assertThat(projects.lineage("a").soleConsumersOf(id(0))).isEmpty();
  }

  private static boolean ends(SetMultimap<Integer, Integer> children, int from, int avoided) {
    return from != avoided
        && (!children.containsKey(from)
            || children.get(from).stream().anyMatch(child -> ends(children, child, avoided)));
  }

  private static void add(DbtProjects projects, String id, List<String> parents) {
    projects.add(
        "a", Instant.EPOCH, new DbtNodeRow("shop", id, null, null, null, List.of(), parents));
  }
}
