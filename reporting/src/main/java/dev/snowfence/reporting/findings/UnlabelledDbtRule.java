package dev.snowfence.reporting.findings;

import com.google.common.collect.ImmutableSetMultimap;
import dev.snowfence.credits.Credits;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.topics.NodeTypes;
import dev.snowfence.topics.RecordKeys;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Notices dbt builds that name no model, so that no model's cost or baseline has them. */
final class UnlabelledDbtRule {

  /** A weekly job must not end the finding between its runs. */
  private static final Duration LINGER = Duration.ofDays(8);

  /** Fewer may be a person trying out SQL that dbt compiled. */
  private static final int LEAST_STATEMENTS = 3;

  private UnlabelledDbtRule() {}

  /** One finding for each account. */
  static List<FindingDetails> judge(DatabaseSession session, SpendFilter days, Instant now) {
    return session.list(
        Sql.of(
                "SELECT account, SUM(queries) AS statements, SUM(nanocredits) AS nanocredits,"
                    + " MIN(hour_ms) AS first_ms, MAX(hour_ms) AS last_ms,"
                    + " MIN(user_name) AS user_name, COUNT(DISTINCT user_name) AS users"
                    + " FROM hourly_costs JOIN label_sets ON id = label_set WHERE node_type = ? AND",
                NodeTypes.UNLABELLED)
            .then(days.onHours())
            .then("GROUP BY account HAVING SUM(queries) >= " + LEAST_STATEMENTS),
        row -> details(row, now));
  }

  private static FindingDetails details(ResultSet row, Instant now) throws SQLException {
    String account = row.getString("account");
    long users = row.getLong("users");
    String detail =
        ("In account %s, %,d statements look like dbt's but name no model, so their %s credits are"
                + " in no model's cost or baseline.%s Before dbt-snowflake 1.10, dbt puts its comment"
                + " first, where Snowflake drops it. Upgrade, or set 'query-comment: {append: true}'"
                + " in dbt_project.yml. A comment of your own must hold node_id.")
            .formatted(
                account,
                row.getLong("statements"),
                Credits.rounded(row.getLong("nanocredits")),
                users == 0
                    ? ""
                    : " They were run by %s%s."
                        .formatted(row.getString("user_name"), users > 1 ? " and others" : ""));
    return new FindingDetails(
        RecordKeys.digest(FindingKind.DBT_UNLABELLED, account),
        FindingKind.DBT_UNLABELLED,
        account,
        ImmutableSetMultimap.of(Dimension.ACCOUNT, account),
        DatabaseSession.time(row, "first_ms"),
        detail,
        false,
        DatabaseSession.time(row, "last_ms").plus(LINGER).isAfter(now));
  }
}
