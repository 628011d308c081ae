package dev.snowfence.reporting.print;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row of the database by column name, for reports that show it much as it is. */
public record StoredRow(Map<String, @Nullable Object> values) {

  public static StoredRow of(ResultSet row) throws SQLException {
    ResultSetMetaData columns = row.getMetaData();
    Map<String, @Nullable Object> values = new HashMap<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      Object value = row.getObject(i);
      values.put(columns.getColumnLabel(i), value instanceof Number n ? n.longValue() : value);
    }
    return new StoredRow(values);
  }

  public @Nullable Object get(String column) {
    return values.get(column);
  }

  public long number(String column) {
    return (Long) requireNonNull(get(column));
  }

  public String text(String column) {
    return (String) requireNonNull(get(column));
  }

  /** An enum's name, as reports spell it. */
  public String word(String column) {
    return text(column).toLowerCase(Locale.ROOT);
  }

  public @Nullable Instant time(String column) {
    return get(column) instanceof Long ms ? Instant.ofEpochMilli(ms) : null;
  }
}
