package dev.snowfence.core;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.snowfence.core.store.InMemoryStateTables;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.state.Change;
import dev.snowfence.state.PartitionChange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A partition is written as words: a barrier is a capital letter and its time in seconds. */
class BarrierAlignerTest {
  @Test
  void changesAfterABarrierWaitUntilEveryPartitionHasComeToIt() {
    assertThat(released("a A0 b B9", "c d A0 e B9 f"))
        .containsExactly("A0 in [0, 1] after [2, 3]", "B9 in [0, 1] after [4, 5]");
  }

  @Test
  void twoWritersBarriersAreTakenInTheOrderOfTheFirstPartition() {
    assertThat(released("A0 a B1 C9", "B1 b A0 c C9"))
        .containsExactly(
            "A0 in [0, 1] after [1, 3]", "B1 in [0, 1] after [3, 3]", "C9 in [0, 1] after [4, 5]");
  }

  @Test
  void aBarrierThatAPartitionLacksIsGivenUpOnceThatIsAMinuteAhead() {
    assertThat(released("A0 B30", "B30")).isEmpty();
    assertThat(released("A0 B30 C61", "B30 C61"))
        .containsExactly(
            "A0 in [0] after [1, 2]", "B30 in [0, 1] after [2, 2]", "C61 in [0, 1] after [3, 2]");
  }

  @Test
  void aBarrierThatTheFirstPartitionLacksHoldsUpNoOther() {
    assertThat(released("B30 C61", "A0 B30 C61"))
        .containsExactly(
            "B30 in [0, 1] after [1, 2]", "A0 in [1] after [2, 2]", "C61 in [0, 1] after [2, 3]");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aPartitionThatLostManyBarriersIsInStepAgainAtItsNext(int partition) {
    String lost =
        IntStream.range(0, 200).mapToObj(i -> "P" + 20 * i).collect(Collectors.joining(" "));
    String[] partitions = {lost + " Z9000", lost + " Z9000"};
    partitions[partition] = "Z9000";

    assertThat(released(partitions)).hasSize(201).last().asString().startsWith("Z9000 in [0, 1]");
  }

  @Test
  void whatHasPassedAtEachBarrierFollowsFromThePartitionsAlone() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      String[] partitions = new String[3];
      Arrays.setAll(partitions, unused -> disorderly(random));

      List<String> expected = released(partitions);

      assertThat(expected).as("seed %d", seed).hasSizeGreaterThan(10);
      assertThat(released(random, partitions)).as("seed %d", seed).isEqualTo(expected);
    }
  }

  /** Twenty barriers, of which some change places and a few are missing. */
  private static String disorderly(Random random) {
    List<String> words = new ArrayList<>();
    for (int poll = 0; poll < 20; poll++) {
      words.addAll(Collections.nCopies(random.nextInt(3), "a"));
      if (random.nextInt(15) > 0) {
        words.add(Math.max(0, words.size() - (random.nextInt(4) == 0 ? 4 : 0)), "P" + 25 * poll);
      }
    }
    return String.join(" ", words);
  }

  private static List<String> released(String... partitions) {
    return released(new Random(0), partitions);
  }

  /** Adds the changes in a random order, with random delays and restarts. */
  private static List<String> released(Random random, String... partitions) {
    List<List<String>> words =
        Arrays.stream(partitions).map(Splitter.on(' ')::splitToList).toList();
    StateTables tables = new InMemoryStateTables();
    int[] added = new int[partitions.length];
    int[] passed = new int[partitions.length];
    Supplier<BarrierAligner> restarted =
        () ->
            new BarrierAligner(
                tables, partitions.length, change -> passed[change.getPartition()]++);
    BarrierAligner aligner = restarted.get();
    List<String> released = new ArrayList<>();
    for (int left = words.stream().mapToInt(List::size).sum(); left > 0; ) {
      int partition = random.nextInt(partitions.length);
      for (int burst = random.nextInt(12);
          burst > 0 && added[partition] < words.get(partition).size();
          burst--) {
        aligner.add(
            change(partition, added[partition], words.get(partition).get(added[partition]++)));
        left--;
      }
      aligner = random.nextInt(4) == 0 ? restarted.get() : aligner;
      while ((left == 0 || random.nextInt(8) > 0) && step(aligner, passed, released)) {}
    }
    return released;
  }

  private static boolean step(BarrierAligner aligner, int[] passed, List<String> released) {
    List<PartitionChange> aligned = aligner.aligned();
    if (aligned.isEmpty()) {
      return aligner.passOne();
    }
    released.add(
        "%s in %s after %s"
            .formatted(
                aligned.get(0).getBarrier(),
                aligned.stream().map(PartitionChange::getPartition).toList(),
                Arrays.toString(passed)));
    aligner.release(aligned);
    return true;
  }

  private static PartitionChange change(int partition, long offset, String word) {
    boolean barrier = Character.isUpperCase(word.charAt(0));
    long timestamp = barrier ? 1000 * Long.parseLong(word.substring(1)) : 0;
    return new PartitionChange(
        partition, offset, timestamp, new Change(List.of()), true, barrier ? word : null);
  }
}
