package dev.snowfence.core.sources.warehouses;

import static dev.snowfence.core.rows.ViewColumn.CREDITS_USED;
import static dev.snowfence.core.rows.ViewColumn.CREDITS_USED_CLOUD_SERVICES;
import static dev.snowfence.core.rows.ViewColumn.CREDITS_USED_COMPUTE;
import static dev.snowfence.core.rows.ViewColumn.QUERY_ID;
import static dev.snowfence.core.rows.ViewColumn.QUERY_METERING_HOUR;
import static dev.snowfence.core.rows.ViewColumn.QUERY_TAG;
import static dev.snowfence.core.rows.ViewColumn.ROLE_NAME;
import static dev.snowfence.core.rows.ViewColumn.ROOT_QUERY_ID;
import static dev.snowfence.core.rows.ViewColumn.USER_NAME;
import static dev.snowfence.core.rows.ViewColumn.WAREHOUSE_NAME;

import dev.snowfence.core.rows.RowConsistencyCheck;
import dev.snowfence.core.rows.RowValues;
import dev.snowfence.core.rows.StatementLabels;
import dev.snowfence.core.sources.definition.ViewDefinition;
import dev.snowfence.core.sources.definition.ViewHeader;
import dev.snowfence.events.QueryMeterRow;
import dev.snowfence.events.Source;
import dev.snowfence.topics.RecordKeys;
import java.time.Duration;
import java.util.List;

/** A row for each hour of a query on an adaptive warehouse, which Standard edition lacks. */
public final class QueryMeteringView {
  public static final ViewDefinition<QueryMeterRow> DEFINITION =
      ViewDefinition.of(Source.QUERY_METERING_HISTORY, QueryMeterRow.class, QueryMeteringView::read)
          .columns(
              QUERY_ID,
              ROOT_QUERY_ID,
              QUERY_TAG,
              USER_NAME,
              ROLE_NAME,
              WAREHOUSE_NAME,
              QUERY_METERING_HOUR,
              CREDITS_USED,
              CREDITS_USED_COMPUTE,
              CREDITS_USED_CLOUD_SERVICES)
          .orderedBy(QUERY_METERING_HOUR)
          .key(row -> RecordKeys.of(row.getQueryId(), row.getHour()))
          .period(Duration.ofHours(1))
          .delay(Duration.ofHours(1))
          .finalAfter(Duration.ofHours(1))
          .optional()
          .forDetection(row -> List.of(row.getHour()))
          .exportNeeds(QUERY_ID, WAREHOUSE_NAME, QUERY_METERING_HOUR, CREDITS_USED_COMPUTE)
          .substitute(CREDITS_USED_COMPUTE, List.of(CREDITS_USED, CREDITS_USED_CLOUD_SERVICES))
          .recognisedBy(QueryMeteringView::recognises)
          .build();

  private QueryMeteringView() {}

  static boolean recognises(ViewHeader header) {
    return !header.isOfTheBill()
        && (header.has(QUERY_METERING_HOUR)
            || (header.has(QUERY_ID) && header.has(CREDITS_USED_COMPUTE)));
  }

  private static QueryMeterRow read(RowValues values) {
    RowConsistencyCheck.checkCredits(values, true);
    StatementLabels labelled = values.labels();
    return new QueryMeterRow(
        values.queryId(),
        values.name(ROOT_QUERY_ID),
        labelled.labels(),
        labelled.notes(),
        values.hour(QUERY_METERING_HOUR),
        values.compute());
  }
}
