package dev.snowfence.console.spend;

import dev.snowfence.connectors.database.Session;
import dev.snowfence.connectors.database.Sql;
import java.util.ArrayList;
import java.util.List;

/** The first and the last of an account's stored hours. */
public record StoredHours(String account, long firstMs, long lastMs) {
  /**
   * In this form each end is found at the end of an index, where GROUP BY would read every hour.
   */
  private static final String ENDS =
      """
      SELECT account,
        (SELECT MIN(hour_ms) FROM warehouse_hours WHERE account = known.account AND (%1$s)),
        (SELECT MAX(hour_ms) FROM warehouse_hours WHERE account = known.account AND (%1$s))
      FROM (SELECT DISTINCT account FROM warehouse_hours) AS known
      ORDER BY account""";

  public static List<StoredHours> read(Session session) {
    return read(session, Sql.ALWAYS.text());
  }

  /** Of the rows of warehouse_hours that meet a condition, for each account that has any. */
  public static List<StoredHours> read(Session session, String condition) {
    List<StoredHours> accounts = new ArrayList<>();
    session.forEach(
        Sql.of(ENDS.formatted(condition)),
        row -> {
          if (row.getObject(2) != null) {
            accounts.add(new StoredHours(row.getString(1), row.getLong(2), row.getLong(3)));
          }
        });
    return accounts;
  }
}
