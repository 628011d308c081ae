package dev.snowfence.core.sources.warehouses;

import static dev.snowfence.core.rows.RowValues.orZero;
import static dev.snowfence.core.rows.ViewColumn.BYTES_SCANNED;
import static dev.snowfence.core.rows.ViewColumn.CLUSTER_NUMBER;
import static dev.snowfence.core.rows.ViewColumn.COMPILATION_TIME;
import static dev.snowfence.core.rows.ViewColumn.CREDITS_USED_CLOUD_SERVICES;
import static dev.snowfence.core.rows.ViewColumn.DATABASE_NAME;
import static dev.snowfence.core.rows.ViewColumn.END_TIME;
import static dev.snowfence.core.rows.ViewColumn.ERROR_CODE;
import static dev.snowfence.core.rows.ViewColumn.EXECUTION_STATUS;
import static dev.snowfence.core.rows.ViewColumn.EXECUTION_TIME;
import static dev.snowfence.core.rows.ViewColumn.QUERY_ID;
import static dev.snowfence.core.rows.ViewColumn.QUERY_TAG;
import static dev.snowfence.core.rows.ViewColumn.QUERY_TEXT;
import static dev.snowfence.core.rows.ViewColumn.QUERY_TYPE;
import static dev.snowfence.core.rows.ViewColumn.QUEUED_OVERLOAD_TIME;
import static dev.snowfence.core.rows.ViewColumn.QUEUED_PROVISIONING_TIME;
import static dev.snowfence.core.rows.ViewColumn.QUEUED_REPAIR_TIME;
import static dev.snowfence.core.rows.ViewColumn.ROLE_NAME;
import static dev.snowfence.core.rows.ViewColumn.SCHEMA_NAME;
import static dev.snowfence.core.rows.ViewColumn.SESSION_ID;
import static dev.snowfence.core.rows.ViewColumn.START_TIME;
import static dev.snowfence.core.rows.ViewColumn.TOTAL_ELAPSED_TIME;
import static dev.snowfence.core.rows.ViewColumn.TRANSACTION_BLOCKED_TIME;
import static dev.snowfence.core.rows.ViewColumn.USER_NAME;
import static dev.snowfence.core.rows.ViewColumn.WAREHOUSE_ID;
import static dev.snowfence.core.rows.ViewColumn.WAREHOUSE_NAME;
import static dev.snowfence.core.rows.ViewColumn.WAREHOUSE_SIZE;

import dev.snowfence.core.rows.BadRowException;
import dev.snowfence.core.rows.QueryTiming;
import dev.snowfence.core.rows.QueryTypes;
import dev.snowfence.core.rows.RowValues;
import dev.snowfence.core.rows.StatementLabels;
import dev.snowfence.core.rows.ViewColumn;
import dev.snowfence.core.snowflake.WarehouseRates;
import dev.snowfence.core.sources.definition.ViewDefinition;
import dev.snowfence.core.sources.definition.ViewHeader;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.Source;
import java.time.Duration;
import java.util.List;

/** A row for each query that has ended. The live function's rows are read in the same way. */
public final class QueryHistoryView {
  private static final ViewColumn QUERY_PARAMETERIZED_HASH =
      ViewColumn.text("QUERY_PARAMETERIZED_HASH");
  private static final ViewColumn WAREHOUSE_TYPE = ViewColumn.text("WAREHOUSE_TYPE");
  private static final ViewColumn PARTITIONS_SCANNED = ViewColumn.count("PARTITIONS_SCANNED");
  private static final ViewColumn PARTITIONS_TOTAL = ViewColumn.count("PARTITIONS_TOTAL");
  private static final ViewColumn BYTES_SPILLED_TO_LOCAL_STORAGE =
      ViewColumn.count("BYTES_SPILLED_TO_LOCAL_STORAGE");
  private static final ViewColumn BYTES_SPILLED_TO_REMOTE_STORAGE =
      ViewColumn.count("BYTES_SPILLED_TO_REMOTE_STORAGE");

  private static final int MOST_CLUSTERS = 10_000;

  public static final ViewDefinition<QueryRow> DEFINITION =
      ViewDefinition.of(Source.QUERY_HISTORY, QueryRow.class, QueryHistoryView::read)
          .columns(
              QUERY_ID,
              QUERY_TEXT,
              QUERY_TAG,
              QUERY_TYPE,
              QUERY_PARAMETERIZED_HASH,
              SESSION_ID,
              DATABASE_NAME,
              SCHEMA_NAME,
              USER_NAME,
              ROLE_NAME,
              WAREHOUSE_NAME,
              WAREHOUSE_SIZE,
              WAREHOUSE_TYPE,
              CLUSTER_NUMBER,
              EXECUTION_STATUS,
              ERROR_CODE,
              START_TIME,
              END_TIME,
              TOTAL_ELAPSED_TIME,
              COMPILATION_TIME,
              EXECUTION_TIME,
              QUEUED_PROVISIONING_TIME,
              QUEUED_REPAIR_TIME,
              QUEUED_OVERLOAD_TIME,
              TRANSACTION_BLOCKED_TIME,
              BYTES_SCANNED,
              PARTITIONS_SCANNED,
              PARTITIONS_TOTAL,
              BYTES_SPILLED_TO_LOCAL_STORAGE,
              BYTES_SPILLED_TO_REMOTE_STORAGE,
              CREDITS_USED_CLOUD_SERVICES)
          .orderedBy(END_TIME)
          .key(QueryRow::getQueryId)
          .delay(Duration.ofMinutes(45))
          .databaseRole("GOVERNANCE_VIEWER")
          .forDetection(row -> List.of(row.getStartedAt(), row.getEndedAt()))
          .exportNeeds(QUERY_ID, WAREHOUSE_NAME, START_TIME, END_TIME)
          .substitute(START_TIME, List.of(TOTAL_ELAPSED_TIME))
          .substitute(START_TIME, List.of(EXECUTION_TIME))
          .substitute(END_TIME, List.of(START_TIME, TOTAL_ELAPSED_TIME))
          .recognisedBy(QueryHistoryView::recognises)
          .build();

  private QueryHistoryView() {}

  static boolean recognises(ViewHeader header) {
    boolean ofQueries = header.has(QUERY_ID);
    boolean timed = header.hasAny(START_TIME, END_TIME);
    boolean measured = header.hasAny(EXECUTION_TIME, TOTAL_ELAPSED_TIME, WAREHOUSE_SIZE);
    return !header.isOfTheBill()
        && (measured ? ofQueries || timed : ofQueries && timed && header.has(WAREHOUSE_NAME));
  }

  private static QueryRow read(RowValues given) {
    String queryId = given.queryId();
    QueryTiming run = QueryTiming.of(given);
    RowValues values = QueryTiming.isUnfinished(run.status()) ? given.ofUnfinishedQuery() : given;
    String size = WarehouseRates.size(values.name(WAREHOUSE_SIZE));

    StatementLabels labelled = values.labels();
    return new QueryRow(
        queryId,
        labelled.labels(),
        labelled.notes(),
        run.status(),
        run.start(),
        run.end(),
        run.executionMs(),
        run.queuedMs(),
        size,
        values.rates().nanocreditsPerHour(values.warehouse(), size, values.name(WAREHOUSE_TYPE)),
        cluster(values),
        QueryTypes.of(values),
        values.name(QUERY_PARAMETERIZED_HASH),
        QueryTiming.errorCode(values),
        values.count(BYTES_SCANNED),
        values.count(PARTITIONS_SCANNED),
        values.count(PARTITIONS_TOTAL),
        values.count(BYTES_SPILLED_TO_LOCAL_STORAGE),
        values.count(BYTES_SPILLED_TO_REMOTE_STORAGE),
        orZero(values.nanocredits(CREDITS_USED_CLOUD_SERVICES)),
        values.id(SESSION_ID),
        values.id(WAREHOUSE_ID));
  }

  private static int cluster(RowValues values) {
    long cluster = orZero(values.count(CLUSTER_NUMBER));
    if (cluster > MOST_CLUSTERS) {
      throw new BadRowException(CLUSTER_NUMBER, "is " + cluster + ", which is out of range");
    }
    return (int) Math.max(1, cluster);
  }
}
