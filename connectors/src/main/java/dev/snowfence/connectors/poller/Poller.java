package dev.snowfence.connectors.poller;

import dev.snowfence.connectors.poller.position.PollerPosition;
import dev.snowfence.connectors.poller.position.StoredWarehouseHours;
import dev.snowfence.connectors.snowflake.SnowflakeSession;
import dev.snowfence.core.sources.RowReader;
import dev.snowfence.kafka.FencedException;
import dev.snowfence.kafka.FencingWriter;
import dev.snowfence.kafka.TopicClients;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Reads one account into the usage topic. It has no loop, and is for one thread. While a call waits
 * for a slow statement, it goes on reading the live sources whenever the clock says so.
 *
 * <p>Snowflake's failures are published as a poll's problems, never thrown. After a {@link
 * KafkaException} it may be called again, and resumes from what was committed. After a {@link
 * FencedException} it must be closed.
 */
public final class Poller implements AutoCloseable {
  private final PollerSettings settings;
  private final RowReader reader;
  private final TopicClients log;
  private final StoredWarehouseHours stored;
  private final InstantSource clock;
  private final FencingWriter soleWriter;
  private final SnowflakeSession session;
  private final SourceHealth health = new SourceHealth();
  private @Nullable PollScheduler schedule;

  /** For an account with no imported history. */
  public Poller(PollerSettings settings, RowReader reader, TopicClients log, InstantSource clock) {
    this(settings, reader, log, StoredWarehouseHours.NONE, clock);
  }

  /** Touches neither Kafka nor Snowflake until it is first called. */
  public Poller(
      PollerSettings settings,
      RowReader reader,
      TopicClients log,
      StoredWarehouseHours stored,
      InstantSource clock) {
    this.stored = stored;
    this.settings = settings;
    this.reader = reader;
    this.log = log;
    this.clock = clock;
    soleWriter = new FencingWriter(log, "poller", settings.account());
    session = new SnowflakeSession(settings.signIn(), "poller");
  }

  /**
   * Does what is due, and returns the ids of the polls that it ended. It reads at most one piece of
   * history, so during a backfill the next call is due at once.
   */
  public List<String> pollDue() {
    try {
      if (schedule == null) {
        PollerPosition memory = PollerPosition.load(settings.account(), soleWriter.open(), log);
        schedule = new PollScheduler(settings, session, reader, memory, health, clock);
        memory.names().seedIfEmpty(() -> stored.of(settings.account()));
      }
      return schedule.pollDue();
    } catch (RuntimeException e) {
      forget();
      throw soleWriter.explain(e);
    }
  }

  /** When to call {@link #pollDue} again, on the clock that this poller was given. */
  public Instant nextDue() {
    return schedule == null ? clock.instant() : schedule.nextDue();
  }

  public SourceHealth health() {
    return health;
  }

  /** A failed commit may or may not have happened, so only the topic knows where we stand. */
  private void forget() {
    PollScheduler closing = schedule;
    schedule = null;
    if (closing != null) {
      closing.close();
    }
  }

  @Override
  public void close() {
    try (session) {
      forget();
    }
  }
}
