package dev.snowfence.connectors.poller;

import com.google.common.collect.Comparators;
import dev.snowfence.connectors.snowflake.Session;
import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.connectors.views.RowReader;
import dev.snowfence.events.Source;
import dev.snowfence.events.Writer;
import dev.snowfence.topics.Sources;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides what is read when. Each interval starts a round of the views: missing history first, a
 * piece at a time, then the routine poll. The live sources start once the first round is over, so
 * that running work is never judged against half a history.
 */
final class Schedule implements AutoCloseable {
  private static final Duration RETRY_SIGN_IN = Duration.ofMinutes(1);

  private final PollerSettings settings;
  private final Session session;
  private final Memory memory;
  private final SourceHealth health;
  private final InstantSource clock;
  private final WarehouseWatch warehouses;
  private final LiveQueries liveQueries;
  private final ViewReader views;
  private final Pace pace = new Pace();
  private final Retry viewRetry = new Retry();
  private final Retry liveRetry = new Retry();
  private final Map<ViewQuery, Instant> restingUntil = new HashMap<>();
  private Duration snowflakeAhead = Duration.ZERO;
  private Instant nextRound;
  private @Nullable Instant nextShow;
  private @Nullable Round round;

  Schedule(
      PollerSettings settings,
      Session session,
      RowReader reader,
      Memory memory,
      SourceHealth health,
      InstantSource clock) {
    this.settings = settings;
    this.session = session;
    this.memory = memory;
    this.health = health;
    this.clock = clock;
    warehouses = new WarehouseWatch(settings, session, memory.names(), reader);
    liveQueries = new LiveQueries(settings, session, memory, warehouses::reader);
    views = new ViewReader(settings, session, memory, warehouses::reader);
    nextRound = clock.instant();
  }

  List<String> pollDue() {
    List<String> ended = new ArrayList<>();
    Instant now = clock.instant();
    if (!now.isBefore(nextRound)) {
      startRound(now).ifPresent(ended::add);
    }
    if (nextShow != null && !now.isBefore(nextShow)) {
      watch().ifPresent(ended::add);
    }
    if (round != null && round.lacksHistory()) {
      round.readHistory(poll(Writer.BACKFILL)).ifPresent(ended::add);
    } else if (round != null) {
      ended.add(round.readRecent(poll(Writer.POLLER)));
      if (round.isWorthRetrying()) {
        viewRetry.failed(clock.instant());
        nextRound = Comparators.min(nextRound, viewRetry.due());
      } else {
        viewRetry.reset();
      }
      round = null;
      if (settings.live() && nextShow == null) {
        watch().ifPresent(ended::add);
      }
    }
    return ended;
  }

  Instant nextDue() {
    if (round != null) {
      return clock.instant();
    }
    return nextShow == null ? nextRound : Comparators.min(nextRound, nextShow);
  }

  private Optional<String> startRound(Instant now) {
    try {
      round = new Round(settings, memory, views, restingUntil, readSnowflakeClock());
    } catch (SnowflakeException e) {
      round = null;
      nextRound = now.plus(RETRY_SIGN_IN);
      Poll poll = poll(Writer.POLLER);
      ViewQuery.ALL.stream()
          .map(ViewQuery::source)
          .filter(source -> !Sources.isOptional(source))
          .forEach(source -> poll.failed(source, e.getMessage()));
      return Optional.of(poll.end());
    }
    nextRound = now.plus(settings.viewInterval());
    if (nextShow != null) {
      nextShow = now;
      pace.warehouseWakesAnyway();
    } else if (settings.live()) {
      warehouses.learnGenerations();
    }
    return Optional.empty();
  }

  private Optional<String> watch() {
    Instant now = clock.instant();
    nextShow = now.plus(Pace.TICK);
    Poll poll = Poll.live(settings, memory, health, now.plus(snowflakeAhead));
    pace.observe(now, warehouses.read(poll));
    if (pace.takeTurn(now, !now.isBefore(liveRetry.due()))) {
      readLiveQueries(poll);
    }
    warehouses.readSetups(poll);
    if (!poll.hasNews() && !warehouses.owesWord()) {
      return Optional.empty();
    }
    warehouses.vouch(poll);
    return Optional.of(poll.end());
  }

  private void readLiveQueries(Poll poll) {
    try {
      liveQueries.read(poll, readSnowflakeClock());
      liveRetry.reset();
    } catch (SnowflakeException e) {
      poll.failed(Source.LIVE_QUERIES, Remedy.of(Source.LIVE_QUERIES, e, settings));
      if (e.mayPass()) {
        liveRetry.failed(clock.instant());
      } else {
        liveRetry.reset();
      }
    }
  }

  private Poll poll(Writer writer) {
    return Poll.ofViews(settings, memory, health, writer, clock.instant().plus(snowflakeAhead));
  }

  private Instant readSnowflakeClock() throws SnowflakeException {
    Instant there = session.now().truncatedTo(ChronoUnit.MILLIS);
    snowflakeAhead = Duration.between(clock.instant(), there);
    return there;
  }

  @Override
  public void close() {
    memory.close();
  }
}
