package dev.snowfence.connectors.actuator;

import dev.snowfence.connectors.actions.ActuatorSnowflakeClient;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.connectors.snowflake.SnowflakeSession;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.kafka.FencedException;
import dev.snowfence.kafka.FencedSession;
import dev.snowfence.kafka.FencingWriter;
import dev.snowfence.kafka.TopicClients;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Carries out one account's commands and requests, each at most once. It has no loop, and is for
 * one thread. Each call returns the outcomes that it recorded.
 *
 * <p>After a {@link KafkaException} it may be called again, and resumes from what was committed.
 * After a {@link FencedException} it must be closed.
 */
public final class Actuator implements AutoCloseable {

  private final @Nullable ActuatorSnowflakeClient live;
  private final FencedSession<ActuatorSession> session;

  /** Touches neither Kafka nor Snowflake until it is first called, and then fences any other. */
  public Actuator(ActuatorSettings settings, TopicClients log, InstantSource clock) {

    SnowflakeLogin signIn = settings.signIn();
    live =
        signIn == null
            ? null
            : new ActuatorSnowflakeClient(new SnowflakeSession(signIn, "actuator"), signIn);
    session =
        new FencedSession<>(
            new FencingWriter(log, "actuator", settings.account()),
            (writer, closer) -> new ActuatorSession(settings, log, writer, live, clock, closer));
  }

  /** Handles what has come or fallen due, waiting this long for a command. */
  public List<ActionRecord> step(Duration wait) {
    return session.call(current -> current.step(wait));
  }

  /** Handles every command and request that was committed before this call, and what is due. */
  public List<ActionRecord> catchUp() {
    return session.call(ActuatorSession::catchUp);
  }

  /** Like {@link #catchUp}, but leaves commands to the service. */
  public List<ActionRecord> answerRequests() {
    return session.call(ActuatorSession::answerRequests);
  }

  /** An action that has lately failed, or a record whose loss stops all actions. */
  public Optional<String> trouble() {
    return session.current().flatMap(ActuatorSession::trouble);
  }

  /** Who has stopped all actions and why, if someone has. */
  public Optional<String> stop() {
    return session.current().flatMap(ActuatorSession::stop);
  }

  @Override
  public void close() {
    try {
      session.close();
    } finally {
      if (live != null) {
        live.session().close();
      }
    }
  }
}
