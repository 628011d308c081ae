package dev.snowfence.streams.topology;

import static java.util.Objects.requireNonNull;

import dev.snowfence.core.AccountEngine;
import dev.snowfence.core.PollWork;
import dev.snowfence.core.WarehouseEngine;
import dev.snowfence.core.incidents.AnomalyListener;
import dev.snowfence.core.ledger.QueryLedger;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.DeadLetter;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.PollSettled;
import dev.snowfence.events.Stage;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.state.Change;
import dev.snowfence.state.DaySummary;
import dev.snowfence.state.HeldOutput;
import dev.snowfence.state.Place;
import dev.snowfence.state.PlacedChange;
import dev.snowfence.state.UsageRecord;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Retractions;
import dev.snowfence.topics.RulesVersion;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import dev.snowfence.topics.UsageValidator;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a record of one partition through the core, and forwards what follows from it. */
final class UsageRecordHandler {
  private static final Logger LOG = LoggerFactory.getLogger(UsageRecordHandler.class);
  private static final String HELD = "news";

  /** So that a dead letter, with its key and value, always fits in a Kafka record. */
  private static final int MOST_COPIED_BYTES = 400 * 1024;

  private record PendingSettlement(PollWork settlement, PollSettled word) {}

  private final ProcessorContext<String, EncodedOutput> context;
  private final TopologyMode mode;
  private final int partition;
  private final EncodedOutput.Forwarder output;
  private final Retractions retractions;
  private final long goal;
  private final GenerationHandover handover;
  private final WarehouseEngine core;
  private final RecordCounter counter;
  private final ProgressTracker progressTracker;
  private final StateTable<HeldOutput> held;
  private boolean mayHoldNews = true;

  // Of the record in hand.
  private long offset;
  private int outputs;
  private @Nullable PendingSettlement ending;

  UsageRecordHandler(
      ProcessorContext<String, EncodedOutput> context,
      StateTables tables,
      StoredProgress storedProgress,
      TopologyMode mode) {
    this.context = context;
    this.mode = mode;
    partition = context.taskId().partition();
    output = new EncodedOutput.Forwarder(context);
    retractions = storedProgress.retractions();
    goal = storedProgress.goal(partition);
    handover = new GenerationHandover(tables, this::publish, storedProgress, partition);
    AccountEngine accounts = new AccountEngine(tables, handover, AnomalyListener.NONE);
    core =
        new WarehouseEngine(
            tables,
            handover,
            change -> {
              Object item = change.getItems().get(0);
              if (item instanceof DaySummary || item instanceof UsageEvent) {
                accounts.apply(change);
              } else {
                toTotals(change);
              }
            });
    counter = new RecordCounter(tables);
    progressTracker = new ProgressTracker(tables, output, storedProgress, Stage.SETTLE, partition);
    held = tables.open("held", HeldOutput.class);
  }

  /** Records come again when the group's offsets have expired, or were reset. */
  boolean isDone(long recordOffset) {
    return progressTracker.isDone(recordOffset);
  }

  /** A poll's end is only begun, or taken up again after the outputs that it has had. */
  void take(UsageRecord record, int outputsSoFar) {
    if (isDone(record.getOffset())) {
      return;
    }
    offset = record.getOffset();
    outputs = outputsSoFar;
    output.stamp(record.getTimestamp());
    if (mode == TopologyMode.SERVICE && mayHoldNews) {
      sendHeldOutput();
    }
    counter.count(offset);
    handover.reach(offset);
    UsageEvent event = admit(record);
    if (event != null && !retractions.cover(partition, offset, event)) {
      accept(record, event);
    }
    if (!isSettling()) {
      finish(List.of());
    }
  }

  /** Word of a settled poll goes by way of the totals, so that it is published only after them. */
  private void finish(List<Object> word) {
    handover.reach(offset + 1);
    if (!word.isEmpty() || offset + 1 == goal) {
      toTotals(new Change(word));
    }
    // A row alone publishes nothing, and taking it twice changes nothing, so it needs no mark.
    if (outputs > 0) {
      progressTracker.movePast(offset, mode == TopologyMode.SERVICE, counter.total());
    }
  }

  boolean isSettling() {
    return ending != null;
  }

  void settleSome() {
    PendingSettlement end = requireNonNull(ending);
    if (!end.settlement.advance()) {
      ending = null;
      finish(List.of(end.word));
      // An alert should not wait for the commit interval, but a rebuild would crawl without it.
      if (offset + 1 >= goal) {
        context.commit();
      }
    }
  }

  /** Readies a poll's end to be committed unfinished, and returns its outputs so far. */
  int pause() {
    progressTracker.begin(offset, mode == TopologyMode.SERVICE);
    return outputs;
  }

  private @Nullable UsageEvent admit(UsageRecord record) {
    try {
      return UsageValidator.admit(Utils.toNullableArray(record.getValue()));
    } catch (SerializationException e) {
      deadLetter(record, String.valueOf(e.getMessage()));
      return null;
    }
  }

  private void accept(UsageRecord record, UsageEvent event) {
    if (event.getFact() instanceof PollEnd end) {
      ending =
          new PendingSettlement(
              core.begin(event),
              new PollSettled(
                  event.getAccount(),
                  partition,
                  event.getOrigin(),
                  end.getReads(),
                  end.getProblems(),
                  RulesVersion.VERSION));
    } else if (!core.accept(event)) {
      deadLetter(
          record,
          "Its query id already has %d differing rows, so the ids cannot be real"
              .formatted(QueryLedger.MOST_ROWS_A_QUERY));
    }
  }

  private <V extends SpecificRecord> void publish(Topic<V> topic, String key, @Nullable V value) {
    outputs++;
    if (value == null || !(topic.equals(Topics.ALERTS) || topic.equals(Topics.COMMANDS))) {
      output.publish(topic, key, value);
    } else if (!progressTracker.isTold(offset)) {
      tell(topic.shortName(), key, topic.serde().encode(value));
    }
  }

  private void tell(String topic, String key, byte[] news) {
    if (mode == TopologyMode.SERVICE) {
      output.forward(topic, key, news);
    } else {
      String order = String.format(Locale.ROOT, "%019d-%010d", offset, outputs);
      held.put(RecordKeys.of(HELD, order), new HeldOutput(topic, key, ByteBuffer.wrap(news)));
    }
  }

  private void sendHeldOutput() {
    for (StateTable.Row<HeldOutput> row : held.under(HELD)) {
      HeldOutput news = row.value();
      output.forward(news.getTopic(), news.getKey(), Utils.toArray(news.getValue()));
      held.delete(row.key());
      outputs++;
    }
    mayHoldNews = false;
  }

  private void toTotals(Change change) {
    Place place = new Place(partition, offset, outputs++);
    output.forward(
        TotalsProcessor.STORE,
        RecordKeys.of(partition),
        TotalsProcessor.CHANGES.encode(new PlacedChange(place, change)));
  }

  private void deadLetter(UsageRecord record, String reason) {
    LOG.warn(
        "Offset {} of {}, partition {}, goes to the dead letters. {}.",
        offset,
        record.getTopic(),
        partition,
        reason);
    publish(
        Topics.DEAD_LETTERS,
        RecordKeys.of(record.getTopic(), partition, offset),
        new DeadLetter(
            record.getTopic(),
            partition,
            offset,
            reason,
            copy(record.getKey()),
            copy(record.getValue()),
            isLong(record.getKey()) || isLong(record.getValue())));
  }

  private static boolean isLong(@Nullable ByteBuffer bytes) {
    return bytes != null && bytes.remaining() > MOST_COPIED_BYTES;
  }

  private static @Nullable ByteBuffer copy(@Nullable ByteBuffer bytes) {
    return bytes == null ? null : bytes.slice(0, Math.min(bytes.remaining(), MOST_COPIED_BYTES));
  }
}
