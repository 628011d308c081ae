package dev.snowfence.connectors.poller.position;

import com.google.common.collect.Comparators;
import dev.snowfence.events.Cursor;
import dev.snowfence.events.OpenQuery;
import dev.snowfence.events.Position;
import dev.snowfence.events.PublishedRows;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.WarehouseNames;
import dev.snowfence.kafka.TopicClients;
import dev.snowfence.kafka.UsageWriter;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topics;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The poller's position. What changes in it is committed with the next events, or not at all. */
public final class PollerPosition {
  private static final Duration REREAD_INTERVAL = Duration.ofDays(1);

  private final UsageWriter writer;
  private final String cursorKey;
  private final PositionCache<PublishedRows> publishedRows;
  private final PositionCache<WarehouseNames> warehouseNames;
  private final PositionCache<OpenQuery> openQueries;
  private final RowFingerprints fingerprints;
  private final WarehouseNameHistory names;
  private ReadRanges coverage = new ReadRanges(List.of());
  private Instant startedAt = Instant.EPOCH;
  private Instant observedAt = Instant.EPOCH;
  private Instant rereadAt = Instant.EPOCH;
  private boolean lacksBaseline;

  /** The writer must have fenced its rivals by now, or they could commit after we have read. */
  public PollerPosition(String account, UsageWriter writer, TopicClients log) {
    this.writer = writer;
    cursorKey = RecordKeys.of(account, "cursor");
    publishedRows = new PositionCache<>(RecordKeys.of(account, "rows"), PublishedRows.class);
    warehouseNames = new PositionCache<>(RecordKeys.of(account, "names"), WarehouseNames.class);
    openQueries = new PositionCache<>(RecordKeys.of(account, "open"), OpenQuery.class);
    fingerprints = new RowFingerprints(publishedRows);
    names = new WarehouseNameHistory(warehouseNames);
    log.readAll(Topics.POSITIONS, this::restore);
    names.seedIfEmpty(account, log);
  }

  private void restore(String key, @Nullable Position value) {
    if (key.equals(cursorKey) && value != null) {
      Cursor cursor = (Cursor) value.getPart();
      coverage = new ReadRanges(cursor.getCovered());
      startedAt = cursor.getStartedAt();
      observedAt = cursor.getObservedAt();
      rereadAt = cursor.getRereadAt();
      lacksBaseline = cursor.getLacksBaseline();
    }
    positionCaches().forEach(positionCache -> positionCache.restore(key, value));
  }

  public ReadRanges coverage() {
    return coverage;
  }

  public RowFingerprints fingerprints() {
    return fingerprints;
  }

  public WarehouseNameHistory names() {
    return names;
  }

  public PositionCache<OpenQuery> openQueries() {
    return openQueries;
  }

  /** When the account was first polled, which is now if it never was. */
  public Instant startedAt(Instant now) {
    if (startedAt.equals(Instant.EPOCH)) {
      startedAt = now;
      rereadAt = now;
    }
    return startedAt;
  }

  /** Whether the daily wider re-read is due. If it is, the next one is a day away. */
  public boolean takeReread(Instant now) {
    boolean due = !now.isBefore(rereadAt.plus(REREAD_INTERVAL));
    rereadAt = due ? now : rereadAt;
    return due;
  }

  /** Later than any time given before, so that a later poll's version of a row always wins. */
  public Instant observe(Instant now) {
    observedAt = Comparators.max(now.truncatedTo(ChronoUnit.MILLIS), observedAt.plusMillis(1));
    return observedAt;
  }

  /** The latest time that {@link #observe} has given. */
  public Instant observedAt() {
    return observedAt;
  }

  /** Whether the weeks that detection compares with are still being read. */
  public boolean lacksBaseline() {
    return lacksBaseline;
  }

  public void setLacksBaseline(boolean lacks) {
    lacksBaseline = lacks;
  }

  public void commit(List<UsageEvent> events) {
    events.forEach(writer::send);
    positionCaches().forEach(positionCache -> positionCache.sendChanges(writer));
    Cursor cursor =
        new Cursor(coverage.stretches(), startedAt, observedAt, rereadAt, lacksBaseline);
    writer.send(Topics.POSITIONS, cursorKey, new Position(cursor));
    writer.commit();
  }

  private List<PositionCache<?>> positionCaches() {
    return List.of(publishedRows, warehouseNames, openQueries);
  }
}
