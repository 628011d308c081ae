package dev.snowfence.core.policy;

import static java.util.Objects.requireNonNullElse;

import dev.snowfence.core.evidence.WarehouseEvidence;
import dev.snowfence.core.history.SourceCoverage;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.Source;
import dev.snowfence.state.QuerySample;
import dev.snowfence.state.SampleKey;
import dev.snowfence.state.Series;
import dev.snowfence.state.WarehouseSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What the live sources show of a warehouse. */
public record LiveWarehouseView(WarehouseEvidence evidence, SourceCoverage coverage) {
  /** A command names no more than these, so that it stays small. */
  private static final int MOST_RUNNING = 100;

  /** The live function is called at least hourly. */
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(70);

  boolean isRead(Source source, Instant now) {
    return coverage.has(source, EpochHours.of(now))
        || coverage.has(source, EpochHours.of(now.minus(LONGEST_SILENCE)));
  }

  /** Whether SHOW WAREHOUSES has since seen the warehouse stop burning. */
  boolean hasStoppedSince(Instant time) {
    WarehouseSnapshot snapshot = evidence.snapshot();
    return snapshot != null
        && snapshot.getRow().getStartedClusters() == 0
        && !snapshot.getAt().isBefore(time);
  }

  /** Whether SHOW WAREHOUSES last saw it started, with nothing to do. */
  boolean isIdle() {
    WarehouseSnapshot snapshot = evidence.snapshot();
    return snapshot != null
        && !snapshot.getRow().getState().startsWith("SUSPEND")
        && snapshot.getRow().getRunning() + snapshot.getRow().getQueued() == 0;
  }

  /** The series' queries that were last seen running between two times, both included. */
  List<QueryRow> running(
      Series series, Instant since, Instant until, Predicate<QuerySample> wanted) {
    return LongStream.rangeClosed(EpochHours.of(since.minusMillis(1)), EpochHours.of(until))
        .boxed()
        .flatMap(hour -> evidence.running(series, hour).stream())
        .filter(sample -> !sample.getRow().getEndedAt().isBefore(since))
        .filter(sample -> !sample.getRow().getEndedAt().isAfter(until))
        .filter(wanted)
        .map(QuerySample::getRow)
        .distinct()
        .limit(MOST_RUNNING)
        .toList();
  }

  /** Of these queries, those that Snowflake meters while they run, and has priced this high. */
  List<QuerySample> meteredWhileRunning(List<SampleKey> keys, long least, Instant seenSince) {
    return samples(keys)
        .filter(sample -> requireNonNullElse(sample.getMeteredNanocredits(), 0L) >= least)
        .filter(sample -> sample.getRow().getStatus() == QueryStatus.RUNNING)
        .filter(sample -> !sample.getRow().getEndedAt().isBefore(seenSince))
        .toList();
  }

  List<QueryRow> rows(List<SampleKey> keys) {
    return samples(keys).map(QuerySample::getRow).toList();
  }

  private Stream<QuerySample> samples(List<SampleKey> keys) {
    return keys.stream().map(evidence::find).filter(Objects::nonNull);
  }
}
