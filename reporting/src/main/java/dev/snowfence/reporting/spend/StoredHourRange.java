package dev.snowfence.reporting.spend;

import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.UtcDays;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/** The first and the last of an account's stored hours. */
public record StoredHourRange(String account, long firstMs, long lastMs) {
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

  public static List<StoredHourRange> read(DatabaseSession session) {
    return read(session, Sql.ALWAYS.text());
  }

  /** Of the rows of warehouse_hours that meet a condition, for each account that has any. */
  public static List<StoredHourRange> read(DatabaseSession session, String condition) {
    List<StoredHourRange> accounts = new ArrayList<>();
    session.forEach(
        Sql.of(ENDS.formatted(condition)),
        row -> {
          if (row.getObject(2) != null) {
            accounts.add(new StoredHourRange(row.getString(1), row.getLong(2), row.getLong(3)));
          }
        });
    return accounts;
  }

  /** Of any account. With no hours, it is in 1970. */
  public static LocalDate lastDay(DatabaseSession session) {
    return UtcDays.of(session.number(Sql.of("SELECT MAX(hour_ms) FROM warehouse_hours")));
  }

  /** The same, of any service. */
  public static LocalDate lastDayOfBill(DatabaseSession session) {
    return UtcDays.of(
        session.number(
            Sql.of("SELECT MAX(ms) FROM (SELECT MAX(hour_ms) AS ms FROM warehouse_hours")
                .then("UNION ALL SELECT MAX(day_ms) FROM service_days")
                .then("UNION ALL SELECT MAX(hour_ms) FROM service_hours")
                .then("UNION ALL SELECT MAX(day_ms) FROM storage_days")
                .then("UNION ALL SELECT MAX(day_ms) FROM invoice_rows) AS ends")));
  }

  public static LocalDate firstDay(DatabaseSession session) {
    return UtcDays.of(session.number(Sql.of("SELECT MIN(hour_ms) FROM warehouse_hours")));
  }
}
