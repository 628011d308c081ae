package dev.snowfence.connectors.poller;

import dev.snowfence.connectors.poller.position.PollerPosition;
import dev.snowfence.connectors.snowflake.SnowflakeSession;
import dev.snowfence.core.sources.RowReader;
import dev.snowfence.kafka.FencedException;
import dev.snowfence.kafka.FencedSession;
import dev.snowfence.kafka.FencingWriter;
import dev.snowfence.kafka.TopicClients;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.apache.kafka.common.KafkaException;

/**
 * Reads one account into the usage topic. It has no loop, and is for one thread. While a call waits
 * for a slow statement, it goes on reading the live sources whenever the clock says so.
 *
 * <p>Snowflake's failures are published as a poll's problems, never thrown. After a {@link
 * KafkaException} it may be called again, and resumes from what was committed. After a {@link
 * FencedException} it must be closed.
 */
public final class Poller implements AutoCloseable {
  private final InstantSource clock;
  private final SnowflakeSession session;
  private final SourceHealth health = new SourceHealth();
  private final FencedSession<PollScheduler> scheduler;

  /** Touches neither Kafka nor Snowflake until it is first called. */
  public Poller(PollerSettings settings, RowReader reader, TopicClients log, InstantSource clock) {

    this.clock = clock;

    session = new SnowflakeSession(settings.signIn(), "poller");
    scheduler =
        new FencedSession<>(
            new FencingWriter(log, "poller", settings.account()),
            (writer, closer) -> {
              PollerPosition position = new PollerPosition(settings.account(), writer, log);
              return new PollScheduler(settings, session, reader, position, health, clock, closer);
            });
  }

  /**
   * Does what is due, and returns the ids of the polls that it ended. It reads at most one piece of
   * history, so during a backfill the next call is due at once.
   */
  public List<String> pollDue() {
    return scheduler.call(PollScheduler::pollDue);
  }

  /** When to call {@link #pollDue} again, on the clock that this poller was given. */
  public Instant nextDue() {
    return scheduler.current().map(PollScheduler::nextDue).orElseGet(clock::instant);
  }

  public SourceHealth health() {
    return health;
  }

  @Override
  public void close() {
    try (session) {
      scheduler.close();
    }
  }
}
