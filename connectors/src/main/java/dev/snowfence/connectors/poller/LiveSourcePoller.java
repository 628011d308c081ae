package dev.snowfence.connectors.poller;

import com.google.common.io.Closer;
import dev.snowfence.connectors.poller.cost.LivePollPacing;
import dev.snowfence.connectors.poller.position.PollerPosition;
import dev.snowfence.connectors.snowflake.BackgroundSession;
import dev.snowfence.connectors.snowflake.RowSource;
import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.connectors.snowflake.SnowflakeSession;
import dev.snowfence.core.sources.RowReader;
import dev.snowfence.errors.Backoff;
import dev.snowfence.events.Source;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** Reads the live sources each tick, also while a view or the live query function is slow. */
final class LiveSourcePoller {
  /** An adaptive warehouse shows no rate, so its spend is paced by time. */
  private static final Duration ADAPTIVE_INTERVAL = Duration.ofMinutes(10);

  private final boolean enabled;
  private final PollerPosition position;
  private final PollFactory polls;
  private final InstantSource clock;
  private final WarehouseStatePoller warehouses;

  private final LiveQueryReader queries;
  private final LivePollPacing pace = new LivePollPacing();
  private final Backoff backoff = PollScheduler.newBackoff();
  private Instant retryAt = Instant.MAX;
  private Instant nextTick = Instant.MAX;
  private Instant nextAdaptive = Instant.MIN;
  private boolean readingQueries;
  private boolean wantsQueryMetering;

  LiveSourcePoller(
      PollerSettings settings,
      SnowflakeSession session,
      RowReader reader,
      PollerPosition position,
      PollFactory polls,
      InstantSource clock,
      Closer closer) {
    enabled = settings.live();
    this.position = position;
    this.polls = polls;
    this.clock = clock;
    warehouses = new WarehouseStatePoller(settings, session, position.names(), reader);
    RowSource background =
        closer.register(new BackgroundSession(settings.signIn(), this::pollIfDue));
    queries = new LiveQueryReader(settings, background, position, warehouses);
  }

  /** Prices each warehouse by the generation that it was shown with. */
  RowReader reader() {
    return warehouses.reader();
  }

  /** The end of time until the first round, and where the live sources are switched off. */
  Instant nextDue() {
    return nextTick;
  }

  void roundBegins() {
    if (enabled) {
      nextTick = clock.instant();
      pace.warehouseWakesAnyway();
    }
  }

  void pollIfDue() {
    Instant now = clock.instant();
    if (now.isBefore(nextTick)) {
      return;
    }
    nextTick = now.plus(LivePollPacing.TICK);
    Poll poll = polls.live();
    pace.observe(now, warehouses.read(poll));
    boolean adaptive =
        !now.isBefore(nextAdaptive) && warehouses.hasAdaptiveBusyFor(ADAPTIVE_INTERVAL);
    if (!readingQueries && pace.takeIfDue(now, adaptive || !now.isBefore(retryAt))) {
      if (adaptive) {
        nextAdaptive = now.plus(ADAPTIVE_INTERVAL);
        wantsQueryMetering = true;
      }
      readQueries(poll);
    }
    endIfNews(poll);
  }

  /**
   * True once after each sighting of a busy adaptive warehouse's queries, which it cannot price.
   */
  boolean takeQueryMeteringRequest() {
    boolean wanted = wantsQueryMetering;
    wantsQueryMetering = false;
    return wanted;
  }

  /**
   * They take a statement for each warehouse, so the source should be one that lets ticks go on.
   */
  void readSetupsIfDue(RowSource source) {
    if (warehouses.setupsMayBeDue()) {
      Poll poll = polls.live();
      warehouses.readSetups(source, poll);
      endIfNews(poll);
    }
  }

  private void endIfNews(Poll poll) {
    if (!poll.hasNews() && !warehouses.isHeartbeatDue()) {
      return;
    }
    warehouses.reportUnchanged(poll);
    // Against half a history, ordinary work would look new.
    if (position.lacksBaseline()) {
      poll.reportHealth();
    } else {
      poll.end();
    }
  }

  private void readQueries(Poll poll) {
    readingQueries = true;
    try {
      queries.read(poll, polls.readSnowflakeClock());
      forgetFailures();
    } catch (SnowflakeException e) {
      poll.failed(Source.LIVE_QUERIES, e);
      if (e.mayPass()) {
        retryAt = clock.instant().plus(backoff.nextPause());
      } else {
        forgetFailures();
      }
    } finally {
      readingQueries = false;
    }
  }

  private void forgetFailures() {
    backoff.reset();
    retryAt = Instant.MAX;
  }
}
