package dev.snowfence.reporting.advice;

import dev.snowfence.text.Text;

/** The kinds of advice. Rows that save the same are listed in this order. */
public enum AdviceKind {
  RIGHT_SIZE,
  DYNAMIC_TABLE_LAG,
  AUTO_SUSPEND,
  KEEPS_AWAKE,
  ALIGN_SCHEDULE,
  MERGE_WAREHOUSES,
  EARLY_SUSPEND,
  NEVER_READ,
  FULL_SCAN,
  REMOTE_SPILL,
  QUEUEING,
  SHORT_TARGET_LAG,
  RESOURCE_MONITOR,
  STATEMENT_TIMEOUT,
  QUEUE_TIMEOUT;

  @Override
  public String toString() {
    return Text.word(this);
  }
}
