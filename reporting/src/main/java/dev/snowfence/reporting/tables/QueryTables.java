package dev.snowfence.reporting.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import dev.snowfence.events.QueryCost;
import dev.snowfence.events.QueryHour;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.RefreshRow;
import dev.snowfence.events.RunNotes;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.tables.CompactedBatch.Labelled;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Writes queries: one row each, and a row for each hour of those that touch several. */
final class QueryTables {
  private static final String KEY = "id_prefix, key_hash";

  /**
   * A record's key in a third of its room. A query id begins with its minute, so new queries go to
   * the end of the index, however large that is. Other ids are stored as surely, but more slowly.
   */
  record Key(long idPrefix, long hash) {
    static Key of(String key) {
      byte[] id = key.substring(key.lastIndexOf('/') + 1).getBytes(UTF_8);
      return new Key(Longs.fromByteArray(Arrays.copyOf(id, Long.BYTES)), CompactedBatch.hash(key));
    }

    List<?> values() {
      return List.of(idPrefix, hash);
    }
  }

  private record Part(Key query, QueryHour hour) {}

  private static final TableMapping<Labelled<Key, QueryCost>> QUERIES =
      CompactedBatch.<Key, QueryCost>table("queries", KEY)
          .with("id_prefix", row -> row.key().idPrefix)
          .with("key_hash", row -> row.key().hash)
          .with("hour_ms", row -> firstHour(row.value()))
          .with("hours", row -> Math.max(1, row.value().getHours().size()))
          .withAmount(row -> row.value().getAmount())
          .withFields(
              QueryRow.getClassSchema(),
              row -> row.value().getQuery(),
              """
              query_id, status, started_at_ms, ended_at_ms, execution_ms, queued_ms,
              size AS warehouse_size, nanocredits_per_hour, cluster AS cluster_number,
              query_type, query_hash, error_code, bytes_scanned, partitions_scanned,
              partitions_total, bytes_spilled_local, bytes_spilled_remote""")
          .withFields(
              RunNotes.getClassSchema(),
              row -> row.value().getQuery().getNotes(),
              "invocation, code_hash, full_refresh")
          .withFields(
              RefreshRow.getClassSchema(),
              row -> row.value().getRefresh(),
              "action AS refresh_action, target_lag_seconds");

  private static final TableMapping<Part> PARTS =
      new TableMapping<Part>("query_parts", KEY + ", hour_ms")
          .with("id_prefix", part -> part.query.idPrefix)
          .with("key_hash", part -> part.query.hash)
          .with("hour_ms", part -> part.hour.getHour())
          .withAmount(part -> part.hour().getAmount());

  private QueryTables() {}

  static void apply(
      DatabaseSession session, LabelSetWriter sets, List<TopicChange<QueryCost>> changes) {
    CompactedBatch<QueryCost> latest = CompactedBatch.of(changes);
    List<Labelled<Key, QueryCost>> queries =
        latest.labelled(
            Key::of,
            cost -> sets.ids(cost.getAccount(), cost.getWarehouse(), cost.getQuery().getLabels()));
    List<Key> gone = latest.deleted().stream().map(Key::of).toList();
    delete(session, "queries", gone);
    QUERIES.upsert(session, queries);

    List<Key> outdated = new ArrayList<>(gone);
    List<Part> parts = new ArrayList<>();
    for (Labelled<Key, QueryCost> query : queries) {
      if (query.value().getHours().size() > 1) {
        outdated.add(query.key());
        query.value().getHours().forEach(hour -> parts.add(new Part(query.key(), hour)));
      }
    }
    delete(session, "query_parts", outdated);
    PARTS.upsert(session, parts);
  }

  private static void delete(DatabaseSession session, String table, List<Key> keys) {
    session.batch(
        "DELETE FROM " + table + " WHERE id_prefix = ? AND key_hash = ?",
        keys.stream().<List<?>>map(Key::values).toList());
  }

  private static Instant firstHour(QueryCost cost) {
    return cost.getHours().isEmpty()
        ? cost.getQuery().getStartedAt().truncatedTo(ChronoUnit.HOURS)
        : cost.getHours().get(0).getHour();
  }
}
