package dev.snowfence.reporting.findings;

import com.google.common.collect.ImmutableSetMultimap;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.topics.RecordKeys;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/**
 * Notices one Snowflake account that is stored under two names, which doubles every total. Two real
 * accounts agree in a few quiet hours at most, so most of the hours that both have must agree.
 */
final class DuplicateAccountRule {
  private static final int LEAST_EQUAL_HOURS = 3;

  /** How many warehouse-hours each pair of accounts has in common, and in how many they agree. */
  private static final String PAIRS =
      """
      SELECT a.account AS first_account, b.account AS second_account, MIN(hour_ms) AS since_ms,
        COUNT(*) AS hours,
        COUNT(*) FILTER (WHERE a.queries = b.queries AND a.nanocredits = b.nanocredits) AS equal_hours
      FROM shared AS a JOIN shared AS b USING (warehouse, hour_ms)
      WHERE a.account < b.account GROUP BY 1, 2""";

  private DuplicateAccountRule() {}

  static List<FindingDetails> judge(DatabaseSession session, SpendFilter days) {
    return session.list(
        Sql.of("WITH shared AS MATERIALIZED (")
            .then("SELECT account, warehouse, hour_ms, queries, nanocredits FROM warehouse_hours")
            .then("WHERE nanocredits > 0 AND warehouse IN (SELECT warehouse FROM label_sets")
            .then("GROUP BY warehouse HAVING COUNT(DISTINCT account) > 1) AND")
            .then(days.onHours())
            .then(") SELECT * FROM (" + PAIRS + ") AS pairs")
            .then("WHERE equal_hours >= ? AND 2 * equal_hours > hours", LEAST_EQUAL_HOURS)
            .then("ORDER BY since_ms, first_account, second_account"),
        DuplicateAccountRule::details);
  }

  private static FindingDetails details(ResultSet pair) throws SQLException {
    String first = pair.getString("first_account");
    String second = pair.getString("second_account");
    String detail =
        ("Accounts %s and %s have the very same queries and credits in %,d of the %,d warehouse-hours that both have,"
                + " so totals count that spend twice. If they are one account, join them under the name that you keep,"
                + " as in: snowfence accounts rename %s %s --merge")
            .formatted(
                first, second, pair.getLong("equal_hours"), pair.getLong("hours"), first, second);
    return new FindingDetails(
        RecordKeys.digest(FindingKind.DUPLICATE_ACCOUNT, first, second),
        FindingKind.DUPLICATE_ACCOUNT,
        first + ", " + second,
        ImmutableSetMultimap.of(Dimension.ACCOUNT, first, Dimension.ACCOUNT, second),
        DatabaseSession.time(pair, "since_ms"),
        detail,
        false,
        true);
  }
}
