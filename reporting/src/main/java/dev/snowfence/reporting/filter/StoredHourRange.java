package dev.snowfence.reporting.filter;

import com.google.common.collect.Range;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The first and the last of an account's stored hours. */
public record StoredHourRange(String account, long firstMs, long lastMs) {
  /**
   * In this form each account and end is looked up in an index, where GROUP BY would read every
   * hour.
   */
  private static final String ENDS =
      """
      WITH RECURSIVE known (account) AS (
        SELECT MIN(account) FROM warehouse_hours
        UNION ALL
        SELECT (SELECT MIN(account) FROM warehouse_hours WHERE account > known.account)
        FROM known WHERE account IS NOT NULL)
      SELECT account,
        (SELECT MIN(hour_ms) FROM warehouse_hours WHERE account = known.account AND (%1$s)),
        (SELECT MAX(hour_ms) FROM warehouse_hours WHERE account = known.account AND (%1$s))
      FROM known WHERE account IS NOT NULL ORDER BY account""";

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
    return endOfBill(session, "MAX").orElse(LocalDate.EPOCH);
  }

  /** From the first to the last day with any service's usage, if there is any. */
  public static Optional<Range<LocalDate>> daysOfBill(DatabaseSession session) {
    return endOfBill(session, "MIN").map(first -> Range.closed(first, lastDayOfBill(session)));
  }

  private static Optional<LocalDate> endOfBill(DatabaseSession session, String aggregate) {
    String end =
        """
        SELECT %1$s(ms) FROM (SELECT %1$s(hour_ms) AS ms FROM warehouse_hours
          UNION ALL SELECT %1$s(day_ms) FROM service_days
          UNION ALL SELECT %1$s(hour_ms) FROM service_hours
          UNION ALL SELECT %1$s(day_ms) FROM storage_days
          UNION ALL SELECT %1$s(day_ms) FROM invoice_rows) AS ends""";
    long ms = session.number(Sql.of(end.formatted(aggregate)));
    return ms == 0 ? Optional.empty() : Optional.of(UtcDays.of(ms));
  }

  public static LocalDate firstDay(DatabaseSession session) {
    return UtcDays.of(session.number(Sql.of("SELECT MIN(hour_ms) FROM warehouse_hours")));
  }
}
