package dev.snowfence.connectors.snowflakesink;

import dev.snowfence.connectors.snowflakesink.SinkSchema.TableOffsets;
import dev.snowfence.kafka.RecordDecoder;
import dev.snowfence.kafka.TopicScanner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Brings one table up to a place in its topic. The checkpoint is saved after the rows, so a crash
 * between the two only repeats a MERGE.
 */
final class TableCopier<V extends SpecificRecord> {
  private final SinkTable<V> table;
  private final TableOffsets end;
  private final SinkSchema destination;

  private final MergeBatch batch = new MergeBatch();
  private final List<Long> reached;

  TableCopier(SinkTable<V> table, TableOffsets end, SinkSchema destination) {
    this.table = table;
    this.end = end;
    this.destination = destination;

    reached = new ArrayList<>(Collections.nCopies(end.offsets().size(), 0L));
  }

  void run(@Nullable TableOffsets stored, TopicScanner scanner) {
    resume(stored);
    for (int partition = 0; partition < reached.size(); partition++) {
      long to = end.offsets().get(partition);
      if (reached.get(partition) < to) {
        scanner.read(table.topic, partition, reached.get(partition), to, this::add);
        reached.set(partition, to);
      }
    }
    if (batch.size() > 0) {
      flush();
    }
  }

  /** In this order, a crash leaves no checkpoint that speaks of rows that are not there. */
  private void resume(@Nullable TableOffsets stored) {
    Set<String> columns = destination.columnsOf(table);
    boolean exists = !columns.isEmpty();
    if (exists) {
      destination.addColumns(table, columns);
    }
    if (exists && stored != null && stored.topicId().equals(end.topicId())) {
      Collections.copy(reached, stored.offsets());
      return;
    }
    if (exists && stored != null) {
      destination.empty(table); // The topic was made anew, so it has no deletions for these rows.
    }
    destination.save(table, new TableOffsets(end.topicId(), reached));
    destination.create(table);
  }

  private void add(ConsumerRecord<String, byte[]> record) {
    V value = RecordDecoder.valueOf(table.topic, record);
    if (value != null || record.value() == null) {
      batch.put(record.key(), table.row(record.key(), value));
    }
    reached.set(record.partition(), record.offset() + 1);
    if (batch.isFull()) {
      flush();
    }
  }

  private void flush() {

    destination.merge(table, batch);
    destination.save(table, new TableOffsets(end.topicId(), reached));
    batch.clear();
  }
}
