package dev.snowfence.reporting.advice.usage;

import org.jspecify.annotations.Nullable;

/**
 * What the SHOW statements last said of a warehouse. A timeout or limit is null if it is unknown.
 *
 * @param autoSuspendSeconds null for never
 */
public record ShownSettings(
    String type,
    @Nullable String size,
    long nanocreditsPerHour,
    int maxClusters,
    @Nullable Long autoSuspendSeconds,
    boolean autoResume,
    boolean hasMonitor,
    @Nullable Long statementTimeoutSeconds,
    @Nullable Long queuedTimeoutSeconds,
    @Nullable Long maxConcurrency) {

  /** Otherwise the next query would fail, or Snowflake would refuse the setting. */
  public boolean canAutoSuspend() {
    return autoResume && !type.matches("(?i)ADAPTIVE|INTERACTIVE");
  }
}
