package dev.snowfence.reporting.spend;

/** Each query's credits hour by hour, as in the view query_hours, with what the query did. */
public final class QueryHours {
  /** To follow FROM. The column queries is 1 in a query's first hour, and 0 in its others. */
  public static final String TABLE =
      """
      (SELECT %1$s, hour_ms, queries, nanocredits, estimated_nanocredits FROM queries WHERE hours = 1
      UNION ALL
      SELECT %1$s, part.hour_ms, part.queries, part.nanocredits, part.estimated_nanocredits
      FROM query_parts AS part CROSS JOIN queries AS whole
      WHERE whole.id_prefix = part.id_prefix AND whole.key_hash = part.key_hash AND hours > 1
      ) AS each_hour"""
          .formatted(
              "label_set, dag_run_id, query_id, query_hash, execution_ms, bytes_scanned,"
                  + " partitions_scanned, partitions_total, bytes_spilled_local, bytes_spilled_remote");

  private QueryHours() {}
}
