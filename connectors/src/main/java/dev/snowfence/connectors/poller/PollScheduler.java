package dev.snowfence.connectors.poller;

import com.google.common.collect.Comparators;
import com.google.common.io.Closer;
import dev.snowfence.connectors.poller.position.PollerPosition;
import dev.snowfence.connectors.snowflake.BackgroundSession;
import dev.snowfence.connectors.snowflake.BillingConnection;
import dev.snowfence.connectors.snowflake.RowSource;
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
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Starts a round of the views each interval, and keeps the live watch going meanwhile. */
final class PollScheduler {
  private static final Duration RETRY_SIGN_IN = Duration.ofMinutes(1);

  private final PollerSettings settings;
  private final PollerPosition position;
  private final InstantSource clock;
  private final PollFactory polls;
  private final LiveSourcePoller live;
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
      PollerPosition position,
      SourceHealth health,
      InstantSource clock,
      Closer closer) {
    this.settings = settings;
    this.position = position;
    this.clock = clock;
    polls = new PollFactory(settings, session, position, health, clock);
    live = new LiveSourcePoller(settings, session, reader, position, polls, clock, closer);
    background = closer.register(new BackgroundSession(settings.signIn(), live::pollIfDue));
    Optional<RowSource> billing =
        settings
            .billing()
            .map(signIn -> closer.register(new BackgroundSession(signIn, live::pollIfDue)))
            .map(other -> new BillingConnection(session, other));
    views = new ViewReader(settings, background, billing, position, live::reader, live::notice);
    nextRound = clock.instant();
  }

  List<String> pollDue() {
    Instant now = clock.instant();
    if (!now.isBefore(nextRound)) {
      startRound(now);
    }
    live.pollIfDue();
    Set<UsageView> wanted = live.takeWantedViews();
    if (!wanted.isEmpty() && !position.lacksBaseline()) {
      Poll poll = polls.routine();
      new ViewPollRound(settings, position, views, restingUntil, poll.now()).readOnly(wanted, poll);
    }
    live.readSetupsIfDue(background);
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
    return round == null ? Comparators.min(nextRound, live.nextDue()) : clock.instant();
  }

  private void startRound(Instant now) {
    try {
      round =
          new ViewPollRound(settings, position, views, restingUntil, polls.readSnowflakeClock());
      nextRound = now.plus(settings.viewInterval());
      live.roundBegins();
    } catch (SnowflakeException e) {
      round = null;
      nextRound = now.plus(RETRY_SIGN_IN);
      Poll poll = position.lacksBaseline() ? polls.history() : polls.routine();
      ViewQuery.ALL.stream()
          .map(ViewQuery::source)
          .filter(source -> !SourceTimings.isOptional(source))
          .forEach(source -> poll.failed(source, e.getMessage()));
      poll.end();
    }
  }

  /** For a read that failed. Each try wakes the warehouse, so the pauses grow long. */
  static Backoff newBackoff() {
    return new Backoff(Duration.ofMinutes(1), Duration.ofDays(1));
  }
}
