package dev.snowfence.connectors.views;

import dev.snowfence.connectors.labels.LabelKeys;
import dev.snowfence.connectors.labels.LabelReader;
import dev.snowfence.core.rows.BadRowException;
import dev.snowfence.core.rows.ViewColumn;
import dev.snowfence.core.rows.ViewRow;
import dev.snowfence.core.snowflake.WarehouseRates;
import dev.snowfence.core.sources.RowReader;
import dev.snowfence.core.sources.UsageView;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;

/** A row of a view, with each cell as text. */
final class TextRow implements ViewRow {
  private static final Instant SEEN = Instant.parse("2026-11-10T00:00:00Z");
  private static final RowReader READER =
      new RowReader(new LabelReader(LabelKeys.DEFAULT)::read, WarehouseRates.LIST);

  private final UsageView view;
  private final Map<String, String> cells = new HashMap<>();

  TextRow(UsageView view) {
    this.view = view;
  }

  /** It took ten minutes. */
  static TextRow query() {
    return new TextRow(UsageView.QUERY_HISTORY)
        .with(ViewColumn.QUERY_ID, "q")
        .with(ViewColumn.WAREHOUSE_NAME, "ETL")
        .with(ViewColumn.START_TIME, "2026-10-20T10:00:00Z")
        .with(ViewColumn.END_TIME, "2026-10-20T10:10:00Z");
  }

  static TextRow meter(UsageView view) {
    return new TextRow(view)
        .with(ViewColumn.WAREHOUSE_NAME, "ETL")
        .with(ViewColumn.SERVICE_TYPE, "PIPE")
        .with(ViewColumn.START_TIME, "2026-10-20T10:00:00Z")
        .with(ViewColumn.CREDITS_USED_COMPUTE, "4");
  }

  TextRow with(ViewColumn column, String cell) {
    return with(column.name(), cell);
  }

  TextRow with(String column, String cell) {
    cells.put(column, cell);
    return this;
  }

  <T extends SpecificRecord> T read(Class<T> type) {
    return type.cast(READER.read(view, this, SEEN).orElseThrow().value());
  }

  @Override
  public String text(ViewColumn column) {
    return cells.get(column.name());
  }

  @Override
  public Instant instant(ViewColumn column) {
    return text(column) == null ? null : Instant.parse(text(column));
  }

  @Override
  public BigDecimal decimal(ViewColumn column) {
    try {
      return text(column) == null ? null : new BigDecimal(text(column));
    } catch (NumberFormatException e) {
      throw new BadRowException(column, "is not a number");
    }
  }
}
