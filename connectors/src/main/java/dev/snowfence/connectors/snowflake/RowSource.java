package dev.snowfence.connectors.snowflake;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Runs queries in Snowflake. */
public interface RowSource {
  /** Streams the result's rows to the handler. Each {@code ?} takes the next of the times. */
  void query(String sql, List<Instant> times, Consumer<ResultRow> handler)
      throws SnowflakeException;

  /** For a result that is small enough to hold. */
  default List<ResultRow> rows(String sql) throws SnowflakeException {
    List<ResultRow> rows = new ArrayList<>();
    query(sql, List.of(), rows::add);
    return rows;
  }
}
