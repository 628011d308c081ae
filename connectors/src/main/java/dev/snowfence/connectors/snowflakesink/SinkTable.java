package dev.snowfence.connectors.snowflakesink;

import static java.util.stream.Collectors.joining;

import dev.snowfence.credits.Credits;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topic;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * A table that mirrors a topic, and its SQL. Every value is bound as text and cast by the
 * statement, because Snowflake would otherwise guess one type for each column of a VALUES list.
 */
final class SinkTable<V extends SpecificRecord> {
  private record Column<V>(
      String name, String type, String conversion, Function<V, @Nullable Object> cell) {}

  private static final String FROM_EPOCH_MS = "TO_TIMESTAMP_LTZ(CAST(%s AS BIGINT), 3)";

  final String name;
  final Topic<V> topic;
  private final List<Column<V>> columns = new ArrayList<>();

  SinkTable(String name, Topic<V> topic) {
    this.name = name;
    this.topic = topic;
  }

  SinkTable<V> text(String column, Function<V, @Nullable Object> cell) {
    return with(column, "VARCHAR", "%s", cell, text -> text);
  }

  SinkTable<V> count(String column, Function<V, @Nullable Long> cell) {
    return with(column, "NUMBER(38,0)", "CAST(%s AS NUMBER(38,0))", cell, count -> count);
  }

  SinkTable<V> credits(String column, Function<V, @Nullable Long> nanocredits) {
    return with(
        column,
        "NUMBER(38,9)",
        "CAST(%s AS NUMBER(38,9))",
        nanocredits,
        nano -> Credits.toDecimal(nano).toPlainString());
  }

  /** The cell is a decimal, as text. */
  SinkTable<V> money(String column, Function<V, @Nullable Object> cell) {
    return with(column, "NUMBER(38,12)", "CAST(%s AS NUMBER(38,12))", cell, amount -> amount);
  }

  /** Sent as a number, which no input format of the account's can misread. */
  SinkTable<V> time(String column, Function<V, @Nullable Instant> cell) {
    return with(column, "TIMESTAMP_LTZ", FROM_EPOCH_MS, cell, Instant::toEpochMilli);
  }

  SinkTable<V> day(String column, Function<V, @Nullable LocalDate> cell) {
    return with(
        column,
        "DATE",
        "TO_DATE(" + FROM_EPOCH_MS + ")",
        cell,
        day -> day.atStartOfDay().toInstant(ZoneOffset.UTC).toEpochMilli());
  }

  SinkTable<V> json(String column, Function<V, @Nullable Object> cell) {
    return with(column, "VARIANT", "PARSE_JSON(%s)", cell, json -> json);
  }

  private <T> SinkTable<V> with(
      String column,
      String type,
      String conversion,
      Function<V, @Nullable T> cell,
      Function<T, Object> sent) {
    Function<V, @Nullable Object> bound =
        record -> {
          T value = cell.apply(record);
          return value == null ? null : sent.apply(value);
        };
    columns.add(new Column<>(column, type, conversion, bound));
    return this;
  }

  String create(String fullName) {
    return "CREATE TABLE IF NOT EXISTS %s (ROW_KEY VARCHAR PRIMARY KEY, %s)"
        .formatted(fullName, each(column -> column.name + " " + column.type));
  }

  /** For a table that an earlier release made, and that has only these columns. */
  List<String> addColumns(String fullName, Set<String> existing) {
    return columns.stream()
        .filter(column -> !existing.contains(column.name))
        .map(
            column ->
                "ALTER TABLE %s ADD COLUMN %s %s".formatted(fullName, column.name, column.type))
        .toList();
  }

  /**
   * What {@link #merge} binds for one record, or for a deletion. The key is a digest, so that a
   * schema with a case-insensitive collation cannot take two keys for one.
   */
  List<@Nullable String> row(String key, @Nullable V record) {
    List<@Nullable String> row = new ArrayList<>();
    row.add(RecordKeys.digest(key));
    row.add(record == null ? "delete" : "keep");
    for (Column<V> column : columns) {
      Object value = record == null ? null : column.cell.apply(record);
      row.add(value == null ? null : value.toString());
    }
    return row;
  }

  /** It changes nothing unless the condition holds. No two rows may have one key. */
  String merge(String fullName, int rows, String condition) {
    String marks = "(" + String.join(",", Collections.nCopies(columns.size() + 2, "?")) + ")";
    return """
        MERGE INTO %1$s T
        USING (
          SELECT V.ROW_KEY, V.CHANGE_TYPE, %2$s
          FROM (VALUES %3$s) AS V (ROW_KEY, CHANGE_TYPE, %4$s)
          WHERE %5$s
        ) S ON T.ROW_KEY = S.ROW_KEY
        WHEN MATCHED AND S.CHANGE_TYPE = 'delete' THEN DELETE
        WHEN MATCHED THEN UPDATE SET %6$s
        WHEN NOT MATCHED AND S.CHANGE_TYPE = 'keep' THEN INSERT (ROW_KEY, %4$s) VALUES (S.ROW_KEY, %7$s)
        """
        .formatted(
            fullName,
            each(column -> column.conversion.formatted("V." + column.name) + " AS " + column.name),
            String.join(",", Collections.nCopies(rows, marks)),
            each(Column::name),
            condition,
            each(column -> column.name + " = S." + column.name),
            each(column -> "S." + column.name));
  }

  private String each(Function<Column<V>, String> part) {
    return columns.stream().map(part).collect(joining(", "));
  }
}
