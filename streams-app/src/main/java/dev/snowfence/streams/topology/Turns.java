package dev.snowfence.streams.topology;

import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.Turn;
import dev.snowfence.state.Count;
import dev.snowfence.topics.Topics;
import java.util.Arrays;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a task's transactions short. Work that outlasts its time goes on after the commit, at the
 * task's next turn. So the clock decides only where a transaction ends, never what follows from it.
 *
 * <p>A turn is a record that the task sends to itself. A timer would not do: only a commit with
 * input offsets is refused once the task has moved to another instance.
 */
final class Turns {
  private static final long TURN_MILLIS = 2_000;
  private static final String COUNT = "";

  private final ProcessorContext<String, EncodedOutput> context;
  private final StateTable<Count> asked;
  private final int generation;
  private final String destination;
  private final String key;
  private boolean hasAsked;

  /** A record with that destination and key must come back to this task. */
  Turns(
      ProcessorContext<String, EncodedOutput> context,
      StateTables tables,
      int generation,
      String destination,
      String key) {
    this.context = context;
    asked = tables.open("turns", Count.class);
    this.generation = generation;
    this.destination = destination;
    this.key = key;
  }

  /** The context's time is that at which this task's batch of records began. */
  boolean hasTime() {
    return System.currentTimeMillis() - context.currentSystemTimeMs() < TURN_MILLIS;
  }

  /**
   * Unless one is on its way. Any from before a restart is void, so there is never more than one.
   */
  void ask(long timestamp) {
    if (!hasAsked) {
      asked.put(COUNT, new Count(count() + 1));
      context.forward(new Record<>(key, new EncodedOutput(destination, awaited()), timestamp));
      context.commit();
      hasAsked = true;
    }
  }

  /** False for a turn that is void. */
  boolean take(byte @Nullable [] turn) {
    boolean awaited = Arrays.equals(turn, awaited());
    hasAsked &= !awaited;
    return awaited;
  }

  /** The work is done, so more work asks anew. */
  void forget() {
    hasAsked = false;
  }

  private long count() {
    Count known = asked.get(COUNT);
    return known == null ? 0 : known.getValue();
  }

  private byte[] awaited() {
    return Topics.TURNS.serde().encode(new Turn(generation, count()));
  }
}
