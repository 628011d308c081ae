package dev.snowfence.reporting.advice;

import org.jspecify.annotations.Nullable;

/**
 * One change to make.
 *
 * @param warehouse null for advice on the account
 * @param saved nanocredits a month: negative when the change buys speed, null when unmeasured. It
 *     leaves out what other advice saves, so savings add up
 * @param savedAlone the same if no other advice is followed, or null if that makes no difference or
 *     is not known
 */
public record Advice(
    AdviceKind kind,
    String subject,
    @Nullable String warehouse,
    String current,
    String proposed,
    @Nullable Long saved,
    @Nullable Long savedAlone,
    String evidence,
    Change change,
    long bytesFreed) {
  /** For a change that frees no storage, and whose saving does not depend on any other. */
  public Advice(
      AdviceKind kind,
      String subject,
      @Nullable String warehouse,
      String current,
      String proposed,
      @Nullable Long saved,
      String evidence,
      Change change) {
    this(kind, subject, warehouse, current, proposed, saved, null, evidence, change, 0);
  }

  Advice savingAlone(@Nullable Long alone) {
    return new Advice(
        kind, subject, warehouse, current, proposed, saved, alone, evidence, change, bytesFreed);
  }
}
