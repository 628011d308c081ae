package dev.snowfence.core.ledger;

import com.google.common.collect.Comparators;
import dev.snowfence.core.blocks.LedgerEntry;
import dev.snowfence.core.blocks.Seen;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.AiUsageRow;
import dev.snowfence.events.Amount;
import dev.snowfence.events.AttributionRow;
import dev.snowfence.events.Labels;
import dev.snowfence.events.QueryMeterRow;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.RunNotes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One query, put together from whichever of its rows have come.
 *
 * @param polledDue when the latest of its rows from a routine poll was due, or 0 if it has none
 */
public record LedgerQuery(
    QueryRow row,
    TimeSpan executing,
    List<AttributionRow> attribution,
    List<QueryMeterRow> metering,
    List<AiUsageRow> aiUsage,
    long polledDue) {

  /** Snowflake attributes nothing to a query this short. */
  private static final long FREE_MILLIS = 100;

  /** No query runs longer, though rows that share an id may lie years apart. */
  private static final Duration LONGEST = Duration.ofDays(8);

  /** Null for an id that is known only as the root of other queries. */
  static @Nullable LedgerQuery of(LedgerEntry entry) {
    List<AttributionRow> parts = RowVersions.attribution(entry);
    List<QueryMeterRow> hours = rows(entry.metering());
    List<AiUsageRow> ai = rows(entry.aiUsage());
    Seen<QueryRow> seen = entry.query();
    QueryRow row;
    if (seen != null) {
      row = parts.isEmpty() ? seen.row() : InheritedLabels.completed(seen.row(), parts.get(0));
    } else if (!parts.isEmpty()) {
      AttributionRow part = parts.get(0);
      row =
          standIn(
              part.getQueryId(),
              part.getLabels(),
              part.getNotes(),
              parts.stream().map(AttributionRow::getStartedAt).min(Instant::compareTo).get(),
              parts.stream().map(AttributionRow::getEndedAt).max(Instant::compareTo).get());
    } else if (!hours.isEmpty()) {
      QueryMeterRow last = hours.get(hours.size() - 1);
      Instant end = last.getHour().plusMillis(EpochHours.MILLIS);
      row =
          standIn(
              last.getQueryId(), last.getLabels(), last.getNotes(), hours.get(0).getHour(), end);
    } else if (!ai.isEmpty()) {
      AiUsageRow last = ai.get(ai.size() - 1);
      Instant end = last.getHour().plusMillis(EpochHours.MILLIS);
      row = standIn(last.getQueryId(), last.getLabels(), last.getNotes(), ai.get(0).getHour(), end);
    } else {
      return null;
    }
    return new LedgerQuery(row, TimeSpan.of(row), parts, hours, ai, entry.polledDue());
  }

  private static <R> List<R> rows(List<Seen<R>> versions) {
    return versions.isEmpty() ? List.of() : versions.stream().map(Seen::row).toList();
  }

  private static QueryRow standIn(
      String id, Labels labels, RunNotes notes, Instant earliest, Instant end) {
    Instant start = Comparators.max(earliest, end.minus(LONGEST));
    return QueryRow.newBuilder()
        .setQueryId(id)
        .setLabels(labels)
        .setNotes(notes)
        .setStatus(QueryStatus.SUCCEEDED)
        .setStartedAt(start)
        .setEndedAt(end)
        .setExecutionMs(end.toEpochMilli() - start.toEpochMilli())
        .build();
  }

  public String id() {
    return row.getQueryId();
  }

  /** Whether Snowflake has said what it cost. */
  public boolean isAttributed() {
    return !attribution.isEmpty() || !metering.isEmpty();
  }

  boolean sharesCluster() {
    return row.getNanocreditsPerHour() > 0 && row.getExecutionMs() > FREE_MILLIS;
  }

  @Nullable String rootId() {
    if (!attribution.isEmpty()) {
      return attribution.get(0).getRootQueryId();
    }
    return metering.isEmpty() ? null : metering.get(metering.size() - 1).getRootQueryId();
  }

  /** The hours that it is charged in, in order. */
  public long[] hours() {
    TimeSpan span = executing();
    if (metering.isEmpty() && aiUsage.isEmpty() && span.firstHour() == span.lastHour()) {
      return new long[] {span.firstHour()};
    }
    LongStream hours = LongStream.rangeClosed(span.firstHour(), span.lastHour());
    Stream<Instant> metered =
        Stream.concat(
            metering.stream().map(QueryMeterRow::getHour),
            aiUsage.stream().map(AiUsageRow::getHour));
    return LongStream.concat(hours, metered.mapToLong(EpochHours::of))
        .distinct()
        .sorted()
        .toArray();
  }

  /** Its cost in an hour, given the estimate for that hour. */
  Amount amountIn(long hour, long estimate) {
    boolean first = hour == executing().firstHour();
    long attributed = 0;
    long acceleration = 0;
    for (AttributionRow part : attribution) {
      attributed += part.getNanocredits();
      acceleration += part.getAccelerationNanocredits();
    }
    long credits = estimate;
    if (!attribution.isEmpty()) {
      credits = shareIn(hour, attributed);
    } else if (!metering.isEmpty()) {
      credits =
          metering.stream()
              .filter(row -> EpochHours.of(row.getHour()) == hour)
              .mapToLong(QueryMeterRow::getNanocredits)
              .sum();
    }
    return new Amount(
        first ? 1L : 0L,
        credits,
        isAttributed() ? 0 : credits,
        first ? row.getCloudNanocredits() : 0,
        shareIn(hour, acceleration),
        aiCreditsIn(hour));
  }

  private long aiCreditsIn(long hour) {
    long credits = 0;
    for (AiUsageRow usage : aiUsage) {
      credits += EpochHours.of(usage.getHour()) == hour ? usage.getNanocredits() : 0;
    }
    return credits;
  }

  private long shareIn(long hour, long total) {
    TimeSpan span = executing();
    if (total == 0 || hour < span.firstHour() || hour > span.lastHour()) {
      return 0;
    }
    if (span.firstHour() == span.lastHour()) {
      return total;
    }
    long[] millis =
        LongStream.rangeClosed(span.firstHour(), span.lastHour())
            .map(each -> span.within(each).millis())
            .toArray();
    return Credits.split(total, millis)[(int) (hour - span.firstHour())];
  }

  /** Whether this is the earlier sighting run on for longer, so that its past costs stand. */
  boolean continues(LedgerQuery earlier) {
    return !isAttributed()
        && earlier.sharesCluster()
        && executing().from() == earlier.executing().from()
        && executing().to() > earlier.executing().to()
        && row.getStatus() == earlier.row.getStatus()
        && row.getCluster() == earlier.row.getCluster()
        && row.getNanocreditsPerHour() == earlier.row.getNanocreditsPerHour()
        && row.getCloudNanocredits() == earlier.row.getCloudNanocredits()
        && Objects.equals(row.getQueryType(), earlier.row.getQueryType())
        && row.getLabels().equals(earlier.row.getLabels());
  }
}
