package dev.snowfence.streams.replay;

import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import dev.snowfence.errors.UserError;
import dev.snowfence.events.AlertedIncident;
import dev.snowfence.events.Progress;
import dev.snowfence.events.Replay;
import dev.snowfence.events.ReplayPhase;
import dev.snowfence.kafka.RecordDecoder;
import dev.snowfence.kafka.TopicScanner;
import dev.snowfence.kafka.TopicSetup;
import dev.snowfence.streams.topology.StoredProgress;
import dev.snowfence.topics.RulesVersion;
import dev.snowfence.topics.Topics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Follows which generation of the topology is current, and how far it has come. */
public final class CurrentGenerationTracker implements AutoCloseable {
  /** 0.1.0 wrote no record for the first generation. */
  private static final Replay UNRECORDED = StoredProgress.first(0);

  private final TopicScanner scanner;
  private final TopicSetup.Usage usage;
  private final List<Replay> replays = new ArrayList<>();
  private final Map<String, Progress> progress = new HashMap<>();
  private long replaysRead;
  private long progressRead;

  public CurrentGenerationTracker(TopologyEnvironment environment) {
    scanner = new TopicScanner(environment.cluster());
    usage = environment.usage();
  }

  /** Every phase of every generation. It waits for no open transaction. */
  public List<Replay> replays() {
    readReplays(scanner.readableEnds(Topics.REPLAYS).get(0));
    return List.copyOf(replays);
  }

  public Replay lastReplay() {
    return replays().stream().reduce(UNRECORDED, (earlier, later) -> later);
  }

  /** With all that was committed before this call. */
  public Replay lastCommittedReplay() {
    readReplays(scanner.ends(Topics.REPLAYS).get(0));
    return lastReplay();
  }

  /** The last generation that was let run. A later one may be waiting for it to stop. */
  public Replay lastStarted() {
    return replays().stream()
        .filter(replay -> replay.getPhase() != ReplayPhase.REQUESTED)
        .reduce(UNRECORDED, (earlier, later) -> later);
  }

  /** Offsets mean nothing in a usage topic that was created again. */
  public boolean isOfThisTopic(Replay replay) {
    return replay.getUsageTopic() == null || usage.id().equals(replay.getUsageTopic());
  }

  /**
   * The last generation, or one with no retractions and no checkpoint if usage is another topic.
   */
  public Replay ofThisTopic() {
    Replay last = lastReplay();
    return isOfThisTopic(last) ? last : StoredProgress.first(last.getGeneration());
  }

  /** Call it after reading usage, whose start an expiry may have deleted meanwhile. */
  public void checkStillReads(Replay generation) {
    var unused = lastCommittedReplay();
    if (!ofThisTopic().getCheckpoint().equals(generation.getCheckpoint())) {
      throw new UserError(
          "Old detail is being expired, so usage could not be read whole. Try again once that is over.");
    }
  }

  /** Waits for no open transaction, which may be one that only starting the topology will end. */
  public StoredProgress soFar() {
    return upTo(scanner.readableEnds(Topics.PROGRESS).get(0));
  }

  /** With all that was committed before this call. */
  public StoredProgress latest() {
    return upTo(scanner.ends(Topics.PROGRESS).get(0));
  }

  /** Adds the incidents that the generation takes over, for a caller that will play usage. */
  public StoredProgress withAlerted(StoredProgress storedProgress) {
    List<AlertedIncident> alerted = List.copyOf(scanner.latest(Topics.ALERTED_INCIDENTS).values());
    return new StoredProgress(
        storedProgress.usageTopic(),
        storedProgress.partitions(),
        storedProgress.replay(),
        storedProgress.progress(),
        alerted);
  }

  private StoredProgress upTo(long end) {
    scanner.read(
        Topics.PROGRESS,
        0,
        progressRead,
        end,
        record -> {
          Progress value = RecordDecoder.valueOf(Topics.PROGRESS, record);
          if (value != null) {
            progress.put(record.key(), value);
          } else if (isOfANewerRelease(record)) {
            throw takenOver();
          }
        });
    progressRead = Math.max(progressRead, end);

    Replay started = lastStarted();
    return isOfThisTopic(started)
        ? new StoredProgress(
            usage.id(), usage.partitions(), started, Map.copyOf(progress), List.of())
        : new StoredProgress(
            usage.id(), usage.partitions(), started.getGeneration(), Map.copyOf(progress));
  }

  private void readReplays(long end) {
    scanner.read(
        Topics.REPLAYS,
        0,
        replaysRead,
        end,
        record -> {
          Replay replay = RecordDecoder.valueOf(Topics.REPLAYS, record);
          boolean newer =
              replay == null
                  ? Ints.tryParse(Strings.nullToEmpty(record.key())) != null
                  : replay.getRulesVersion() > RulesVersion.VERSION;
          if (newer) {
            throw takenOver();
          }
          if (replay != null) {
            replays.add(replay);
          }
          replaysRead = record.offset() + 1;
        });
    replaysRead = Math.max(replaysRead, end);
  }

  /** Without the progress, a rebuild would check nothing and repeat every alert. */
  private boolean isOfANewerRelease(ConsumerRecord<String, byte[]> progress) {
    return Strings.nullToEmpty(progress.key()).startsWith(usage.id())
        && progress.value() != null
        && Topics.PROGRESS.serde().isOfUnknownSchema(progress.value());
  }

  private static UserError takenOver() {
    return new UserError(
        "A newer Snowfence has taken over these topics. Upgrade this one. To go back instead, restore the data from before the upgrade.");
  }

  @Override
  public void close() {
    scanner.close();
  }
}
