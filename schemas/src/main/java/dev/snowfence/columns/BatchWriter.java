package dev.snowfence.columns;

import dev.snowfence.events.AiUsageRow;
import dev.snowfence.events.AttributionRow;
import dev.snowfence.events.Origin;
import dev.snowfence.events.QueryBatch;
import dev.snowfence.events.QueryMeterRow;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.RunNotes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Lays rows out in columns. A query's rows follow each other, so their id and times repeat. */
public final class BatchWriter {
  static final int QUERY = 0;
  static final int ATTRIBUTION = 1;
  static final int METERING = 2;
  static final int AI_USAGE = 3;

  private final ColumnWriter[] columns =
      Stream.generate(ColumnWriter::new).limit(Column.values().length).toArray(ColumnWriter[]::new);
  private final List<Origin> origins = new ArrayList<>();
  private final LabelDictionary.Writer labels = new LabelDictionary.Writer();
  private long lastStart;
  private long queryDuration;

  private BatchWriter() {}

  /** The rows of each id keep their order. */
  public static QueryBatch write(List<QueryFact> facts) {
    List<QueryFact> byId = new ArrayList<>(facts);
    byId.sort(Comparator.comparing(QueryFact::id));
    BatchWriter writer = new BatchWriter();
    byId.forEach(writer::add);
    return writer.finish();
  }

  private void add(QueryFact fact) {
    if (to(Column.ORIGIN).entry(fact.origin())) {
      origins.add(fact.origin());
    }
    to(Column.QUERY_ID).text(fact.id());
    if (to(Column.LABELS).entry(fact.labels())) {
      labels.define(fact.labels());
    }
    if (to(Column.NOTES).entry(fact.notes())) {
      add(fact.notes());
    }
    to(Column.START).number(fact.start().toEpochMilli() - lastStart);
    lastStart = fact.start().toEpochMilli();
    if (fact.row() instanceof QueryRow row) {
      add(row);
    } else if (fact.row() instanceof AttributionRow row) {
      to(Column.KIND).number(ATTRIBUTION);
      to(Column.ROOT_QUERY_ID).text(row.getRootQueryId());
      to(Column.DURATION).number(row.getEndedAt().toEpochMilli() - lastStart - queryDuration);
      to(Column.CREDITS).number(row.getNanocredits());
      to(Column.ACCELERATION_CREDITS).number(row.getAccelerationNanocredits());
    } else if (fact.row() instanceof QueryMeterRow row) {
      to(Column.KIND).number(METERING);
      to(Column.ROOT_QUERY_ID).text(row.getRootQueryId());
      to(Column.CREDITS).number(row.getNanocredits());
    } else {
      AiUsageRow row = (AiUsageRow) fact.row();
      to(Column.KIND).number(AI_USAGE);
      to(Column.FUNCTION).text(row.getFunction());
      to(Column.MODEL).text(row.getModel());
      to(Column.CREDITS).number(row.getNanocredits());
      to(Column.COMPLETED).number(row.getCompleted() ? 1 : 0);
    }
  }

  private void add(RunNotes notes) {
    Boolean full = notes.getFullRefresh();
    to(Column.INVOCATION).text(notes.getInvocation());
    to(Column.CODE_HASH).text(notes.getCodeHash());
    to(Column.FULL_REFRESH).text(full == null ? null : full.toString());
    to(Column.LABEL_CUT_OFF).number(notes.getLabelCutOff() ? 1 : 0);
  }

  private void add(QueryRow row) {
    queryDuration = row.getEndedAt().toEpochMilli() - lastStart;
    to(Column.KIND).number(QUERY);
    to(Column.DURATION).number(queryDuration);
    to(Column.STATUS).text(row.getStatus().name());
    to(Column.NOT_EXECUTING_MS).number(queryDuration - row.getExecutionMs());
    to(Column.QUEUED_MS).number(row.getQueuedMs());
    to(Column.SIZE).text(row.getSize());
    to(Column.RATE).number(row.getNanocreditsPerHour());
    to(Column.CLUSTER).number(row.getCluster());
    to(Column.QUERY_TYPE).text(row.getQueryType());
    to(Column.QUERY_HASH).text(row.getQueryHash());
    to(Column.ERROR_CODE).text(row.getErrorCode());
    to(Column.BYTES_SCANNED).optional(row.getBytesScanned());
    to(Column.PARTITIONS_SCANNED).optional(row.getPartitionsScanned());
    to(Column.PARTITIONS_TOTAL).optional(row.getPartitionsTotal());
    to(Column.SPILLED_LOCAL).optional(row.getBytesSpilledLocal());
    to(Column.SPILLED_REMOTE).optional(row.getBytesSpilledRemote());
    to(Column.CLOUD_CREDITS).number(row.getCloudNanocredits());
    to(Column.SESSION_ID).text(row.getSessionId());
    to(Column.WAREHOUSE_ID).text(row.getWarehouseId());
  }

  @SuppressWarnings("EnumOrdinal") // The order is the stored format.
  private ColumnWriter to(Column column) {
    return columns[column.ordinal()];
  }

  private QueryBatch finish() {
    labels.writeTo(to(Column.LABELS).values);
    List<ByteBuffer> cells = new ArrayList<>();
    List<ByteBuffer> dictionaries = new ArrayList<>();
    for (ColumnWriter column : columns) {
      cells.add(column.cells.toBytes());
      dictionaries.add(column.values.toBytes());
    }
    return new QueryBatch(origins, dictionaries, cells);
  }
}
