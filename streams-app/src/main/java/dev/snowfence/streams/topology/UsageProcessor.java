package dev.snowfence.streams.topology;

import dev.snowfence.state.UsageRecord;
import dev.snowfence.streams.state.Tables;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Takes one partition's records in order, in transactions that stay short. A poll's end that needs
 * longer than a turn goes on between commits, while later records wait in the store. So the clock
 * decides only where a transaction ends, never what follows from a record.
 */
@SuppressWarnings("NullAway.Init") // Kafka Streams calls init first.
final class UsageProcessor implements Processor<byte[], byte[], String, Output> {
  static final String STORE = "warehouses";

  private static final long TURN_MILLIS = 500;
  private static final Duration AT_ONCE = Duration.ofMillis(1);

  private final Outset outset;
  private final Mode mode;

  private ProcessorContext<String, Output> context;
  private Intake intake;
  private Backlog backlog;
  private Cancellable turns;

  UsageProcessor(Outset outset, Mode mode) {
    this.outset = outset;
    this.mode = mode;
  }

  @Override
  public void init(ProcessorContext<String, Output> context) {
    this.context = context;
    Tables tables = context.<TaskStore>getStateStore(STORE).tables();
    intake = new Intake(context, tables, outset, mode);
    backlog = new Backlog(tables);
    if (!backlog.isEmpty()) {
      askForTurns();
    }
  }

  @Override
  public void process(Record<byte[], byte[]> input) {
    RecordMetadata source = context.recordMetadata().orElseThrow();
    UsageRecord record =
        new UsageRecord(
            source.topic(),
            source.offset(),
            input.timestamp(),
            wrap(input.key()),
            wrap(input.value()));
    if (!backlog.isEmpty()) {
      backlog.add(record);
      return;
    }
    intake.take(record, 0);
    if (!settleThisTurn()) {
      backlog.add(record);
      backlog.noteOutputs(intake.pause());
      askForTurns();
    }
  }

  private void askForTurns() {
    turns = context.schedule(AT_ONCE, PunctuationType.WALL_CLOCK_TIME, now -> takeTurn());
  }

  private void takeTurn() {
    do {
      if (intake.isSettling()) {
        intake.settleSome();
      } else {
        intake.take(backlog.first(), backlog.outputs());
      }
      if (!settleThisTurn()) {
        backlog.noteOutputs(intake.pause());
        return;
      }
      backlog.removeFirst();
    } while (!backlog.isEmpty() && hasTime());
    if (backlog.isEmpty()) {
      turns.cancel();
    }
  }

  /** Whether the record in hand is finished. */
  private boolean settleThisTurn() {
    while (intake.isSettling() && hasTime()) {
      intake.settleSome();
    }
    return !intake.isSettling();
  }

  /** The context's time is that at which this task's batch of records, or its turn, began. */
  private boolean hasTime() {
    return System.currentTimeMillis() - context.currentSystemTimeMs() < TURN_MILLIS;
  }

  private static @Nullable ByteBuffer wrap(byte @Nullable [] bytes) {
    return bytes == null ? null : ByteBuffer.wrap(bytes);
  }
}
