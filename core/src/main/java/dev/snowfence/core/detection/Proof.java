package dev.snowfence.core.detection;

import java.util.List;

/**
 * What an incident's work has cost, beside what it must cost before a command is sent.
 *
 * @param hours over how many both are summed, or {@link AnomalyMeasure#ONE_RUN}
 * @param explained the most that anything in the work's record accounts for
 * @param runs the name of each run that has reached the threshold on its own
 */
public record Proof(int hours, long spent, long explained, long threshold, List<String> runs) {
  public boolean isMet() {
    return spent >= threshold;
  }
}
