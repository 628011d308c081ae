package dev.snowfence.core.sources.warehouses;

import static dev.snowfence.core.rows.RowValues.needed;
import static dev.snowfence.core.rows.RowValues.orZero;
import static dev.snowfence.core.rows.ViewColumn.END_TIME;
import static dev.snowfence.core.rows.ViewColumn.QUERY_ID;
import static dev.snowfence.core.rows.ViewColumn.QUERY_TAG;
import static dev.snowfence.core.rows.ViewColumn.ROOT_QUERY_ID;
import static dev.snowfence.core.rows.ViewColumn.START_TIME;
import static dev.snowfence.core.rows.ViewColumn.USER_NAME;
import static dev.snowfence.core.rows.ViewColumn.WAREHOUSE_NAME;

import dev.snowfence.core.rows.RowValues;
import dev.snowfence.core.rows.StatementLabels;
import dev.snowfence.core.rows.ViewColumn;
import dev.snowfence.core.sources.definition.ViewDefinition;
import dev.snowfence.core.sources.definition.ViewHeader;
import dev.snowfence.events.AttributionRow;
import dev.snowfence.events.Source;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Snowflake's own credits for a query on a standard warehouse, in one row or several. */
public final class QueryAttributionView {
  private static final ViewColumn CREDITS_ATTRIBUTED_COMPUTE =
      ViewColumn.credits("CREDITS_ATTRIBUTED_COMPUTE");
  private static final ViewColumn CREDITS_USED_QUERY_ACCELERATION =
      ViewColumn.credits("CREDITS_USED_QUERY_ACCELERATION");

  public static final ViewDefinition<AttributionRow> DEFINITION =
      ViewDefinition.of(
              Source.QUERY_ATTRIBUTION_HISTORY, AttributionRow.class, QueryAttributionView::read)
          .columns(
              QUERY_ID,
              ROOT_QUERY_ID,
              QUERY_TAG,
              USER_NAME,
              WAREHOUSE_NAME,
              START_TIME,
              END_TIME,
              CREDITS_ATTRIBUTED_COMPUTE,
              CREDITS_USED_QUERY_ACCELERATION)
          .orderedBy(END_TIME)
          .key(AttributionRow::getQueryId)
          .delay(Duration.ofHours(8))
          .forDetection(row -> List.of(row.getStartedAt(), row.getEndedAt()))
          .exportNeeds(QUERY_ID, WAREHOUSE_NAME, START_TIME, CREDITS_ATTRIBUTED_COMPUTE)
          .substitute(START_TIME, List.of(END_TIME))
          .recognisedBy(QueryAttributionView::recognises)
          .build();

  private QueryAttributionView() {}

  static boolean recognises(ViewHeader header) {
    return !header.isOfTheBill()
        && header.hasAny(
            CREDITS_ATTRIBUTED_COMPUTE, CREDITS_USED_QUERY_ACCELERATION, ROOT_QUERY_ID);
  }

  private static AttributionRow read(RowValues values) {
    String queryId = values.queryId();
    Instant start = values.time(START_TIME);
    Instant end = values.time(END_TIME);
    start = needed(START_TIME, start == null ? end : start);
    end = end == null ? start : end;
    RowValues.checkSpan(start, end);
    StatementLabels labelled = values.labels();
    return new AttributionRow(
        queryId,
        values.name(ROOT_QUERY_ID),
        labelled.labels(),
        labelled.notes(),
        start,
        end,
        needed(CREDITS_ATTRIBUTED_COMPUTE, values.nanocredits(CREDITS_ATTRIBUTED_COMPUTE)),
        orZero(values.nanocredits(CREDITS_USED_QUERY_ACCELERATION)));
  }
}
