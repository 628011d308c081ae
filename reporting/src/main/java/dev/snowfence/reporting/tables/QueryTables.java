package dev.snowfence.reporting.tables;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Range;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.events.Amount;
import dev.snowfence.events.QueryCost;
import dev.snowfence.events.QueryHour;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.RefreshRow;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.DictionaryTable;
import dev.snowfence.reporting.database.PackedText;
import dev.snowfence.topics.RecordKeys;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes the tables behind the view queries: a row for each query, and one for each hour of those
 * that touch several. One serves one batch.
 */
final class QueryTables {
  private static final String KEY = "place, query_key";

  /** A record's key: its account and warehouse, and the query's id. */
  private record Key(DictionaryTable.Entry place, PackedText id) implements Comparable<Key> {
    @Override
    public int compareTo(Key other) {
      return place == other.place
          ? id.compareTo(other.id)
          : Long.compare(place.id(), other.place.id());
    }
  }

  private record Query(
      Key key, LabelSetWriter.Ids labels, DictionaryTable.Entry traits, QueryCost cost) {
    QueryRow row() {
      return cost.getQuery();
    }
  }

  private record Part(Key query, QueryHour hour) {}

  /** The ids of an hour that have one form. */
  private record HourOfKeys(long hour, boolean arePacked) {}

  private static final ImmutableList<String> TRAITS =
      ImmutableList.of(
          "hash",
          "queries",
          "hours",
          "first_hour_after_ms",
          "status",
          "warehouse_size",
          "nanocredits_per_hour",
          "cluster_number",
          "query_type",
          "error_code",
          "code_hash",
          "full_refresh",
          "refresh_action",
          "target_lag_seconds",
          "unkeyed_id");

  private static final TableMapping<Query> ROWS =
      new TableMapping<Query>("query_rows", KEY)
          .with("place", query -> query.key.place.id())
          .with("query_key", query -> query.key.id)
          .with("label_set", query -> query.labels.labelSet())
          .with("dag_run_id", query -> query.labels.dagRunId())
          .with("traits", query -> query.traits.id())
          .with(
              "elapsed_ms",
              query ->
                  query.row().getEndedAt().toEpochMilli()
                      - query.row().getStartedAt().toEpochMilli())
          .with("packed_hash", query -> pack(query.row().getQueryHash(), PackedText::hash))
          .with(
              "packed_invocation",
              query -> pack(query.row().getNotes().getInvocation(), PackedText::uuid))
          .withFields(
              Amount.getClassSchema(),
              query -> query.cost.getAmount(),
              "nanocredits, estimated_nanocredits, cloud_nanocredits, acceleration_nanocredits, ai_nanocredits")
          .withFields(
              QueryRow.getClassSchema(),
              Query::row,
              """
              started_at_ms, execution_ms, queued_ms, bytes_scanned, partitions_scanned,
              partitions_total, bytes_spilled_local, bytes_spilled_remote""");

  private static final TableMapping<Part> PARTS =
      new TableMapping<Part>("query_hour_parts", KEY + ", hour_ms")
          .with("place", part -> part.query.place.id())
          .with("query_key", part -> part.query.id)
          .with("hour_ms", part -> part.hour.getHour())
          .withAmount(part -> part.hour().getAmount());

  /** A range only widens, so it still holds what it held. */
  private static final String WIDEN_RANGE =
      """
      INSERT INTO query_key_ranges AS known VALUES (?, ?, ?, ?) ON CONFLICT (hour_ms, packed) DO UPDATE SET
      first_key = CASE WHEN excluded.first_key < known.first_key THEN excluded.first_key ELSE known.first_key END,
      last_key = CASE WHEN excluded.last_key > known.last_key THEN excluded.last_key ELSE known.last_key END""";

  private final DictionaryTable places =
      new DictionaryTable("query_places", "id", List.of("key_prefix"));
  private final DictionaryTable traits = new DictionaryTable("query_traits", "id", TRAITS);
  private final Map<List<@Nullable Object>, DictionaryTable.Entry> knownTraits = new HashMap<>();

  private QueryTables() {}

  static void apply(
      DatabaseSession session, LabelSetWriter sets, List<MirroredRecord<QueryCost>> changes) {
    new QueryTables().write(session, sets, CompactedBatch.of(changes));
  }

  private void write(
      DatabaseSession session, LabelSetWriter sets, CompactedBatch<QueryCost> latest) {
    List<Query> queries = new ArrayList<>(latest.values().size());
    latest
        .values()
        .forEach(
            (key, cost) ->
                queries.add(
                    new Query(
                        key(key),
                        sets.ids(
                            cost.getAccount(), cost.getWarehouse(), cost.getQuery().getLabels()),
                        traitsOf(key, cost),
                        cost)));
    List<Key> gone = latest.deleted().stream().map(this::key).toList();
    sets.store(session);
    places.store(session);
    traits.store(session);

    queries.sort(Comparator.comparing(Query::key)); // Rows in order fill their pages.
    delete(session, "query_rows", gone);
    ROWS.upsert(session, queries);
    widenRanges(session, queries);

    List<Key> outdated = new ArrayList<>(gone);
    List<Part> parts = new ArrayList<>();
    for (Query query : queries) {
      if (query.cost.getHours().size() > 1) {
        outdated.add(query.key);
        query.cost.getHours().forEach(hour -> parts.add(new Part(query.key, hour)));
      }
    }
    delete(session, "query_hour_parts", outdated);
    PARTS.upsert(session, parts);
  }

  private Key key(String recordKey) {
    String prefix = recordKey.substring(0, recordKey.lastIndexOf('/') + 1);
    return new Key(places.entry(List.of(prefix)), PackedText.uuid(idIn(recordKey)));
  }

  private static String idIn(String recordKey) {
    return RecordKeys.unescape(recordKey.substring(recordKey.lastIndexOf('/') + 1));
  }

  /** In the order of {@link #TRAITS}. A key that was too long is a digest, which lacks the id. */
  private DictionaryTable.Entry traitsOf(String recordKey, QueryCost cost) {
    QueryRow row = cost.getQuery();
    RefreshRow refresh = cost.getRefresh();
    long startMs = row.getStartedAt().toEpochMilli();
    return knownTraits.computeIfAbsent(
        Arrays.asList(
            cost.getAmount().getQueries(),
            Math.max(1, cost.getHours().size()),
            cost.getHours().isEmpty()
                ? 0
                : cost.getHours().get(0).getHour().toEpochMilli()
                    - (startMs - startMs % EpochHours.MILLIS),
            row.getStatus(),
            row.getSize(),
            row.getNanocreditsPerHour(),
            row.getCluster(),
            row.getQueryType(),
            row.getErrorCode(),
            row.getNotes().getCodeHash(),
            row.getNotes().getFullRefresh(),
            refresh == null ? null : refresh.getAction(),
            refresh == null ? null : refresh.getTargetLagSeconds(),
            idIn(recordKey).equals(row.getQueryId()) ? null : row.getQueryId()),
        traits::hashedEntry);
  }

  private static void widenRanges(DatabaseSession session, List<Query> queries) {
    Map<HourOfKeys, Range<PackedText>> ranges = new HashMap<>();
    for (Query query : queries) {
      List<Instant> times =
          new ArrayList<>(List.of(query.row().getStartedAt(), query.row().getEndedAt()));
      query.cost.getHours().forEach(part -> times.add(part.getHour()));
      Range<PackedText> own = Range.singleton(query.key.id);
      long previous = Long.MIN_VALUE;
      for (Instant time : times) {
        long hour = EpochHours.of(time);
        if (hour != previous) {
          ranges.merge(new HourOfKeys(hour, query.key.id.isPacked()), own, Range::span);
        }
        previous = hour;
      }
    }
    List<List<?>> rows = new ArrayList<>();
    ranges.forEach(
        (of, keys) ->
            rows.add(
                List.of(
                    EpochHours.start(of.hour),
                    of.arePacked,
                    keys.lowerEndpoint(),
                    keys.upperEndpoint())));
    session.batch(WIDEN_RANGE, rows);
  }

  private static @Nullable PackedText pack(
      @Nullable String text, Function<String, PackedText> form) {
    return text == null ? null : form.apply(text);
  }

  private static void delete(DatabaseSession session, String table, List<Key> keys) {
    session.batch(
        "DELETE FROM " + table + " WHERE place = ? AND query_key = ?",
        keys.stream().<List<?>>map(key -> List.of(key.place.id(), key.id)).toList());
  }
}
