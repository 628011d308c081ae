package dev.snowfence.core.sources;

import dev.snowfence.core.rows.QueryMetadata;
import dev.snowfence.core.rows.RowValues;
import dev.snowfence.core.rows.StatementLabels;
import dev.snowfence.core.rows.UsageFact;
import dev.snowfence.core.rows.ViewColumn;
import dev.snowfence.core.rows.ViewRow;
import dev.snowfence.core.snowflake.WarehouseRates;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns Snowflake's rows into facts, the same way for a poll and for an exported file. */
public record RowReader(Function<QueryMetadata, StatementLabels> labels, WarehouseRates rates) {
  /**
   * Read the live function's rows as QUERY_HISTORY's.
   *
   * @param observedAt the time of the sighting, up to which a running query has run
   * @return nothing for a dynamic table refresh that ran no query, or a rate that prices no credit
   * @throws BadRowException if a value is missing or impossible
   */
  public Optional<UsageFact> read(UsageView view, ViewRow row, Instant observedAt) {
    return view.definition().read(new RowValues(row, observedAt, labels, rates, false));
  }

  /** Null if the row has none that tells a warehouse from others. */
  public @Nullable String warehouseId(ViewRow row, Instant observedAt) {
    return new RowValues(row, observedAt, labels, rates, false).id(ViewColumn.WAREHOUSE_ID);
  }
}
