package dev.snowfence.streams.topology;

import dev.snowfence.core.AccountEngine;
import dev.snowfence.core.WarehouseEngine;
import dev.snowfence.core.incidents.AnomalyListener;
import dev.snowfence.core.store.Publisher;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.state.Change;
import dev.snowfence.topics.Retractions;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Plays one partition of usage outside the topology, as the current generation does inside it. */
public final class PartitionReplayer {
  private final int partition;
  private final Retractions retractions;
  private final GenerationHandover handover;
  private final WarehouseEngine core;

  public PartitionReplayer(
      StateTables tables,
      Publisher publisher,
      Consumer<Change> totals,
      AnomalyListener anomalyListener,
      StoredProgress storedProgress,
      int partition) {
    this.partition = partition;
    retractions = storedProgress.retractions();
    handover = new GenerationHandover(tables, publisher, storedProgress, partition);
    core =
        new WarehouseEngine(
            tables,
            handover,
            totals.andThen(new AccountEngine(tables, handover, anomalyListener)::apply));
  }

  public boolean isRetracted(long offset, UsageEvent event) {
    return retractions.cover(partition, offset, event);
  }

  /** A null event is a record that counts for nothing. */
  public void accept(long offset, @Nullable UsageEvent event) {
    handover.reach(offset);
    if (event != null && !isRetracted(offset, event)) {
      core.accept(event);
    }
    handover.reach(offset + 1);
  }
}
