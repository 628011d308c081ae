package dev.snowfence.connectors.poller;

import com.google.common.base.Stopwatch;
import dev.snowfence.connectors.poller.cost.LivePollPacing;
import dev.snowfence.connectors.poller.cost.RecentWarehouseCredits;
import dev.snowfence.connectors.snowflake.ResultRow;
import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.connectors.snowflake.SnowflakeSession;
import dev.snowfence.core.rows.BadRowException;
import dev.snowfence.core.rows.UsageFact;
import dev.snowfence.core.sources.RowReader;
import dev.snowfence.core.sources.UsageView;
import dev.snowfence.events.MeterRow;
import dev.snowfence.events.Source;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;

/**
 * Runs the poller's statements once and reads their rows. It knows nothing of Kafka, so it can
 * neither publish nor fence a poller that is running.
 */
public final class PollerDryRun {
  /** Enough for a thousand warehouses that never sleep. */
  private static final int MOST_METER_ROWS = 1_000_000;

  private static final int SAMPLE_ROWS = 1_000;

  private final PollerSettings settings;
  private final RowReader reader;
  private final SnowflakeSession session;
  private final Instant now;
  private final RecentWarehouseCredits meter;

  /**
   * How one source answered.
   *
   * @param problem the statement's failure, or the rows that could not be read
   * @param lacking the grant that would mend it
   */
  public record Reading(
      Source source,
      long rows,
      Duration took,
      Optional<String> problem,
      Optional<SnowflakeException> failure,
      Optional<ReaderGrant> lacking) {}

  public PollerDryRun(PollerSettings settings, RowReader reader, SnowflakeSession session)
      throws SnowflakeException {
    this.settings = settings;
    this.reader = reader;
    this.session = session;
    now = session.now();
    meter = new RecentWarehouseCredits(now, settings.warehouse());
  }

  /** Reads each view as a routine poll would, and the meter further back. */
  public List<Reading> run() {
    List<Reading> readings = new ArrayList<>();
    for (ViewQuery view : ViewQuery.ALL) {
      boolean isMeter = view.view() == UsageView.WAREHOUSE_METERING_HISTORY;
      Instant from =
          now.minus(
              isMeter
                  ? RecentWarehouseCredits.REACH
                  : view.overlap().plus(settings.viewInterval()));
      ViewQuery.Statement page =
          view.page(from, now, from, isMeter ? MOST_METER_ROWS : SAMPLE_ROWS);
      readings.add(read(view.source(), view.view(), page));
    }
    if (settings.live()) {
      String sql = LiveQueryReader.sql(now.minus(LivePollPacing.SHORTEST_GAP), null, SAMPLE_ROWS);
      ViewQuery.Statement call = new ViewQuery.Statement(sql, List.of());
      readings.add(read(Source.LIVE_QUERIES, UsageView.QUERY_HISTORY, call));
    }
    return readings;
  }

  /** What {@link #run} found on the meter. */
  public RecentWarehouseCredits meter() {
    return meter;
  }

  private void tally(ResultRow row, UsageFact fact) {
    if (fact.value() instanceof MeterRow hour) {
      meter.add(row.text(ViewQuery.WAREHOUSE_ID), fact.warehouse(), hour);
    }
  }

  private Reading read(Source source, UsageView shape, ViewQuery.Statement statement) {
    Stopwatch watch = Stopwatch.createStarted();
    RejectedRows rejects = new RejectedRows(source);
    LongAdder rows = new LongAdder();
    try {
      session.query(
          statement.sql(),
          statement.times(),
          row -> {
            rows.increment();
            try {
              reader.read(shape, row, now).ifPresent(fact -> tally(row, fact));
            } catch (BadRowException e) {
              rejects.add(row, e);
            }
          });
      return new Reading(
          source,
          rows.sum(),
          watch.elapsed(),
          rejects.problem(),
          Optional.empty(),
          Optional.empty());
    } catch (SnowflakeException e) {
      Optional<ReaderGrant> lacking = ReaderGrant.lacking(source, e, settings.warehouse());
      return new Reading(
          source, 0, watch.elapsed(), Optional.of(e.getMessage()), Optional.of(e), lacking);
    }
  }
}
