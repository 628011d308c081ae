package dev.snowfence.reporting.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import dev.snowfence.reporting.database.DatabaseSession;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What a batch of a compacted topic comes to: the last value of each key, and the keys deleted. */
record CompactedBatch<V>(Map<String, V> values, List<String> deleted) {
  static final String KEY = "record_key";

  /** A value with its key, in the form that its table has, and the ids of its labels. */
  record Labelled<K, V>(K key, LabelSetWriter.Ids ids, V value) {}

  static <V> CompactedBatch<V> of(List<MirroredRecord<V>> changes) {
    CompactedBatch<V> latest = new CompactedBatch<>(new LinkedHashMap<>(), new ArrayList<>());
    for (MirroredRecord<V> change : changes) {
      V value = change.value();
      if (value == null) {
        latest.values.remove(change.key());
        latest.deleted.add(change.key());
      } else {
        latest.values.put(change.key(), value);
      }
    }
    return latest;
  }

  <R> CompactedBatch<R> map(Function<V, R> change) {
    return new CompactedBatch<>(
        new LinkedHashMap<>(Maps.transformValues(values, change::apply)), deleted);
  }

  /** Stands for a key in the large tables. */
  static long hash(String key) {
    return Hashing.farmHashFingerprint64().hashBytes(key.getBytes(UTF_8)).asLong();
  }

  /** A table whose primary key is the record's key, and any further columns. */
  static <V> TableMapping<Map.Entry<String, V>> keyedTable(String name, String... more) {
    return new TableMapping<Map.Entry<String, V>>(name, String.join(", ", Lists.asList(KEY, more)))
        .with(KEY, Map.Entry::getKey);
  }

  static <K, V> TableMapping<Labelled<K, V>> table(String name, String primaryKey) {
    return new TableMapping<Labelled<K, V>>(name, primaryKey)
        .with("label_set", row -> row.ids.labelSet())
        .with("dag_run_id", row -> row.ids.dagRunId());
  }

  /** Keeps a row for each key. */
  void writeTo(DatabaseSession session, TableMapping<Map.Entry<String, V>> table) {
    table.delete(session, deleted);
    table.upsert(session, values.entrySet());
  }

  /** Replaces all the rows of each key, of which a value may have any number. */
  <R> void writeTo(
      DatabaseSession session,
      TableMapping<Map.Entry<String, R>> table,
      Function<V, List<R>> rowsOf) {
    List<Map.Entry<String, R>> rows = new ArrayList<>();
    values.forEach(
        (key, value) -> rowsOf.apply(value).forEach(row -> rows.add(Map.entry(key, row))));
    table.delete(session, deleted);
    table.delete(session, values.keySet());
    table.upsert(session, rows);
  }

  <K> List<Labelled<K, V>> labelled(
      DatabaseSession session,
      LabelSetWriter sets,
      Function<String, K> keys,
      Function<V, LabelSetWriter.Ids> ids) {
    List<Labelled<K, V>> rows = new ArrayList<>(values.size());
    values.forEach(
        (key, value) -> rows.add(new Labelled<>(keys.apply(key), ids.apply(value), value)));
    sets.store(session);
    return rows;
  }
}
