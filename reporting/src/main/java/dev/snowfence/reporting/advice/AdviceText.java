package dev.snowfence.reporting.advice;

import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.reporting.advice.replay.Schedule;
import dev.snowfence.reporting.advice.usage.UsagePeriod;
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

  static String defaultWarehouse(String user, String warehouse) {
    return "ALTER USER %s SET DEFAULT_WAREHOUSE = %s;"
        .formatted(Identifiers.quote(user), Identifiers.quote(warehouse));
  }

  static Change cron(Schedule.Cron cron) {
    return Change.of(Change.Format.CRON, cron.toString())
        .explained(
            "Set it where the job is scheduled. It is in UTC. Keep any limit on its days and hours.");
  }

  static String queueing(long addedWaitMs, UsagePeriod period) {
    return addedWaitMs < 1000
        ? "That adds no queueing."
        : "That adds %s of queueing a day, summed over all queries."
            .formatted(time(Math.max(1000, addedWaitMs / period.days())));
  }

  /** A Jinja string, whose text dbt puts into USE WAREHOUSE as it stands. */
  static String dbtWarehouse(String name) {
    return "'" + Identifiers.write(List.of(name)).replace("\\", "\\\\").replace("'", "\\'") + "'";
  }
}
