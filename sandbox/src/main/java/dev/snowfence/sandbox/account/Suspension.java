package dev.snowfence.sandbox.account;

import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.warehouse.EventQueue;
import dev.snowfence.sandbox.warehouse.SimulatedQuery;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Whether a task or dynamic table is suspended, by a person or by its own failures, and why. */
public final class Suspension {
  private final EventQueue timeline;
  private final int mostFailures;
  private int failures;
  private @Nullable String reason;
  private @Nullable Instant lastAt;

  Suspension(EventQueue timeline, int mostFailures) {
    this.timeline = timeline;
    this.mostFailures = mostFailures;
  }

  /** Null while it is active. */
  public @Nullable String reason() {
    return reason;
  }

  public @Nullable Instant lastAt() {
    return lastAt;
  }

  /** What ALTER … SUSPEND and RESUME do. */
  public void set(boolean suspended) {
    if (suspended) {
      suspend("USER_SUSPENDED");
    } else {
      reason = null;
      failures = 0;
    }
  }

  /** Counts a scheduled run's failure. A cancel is none, and a success starts the count afresh. */
  void count(SimulatedQuery ended) {
    if (ended.error().isEmpty()) {
      failures = 0;
    } else if (!ended.error().get().code().equals(SqlError.canceled().code())
        && ++failures >= mostFailures
        && reason == null) {
      suspend("SUSPENDED_DUE_TO_ERRORS");
    }
  }

  private void suspend(String why) {
    if (reason == null) {
      lastAt = timeline.now();
    }
    reason = why;
  }
}
