package dev.snowfence.connectors.poller;

import dev.snowfence.connectors.poller.position.PollerPosition;
import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.connectors.snowflake.SnowflakeSession;
import dev.snowfence.events.Writer;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/** Begins polls on Snowflake's clock, and remembers which have ended. */
final class PollFactory {
  private final PollerSettings settings;
  private final SnowflakeSession session;
  private final PollerPosition position;
  private final SourceHealth health;
  private final InstantSource clock;
  private final List<String> ended = new ArrayList<>();
  private Duration snowflakeAhead = Duration.ZERO;

  /**
   * Live polls end while a routine one is open, and an end settles all of its writer's rows. So it
   * must also tell what the others have read so far.
   */
  private final Poll.Report routineReport = new Poll.Report();

  PollFactory(
      PollerSettings settings,
      SnowflakeSession session,
      PollerPosition position,
      SourceHealth health,
      InstantSource clock) {
    this.settings = settings;
    this.session = session;
    this.position = position;
    this.health = health;
    this.clock = clock;
  }

  Poll history() {
    return begin(Writer.BACKFILL, false, new Poll.Report());
  }

  Poll routine() {
    return begin(Writer.POLLER, false, routineReport);
  }

  Poll live() {
    return begin(Writer.POLLER, true, routineReport);
  }

  private Poll begin(Writer writer, boolean live, Poll.Report report) {
    Instant now = clock.instant().plus(snowflakeAhead);
    return new Poll(settings, position, health, writer, live, now, report, ended::add);
  }

  Instant readSnowflakeClock() throws SnowflakeException {
    Instant there = session.now().truncatedTo(ChronoUnit.MILLIS);
    snowflakeAhead = Duration.between(clock.instant(), there);
    return there;
  }

  /** On this machine's clock, for timing a read. */
  Instant localTime() {
    return clock.instant();
  }

  /** The ids of the polls that have ended since the last call, in order. */
  List<String> takeEnded() {
    List<String> taken = List.copyOf(ended);
    ended.clear();
    return taken;
  }
}
