package dev.snowfence.core.ledger;

import static java.util.Comparator.comparing;

import dev.snowfence.core.sources.SourceTimings;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.events.AiUsageRow;
import dev.snowfence.events.AttributionRow;
import dev.snowfence.events.Origin;
import dev.snowfence.events.QueryMeterRow;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.Source;
import dev.snowfence.events.Writer;
import dev.snowfence.state.LedgerEntry;
import dev.snowfence.state.SeenAiUsage;
import dev.snowfence.state.SeenAttribution;
import dev.snowfence.state.SeenQuery;
import dev.snowfence.state.SeenQueryMeter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Chooses among versions of a row: a view's beats a live one, then the later observed wins, then
 * the larger. Each choice is the greatest in a total order, so the order of arrival cannot matter.
 * A provisional row is the exception: it wins only if it is the larger.
 */
public final class RowVersions {
  static final LedgerEntry NOTHING =
      new LedgerEntry(null, List.of(), List.of(), List.of(), 0L, false);

  private static final Comparator<Origin> PRECEDENCE =
      comparing((Origin origin) -> !origin.getLive()).thenComparing(Origin::getObservedAt);

  private static final Comparator<AiUsageRow> AI_USAGE_KEY =
      comparing(AiUsageRow::getHour)
          .thenComparing(AiUsageRow::getFunction)
          .thenComparing(AiUsageRow::getModel);

  private RowVersions() {}

  static LedgerEntry with(LedgerEntry entry, Origin origin, QueryRow row) {
    SeenQuery known = entry.getQuery();
    boolean wins =
        known == null
            || beats(origin, row, known.getOrigin(), known.getRow(), QueryRow::getExecutionMs);
    Source source = origin.getLive() ? Source.LIVE_QUERIES : Source.QUERY_HISTORY;
    return new LedgerEntry(
        wins ? new SeenQuery(origin, row) : known,
        entry.getAttribution(),
        entry.getMetering(),
        entry.getAiUsage(),
        due(entry.getPolledDueMs(), origin, source, row.getEndedAt()),
        entry.getHasChildren());
  }

  /**
   * Keeps every version that was observed last, since a further part may yet make it the larger.
   */
  static LedgerEntry with(LedgerEntry entry, Origin origin, AttributionRow row) {
    List<SeenAttribution> parts = entry.getAttribution();
    SeenAttribution part = new SeenAttribution(origin, row);
    int precedence = parts.isEmpty() ? 1 : PRECEDENCE.compare(origin, parts.get(0).getOrigin());
    if (precedence > 0) {
      parts = List.of(part);
    } else if (precedence == 0 && !parts.contains(part)) {
      parts = new ArrayList<>(parts);
      parts.add(part);
    }
    return new LedgerEntry(
        entry.getQuery(),
        parts,
        entry.getMetering(),
        entry.getAiUsage(),
        due(entry.getPolledDueMs(), origin, Source.QUERY_ATTRIBUTION_HISTORY, row.getEndedAt()),
        entry.getHasChildren());
  }

  static LedgerEntry with(LedgerEntry entry, Origin origin, QueryMeterRow row) {
    List<SeenQueryMeter> hours = new ArrayList<>(entry.getMetering());
    hours.removeIf(
        known ->
            known.getRow().getHour().equals(row.getHour())
                && beats(
                    origin, row, known.getOrigin(), known.getRow(), QueryMeterRow::getNanocredits));
    if (hours.stream().noneMatch(known -> known.getRow().getHour().equals(row.getHour()))) {
      hours.add(new SeenQueryMeter(origin, row));
      hours.sort(comparing(known -> known.getRow().getHour()));
    }
    Instant end = row.getHour().plusMillis(EpochHours.MILLIS);
    return new LedgerEntry(
        entry.getQuery(),
        entry.getAttribution(),
        hours,
        entry.getAiUsage(),
        due(entry.getPolledDueMs(), origin, Source.QUERY_METERING_HISTORY, end),
        entry.getHasChildren());
  }

  static LedgerEntry with(LedgerEntry entry, Origin origin, AiUsageRow row) {
    NavigableMap<AiUsageRow, SeenAiUsage> rows = new TreeMap<>(AI_USAGE_KEY);
    entry.getAiUsage().forEach(known -> rows.put(known.getRow(), known));
    rows.merge(
        row,
        new SeenAiUsage(origin, row),
        (known, seen) ->
            beats(origin, row, known.getOrigin(), known.getRow(), AiUsageRow::getNanocredits)
                ? seen
                : known);
    Instant end = row.getHour().plusMillis(EpochHours.MILLIS);
    return new LedgerEntry(
        entry.getQuery(),
        entry.getAttribution(),
        entry.getMetering(),
        List.copyOf(rows.values()),
        due(entry.getPolledDueMs(), origin, Source.CORTEX_AI_FUNCTIONS_USAGE_HISTORY, end),
        entry.getHasChildren());
  }

  /** The parts of the largest version, the dearest first. */
  static List<AttributionRow> attribution(LedgerEntry entry) {
    List<SeenAttribution> parts = entry.getAttribution();
    if (parts.size() <= 1) {
      return parts.isEmpty() ? List.of() : List.of(parts.get(0).getRow());
    }
    return parts.stream()
        .sorted(
            comparing((SeenAttribution part) -> -part.getRow().getNanocredits())
                .thenComparing(part -> part.getRow().toString()))
        .collect(
            Collectors.groupingBy(
                SeenAttribution::getOrigin,
                Collectors.mapping(SeenAttribution::getRow, Collectors.toList())))
        .values()
        .stream()
        .max(
            comparing(
                    (List<AttributionRow> version) ->
                        version.stream().mapToLong(AttributionRow::getNanocredits).sum())
                .thenComparing(Object::toString))
        .orElseThrow();
  }

  /** For rows that have no size. */
  static boolean beats(
      Origin origin, Object row, @Nullable Origin knownOrigin, @Nullable Object known) {
    return beats(origin, row, knownOrigin, known, unused -> 0);
  }

  /** The first version of a row always wins. */
  public static <R> boolean beats(
      Origin origin,
      R row,
      @Nullable Origin knownOrigin,
      @Nullable R known,
      ToLongFunction<R> size) {
    if (knownOrigin == null || known == null) {
      return true;
    }
    int order = PRECEDENCE.compare(origin, knownOrigin);
    // A meter only rises as its hour fills, so an unfinished hour never displaces a higher one.
    if (order == 0 || (order > 0 ? origin : knownOrigin).getProvisional()) {
      order = Comparator.comparingLong(size).thenComparing(Object::toString).compare(row, known);
    }
    return order > 0;
  }

  /** Only a routine poll's row makes evidence fresh. */
  static long due(long known, Origin origin, Source source, Instant workEnded) {
    if (origin.getWriter() != Writer.POLLER) {
      return known;
    }
    return Math.max(known, workEnded.plus(SourceTimings.delay(source)).toEpochMilli());
  }
}
