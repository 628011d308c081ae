package dev.snowfence.columns;

/**
 * The columns of a batch, in their stored order. Batches are kept for ever, so a new column goes
 * last, and a batch that lacks it must read as its default.
 */
enum Column {
  KIND,
  ORIGIN,
  QUERY_ID,
  LABELS,
  NOTES,
  INVOCATION,
  CODE_HASH,
  FULL_REFRESH,
  LABEL_CUT_OFF,
  START,
  DURATION,
  STATUS,
  NOT_EXECUTING_MS,
  QUEUED_MS,
  SIZE,
  RATE,
  CLUSTER,
  QUERY_TYPE,
  QUERY_HASH,
  ERROR_CODE,
  BYTES_SCANNED,
  PARTITIONS_SCANNED,
  PARTITIONS_TOTAL,
  SPILLED_LOCAL,
  SPILLED_REMOTE,
  CLOUD_CREDITS,
  SESSION_ID,
  WAREHOUSE_ID,
  ROOT_QUERY_ID,
  CREDITS,
  ACCELERATION_CREDITS,
  FUNCTION,
  MODEL,
  COMPLETED
}
