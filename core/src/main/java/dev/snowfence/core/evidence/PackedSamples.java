package dev.snowfence.core.evidence;

import static java.util.Objects.requireNonNullElse;

import dev.snowfence.columns.LabelDictionary;
import dev.snowfence.columns.PackedReader;
import dev.snowfence.columns.PackedWriter;
import dev.snowfence.events.Labels;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.RunNotes;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.state.QuerySample;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.function.ObjIntConsumer;

/**
 * The samples of queries that began and ended in one hour, in columns. Nearly every query of a
 * small workload is one, so it keeps only what an explanation or a command reads. A row that is
 * read back has no times but its length, and no queueing, cluster, error, session, invocation or
 * local spill.
 */
final class PackedSamples {
  private static final QueryStatus[] STATUSES = QueryStatus.values();

  private final LabelDictionary.Writer dictionary = new LabelDictionary.Writer();
  private final PackedWriter ids = new PackedWriter();
  private final PackedWriter labels = new PackedWriter();

  /** What is much the same for all of an hour's queries. */
  private final PackedWriter kinds = new PackedWriter();

  private final PackedWriter figures = new PackedWriter();
  private int lastPosition;

  /** In the order of their positions. */
  @SuppressWarnings("EnumOrdinal") // State is rebuilt when its form changes.
  void add(int position, QuerySample sample) {
    QueryRow row = sample.getRow();
    ids.putText(row.getQueryId());
    dictionary.putLabels(labels, row.getLabels());
    dictionary.putLabels(labels, requireNonNullElse(sample.getInheritedLabels(), row.getLabels()));
    kinds.putLong(position - lastPosition);
    lastPosition = position;
    kinds.putLong(row.getStatus().ordinal());
    kinds.putLong(row.getNanocreditsPerHour());
    Boolean fullRefresh = row.getNotes().getFullRefresh();
    kinds.putOptional(fullRefresh == null ? null : fullRefresh ? 1L : 0L);
    kinds.putOptional(row.getPartitionsTotal());
    kinds.putOptional(row.getBytesSpilledRemote());
    dictionary.putText(kinds, row.getSize());
    dictionary.putText(kinds, row.getQueryType());
    dictionary.putText(kinds, row.getNotes().getCodeHash());
    dictionary.putText(kinds, sample.getRefreshAction());
    // Only an untagged user's statements are known by their hashes.
    dictionary.putText(
        kinds, row.getLabels().getWorkloadKind() == WorkloadKind.USER ? row.getQueryHash() : null);
    figures.putLong(row.getExecutionMs());
    figures.putOptional(row.getBytesScanned());
    figures.putOptional(row.getPartitionsScanned());
  }

  ByteBuffer toBytes() {
    PackedWriter block = new PackedWriter();
    dictionary.writeTo(block);
    List.of(ids, labels, kinds, figures).forEach(block::putColumn);
    return block.toBytes();
  }

  /** Gives each sample with its position. */
  static void read(ByteBuffer bytes, ObjIntConsumer<QuerySample> samples) {
    if (!bytes.hasRemaining()) {
      return;
    }
    PackedReader block = new PackedReader(bytes);
    LabelDictionary.Reader dictionary = new LabelDictionary.Reader(block);
    PackedReader ids = block.getColumn();
    PackedReader labels = block.getColumn();
    PackedReader kinds = block.getColumn();
    PackedReader figures = block.getColumn();
    for (int position = 0; ids.hasMore(); ) {
      Labels own = dictionary.getLabels(labels);
      Labels inherited = dictionary.getLabels(labels);
      position += kinds.getInt();
      QueryStatus status = STATUSES[kinds.getInt()];
      long rate = kinds.getLong();
      Long fullRefresh = kinds.getOptional();
      Long partitions = kinds.getOptional();
      Long spilled = kinds.getOptional();
      String size = dictionary.getText(kinds);
      String type = dictionary.getText(kinds);
      RunNotes notes =
          new RunNotes(
              null,
              dictionary.getText(kinds),
              fullRefresh == null ? null : fullRefresh == 1,
              false);
      String refreshAction = dictionary.getText(kinds);
      QueryRow row =
          QueryRow.newBuilder()
              .setQueryId(ids.getText())
              .setLabels(own)
              .setNotes(notes)
              .setStatus(status)
              .setStartedAt(Instant.EPOCH)
              .setEndedAt(Instant.EPOCH)
              .setExecutionMs(figures.getLong())
              .setSize(size)
              .setNanocreditsPerHour(rate)
              .setQueryType(type)
              .setQueryHash(dictionary.getText(kinds))
              .setBytesScanned(figures.getOptional())
              .setPartitionsScanned(figures.getOptional())
              .setPartitionsTotal(partitions)
              .setBytesSpilledRemote(spilled)
              .build();
      samples.accept(
          new QuerySample(
              row, inherited.equals(own) ? null : inherited, refreshAction, null, 0L, 0L, null),
          position);
    }
  }
}
