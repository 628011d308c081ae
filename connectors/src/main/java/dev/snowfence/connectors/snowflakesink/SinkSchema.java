package dev.snowfence.connectors.snowflakesink;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.snowfence.connectors.snowflake.ResultRow;
import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.connectors.snowflake.SnowflakeSession;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.errors.UserError;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The user's schema, for one round of writing. The round signs SINK_PROGRESS, and each of its
 * statements works only while that signature stands. So a statement that arrives late, from a
 * process that was paused or has died, cannot undo a later round's work.
 */
final class SinkSchema {
  /**
   * How far a table has come.
   *
   * @param offsets the next in each partition of that topic
   * @param caughtUp when the table last had every record, or was empty
   */
  record TableOffsets(String topicId, List<Long> offsets, Instant caughtUp) {}

  private final SnowflakeSession session;
  private final String schema;
  private final String progress;
  private final String signature = UUID.randomUUID().toString();

  SinkSchema(SnowflakeSession session, List<String> schema) {
    this.session = session;
    this.schema = Identifiers.quote(schema);
    progress = this.schema + ".SINK_PROGRESS";
  }

  /** Takes the schema over from any earlier round, and returns its checkpoints by table. */
  Map<String, TableOffsets> sign(String usageTopicId) {
    execute(
        """
        CREATE TABLE IF NOT EXISTS %s (TABLE_NAME VARCHAR PRIMARY KEY, USAGE_TOPIC_ID VARCHAR,
          WRITER VARCHAR, TOPIC_ID VARCHAR, NEXT_OFFSETS VARCHAR, WRITTEN_AT TIMESTAMP_LTZ)
        """
            .formatted(progress));
    List<@Nullable String> values = new ArrayList<>();
    SnowflakeSinkTables.ALL.forEach(
        table -> values.addAll(List.of(table.name, usageTopicId, signature)));
    update(
        """
        MERGE INTO %s T
        USING (SELECT * FROM (VALUES %s) AS V (TABLE_NAME, USAGE_TOPIC_ID, WRITER)) S
        ON T.TABLE_NAME = S.TABLE_NAME
        WHEN MATCHED AND T.USAGE_TOPIC_ID = S.USAGE_TOPIC_ID THEN UPDATE SET WRITER = S.WRITER
        WHEN NOT MATCHED THEN INSERT (TABLE_NAME, USAGE_TOPIC_ID, WRITER)
          VALUES (S.TABLE_NAME, S.USAGE_TOPIC_ID, S.WRITER)
        """
            .formatted(
                progress,
                SnowflakeSinkTables.ALL.stream().map(table -> "(?,?,?)").collect(joining(","))),
        values);
    return checkpoints(usageTopicId);
  }

  private Map<String, TableOffsets> checkpoints(String usageTopicId) {
    List<ResultRow> rows;
    try {
      rows = session.rows("SELECT * FROM " + progress);
    } catch (SnowflakeException e) {
      throw failure(e);
    }
    Map<String, TableOffsets> checkpoints = new HashMap<>();
    for (ResultRow row : rows) {
      if (!usageTopicId.equals(row.text("USAGE_TOPIC_ID"))) {
        throw new UserError(
            "It was filled from another Snowfence's topics, and may hold history that these lack. Choose another schema, or drop all its tables.");
      }
      String topicId = row.text("TOPIC_ID");
      if (topicId != null) {
        List<Long> offsets =
            Splitter.on(' ')
                .splitToStream(requireNonNull(row.text("NEXT_OFFSETS")))
                .map(Long::valueOf)
                .toList();
        checkpoints.put(
            requireNonNull(row.text("TABLE_NAME")),
            new TableOffsets(topicId, offsets, requireNonNull(row.instant("WRITTEN_AT"))));
      }
    }
    return checkpoints;
  }

  /** None if there is no such table. */
  Set<String> columnsOf(SinkTable<?> table) {
    try {
      return session.rows("DESCRIBE TABLE " + name(table)).stream()
          .map(row -> requireNonNull(row.text("NAME")))
          .collect(Collectors.toSet());
    } catch (SnowflakeException e) {
      if (e.lacksPrivilege()) {
        return Set.of();
      }
      throw failure(e);
    }
  }

  void create(SinkTable<?> table) {
    execute(table.create(name(table)));
  }

  void addColumns(SinkTable<?> table, Set<String> existing) {
    table.addColumns(name(table), existing).forEach(this::execute);
  }

  void empty(SinkTable<?> table) {
    update("DELETE FROM " + name(table) + " WHERE " + signed(), List.of(table.name, signature));
  }

  void merge(SinkTable<?> table, MergeBatch batch) {
    List<@Nullable String> values = batch.values();
    values.addAll(List.of(table.name, signature));
    update(table.merge(name(table), batch.size(), signed()), values);
  }

  /** Fails if the signature is gone, when what came before may have had no effect. */
  void save(SinkTable<?> table, TableOffsets checkpoint) {
    String offsets = checkpoint.offsets.stream().map(Object::toString).collect(joining(" "));
    long saved =
        update(
            "UPDATE %s SET TOPIC_ID = ?, NEXT_OFFSETS = ?, WRITTEN_AT = TO_TIMESTAMP_LTZ(CAST(? AS BIGINT), 3) WHERE TABLE_NAME = ? AND WRITER = ?"
                .formatted(progress),
            List.of(
                checkpoint.topicId,
                offsets,
                Long.toString(checkpoint.caughtUp.toEpochMilli()),
                table.name,
                signature));
    if (saved == 0) {
      throw new UserError("Another process has taken over the writing.");
    }
  }

  private String signed() {
    return "EXISTS (SELECT 1 FROM %s P WHERE P.TABLE_NAME = ? AND P.WRITER = ?)"
        .formatted(progress);
  }

  private String name(SinkTable<?> table) {
    return schema + "." + table.name;
  }

  private void execute(String sql) {
    try {
      session.execute(sql);
    } catch (SnowflakeException e) {
      throw failure(e);
    }
  }

  @CanIgnoreReturnValue
  private long update(String sql, List<? extends @Nullable String> values) {
    try {
      return session.update(sql, values);
    } catch (SnowflakeException e) {
      throw failure(e);
    }
  }

  private static UserError failure(SnowflakeException cause) {
    boolean ungranted = cause.lacksPrivilege() || cause.lacksWarehouse();
    return new UserError(
        cause.getMessage()
            + (ungranted
                ? " Its role needs USAGE on the warehouse, database and schema, and CREATE TABLE on the schema."
                : ""));
  }
}
