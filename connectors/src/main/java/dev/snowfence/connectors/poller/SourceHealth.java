package dev.snowfence.connectors.poller;

import com.google.common.util.concurrent.AtomicLongMap;
import dev.snowfence.events.Source;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;

/** How one poller's reading is going. Any thread may ask. */
public final class SourceHealth {
  /** An account may lack the others for good, and is still watched. */
  private static final Set<Source> ESSENTIAL =
      Set.of(
          Source.QUERY_HISTORY,
          Source.WAREHOUSE_METERING_HISTORY,
          Source.LIVE_QUERIES,
          Source.SHOW_WAREHOUSES);

  private final Map<Source, String> failing = new ConcurrentSkipListMap<>();
  private final AtomicLongMap<Source> rejected = AtomicLongMap.create();
  private volatile Consumer<String> alarm = trouble -> {};

  /** It is told at once, since a poll waits out each statement in turn if Snowflake hangs. */
  public void onTrouble(Consumer<String> alarm) {
    this.alarm = alarm;
  }

  void failed(Source source, String message) {
    if (ESSENTIAL.contains(source)) {
      failing.put(source, message);
      trouble().ifPresent(alarm);
    }
  }

  void worked(Source source) {
    failing.remove(source);
  }

  void rejected(Source source, long rows) {
    rejected.addAndGet(source, rows);
  }

  /** Why an essential source could not be read at its latest try. */
  public Optional<String> trouble() {
    return failing.entrySet().stream()
        .findFirst()
        .map(failure -> failure.getKey() + ": " + failure.getValue());
  }

  /** A bad row counts each time it is read. */
  public long rejectedRows(Source source) {
    return rejected.get(source);
  }
}
