package dev.snowfence.streams.topology;

import dev.snowfence.core.incidents.AnomalyListener;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.streams.store.TaskStore;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** The account stage's one task. It takes every partition's changes, and its own turns. */
@SuppressWarnings("NullAway.Init") // Kafka Streams calls init first.
final class AccountProcessor implements Processor<String, byte[], String, EncodedOutput> {
  /** As in every release, so that an earlier generation's changelog is found and removed. */
  static final String STORE = TaskStore.ACCOUNTS;

  static final String TURN = "turn";

  private final StoredProgress storedProgress;
  private final TopologyMode mode;
  private ChangeFrames frames;
  private AccountOutput output;
  private AccountStage stage;
  private Turns turns;

  AccountProcessor(StoredProgress storedProgress, TopologyMode mode) {
    this.storedProgress = storedProgress;
    this.mode = mode;
  }

  @Override
  public void init(ProcessorContext<String, EncodedOutput> context) {
    init(context, TaskStore.open(context, STORE));
  }

  void init(ProcessorContext<String, EncodedOutput> context, StateTables tables) {
    frames = new ChangeFrames(tables, storedProgress.partitions());
    output = new AccountOutput(context, tables, storedProgress, mode, () -> stage.hasTakenOver());
    stage = new AccountStage(tables, output, AnomalyListener.NONE, storedProgress, output);
    turns = new Turns(context, tables, storedProgress.generation(), STORE, TURN);
  }

  @Override
  public void process(Record<String, byte[]> input) {
    output.resume(input.timestamp());
    boolean more = true;
    if (!TURN.equals(input.key())) {
      frames.join(input.value()).ifPresent(stage::receive);
    } else if (turns.take(input.value())) {
      more = stage.advance(); // Whatever the time, so that a turn always gains something.
    }
    while (more && turns.hasTime()) {
      more = stage.advance();
    }
    if (more) {
      turns.ask(input.timestamp());
      return;
    }
    turns.forget();
    if (stage.hasReceivedGoals()) {
      output.noteDerived();
    }
  }
}
