package dev.snowfence.reporting.findings;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSetMultimap;
import dev.snowfence.core.sources.SourceTimings;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.tables.SourceState;
import dev.snowfence.topics.RecordKeys;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Notices a polled source that has stopped, since that looks like zero spend. A dead poller or a
 * failed login stops them all, so an account's sources share one finding of each kind.
 */
record StaleSourceRule(Duration viewInterval, Instant now) {
  private static final int MISSED_READS = 3;

  private record SourceFault(FindingKind kind, SourceState state, Instant at) {}

  List<FindingDetails> judge(List<SourceState> sources) {
    return sources.stream()
        .filter(state -> !SourceTimings.isOptional(state.source()) || hasBroken(state))
        .flatMap(source -> fault(source).stream())
        .collect(groupingBy(fault -> List.of(fault.kind, fault.state.account())))
        .values()
        .stream()
        .map(StaleSourceRule::details)
        .toList();
  }

  /**
   * An optional source that Snowflake refuses reports no problem, so this is another fault. One
   * that is no longer tried has been switched off.
   */
  private boolean hasBroken(SourceState state) {
    return state.readAt() != null
        && state.problem() != null
        && !now.isAfter(state.polledAt().plus(patience(state)));
  }

  private Duration patience(SourceState state) {
    return SourceTimings.interval(state.source(), viewInterval).multipliedBy(MISSED_READS);
  }

  private Optional<SourceFault> fault(SourceState state) {
    Instant readAt = state.readAt();
    Instant problemSince = state.problemSince();
    if (readAt == null) {
      return Optional.of(
          new SourceFault(FindingKind.SOURCE_UNAVAILABLE, state, requireNonNull(problemSince)));
    }
    Instant lastSuccess = Comparators.min(readAt, requireNonNullElse(problemSince, readAt));
    Instant due = lastSuccess.plus(patience(state));
    FindingKind kind = problemSince == null ? FindingKind.SOURCE_QUIET : FindingKind.SOURCE_FAILING;
    return now.isAfter(due) ? Optional.of(new SourceFault(kind, state, due)) : Optional.empty();
  }

  private static FindingDetails details(List<SourceFault> faults) {
    SourceFault first = faults.stream().min(Comparator.comparing(SourceFault::at)).orElseThrow();
    String account = first.state.account();
    String sources = faults.stream().map(t -> t.state.source().name()).collect(joining(", "));
    String problems =
        faults.stream()
            .map(t -> String.valueOf(t.state.problem()))
            .distinct()
            .collect(joining(" "));
    String detail =
        switch (first.kind) {
          case SOURCE_QUIET ->
              ("Account %s has had no read of %s since %s, so its spend looks lower than it is."
                      + " Check that the poller and the streams role are running.")
                  .formatted(account, sources, lastRead(faults));
          case SOURCE_FAILING ->
              "Reading %s keeps failing for account %s. %s".formatted(sources, account, problems);
          default ->
              "%s has never been readable for account %s. %s".formatted(sources, account, problems);
        };
    return new FindingDetails(
        RecordKeys.digest(first.kind.name(), account),
        first.kind,
        // What was never granted is said once, however the list changes.
        first.kind == FindingKind.SOURCE_UNAVAILABLE ? account : account + ": " + sources,
        ImmutableSetMultimap.of(Dimension.ACCOUNT, account),
        first.at,
        detail,
        first.kind != FindingKind.SOURCE_UNAVAILABLE,
        true);
  }

  private static Instant lastRead(List<SourceFault> faults) {
    return faults.stream()
        .map(fault -> requireNonNull(fault.state.readAt()))
        .max(Comparator.naturalOrder())
        .orElseThrow()
        .truncatedTo(ChronoUnit.SECONDS);
  }
}
