package dev.snowfence.core.detection;

import java.util.List;

/**
 * What an incident's work has cost, beside what it must cost before a command is sent.
 *
 * @param hours over how many both are summed, or {@link AnomalyMeasure#ONE_RUN}
 * @param explained the most that anything in the work's record accounts for
 * @param runs the name of each run that has reached the threshold on its own
 * @param normalRate the most nanocredits an hour that are normal now for continuous work, else 0
 * @param hasCalmed whether its latest spend is ordinary, though its hours are not
 */
public record Proof(
    int hours,
    long spent,
    long explained,
    long threshold,
    List<String> runs,
    long normalRate,
    boolean hasCalmed) {
  public boolean isMet() {
    return spent >= threshold;
  }
}
