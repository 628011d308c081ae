package dev.snowfence.columns;

import dev.snowfence.events.AiUsageRow;
import dev.snowfence.events.AttributionRow;
import dev.snowfence.events.Labels;
import dev.snowfence.events.Origin;
import dev.snowfence.events.QueryBatch;
import dev.snowfence.events.QueryMeterRow;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.RunNotes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.kafka.common.errors.SerializationException;

/** Reads what a {@link BatchWriter} wrote. */
public final class BatchReader {
  private final ColumnReader[] columns = new ColumnReader[Column.values().length];
  private final Iterator<Origin> nextOrigins;
  private final LabelDictionary.Reader nextLabels;
  private final List<Origin> origins = new ArrayList<>();
  private final List<Labels> labelSets = new ArrayList<>();
  private final List<RunNotes> runNotes = new ArrayList<>();
  private long start;
  private long queryDuration;

  private BatchReader(QueryBatch batch) {
    Arrays.setAll(
        columns, i -> new ColumnReader(batch.getColumns().get(i), batch.getDictionaries().get(i)));
    nextOrigins = batch.getOrigins().iterator();
    nextLabels = new LabelDictionary.Reader(from(Column.LABELS).values);
  }

  /** Throws {@link SerializationException} if the batch is damaged. */
  public static List<QueryFact> read(QueryBatch batch) {
    List<QueryFact> facts = new ArrayList<>();
    try {
      for (BatchReader reader = new BatchReader(batch);
          reader.from(Column.KIND).cells.hasMore(); ) {
        facts.add(reader.next());
      }
    } catch (RuntimeException e) { // Damaged bytes fail in many ways.
      throw new SerializationException("Not a readable QueryBatch", e);
    }
    return facts;
  }

  private QueryFact next() {
    Origin origin = from(Column.ORIGIN).entry(origins, nextOrigins::next);
    String id = from(Column.QUERY_ID).requiredText();
    Labels labels = from(Column.LABELS).entry(labelSets, nextLabels::define);
    RunNotes notes = from(Column.NOTES).entry(runNotes, this::notes);
    start += from(Column.START).number();
    Instant at = Instant.ofEpochMilli(start);
    Object row =
        switch (from(Column.KIND).integer()) {
          case BatchWriter.QUERY -> query(id, labels, notes, at);
          case BatchWriter.ATTRIBUTION ->
              new AttributionRow(
                  id,
                  from(Column.ROOT_QUERY_ID).text(),
                  labels,
                  notes,
                  at,
                  Instant.ofEpochMilli(start + queryDuration + from(Column.DURATION).number()),
                  from(Column.CREDITS).number(),
                  from(Column.ACCELERATION_CREDITS).number());
          case BatchWriter.METERING ->
              new QueryMeterRow(
                  id,
                  from(Column.ROOT_QUERY_ID).text(),
                  labels,
                  notes,
                  at,
                  from(Column.CREDITS).number());
          case BatchWriter.AI_USAGE ->
              new AiUsageRow(
                  id,
                  labels,
                  notes,
                  at,
                  from(Column.FUNCTION).requiredText(),
                  from(Column.MODEL).requiredText(),
                  from(Column.CREDITS).number(),
                  from(Column.COMPLETED).number() != 0);
          default -> throw new IllegalArgumentException("An unknown kind of row");
        };
    return new QueryFact(origin, row, id, labels, notes, at);
  }

  private RunNotes notes() {
    String full = from(Column.FULL_REFRESH).text();
    return new RunNotes(
        from(Column.INVOCATION).text(),
        from(Column.CODE_HASH).text(),
        full == null ? null : Boolean.valueOf(full),
        from(Column.LABEL_CUT_OFF).number() != 0);
  }

  private QueryRow query(String id, Labels labels, RunNotes notes, Instant at) {
    queryDuration = from(Column.DURATION).number();
    return new QueryRow(
        id,
        labels,
        notes,
        QueryStatus.valueOf(from(Column.STATUS).requiredText()),
        at,
        Instant.ofEpochMilli(start + queryDuration),
        queryDuration - from(Column.NOT_EXECUTING_MS).number(),
        from(Column.QUEUED_MS).number(),
        from(Column.SIZE).text(),
        from(Column.RATE).number(),
        from(Column.CLUSTER).integer(),
        from(Column.QUERY_TYPE).text(),
        from(Column.QUERY_HASH).text(),
        from(Column.ERROR_CODE).text(),
        from(Column.BYTES_SCANNED).optional(),
        from(Column.PARTITIONS_SCANNED).optional(),
        from(Column.PARTITIONS_TOTAL).optional(),
        from(Column.SPILLED_LOCAL).optional(),
        from(Column.SPILLED_REMOTE).optional(),
        from(Column.CLOUD_CREDITS).number(),
        from(Column.SESSION_ID).text(),
        from(Column.WAREHOUSE_ID).text());
  }

  @SuppressWarnings("EnumOrdinal") // The order is the stored format.
  private ColumnReader from(Column column) {
    return columns[column.ordinal()];
  }
}
