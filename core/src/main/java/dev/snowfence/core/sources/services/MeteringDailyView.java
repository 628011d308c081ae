package dev.snowfence.core.sources.services;

import static dev.snowfence.core.rows.RowValues.needed;
import static dev.snowfence.core.rows.ViewColumn.CREDITS_BILLED;
import static dev.snowfence.core.rows.ViewColumn.CREDITS_USED;
import static dev.snowfence.core.rows.ViewColumn.CREDITS_USED_CLOUD_SERVICES;
import static dev.snowfence.core.rows.ViewColumn.CREDITS_USED_COMPUTE;
import static dev.snowfence.core.rows.ViewColumn.SERVICE_TYPE;
import static dev.snowfence.core.rows.ViewColumn.USAGE_DATE;
import static dev.snowfence.core.rows.ViewColumn.WAREHOUSE_NAME;
import static java.util.Objects.requireNonNullElse;

import dev.snowfence.core.rows.RowConsistencyCheck;
import dev.snowfence.core.rows.RowValues;
import dev.snowfence.core.sources.definition.ViewDefinition;
import dev.snowfence.core.sources.definition.ViewHeader;
import dev.snowfence.events.ServiceDayRow;
import dev.snowfence.events.Source;
import dev.snowfence.topics.RecordKeys;
import java.time.Duration;
import java.util.List;

/** What Snowflake billed for each service on each day. */
public final class MeteringDailyView {
  public static final ViewDefinition<ServiceDayRow> DEFINITION =
      ViewDefinition.of(Source.METERING_DAILY_HISTORY, ServiceDayRow.class, MeteringDailyView::read)
          .columns(
              SERVICE_TYPE,
              USAGE_DATE,
              CREDITS_USED,
              CREDITS_USED_COMPUTE,
              CREDITS_USED_CLOUD_SERVICES,
              CREDITS_BILLED)
          .orderedBy(USAGE_DATE)
          .key(row -> RecordKeys.of(row.getDay(), row.getService()))
          .period(Duration.ofDays(1))
          .delay(Duration.ofHours(3))
          .finalAfter(Duration.ofHours(12)) // Snowpipe Streaming comes last.
          .reread(Duration.ofDays(7))
          .pollInterval(Duration.ofHours(6))
          .exportNeeds(SERVICE_TYPE, USAGE_DATE, CREDITS_USED_COMPUTE, CREDITS_USED, CREDITS_BILLED)
          .substitute(CREDITS_USED_COMPUTE, List.of(CREDITS_USED, CREDITS_USED_CLOUD_SERVICES))
          .substitute(CREDITS_USED, List.of(CREDITS_USED_COMPUTE, CREDITS_USED_CLOUD_SERVICES))
          .recognisedBy(MeteringDailyView::recognises)
          .build();

  private MeteringDailyView() {}

  static boolean recognises(ViewHeader header) {
    return header.isOfTheBill() && header.hasOneAccountsCredits() && !header.has(WAREHOUSE_NAME);
  }

  private static ServiceDayRow read(RowValues values) {
    RowConsistencyCheck.checkCredits(values, false);
    long compute = values.compute();
    // Snowflake's own sum has more than nine decimals, so it may round otherwise than its parts.
    long used = requireNonNullElse(values.nanocredits(CREDITS_USED), compute + values.cloud());
    long billed = needed(CREDITS_BILLED, values.nanocredits(CREDITS_BILLED));
    RowConsistencyCheck.checkBilled(billed, used);
    return new ServiceDayRow(values.service(), values.day(USAGE_DATE), compute, used, billed);
  }
}
