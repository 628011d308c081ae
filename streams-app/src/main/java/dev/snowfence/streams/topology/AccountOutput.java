package dev.snowfence.streams.topology;

import com.google.common.collect.ImmutableSet;
import dev.snowfence.core.store.Publisher;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.core.store.StoredQueue;
import dev.snowfence.events.Progress;
import dev.snowfence.events.Stage;
import dev.snowfence.state.HeldOutput;
import dev.snowfence.state.PartitionChange;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.jspecify.annotations.Nullable;

/** Forwards the account stage's results with its progress, so that nothing is announced twice. */
final class AccountOutput implements Publisher, AccountStage.Listener {
  private static final ImmutableSet<Topic<?>> ANNOUNCED =
      ImmutableSet.of(Topics.ALERTS, Topics.COMMANDS, Topics.SUSPEND_COMMANDS);

  private final ProcessorContext<String, EncodedOutput> context;
  private final StoredProgress storedProgress;
  private final TopologyMode mode;
  private final BooleanSupplier hasTakenOver;
  private final EncodedOutput.Forwarder output;
  private final List<ProgressTracker> trackers;
  private final StoredQueue<HeldOutput> held;
  private boolean hasResumed;

  // Of the change in hand.
  private int partition;
  private long offset;

  AccountOutput(
      ProcessorContext<String, EncodedOutput> context,
      StateTables tables,
      StoredProgress storedProgress,
      TopologyMode mode,
      BooleanSupplier hasTakenOver) {
    this.context = context;
    this.storedProgress = storedProgress;
    this.mode = mode;
    this.hasTakenOver = hasTakenOver;
    output = new EncodedOutput.Forwarder(context);
    trackers =
        IntStream.range(0, storedProgress.partitions())
            .mapToObj(each -> new ProgressTracker(tables, output, storedProgress, Stage.SUM, each))
            .toList();
    held = new StoredQueue<>(tables, "held", HeldOutput.class);
  }

  /** Call it before each record. The service first sends what a replay has held back. */
  void resume(long timestamp) {
    output.stamp(timestamp);
    if (mode == TopologyMode.SERVICE && !hasResumed) {
      hasResumed = true;
      while (!held.isEmpty()) {
        HeldOutput next = held.removeFirst();
        output.forward(next.getTopic(), next.getKey(), Utils.toArray(next.getValue()));
      }
      trackers.forEach(tracker -> tracker.update(this::announced));
    }
  }

  @Override
  public void begin(PartitionChange change) {
    partition = change.getPartition();
    offset = change.getOffset();
    output.stamp(change.getTimestamp());
  }

  @Override
  public <V extends SpecificRecord> void publish(Topic<V> topic, String key, @Nullable V value) {
    Progress progress = trackers.get(partition).current();
    if (value != null && ANNOUNCED.contains(topic)) {
      if (hasTakenOver.getAsBoolean() && offset >= progress.getAnnounced()) {
        announce(topic.shortName(), key, topic.serde().encode(value));
      }
    } else if (!topic.equals(Topics.POLLS)) {
      output.publish(topic, key, value);
    } else if (offset >= progress.getTold()) {
      // An old poll would make its sources look as if they had gone quiet.
      output.publish(topic, key, value);
      commitUnlessRebuilding();
    }
  }

  private void announce(String topic, String key, byte[] value) {
    if (mode == TopologyMode.SERVICE) {
      output.forward(topic, key, value);
      commitUnlessRebuilding();
    } else {
      held.add(new HeldOutput(topic, key, ByteBuffer.wrap(value)));
    }
  }

  /** Somebody waits for it, but a rebuild would crawl with a commit for each poll. */
  private void commitUnlessRebuilding() {
    if (offset + 1 >= storedProgress.goal(partition)) {
      context.commit();
    }
  }

  @Override
  public void finish(PartitionChange change) {
    long done = change.getOffset() + 1;
    trackers
        .get(change.getPartition())
        .update(
            progress ->
                announced(progress.setDone(done).setTold(Math.max(progress.getTold(), done))));
  }

  private Progress.Builder announced(Progress.Builder progress) {
    return mode == TopologyMode.SERVICE
        ? progress.setAnnounced(Math.max(progress.getAnnounced(), progress.getDone()))
        : progress;
  }

  /**
   * The goals may end in a poll that some partition never gets, so the offsets do not show this.
   */
  void noteDerived() {
    if (!trackers.get(0).current().getDerived()) {
      trackers.get(0).update(progress -> progress.setDerived(true));
      context.commit();
    }
  }
}
