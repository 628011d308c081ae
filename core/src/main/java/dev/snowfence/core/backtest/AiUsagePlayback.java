package dev.snowfence.core.backtest;

import dev.snowfence.core.ledger.TimeSpan;
import dev.snowfence.core.pacing.AiPollPacing;
import dev.snowfence.core.sources.SourceTimings;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.events.AiUsageRow;
import dev.snowfence.events.Origin;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.Source;
import dev.snowfence.events.UsageEvent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The rows of AI functions as they would have grown, if their queries spent evenly. */
final class AiUsagePlayback {
  private static final long DELAY_MS =
      SourceTimings.delay(Source.CORTEX_AI_FUNCTIONS_USAGE_HISTORY).toMillis();

  private record GrowingRow(UsageEvent event, AiUsageRow row, TimeSpan span) {}

  private final AiPollPacing pacing;
  private final Deque<GrowingRow> waiting = new ArrayDeque<>();
  private final List<GrowingRow> growing = new ArrayList<>();

  /** A row whose query is not known has no span, and comes only when its hour is over. */
  AiUsagePlayback(RecordedHistory recording, AiPollPacing pacing) {
    this.pacing = pacing;
    Map<String, List<UsageEvent>> byQuery = new HashMap<>();
    for (UsageEvent event : recording.rowsOf(Source.CORTEX_AI_FUNCTIONS_USAGE_HISTORY)) {
      byQuery
          .computeIfAbsent(((AiUsageRow) event.getFact()).getQueryId(), id -> new ArrayList<>())
          .add(event);
    }
    List<GrowingRow> rows = new ArrayList<>();
    for (UsageEvent queryEvent : recording.queries()) {
      QueryRow query = (QueryRow) queryEvent.getFact();
      for (UsageEvent event : byQuery.getOrDefault(query.getQueryId(), List.of())) {
        AiUsageRow row = (AiUsageRow) event.getFact();
        rows.add(
            new GrowingRow(event, row, TimeSpan.of(query).within(EpochHours.of(row.getHour()))));
      }
    }
    rows.sort(Comparator.comparingLong(row -> row.span.from()));
    waiting.addAll(rows);
  }

  /** The rows that have grown since the last call. */
  void report(Origin origin, Consumer<UsageEvent> events) {
    TimeSpan shown = new TimeSpan(0, origin.getObservedAt().toEpochMilli() - DELAY_MS);
    while (!waiting.isEmpty() && waiting.getFirst().span.from() < shown.to()) {
      growing.add(waiting.removeFirst());
    }
    for (GrowingRow each : growing) {
      AiUsageRow row =
          each.span.to() <= shown.to()
              ? each.row
              : AiUsageRow.newBuilder(each.row)
                  .setNanocredits(each.span.share(each.row.getNanocredits(), shown))
                  .setCompleted(false)
                  .build();
      pacing.add(each.event.getWarehouse(), row);
      events.accept(
          new UsageEvent(each.event.getAccount(), each.event.getWarehouse(), origin, row));
    }
    growing.removeIf(each -> each.span.to() <= shown.to());
    pacing.wasRead(origin.getObservedAt());
  }
}
