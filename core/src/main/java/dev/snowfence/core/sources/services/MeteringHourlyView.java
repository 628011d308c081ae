package dev.snowfence.core.sources.services;

import static dev.snowfence.core.rows.ViewColumn.CREDITS_USED;
import static dev.snowfence.core.rows.ViewColumn.CREDITS_USED_CLOUD_SERVICES;
import static dev.snowfence.core.rows.ViewColumn.CREDITS_USED_COMPUTE;
import static dev.snowfence.core.rows.ViewColumn.DATABASE_NAME;
import static dev.snowfence.core.rows.ViewColumn.END_TIME;
import static dev.snowfence.core.rows.ViewColumn.ENTITY_ID;
import static dev.snowfence.core.rows.ViewColumn.NAME;
import static dev.snowfence.core.rows.ViewColumn.SCHEMA_NAME;
import static dev.snowfence.core.rows.ViewColumn.SERVICE_TYPE;
import static dev.snowfence.core.rows.ViewColumn.START_TIME;

import dev.snowfence.core.rows.RowConsistencyCheck;
import dev.snowfence.core.rows.RowValues;
import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.core.sources.definition.ViewDefinition;
import dev.snowfence.core.sources.definition.ViewHeader;
import dev.snowfence.events.Itemisation;
import dev.snowfence.events.ServiceHourRow;
import dev.snowfence.events.Source;
import dev.snowfence.topics.RecordKeys;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** What each service used in each hour, by object where Snowflake names one. */
public final class MeteringHourlyView {
  /**
   * One row for each entity and hour. An entity is known by its id, so that a rename adds nothing,
   * or else by its name. Warehouses are read apart.
   */
  private static final String SERVICE_HOURS =
      """
      (SELECT SERVICE_TYPE, START_TIME, ENTITY_ID, MAX(NAME) AS NAME,
         CASE WHEN MIN(DATABASE_NAME) = MAX(DATABASE_NAME) THEN MAX(DATABASE_NAME) END AS DATABASE_NAME,
         CASE WHEN MIN(SCHEMA_NAME) = MAX(SCHEMA_NAME) THEN MAX(SCHEMA_NAME) END AS SCHEMA_NAME,
         MAX(END_TIME) AS END_TIME, SUM(CREDITS_USED) AS CREDITS_USED,
         SUM(CREDITS_USED_COMPUTE) AS CREDITS_USED_COMPUTE,
         SUM(CREDITS_USED_CLOUD_SERVICES) AS CREDITS_USED_CLOUD_SERVICES
       FROM (SELECT M.*, CASE WHEN ENTITY_ID IS NULL THEN NAME END AS NAME_WITHOUT_ID
         FROM SNOWFLAKE.ACCOUNT_USAGE.METERING_HISTORY M WHERE SERVICE_TYPE <> 'WAREHOUSE_METERING') ENTITIES
       GROUP BY SERVICE_TYPE, START_TIME, ENTITY_ID, NAME_WITHOUT_ID) SERVICE_HOURS""";

  public static final ViewDefinition<ServiceHourRow> DEFINITION =
      ViewDefinition.of(Source.METERING_HISTORY, ServiceHourRow.class, MeteringHourlyView::read)
          .columns(
              SERVICE_TYPE,
              ENTITY_ID,
              NAME,
              DATABASE_NAME,
              SCHEMA_NAME,
              START_TIME,
              END_TIME,
              CREDITS_USED,
              CREDITS_USED_COMPUTE,
              CREDITS_USED_CLOUD_SERVICES)
          .from(SERVICE_HOURS)
          .orderedBy(START_TIME)
          .key(MeteringHourlyView::key)
          .period(Duration.ofHours(1))
          .delay(Duration.ofHours(3))
          .finalAfter(Duration.ofHours(12)) // Snowpipe Streaming comes last.
          .reread(Duration.ofDays(7))
          .forDetection(row -> List.of(row.getHour()))
          .exportNeeds(SERVICE_TYPE, START_TIME, CREDITS_USED_COMPUTE, CREDITS_USED)
          .substitute(CREDITS_USED_COMPUTE, List.of(CREDITS_USED, CREDITS_USED_CLOUD_SERVICES))
          .substitute(CREDITS_USED, List.of(CREDITS_USED_COMPUTE, CREDITS_USED_CLOUD_SERVICES))
          .recognisedBy(MeteringHourlyView::recognises)
          .build();

  private MeteringHourlyView() {}

  static String key(ServiceHourRow row) {
    return RecordKeys.of(row.getHour(), row.getService(), row.getItemisedBy(), row.getEntity());
  }

  private static boolean recognises(ViewHeader header) {
    return MeteringDailyView.recognises(header) && header.hasAny(START_TIME, ENTITY_ID);
  }

  private static ServiceHourRow read(RowValues values) {
    Instant hour = values.hour(START_TIME);
    RowConsistencyCheck.checkHour(values, hour);
    RowConsistencyCheck.checkCredits(values, false);
    String service = values.service();
    String name = values.name(NAME);
    boolean named = name != null && ServiceNames.namesAnObject(service, name);
    String id = values.id(ENTITY_ID);
    if (id == null) {
      id = values.name(ENTITY_ID);
    }
    return new ServiceHourRow(
        service,
        hour,
        values.compute(),
        values.cloud(),
        named ? name : null,
        values.name(DATABASE_NAME),
        values.name(SCHEMA_NAME),
        Source.METERING_HISTORY,
        Itemisation.ENTITY_ID,
        RecordKeys.of(id, id == null ? name : null));
  }
}
