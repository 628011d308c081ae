package dev.snowfence.core.evidence;

import dev.snowfence.columns.LabelDictionary;
import dev.snowfence.columns.PackedReader;
import dev.snowfence.columns.PackedWriter;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.events.Labels;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.RunNotes;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.state.QuerySample;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;

/**
 * The samples of one day's queries that began and ended in one hour, in columns. Nearly every query
 * of a small workload is one, so it keeps only what an explanation or a command reads. A row that
 * is read back has no times but its length, and no queueing, cluster, error, session, invocation or
 * local spill.
 */
public final class PackedSamples {
  private static final QueryStatus[] STATUSES = QueryStatus.values();

  private final LabelDictionary.Writer dictionary = new LabelDictionary.Writer();
  private final PackedWriter ids = new PackedWriter();
  private final PackedWriter labels = new PackedWriter();

  /** What is much the same for all of an hour's queries. */
  private final PackedWriter kinds = new PackedWriter();

  private final PackedWriter positions = new PackedWriter();
  private final PackedWriter millis = new PackedWriter();
  private final PackedWriter bytes = new PackedWriter();
  private final PackedWriter partitions = new PackedWriter();
  private int lastPosition;
  private boolean empty = true;

  interface Listener {
    void accept(int hourOfDay, int position, QuerySample sample);
  }

  @SuppressWarnings("EnumOrdinal") // State is rebuilt when its form changes.
  void add(long hour, int position, QuerySample sample) {
    QueryRow row = sample.getRow();
    empty = false;
    ids.putText(row.getQueryId());
    positions.putLong(position - lastPosition);
    lastPosition = position;
    dictionary.putLabels(labels, row.getLabels());
    Labels inherited = sample.getInheritedLabels();
    kinds.putLong(inherited == null ? 0 : 1);
    if (inherited != null) {
      dictionary.putLabels(labels, inherited);
    }
    kinds.putLong(Math.floorMod(hour, EpochHours.A_DAY));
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
    millis.putLong(row.getExecutionMs());
    bytes.putOptional(row.getBytesScanned());
    partitions.putOptional(row.getPartitionsScanned());
  }

  /** None for no samples. */
  public ByteBuffer toBytes() {
    PackedWriter block = new PackedWriter();
    if (!empty) {
      dictionary.writeTo(block);
      List.of(kinds, positions, labels, partitions, millis, bytes, ids).forEach(block::putColumn);
    }
    return block.toBytes();
  }

  /**
   * @param hours has a bit for each hour of the day whose samples are wanted
   */
  static void read(ByteBuffer packed, int hours, Listener samples) {
    PackedReader block = new PackedReader(packed);
    LabelDictionary.Reader dictionary = new LabelDictionary.Reader(block);
    PackedReader kinds = block.getColumn();
    PackedReader positions = block.getColumn();
    PackedReader labels = block.getColumn();
    PackedReader partitions = block.getColumn();
    PackedReader millis = block.getColumn();
    PackedReader bytes = block.getColumn();
    PackedReader ids = block.getColumn();
    for (int position = 0; ids.hasMore(); ) {
      position += positions.getInt();
      String id = ids.getText();
      Labels own = dictionary.getLabels(labels);
      Labels inherited = kinds.getInt() == 0 ? null : dictionary.getLabels(labels);
      int hour = kinds.getInt();
      QueryStatus status = STATUSES[kinds.getInt()];
      long rate = kinds.getLong();
      Long fullRefresh = kinds.getOptional();
      Long partitionsTotal = kinds.getOptional();
      Long spilled = kinds.getOptional();
      String size = dictionary.getText(kinds);
      String type = dictionary.getText(kinds);
      String codeHash = dictionary.getText(kinds);
      String refreshAction = dictionary.getText(kinds);
      String hash = dictionary.getText(kinds);
      long executionMs = millis.getLong();
      Long bytesScanned = bytes.getOptional();
      Long partitionsScanned = partitions.getOptional();
      if ((hours & EpochHours.bitOf(hour)) == 0) {
        continue;
      }
      QueryRow row =
          QueryRow.newBuilder()
              .setQueryId(id)
              .setLabels(own)
              .setNotes(
                  new RunNotes(
                      null, codeHash, fullRefresh == null ? null : fullRefresh == 1, false))
              .setStatus(status)
              .setStartedAt(Instant.EPOCH)
              .setEndedAt(Instant.EPOCH)
              .setExecutionMs(executionMs)
              .setSize(size)
              .setNanocreditsPerHour(rate)
              .setQueryType(type)
              .setQueryHash(hash)
              .setBytesScanned(bytesScanned)
              .setPartitionsScanned(partitionsScanned)
              .setPartitionsTotal(partitionsTotal)
              .setBytesSpilledRemote(spilled)
              .build();
      samples.accept(
          hour, position, new QuerySample(row, inherited, refreshAction, null, 0L, 0L, null));
    }
  }
}
