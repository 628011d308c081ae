package dev.snowfence.core.backtest;

import com.google.common.collect.Range;
import dev.snowfence.core.history.SourceCoverage;
import dev.snowfence.core.sources.SourceTimings;
import dev.snowfence.core.sources.UsageView;
import dev.snowfence.core.sources.definition.ViewDefinition;
import dev.snowfence.events.Expectation;
import dev.snowfence.events.Origin;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.RefreshRow;
import dev.snowfence.events.Source;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.WarehouseEventRow;
import dev.snowfence.events.WarehouseRow;
import dev.snowfence.events.Writer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;

/** One account's history as it finally stood: the last observed version of each row. */
final class RecordedHistory {
  /** The versions of one row, or the parts of one query's attribution, and when they appear. */
  record VisibleRowBatch(long at, List<UsageEvent> events) {}

  private record Identity(Source source, String warehouse, String key) {}

  private static final Comparator<Origin> LATEST =
      Comparator.comparing((Origin origin) -> !origin.getLive())
          .thenComparing(Origin::getObservedAt);

  private final Map<Identity, List<UsageEvent>> rows = new LinkedHashMap<>();
  private SourceCoverage coverage = new SourceCoverage(List.of());
  private long lastPoll = Long.MIN_VALUE;
  private final List<UsageEvent> expectations = new ArrayList<>();

  void add(UsageEvent event) {
    Object fact = event.getFact();
    if (fact instanceof PollEnd end) {
      coverage = coverage.with(end.getReads());
      if (event.getOrigin().getWriter() == Writer.POLLER) {
        lastPoll = Math.max(lastPoll, event.getOrigin().getObservedAt().toEpochMilli());
      }
    } else if (fact instanceof Expectation) {
      expectations.add(event);
    } else if (fact instanceof WarehouseRow) {
      keep(Source.SHOW_WAREHOUSES, event.getOrigin().getObservedAt().toString(), event);
    } else {
      UsageView.ofFact(fact)
          .map(UsageView::definition)
          .filter(ViewDefinition::isForDetection)
          .ifPresent(view -> keep(view.source(), view.keyOf(fact), event));
    }
  }

  /** Every version, in order. Each has its own period, so a playback may begin with them all. */
  List<UsageEvent> expectations() {
    return expectations;
  }

  SourceCoverage coverage() {
    return coverage;
  }

  /** When the poller last read the account, in epoch milliseconds. Long ago if it never has. */
  long lastPoll() {
    return lastPoll;
  }

  /** From the end of the earliest row's work to that of the latest. */
  Optional<Range<Instant>> period() {
    LongSummaryStatistics ends =
        rows.values().stream()
            .map(events -> events.get(0))
            .filter(event -> !(event.getFact() instanceof RefreshRow))
            .filter(event -> !(event.getFact() instanceof WarehouseEventRow))
            .mapToLong(event -> endOf(event).toEpochMilli())
            .summaryStatistics();
    return ends.getCount() == 0
        ? Optional.empty()
        : Optional.of(
            Range.closed(Instant.ofEpochMilli(ends.getMin()), Instant.ofEpochMilli(ends.getMax())));
  }

  /** Each query once. One that no view has listed yet is as the live function last showed it. */
  List<UsageEvent> queries() {
    return rowsOf(Source.QUERY_HISTORY);
  }

  /** One version of each row. */
  List<UsageEvent> rowsOf(Source source) {
    return rows.entrySet().stream()
        .filter(row -> row.getKey().source == source)
        .map(row -> row.getValue().get(0))
        .toList();
  }

  /**
   * Every row of a view, in the order in which it appears: after the view's full delay, or at the
   * last poll if it had come by then.
   */
  List<VisibleRowBatch> releases() {
    Map<String, Instant> queryEnds = new HashMap<>();
    for (UsageEvent event : queries()) {
      QueryRow row = (QueryRow) event.getFact();
      queryEnds.put(row.getQueryId(), row.getEndedAt());
    }
    List<VisibleRowBatch> releases = new ArrayList<>();
    rows.forEach(
        (identity, events) -> {
          Instant ended =
              identity.source == Source.DYNAMIC_TABLE_REFRESH_HISTORY
                  ? queryEnds.get(identity.key)
                  : events.stream()
                      .map(RecordedHistory::endOf)
                      .max(Instant::compareTo)
                      .orElseThrow();
          if (ended != null && !isRunning(events.get(0))) {
            long due = ended.plus(SourceTimings.delay(identity.source)).toEpochMilli();
            boolean come = events.get(0).getOrigin().getObservedAt().toEpochMilli() <= lastPoll;
            releases.add(new VisibleRowBatch(come ? Math.min(due, lastPoll) : due, events));
          }
        });
    releases.sort(Comparator.comparingLong(VisibleRowBatch::at));
    return releases;
  }

  private static boolean isRunning(UsageEvent event) {
    return event.getFact() instanceof QueryRow row && row.getStatus() == QueryStatus.RUNNING;
  }

  private static Instant endOf(UsageEvent event) {
    return UsageView.ofFact(event.getFact())
        .map(UsageView::definition)
        .map(view -> Collections.max(view.timesOf(event.getFact())).plus(view.timing().period()))
        .orElse(event.getOrigin().getObservedAt());
  }

  private void keep(Source source, String key, UsageEvent event) {
    List<UsageEvent> known =
        rows.computeIfAbsent(
            new Identity(source, event.getWarehouse(), key), unused -> new ArrayList<>(1));
    int order = known.isEmpty() ? 1 : LATEST.compare(event.getOrigin(), known.get(0).getOrigin());
    // An export's unfinished hour must not lower the settled one. The ledger takes the larger.
    if (order > 0 && !event.getOrigin().getProvisional()) {
      known.clear();
    }
    if (order >= 0) {
      known.add(event);
    }
  }
}
