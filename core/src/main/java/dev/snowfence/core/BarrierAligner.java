package dev.snowfence.core;

import com.google.common.collect.Iterables;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.core.store.StoredQueue;
import dev.snowfence.state.ArrivedBarriers;
import dev.snowfence.state.PartitionChange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Merges the partitions' changes as Flink's aligned checkpoints do, so that what has been applied
 * at each barrier follows from the partitions alone, however their changes interleave.
 *
 * <p>A partition's changes pass at once until it comes to a barrier, and then wait. Partition 0
 * gives the order of the barriers. Two writers' barriers may lie in another order elsewhere, so a
 * partition goes on past others until it has come to the one that partition 0 is at.
 *
 * <p>A barrier that a partition lacks is given up once a much later one has come, by the records'
 * timestamps.
 */
public final class BarrierAligner {
  /** Marks the start of a generation's own decisions. No partition lacks it. */
  public static final String TAKEOVER = "takeover";

  /**
   * A writer sends a barrier's copies together, so one that is overtaken by this much is missing.
   */
  private static final long OVERTAKEN_MILLIS = Duration.ofMinutes(1).toMillis();

  private final StateTable<ArrivedBarriers> stored;
  private final List<Input> inputs = new ArrayList<>();
  private final Consumer<PartitionChange> passed;

  /**
   * @param passed gets each change in its partition's order, and a barrier when it is come to
   */
  public BarrierAligner(StateTables tables, int partitions, Consumer<PartitionChange> passed) {
    stored = tables.open("barriers", ArrivedBarriers.class);
    this.passed = passed;
    for (int partition = 0; partition < partitions; partition++) {
      inputs.add(new Input(tables, Integer.toString(partition)));
    }
  }

  public void add(PartitionChange change) {
    Input input = inputs.get(change.getPartition());
    if (input.waiting.isEmpty() && !input.isStopped()) {
      input.pass(change);
    } else {
      input.waiting.add(change);
    }
  }

  /** Passes one change that has waited. False if none may pass. */
  public boolean passOne() {
    for (Input input : inputs) {
      if (!input.waiting.isEmpty() && !input.isStopped()) {
        input.pass(input.waiting.removeFirst());
        return true;
      }
    }
    return false;
  }

  /** The barrier that partition 0 is at. */
  public @Nullable PartitionChange current() {
    return Iterables.getFirst(inputs.get(0).arrived, null);
  }

  /**
   * The copies of the barrier to act on, or none while a partition has yet to come to it. It is the
   * current one, unless one that partition 0 lacks goes first. Nothing passes until its release.
   */
  public List<PartitionChange> aligned() {
    PartitionChange current = current();
    if (current == null || !inputs.stream().allMatch(Input::isStopped)) {
      return List.of();
    }
    PartitionChange next =
        inputs.stream().flatMap(input -> input.stray(current).stream()).findFirst().orElse(current);
    return inputs.stream().flatMap(input -> input.copyOf(next).stream()).toList();
  }

  public void release(List<PartitionChange> aligned) {
    for (PartitionChange copy : aligned) {
      Input input = inputs.get(copy.getPartition());
      input.arrived.remove(copy);
      input.save();
    }
  }

  private static boolean isTakeover(PartitionChange barrier) {
    return TAKEOVER.equals(barrier.getBarrier());
  }

  private static boolean isOvertaken(PartitionChange barrier, PartitionChange by) {
    return !isTakeover(barrier)
        && !isTakeover(by)
        && by.getTimestamp() - barrier.getTimestamp() > OVERTAKEN_MILLIS;
  }

  private final class Input {
    final String key;
    final StoredQueue<PartitionChange> waiting;
    final List<PartitionChange> arrived;

    Input(StateTables tables, String key) {
      this.key = key;
      waiting = new StoredQueue<>(tables, "changes-" + key, PartitionChange.class);
      ArrivedBarriers known = stored.get(key);
      arrived = new ArrayList<>(known == null ? List.of() : known.getBarriers());
    }

    void pass(PartitionChange change) {
      if (change.getBarrier() != null) {
        arrived.add(change);

        save();
      }
      passed.accept(change);
    }

    boolean isStopped() {
      PartitionChange current = current();
      if (current == null || arrived.isEmpty()) {
        return !arrived.isEmpty();
      }
      return copyOf(current).isPresent()
          || stray(current).isPresent()
          || arrived.stream().anyMatch(other -> isOvertaken(current, other));
    }

    Optional<PartitionChange> copyOf(PartitionChange barrier) {
      return arrived.stream()
          .filter(other -> Objects.equals(other.getBarrier(), barrier.getBarrier()))
          .findFirst();
    }

    /** A barrier that partition 0 should have come to by now. */
    Optional<PartitionChange> stray(PartitionChange current) {
      PartitionChange latest = isTakeover(current) ? arrived.get(arrived.size() - 1) : current;
      return arrived.stream()
          .filter(other -> !Objects.equals(other.getBarrier(), current.getBarrier()))
          .filter(other -> isOvertaken(other, latest))
          .findFirst();
    }

    void save() {
      stored.put(key, new ArrivedBarriers(List.copyOf(arrived)));
    }
  }
}
