package dev.snowfence.streams.topology;

import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.Turn;
import dev.snowfence.state.UsageRecord;
import dev.snowfence.streams.store.TaskStore;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topics;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Takes one partition's records in order, in transactions that stay short. A poll's end that needs
 * more than one turn goes on after the commit, while later records wait in the store. So the clock
 * decides only where a transaction ends, never what follows from a record.
 *
 * <p>The next turn is a record that the task sends to itself. A timer would not do: only a commit
 * with input offsets is refused once the task has moved to another instance.
 */
@SuppressWarnings("NullAway.Init") // Kafka Streams calls init first.
final class UsageProcessor implements Processor<byte[], byte[], String, EncodedOutput> {
  static final String STORE = "warehouses";

  private static final long TURN_MILLIS = 2_000;

  private final String turnsTopic;
  private final StoredProgress storedProgress;
  private final TopologyMode mode;

  private ProcessorContext<String, EncodedOutput> context;
  private UsageRecordHandler handler;
  private RecordBacklog backlog;
  private boolean hasAsked;

  UsageProcessor(String turnsTopic, StoredProgress storedProgress, TopologyMode mode) {
    this.turnsTopic = turnsTopic;
    this.storedProgress = storedProgress;
    this.mode = mode;
  }

  @Override
  public void init(ProcessorContext<String, EncodedOutput> context) {
    init(context, context.<TaskStore>getStateStore(STORE).open());
  }

  void init(ProcessorContext<String, EncodedOutput> context, StateTables tables) {
    this.context = context;
    handler = new UsageRecordHandler(context, tables, storedProgress, mode);
    backlog = new RecordBacklog(tables);
    hasAsked = false;
  }

  @Override
  public void process(Record<byte[], byte[]> input) {
    RecordMetadata source = context.recordMetadata().orElseThrow();
    if (source.topic().equals(turnsTopic)) {
      if (Arrays.equals(input.value(), awaitedTurn())) {
        hasAsked = false;
        work(Integer.MAX_VALUE);
      }
    } else if (!handler.isDone(source.offset())) {
      receive(
          new UsageRecord(
              source.topic(),
              source.offset(),
              input.timestamp(),
              wrap(input.key()),
              wrap(input.value())));
    }
    if (!hasAsked && !backlog.isEmpty()) {
      askForTurn(input.timestamp());
    }
  }

  private void receive(UsageRecord record) {
    if (backlog.isEmpty()) {
      hasAsked = false;
      handler.take(record, 0);
      if (!finishInTime()) {
        backlog.add(record);
        backlog.noteOutputs(handler.pause());
      }
    } else {
      backlog.add(record);
      if (!handler.isSettling()) {
        work(2); // Two for one, so that the backlog shrinks however fast records come.
      }
    }
  }

  /** Takes one step whatever the time, so that it always gains something. */
  private void work(int mostRecords) {
    for (int done = 0;
        !backlog.isEmpty() && done < mostRecords && (done == 0 || hasTime());
        done++) {
      if (handler.isSettling()) {
        handler.settleSome();
      } else {
        handler.take(backlog.first(), backlog.outputs());
      }
      if (!finishInTime()) {
        backlog.noteOutputs(handler.pause());
        return;
      }
      backlog.removeFirst();
    }
  }

  private boolean finishInTime() {
    while (handler.isSettling() && hasTime()) {
      handler.settleSome();
    }
    return !handler.isSettling();
  }

  /** The context's time is that at which this task's batch of records began. */
  private boolean hasTime() {
    return System.currentTimeMillis() - context.currentSystemTimeMs() < TURN_MILLIS;
  }

  /** Any turn that was asked for earlier is void, so there is never more than one. */
  private void askForTurn(long timestamp) {
    backlog.countTurn();
    EncodedOutput turn = new EncodedOutput(Topics.TURNS.shortName(), awaitedTurn());
    context.forward(new Record<>(RecordKeys.of(context.taskId().partition()), turn, timestamp));
    context.commit();
    hasAsked = true;
  }

  private byte[] awaitedTurn() {
    return Topics.TURNS.serde().encode(new Turn(storedProgress.generation(), backlog.turns()));
  }

  private static @Nullable ByteBuffer wrap(byte @Nullable [] bytes) {
    return bytes == null ? null : ByteBuffer.wrap(bytes);
  }
}
