package dev.snowfence.core.policy;

import dev.snowfence.core.history.SourceCoverage;
import dev.snowfence.core.history.SpendHistoryReader;
import dev.snowfence.core.ledger.LedgerQuery;
import dev.snowfence.core.ledger.QueryLedger;
import dev.snowfence.core.ledger.WarehouseMeters;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.events.QueryMeterRow;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.Source;
import dev.snowfence.state.Series;
import dev.snowfence.state.WarehouseSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What the live sources show of a warehouse. */
public record LiveWarehouseView(
    SpendHistoryReader spending,
    QueryLedger ledger,
    WarehouseMeters meters,
    SourceCoverage coverage) {
  /** The live function is called at least hourly. */
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(70);

  boolean isRead(Source source, Instant now) {
    return coverage.has(source, EpochHours.of(now))
        || coverage.has(source, EpochHours.of(now.minus(LONGEST_SILENCE)));
  }

  /** Whether SHOW WAREHOUSES has since seen the warehouse stop burning. */
  boolean hasStoppedSince(Instant time) {
    WarehouseSnapshot snapshot = meters.lastSnapshot(spending.warehouse());
    return snapshot != null
        && snapshot.getRow().getStartedClusters() == 0
        && !snapshot.getAt().isBefore(time);
  }

  /** It may still be billing for the queries that a suspend lets finish. */
  boolean isSuspended() {
    WarehouseSnapshot snapshot = meters.lastSnapshot(spending.warehouse());
    return snapshot != null && snapshot.getRow().getState().startsWith("SUSPEND");
  }

  /** The series' queries that were last seen running between two times, both included. */
  List<QueryRow> running(Series series, Instant since, Instant until) {
    return LongStream.rangeClosed(EpochHours.of(since.minusMillis(1)), EpochHours.of(until))
        .mapToObj(hour -> spending.at(series, hour).getRunning())
        .flatMap(ids -> rows(ids).stream())
        .filter(row -> !row.getEndedAt().isBefore(since) && !row.getEndedAt().isAfter(until))
        .toList();
  }

  /** Of these queries, those that Snowflake meters while they run, and has priced this high. */
  List<QueryRow> meteredWhileRunning(List<String> ids, long least, Instant seenSince) {
    return queries(ids)
        .filter(query -> query.row().getStatus() == QueryStatus.RUNNING)
        .filter(query -> !query.row().getEndedAt().isBefore(seenSince))
        .filter(q -> q.metering().stream().mapToLong(QueryMeterRow::getNanocredits).sum() >= least)
        .map(LedgerQuery::row)
        .toList();
  }

  List<QueryRow> rows(List<String> ids) {
    return queries(ids).map(LedgerQuery::row).toList();
  }

  private Stream<LedgerQuery> queries(List<String> ids) {
    return ids.stream().map(id -> ledger.find(spending.warehouse(), id)).filter(Objects::nonNull);
  }
}
