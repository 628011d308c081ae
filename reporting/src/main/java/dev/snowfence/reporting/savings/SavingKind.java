package dev.snowfence.reporting.savings;

import dev.snowfence.text.Text;

/** What saved or cost credits. */
public enum SavingKind {
  EARLY_SUSPENSION,
  STOPPED_INCIDENT,
  AUTO_SUSPEND,
  RESIZED,
  MERGED,
  MOVED,
  PRUNED,
  TARGET_LAG,
  SPACED,
  RESCHEDULED,
  RETIRED,
  OWN_COST;

  boolean isFewerRuns() {
    return this == TARGET_LAG || this == SPACED || this == RETIRED;
  }

  @Override
  public String toString() {
    return Text.word(this);
  }
}
