package dev.snowfence.connectors.exports;

import dev.snowfence.core.rows.RowValues;
import dev.snowfence.core.rows.UsageFact;
import dev.snowfence.core.rows.ViewColumn;
import dev.snowfence.core.rows.ViewRow;
import dev.snowfence.core.sources.UsageView;
import dev.snowfence.events.Source;
import dev.snowfence.events.SourceRead;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The stretches of time for which an import has a view's rows, over all warehouses. */
final class ExportCoverage {
  /** A long weekend may be quiet. A longer silence is taken for a file that is missing. */
  private static final int LONGEST_QUIET_HOURS = 3 * 24;

  private static final long HOUR_SECONDS = 3_600;

  private final Instant startedAt;

  /** By hours since 1970. */
  private final Map<Source, BitSet> hours = new EnumMap<>(Source.class);

  ExportCoverage(Instant startedAt) {
    this.startedAt = startedAt;
  }

  void add(UsageView view, UsageFact fact, ViewRow row) {
    if (view == UsageView.WAREHOUSE_EVENTS_HISTORY) {
      return; // Changes are too rare for their times to show what a file covers.
    }
    Source source = view.source();
    view.definition().timesOf(fact.value()).forEach(time -> add(source, time));
    if (view == UsageView.DYNAMIC_TABLE_REFRESH_HISTORY) {
      // Its fact carries no time, so nothing has checked these.
      Stream.of(ViewColumn.REFRESH_START_TIME, ViewColumn.REFRESH_END_TIME)
          .flatMap(column -> Stream.ofNullable(row.instant(column)))
          .filter(time -> RowValues.isPlausible(time, startedAt))
          .toList()
          .forEach(time -> add(source, time));
    }
  }

  private void add(Source source, Instant time) {
    hours
        .computeIfAbsent(source, unused -> new BitSet())
        .set((int) (time.getEpochSecond() / HOUR_SECONDS));
  }

  List<SourceRead> reads() {
    List<SourceRead> reads = new ArrayList<>();
    hours.forEach(
        (source, seen) -> {
          int from = seen.nextSetBit(0);
          int to = from;
          for (int hour = from; hour >= 0; hour = seen.nextSetBit(to)) {
            if (hour > to + LONGEST_QUIET_HOURS) {
              reads.add(read(source, from, to));
              from = hour;
            }
            to = hour + 1;
          }
          reads.add(read(source, from, to));
        });
    return reads;
  }

  private static SourceRead read(Source source, int fromHour, int toHour) {
    return new SourceRead(
        source,
        Instant.ofEpochSecond(fromHour * HOUR_SECONDS),
        Instant.ofEpochSecond(toHour * HOUR_SECONDS));
  }
}
