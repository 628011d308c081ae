package dev.snowfence.connectors.poller;

import com.google.common.collect.Comparators;
import dev.snowfence.connectors.poller.position.PollerPosition;
import dev.snowfence.connectors.snowflake.BackgroundSession;
import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.connectors.snowflake.SnowflakeSession;
import dev.snowfence.core.sources.RowReader;
import dev.snowfence.core.sources.SourceTimings;
import dev.snowfence.core.sources.UsageView;
import dev.snowfence.errors.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starts a round of the views each interval, and keeps the live watch going meanwhile. */
final class PollScheduler implements AutoCloseable {
  private static final Duration RETRY_SIGN_IN = Duration.ofMinutes(1);

  private final PollerSettings settings;
  private final PollerPosition memory;
  private final InstantSource clock;
  private final PollFactory polls;
  private final LiveSourcePoller watch;
  private final BackgroundSession background;
  private final ViewReader views;
  private final Backoff backoff = newBackoff();
  private final Map<ViewQuery, Instant> restingUntil = new HashMap<>();
  private Instant nextRound;
  private @Nullable ViewPollRound round;

  PollScheduler(
      PollerSettings settings,
      SnowflakeSession session,
      RowReader reader,
      PollerPosition memory,
      SourceHealth health,
      InstantSource clock) {
    this.settings = settings;
    this.memory = memory;
    this.clock = clock;
    polls = new PollFactory(settings, session, memory, health, clock);
    watch = new LiveSourcePoller(settings, session, reader, memory, polls, clock);
    background = new BackgroundSession(settings.signIn(), watch::pollIfDue);
    views = new ViewReader(settings, background, memory, watch::reader);
    nextRound = clock.instant();
  }

  List<String> pollDue() {
    Instant now = clock.instant();
    if (!now.isBefore(nextRound)) {
      startRound(now);
    }
    watch.pollIfDue();
    if (watch.takeQueryMeteringTurn() && !memory.lacksBaseline()) {
      Poll poll = polls.routine();
      new ViewPollRound(settings, memory, views, restingUntil, poll.now())
          .readOnly(UsageView.QUERY_METERING_HISTORY, poll);
    }
    watch.readSetupsIfDue(background);
    if (round != null && !round.advance(polls)) {
      if (round.isWorthRetrying()) {

        nextRound = Comparators.min(nextRound, clock.instant().plus(backoff.nextPause()));
      } else {
        backoff.reset();
      }
      round = null;
    }
    return polls.takeEnded();
  }

  Instant nextDue() {
    return round == null ? Comparators.min(nextRound, watch.nextDue()) : clock.instant();
  }

  private void startRound(Instant now) {
    try {
      round = new ViewPollRound(settings, memory, views, restingUntil, polls.readSnowflakeClock());
      nextRound = now.plus(settings.viewInterval());
      watch.roundBegins();
    } catch (SnowflakeException e) {
      round = null;
      nextRound = now.plus(RETRY_SIGN_IN);
      Poll poll = memory.lacksBaseline() ? polls.history() : polls.routine();
      ViewQuery.ALL.stream()
          .map(ViewQuery::source)
          .filter(source -> !SourceTimings.isOptional(source))
          .forEach(source -> poll.failed(source, e.getMessage()));
      poll.end();
    }
  }

  @Override
  public void close() {
    try (memory;
        watch) {
      background.close();
    }
  }

  /** For a read that failed. Each try wakes the warehouse, so the pauses grow long. */
  static Backoff newBackoff() {
    return new Backoff(Duration.ofMinutes(1), Duration.ofDays(1));
  }
}
