package dev.snowfence.connectors.poller;

import com.google.common.io.Closer;
import dev.snowfence.connectors.poller.cost.LivePollPacing;
import dev.snowfence.connectors.poller.position.PollerPosition;
import dev.snowfence.connectors.snowflake.BackgroundSession;
import dev.snowfence.connectors.snowflake.RowSource;
import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.connectors.snowflake.SnowflakeSession;
import dev.snowfence.core.pacing.AiPollPacing;
import dev.snowfence.core.rows.UsageFact;
import dev.snowfence.core.sources.RowReader;
import dev.snowfence.core.sources.UsageView;
import dev.snowfence.errors.Backoff;
import dev.snowfence.events.AiUsageRow;
import dev.snowfence.events.Source;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.EnumSet;
import java.util.Set;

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
  private final LiveTaskReader tasks;
  private final LivePollPacing pace = new LivePollPacing();
  private final AiPollPacing aiPace = new AiPollPacing();
  private final Set<UsageView> wantedViews = EnumSet.noneOf(UsageView.class);
  private final Backoff backoff = PollScheduler.newBackoff();
  private Instant retryAt = Instant.MAX;
  private Instant nextTick = Instant.MAX;
  private Instant nextAdaptive = Instant.MIN;
  private boolean readingQueries;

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
    tasks = new LiveTaskReader(background);
    queries = new LiveQueryReader(settings, background, position, warehouses, tasks);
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
      aiPace.wasRead(nextTick);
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
    aiPace.observe(now, warehouses.runningQueries());
    boolean adaptive =
        !now.isBefore(nextAdaptive) && warehouses.hasAdaptiveBusyFor(ADAPTIVE_INTERVAL);
    if (!readingQueries
        && pace.takeIfDue(now, adaptive || aiPace.isDue(now) || !now.isBefore(retryAt))) {
      if (adaptive) {
        nextAdaptive = now.plus(ADAPTIVE_INTERVAL);
        wantedViews.add(UsageView.QUERY_METERING_HISTORY);
      }
      if (aiPace.mayShowMore(now)) {
        aiPace.wasRead(now);
        wantedViews.add(UsageView.CORTEX_AI_FUNCTIONS_USAGE_HISTORY);
      }
      readQueries(poll);
    }
    endIfNews(poll);
  }

  /** The views that have the credits of the queries just sighted, which no rate gives. */
  Set<UsageView> takeWantedViews() {
    Set<UsageView> wanted = Set.copyOf(wantedViews);
    wantedViews.clear();
    return wanted;
  }

  /** Takes each new or revised row of a view. */
  void notice(UsageFact fact) {
    tasks.notice(fact);
    if (fact.value() instanceof AiUsageRow row) {
      aiPace.add(fact.warehouse(), row);
    }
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
