package dev.snowfence.streams.topology;

import dev.snowfence.events.Progress;
import dev.snowfence.events.Stage;
import dev.snowfence.topics.Keys;
import java.util.Map;

/**
 * What the topics say of earlier runs. It outlasts the group's offsets and the stores, so losing
 * those repeats no alert or command.
 *
 * @param usageTopic that topic's id
 * @param generation how many replays there have been
 * @param progress the progress topic, by key
 */
public record Outset(String usageTopic, int generation, Map<String, Progress> progress) {

  /** At offset 0 for a stage that has published nothing. */
  public Progress of(Stage stage, int partition) {
    return progress.getOrDefault(
        key(stage, partition),
        new Progress(usageTopic, stage, partition, generation, 0L, 0L, 0, 0, 0L));
  }

  /** How far this generation has come, as against an earlier one. */
  public long done(Stage stage, int partition) {
    Progress known = of(stage, partition);
    return known.getGeneration() == generation ? known.getDone() : 0;
  }

  /** Nothing that follows from the records at or after this offset is published. */
  public long reached(int partition) {
    Progress known = of(Stage.SETTLE, partition);
    return known.getGeneration() == generation ? Math.max(known.getDone(), known.getBegun()) : 0;
  }

  String key(Stage stage, int partition) {
    return Keys.of(usageTopic, stage, partition);
  }
}
