package dev.snowfence.reporting.advice;

import dev.snowfence.core.snowflake.Identifiers;
import java.util.List;

/** Figures for sentences, and settings as they must be typed. */
public final class AdviceText {
  private AdviceText() {}

  public static String time(long millis) {
    long seconds = Math.round(millis / 1000.0);
    if (seconds < 120) {
      return seconds + " s";
    }
    long minutes = Math.round(seconds / 60.0);
    return minutes < 120 ? minutes + " min" : Math.round(minutes / 60.0) + " h";
  }

  static String percent(long part, long whole) {
    return Math.round(100.0 * part / Math.max(1, whole)) + "%";
  }

  static String alterWarehouse(String name, String property, Object value) {
    return "ALTER WAREHOUSE %s SET %s = %s;".formatted(Identifiers.quote(name), property, value);
  }

  /** The table's name is as written in SQL, but may come from a comment, so it is quoted afresh. */
  static String alterTable(String table, String property, String value) {
    return "ALTER DYNAMIC TABLE %s SET %s = %s;"
        .formatted(Identifiers.quote(Identifiers.path(table)), property, value);
  }

  /** A Jinja string, whose text dbt puts into USE WAREHOUSE as it stands. */
  static String dbtWarehouse(String name) {
    return "'" + Identifiers.write(List.of(name)).replace("\\", "\\\\").replace("'", "\\'") + "'";
  }
}
