package dev.snowfence.streams.topology;

import dev.snowfence.core.store.Publisher;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.Progress;
import dev.snowfence.events.Stage;
import dev.snowfence.topics.RulesVersion;
import dev.snowfence.topics.Topics;
import java.util.function.UnaryOperator;

/**
 * A stage's place in one partition of usage, kept both with its state and on the progress topic.
 */
final class ProgressTracker {
  private final StateTable<Progress> stored;
  private final Publisher publisher;
  private final String key;
  private Progress progress;

  ProgressTracker(
      StateTables tables,
      Publisher publisher,
      StoredProgress storedProgress,
      Stage stage,
      int partition) {
    this.publisher = publisher;
    stored = tables.open("progress", Progress.class);
    key = storedProgress.key(stage, partition);
    Progress known = stored.get(key);
    progress =
        Progress.newBuilder()
            .setUsageTopic(storedProgress.usageTopic())
            .setStage(stage)
            .setPartition(partition)
            .setGeneration(storedProgress.generation())
            .setDone(known == null ? 0 : known.getDone())
            .setTold(
                Math.max(
                    storedProgress.told(stage, partition), known == null ? 0 : known.getTold()))
            .setRulesVersion(RulesVersion.VERSION)
            .setFirstRulesVersion(RulesVersion.VERSION)
            .setBegun(known == null ? 0 : known.getBegun())
            .setRecords(known == null ? Long.valueOf(0) : known.getRecords())
            .setAnnounced(
                Math.max(
                    storedProgress.announced(partition), known == null ? 0 : known.getAnnounced()))
            .setDerived(known != null && known.getDerived())
            .build();
  }

  Progress current() {
    return progress;
  }

  /** Whether the state has this record in it already. */
  boolean isDone(long offset) {
    return offset < progress.getDone();
  }

  /** Whether a part of what follows from this record is published. */
  boolean isBegun(long offset) {
    return offset + 1 == progress.getBegun();
  }

  void update(UnaryOperator<Progress.Builder> change) {
    Progress moved = change.apply(Progress.newBuilder(progress)).build();
    if (!moved.equals(progress)) {
      progress = moved;
      stored.put(key, moved);
      publisher.publish(Topics.PROGRESS, key, moved);
    }
  }
}
