package dev.snowfence.reporting.findings;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSetMultimap;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.core.snowflake.WarehouseRates;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Source;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.tables.SourceState;
import dev.snowfence.topics.RecordKeys;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Notices warehouses that spend where the live sources cannot see. Snowflake gives no error for a
 * missing MONITOR, but its views show every warehouse.
 */
final class UnwatchedWarehouseRule {

  /** So that the finding of a warehouse that works once a week stays open. */
  private static final Duration LONGEST_REACH = Duration.ofDays(8);

  /** What spent only before this, and before watching began, may well have been dropped since. */
  private static final Duration SHORTEST_REACH = Duration.ofDays(1);

  /** More than a warehouse of a usual size is billed if it comes and goes between two ticks. */
  private static final long LEAST_NANOCREDITS = Credits.ONE / 10;

  private record Unwatched(String warehouse, Instant since, long nanocredits) {}

  private UnwatchedWarehouseRule() {}

  /** The roles are the readers', by account, for the accounts that are watched live. */
  static List<FindingDetails> judge(
      DatabaseSession session, Map<String, String> roles, Instant now) {
    List<FindingDetails> findings = new ArrayList<>();
    for (SourceState state : SourceState.readAll(session)) {
      String role = roles.get(state.account());
      if (state.source() == Source.SHOW_WAREHOUSES && state.readAt() != null && role != null) {
        details(state.account(), role, unwatched(session, state.account(), now))
            .ifPresent(findings::add);
      }
    }
    return findings;
  }

  /** A warehouse that was renamed is known by its id, and one that was dropped spends no more. */
  private static List<Unwatched> unwatched(DatabaseSession session, String account, Instant now) {
    long earliest = now.minus(LONGEST_REACH).toEpochMilli();
    Sql sql =
        Sql.of(
            """
            WITH hours AS (
              SELECT h.warehouse, hour_ms, warehouse_id, observed_nanocredits, state, shown_since_ms,
                queries_visible, COALESCE(metered_nanocredits, nanocredits) AS spent
              FROM warehouse_hours h
                LEFT JOIN warehouses w ON w.account = h.account AND w.warehouse = h.warehouse
              WHERE h.account = ? AND hour_ms >= ?)
            SELECT warehouse, MIN(hour_ms) AS since_ms, SUM(spent) AS spent FROM hours
            WHERE spent > 0
              AND (hour_ms >= ? OR hour_ms > (SELECT MIN(hour_ms) FROM hours WHERE observed_nanocredits > 0))
              AND CASE
                WHEN state IS NULL THEN warehouse NOT IN (
                  SELECT warehouse FROM hours WHERE warehouse_id IN (
                    SELECT warehouse_id FROM hours WHERE state IS NOT NULL))
                WHEN state = 'GONE' THEN hour_ms >= shown_since_ms
                ELSE queries_visible = 0 END
            GROUP BY warehouse""",
            account,
            earliest,
            now.minus(SHORTEST_REACH).toEpochMilli());
    return session
        .list(
            sql,
            row ->
                new Unwatched(
                    row.getString("warehouse"),
                    DatabaseSession.time(row, "since_ms"),
                    row.getLong("spent")))
        .stream()
        .filter(one -> one.nanocredits >= LEAST_NANOCREDITS)
        .filter(one -> !one.warehouse.isEmpty() && !WarehouseRates.isServerless(one.warehouse))
        .sorted(Comparator.comparing(Unwatched::warehouse))
        .toList();
  }

  private static Optional<FindingDetails> details(
      String account, String role, List<Unwatched> unwatched) {
    String names = unwatched.stream().map(Unwatched::warehouse).collect(joining(", "));
    String grants =
        unwatched.stream()
            .map(one -> Identifiers.quote(one.warehouse))
            .map(name -> "GRANT MONITOR ON WAREHOUSE %s TO ROLE %s;".formatted(name, role))
            .collect(joining(" "));
    long spent = unwatched.stream().mapToLong(Unwatched::nanocredits).sum();
    String detail =
        ("Account %s has lately spent %s credits on %s, which Snowfence cannot watch live, so a"
                + " spike there is noticed hours late. To fix it, run: %s")
            .formatted(account, Credits.rounded(spent), names, grants);
    return unwatched.stream()
        .map(Unwatched::since)
        .min(Comparator.naturalOrder())
        .map(
            since ->
                new FindingDetails(
                    RecordKeys.digest(FindingKind.WAREHOUSE_UNWATCHED, account),
                    FindingKind.WAREHOUSE_UNWATCHED,
                    account + ": " + names,
                    ImmutableSetMultimap.of(Dimension.ACCOUNT, account),
                    since,
                    detail,
                    false,
                    true));
  }
}
