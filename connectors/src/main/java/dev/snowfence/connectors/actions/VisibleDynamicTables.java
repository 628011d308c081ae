package dev.snowfence.connectors.actions;

import com.google.common.collect.Comparators;
import dev.snowfence.connectors.snowflake.ShownDynamicTable;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.topics.ActionDeadlines;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The dynamic tables that the actuator's role can see, by their names in three parts. */
public record VisibleDynamicTables(
    ActuatorSnowflakeClient live, Map<List<String>, ShownDynamicTable> shown) {
  /** The sources of an incremental table or a stream must have a retention, counted in days. */
  public static final Duration SHORTEST_RETENTION = Duration.ofDays(1);

  /** For a late release, and for the refresh that follows it. */
  public static final Duration RETENTION_MARGIN = Duration.ofHours(2);

  public static final Duration SHORTEST_PAUSE = Duration.ofMinutes(15);

  public static VisibleDynamicTables read(ActuatorSnowflakeClient live)
      throws ActionRefusedException {
    Map<List<String>, ShownDynamicTable> shown = new LinkedHashMap<>();
    live.rows("SHOW DYNAMIC TABLES IN ACCOUNT").stream()
        .map(ShownDynamicTable::new)
        .forEach(table -> shown.put(table.path(), table));
    return new VisibleDynamicTables(live, shown);
  }

  public static String alter(List<String> path, String change) {
    return "ALTER DYNAMIC TABLE " + Identifiers.quote(path) + " " + change;
  }

  public ShownDynamicTable get(List<String> path) throws ActionRefusedException {
    ShownDynamicTable table = shown.get(path);
    if (table == null) {
      throw ActionRefusedException.failure(
          "There is no dynamic table %s, or the actuator cannot see it. %s"
              .formatted(Identifiers.quote(path), live.advice(ActuatorGrant.onDynamicTable(path))));
    }
    return table;
  }

  /** These tables and all in sight that read them, which Snowflake suspends along with them. */
  List<ShownDynamicTable> withDownstream(List<ShownDynamicTable> tables)
      throws ActionRefusedException {
    if (tables.isEmpty()) {
      return tables;
    }
    return new DynamicTableGraph(live)
        .withDownstream(tables.stream().map(ShownDynamicTable::path).toList()).stream()
            .map(shown::get)
            .filter(Objects::nonNull)
            .toList();
  }

  /**
   * When these tables must be refreshing again, if they stop now. A table whose sources have lost
   * the changes since its last refresh has to be recreated. One that is suspended counts too, as it
   * could not be resumed meanwhile.
   */
  public static Instant mustResumeBy(List<ShownDynamicTable> tables, Instant now)
      throws ActionRefusedException {
    Instant deadline = now.plus(ActionDeadlines.LONGEST_TABLE_ACTION);
    for (ShownDynamicTable table : tables) {
      Instant since = table.needsChangesSince();
      if (since == null) {
        continue;
      }
      Instant lost =
          since.plus(Comparators.max(SHORTEST_RETENTION, table.lag().orElse(Duration.ZERO)));
      // One that is past this already is not being scheduled, or has a longer retention.
      if (lost.isAfter(now)) {
        deadline = Comparators.min(deadline, lost.minus(RETENTION_MARGIN));
      }
      if (deadline.isBefore(now.plus(SHORTEST_PAUSE))) {
        throw ActionRefusedException.failure(
            "It would hold up %s, which was last refreshed at %s. Its sources may keep their changes only until %s, and it would then have to be recreated."
                .formatted(table.name(), since, lost));
      }
    }
    return deadline;
  }
}
