package dev.snowfence.core.detection;

import com.google.common.math.LongMath;
import dev.snowfence.core.history.SeriesCatalogue;
import dev.snowfence.events.Labels;
import dev.snowfence.events.Settings;
import dev.snowfence.events.Tuning;
import dev.snowfence.state.Series;
import dev.snowfence.topics.NamePatterns;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How readily one series on one warehouse is found abnormal. */
public record DetectionThreshold(double sensitivity, long floor, double proofMultiple) {

  public static DetectionThreshold of(
      Settings settings, String warehouse, Series series, @Nullable Labels labels) {
    double sensitivity = settings.getSensitivity();
    long floor = settings.getFloorNanocredits();
    double proofMultiple = settings.getProofMultiple();
    String name = SeriesCatalogue.workloadOf(series).getName();
    String readable = labels == null ? null : labels.getWorkloadName();
    for (Tuning tuning : settings.getTunings()) {
      String workload = tuning.getWorkload();
      if (NamePatterns.match(tuning.getWarehouse(), warehouse)
          && (workload == null
              || (!name.isEmpty() && NamePatterns.match(workload, name))
              || NamePatterns.match(workload, readable))) {
        sensitivity = Objects.requireNonNullElse(tuning.getSensitivity(), sensitivity);
        floor = Objects.requireNonNullElse(tuning.getFloorNanocredits(), floor);
        proofMultiple = Objects.requireNonNullElse(tuning.getProofMultiple(), proofMultiple);
      }
    }
    return new DetectionThreshold(sensitivity, floor, proofMultiple);
  }

  DetectionThreshold doubled() {
    return new DetectionThreshold(sensitivity, 2 * floor, proofMultiple);
  }

  /** What work must have cost before a command is sent, where its record explains this much. */
  long proof(long explained) {
    return (long) Math.max(proofMultiple * explained, explained + proofMultiple * floor);
  }

  /**
   * The most that is still normal, where a series is usually at a level and may reach a multiple.
   */
  long limit(long usual, double multiple) {
    return limitAbove(usual, usual * (multiple - 1));
  }

  /** The same, where it may go a number of credits above the level. */
  long limitAbove(long usual, double margin) {
    return LongMath.saturatedAdd(usual, Math.max(floor, (long) (margin / sensitivity)));
  }
}
