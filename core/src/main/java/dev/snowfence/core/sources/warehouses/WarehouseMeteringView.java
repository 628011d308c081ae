package dev.snowfence.core.sources.warehouses;

import static dev.snowfence.core.rows.ViewColumn.CREDITS_USED;
import static dev.snowfence.core.rows.ViewColumn.CREDITS_USED_CLOUD_SERVICES;
import static dev.snowfence.core.rows.ViewColumn.CREDITS_USED_COMPUTE;
import static dev.snowfence.core.rows.ViewColumn.END_TIME;
import static dev.snowfence.core.rows.ViewColumn.SERVICE_TYPE;
import static dev.snowfence.core.rows.ViewColumn.START_TIME;
import static dev.snowfence.core.rows.ViewColumn.WAREHOUSE_ID;
import static dev.snowfence.core.rows.ViewColumn.WAREHOUSE_NAME;

import dev.snowfence.core.rows.RowConsistencyCheck;
import dev.snowfence.core.rows.RowValues;
import dev.snowfence.core.sources.definition.ViewDefinition;
import dev.snowfence.core.sources.definition.ViewHeader;
import dev.snowfence.events.MeterRow;
import dev.snowfence.events.Source;
import dev.snowfence.topics.RecordKeys;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** What each warehouse used in each hour. */
public final class WarehouseMeteringView {
  public static final ViewDefinition<MeterRow> DEFINITION =
      ViewDefinition.of(
              Source.WAREHOUSE_METERING_HISTORY, MeterRow.class, WarehouseMeteringView::read)
          .columns(
              WAREHOUSE_NAME,
              START_TIME,
              END_TIME,
              CREDITS_USED,
              CREDITS_USED_COMPUTE,
              CREDITS_USED_CLOUD_SERVICES)
          .orderedBy(START_TIME)
          .key(row -> RecordKeys.of(row.getHour()))
          .period(Duration.ofHours(1))
          .delay(Duration.ofHours(3))
          .finalAfter(Duration.ofHours(6)) // Cloud services come last.
          .reread(Duration.ofDays(7))
          .forDetection(row -> List.of(row.getHour()))
          .exportNeeds(WAREHOUSE_NAME, START_TIME, CREDITS_USED_COMPUTE)
          .substitute(CREDITS_USED_COMPUTE, List.of(CREDITS_USED, CREDITS_USED_CLOUD_SERVICES))
          .recognisedBy(WarehouseMeteringView::recognises)
          .build();

  private WarehouseMeteringView() {}

  private static boolean recognises(ViewHeader header) {
    boolean named = header.has(WAREHOUSE_NAME);
    if (header.isOfTheBill()) {
      return named && header.hasOneAccountsCredits() && !header.has(SERVICE_TYPE);
    }
    boolean hourly = named && header.hasAny(START_TIME, END_TIME);
    boolean metered =
        header.has(CREDITS_USED_COMPUTE)
            || (hourly && header.hasAny(CREDITS_USED, CREDITS_USED_CLOUD_SERVICES));
    return metered
        && !QueryHistoryView.recognises(header)
        && !QueryAttributionView.recognises(header);
  }

  private static MeterRow read(RowValues values) {
    Instant hour = values.hour(START_TIME);
    RowConsistencyCheck.checkHour(values, hour);
    RowConsistencyCheck.checkCredits(values, true);
    return new MeterRow(hour, values.compute(), values.cloud(), values.id(WAREHOUSE_ID));
  }
}
