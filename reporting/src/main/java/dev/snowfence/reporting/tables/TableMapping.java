package dev.snowfence.reporting.tables;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Collections2;
import com.google.common.collect.Iterables;
import dev.snowfence.events.Amount;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/** How a value is written to a table: each column's name beside where its value comes from. */
public final class TableMapping<T> {
  private static final int KEYS_PER_DELETE = 1000;

  final String name;
  private final List<String> primaryKey;
  private final List<String> columns = new ArrayList<>();
  private final List<Field<T>> fields = new ArrayList<>();

  public interface Field<T> {
    @Nullable Object of(T value);
  }

  TableMapping(String name, String primaryKey) {
    this.name = name;
    this.primaryKey = Splitter.on(", ").splitToList(primaryKey);
  }

  public TableMapping<T> with(String column, Field<T> field) {
    columns.add(column);
    fields.add(field);
    return this;
  }

  /**
   * Adds columns that copy an Avro record's fields, and are null where the record is. A column has
   * its field's name, with _ms after that of a time. Write any other as "field AS column".
   */
  TableMapping<T> withFields(
      Schema schema, Function<T, @Nullable IndexedRecord> record, String names) {
    for (String name : Splitter.on(',').trimResults().split(names)) {
      List<String> parts = Splitter.on(" AS ").splitToList(name);
      String source = parts.get(0);
      Schema.Field field =
          schema.getField(
              schema.getField(source) == null ? source.replaceFirst("_ms$", "") : source);
      int position = requireNonNull(field, name).pos();
      columns.add(Iterables.getLast(parts));
      fields.add(
          row -> {
            IndexedRecord values = record.apply(row);
            return values == null ? null : values.get(position);
          });
    }
    return this;
  }

  TableMapping<T> withAmount(Function<T, Amount> amount) {
    return withFields(
        Amount.getClassSchema(),
        amount::apply,
        "queries, nanocredits, estimated_nanocredits, cloud_nanocredits, acceleration_nanocredits,"
            + " ai_nanocredits");
  }

  public void upsert(DatabaseSession session, Collection<T> rows) {
    if (rows.isEmpty()) {
      return;
    }
    List<String> marks = new ArrayList<>();
    List<Field<T>> bound = new ArrayList<>();
    List<Field<T>> key = new ArrayList<>();
    // Setting a column of the key, even to itself, would have the index rewritten.
    StringJoiner changes = new StringJoiner(", ");
    for (int i = 0; i < columns.size(); i++) {
      Field<T> field = fields.get(i);
      Optional<String> literal = Optional.empty();
      if (primaryKey.contains(columns.get(i))) {
        key.add(field);
      } else {
        literal = literal(field, rows);
        changes.add(columns.get(i) + " = excluded." + columns.get(i));
      }
      marks.add(literal.orElse("?"));
      if (literal.isEmpty()) {
        bound.add(field);
      }
    }
    Collection<T> distinct = session.joinsBatchedRows() ? lastOfEach(rows, key) : rows;
    session.batch(
        "INSERT INTO %s (%s) VALUES (%s) ON CONFLICT (%s) DO UPDATE SET %s"
            .formatted(
                name,
                String.join(", ", columns),
                String.join(", ", marks),
                String.join(", ", primaryKey),
                changes),
        Collections2.transform(distinct, row -> values(row, bound)));
  }

  private Collection<T> lastOfEach(Collection<T> rows, List<Field<T>> key) {
    Map<List<?>, T> last = new LinkedHashMap<>();
    rows.forEach(row -> last.put(values(row, key), row));
    return last.values();
  }

  /** By the first column of the primary key. */
  void delete(DatabaseSession session, Collection<String> keys) {
    for (List<String> some : Iterables.partition(keys, KEYS_PER_DELETE)) {
      delete(session, Sql.in(primaryKey.get(0), some));
    }
  }

  void delete(DatabaseSession session, Sql where) {
    session.update("DELETE FROM " + name + " WHERE " + where.text(), where.parameters().toArray());
  }

  private List<@Nullable Object> values(T row, List<Field<T>> some) {
    @Nullable Object[] values = new Object[some.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = some.get(i).of(row);
    }
    return Arrays.asList(values);
  }

  /** A number or null that every row has is written out, as binding takes a third of the time. */
  private Optional<String> literal(Field<T> field, Collection<T> rows) {
    Object first = field.of(rows.iterator().next());
    if (first != null && !(first instanceof Long)) {
      return Optional.empty();
    }
    for (T row : rows) {
      if (!Objects.equals(first, field.of(row))) {
        return Optional.empty();
      }
    }
    return Optional.of(String.valueOf(first));
  }
}
