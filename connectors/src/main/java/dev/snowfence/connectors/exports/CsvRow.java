package dev.snowfence.connectors.exports;

import com.google.common.collect.ImmutableList;
import dev.snowfence.connectors.exports.csv.CsvLayout;
import dev.snowfence.connectors.exports.csv.CsvLine;
import dev.snowfence.connectors.exports.csv.RejectionReasons;
import dev.snowfence.connectors.exports.values.AmbiguousValue;
import dev.snowfence.connectors.exports.values.NumberParser;
import dev.snowfence.connectors.exports.values.NumberParser.DecimalMark;
import dev.snowfence.connectors.exports.values.TimestampParser;
import dev.snowfence.connectors.exports.values.TimestampParser.DateOrder;
import dev.snowfence.connectors.exports.values.TimestampParser.ParsedTimestamp;
import dev.snowfence.core.rows.BadRowException;
import dev.snowfence.core.rows.ViewColumn;
import dev.snowfence.core.rows.ViewRow;
import dev.snowfence.core.sources.UsageView;
import dev.snowfence.topics.RecordKeys;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A line of an exported file, read by that file's conventions. */
record CsvRow(TableReader reader, CsvLine line) implements ViewRow {
  private static final char UNDECODABLE = '\ufffd';
  private static final long HOUR_MS = Duration.ofHours(1).toMillis();
  private static final ImmutableList<ViewColumn> METER_COLUMNS =
      ImmutableList.of(
          ViewColumn.WAREHOUSE_NAME,
          ViewColumn.WAREHOUSE_ID,
          ViewColumn.SERVICE_TYPE,
          ViewColumn.ENTITY_ID,
          ViewColumn.NAME);

  /** Null for an absent column, and for NULL as any client spells it. */
  static @Nullable String cell(CsvLayout table, CsvLine line, ViewColumn column) {
    int position = table.header().position(column);
    if (position < 0) {
      return null;
    }
    String text = line.fields().get(position);
    // The length of a statement shows whether Snowflake cut it.
    String value = column == ViewColumn.QUERY_TEXT ? text : text.strip();
    if (value.length() > "NULL".length()) {
      return value;
    }
    return switch (value) {
      case "", "\\N", "\\\\N", "NULL", "null" -> null;
      default -> value;
    };
  }

  @Override
  public @Nullable String text(ViewColumn column) {
    String text = cell(reader.table(), line, column);
    if (text != null && column != ViewColumn.QUERY_TEXT && text.indexOf(UNDECODABLE) >= 0) {
      throw new BadRowException(column, RejectionReasons.NOT_UTF_8);
    }
    boolean numericId =
        column == ViewColumn.SESSION_ID
            || column == ViewColumn.WAREHOUSE_ID
            || column == ViewColumn.ENTITY_ID
            || column == ViewColumn.CONTRACT_NUMBER;
    return text != null && numericId ? NumberParser.id(text) : text;
  }

  @Override
  public @Nullable BigDecimal decimal(ViewColumn column) {
    String text = text(column);
    if (text == null) {
      return null;
    }
    AmbiguousValue<DecimalMark, BigDecimal> meanings =
        NumberParser.read(text, column.type() == ViewColumn.Type.COUNT);
    BigDecimal number =
        meanings.isAmbiguous()
            ? reader.conventions().number(column, text, meanings)
            : meanings.first();
    if (number == null) {
      throw new BadRowException(column, RejectionReasons.notANumber(text));
    }
    return number;
  }

  @Override
  public @Nullable Instant instant(ViewColumn column) {
    if (column.type() == ViewColumn.Type.DAY) {
      return startOfDay(column);
    }
    List<Instant> candidates = candidates(column);
    if (candidates.size() < 2) {
      return candidates.isEmpty() ? null : candidates.get(0);
    }
    UsageView view = reader.table().view();
    if (view.definition().timing().period().toMillis() == HOUR_MS) {
      return meteredHour(column, candidates);
    }
    return view.columns().contains(ViewColumn.START_TIME)
        ? bestFit(column, candidates, elapsedMs())
        : candidates.get(0);
  }

  /** A date belongs to no time zone. */
  private @Nullable Instant startOfDay(ViewColumn column) {
    String text = text(column);
    if (text == null) {
      return null;
    }
    ParsedTimestamp stamp = settled(column, text, TimestampParser.readDay(text));
    if (stamp == null || !stamp.local().toLocalTime().equals(LocalTime.MIDNIGHT)) {
      throw new BadRowException(column, RejectionReasons.notADay(text));
    }
    return stamp.local().toInstant(ZoneOffset.UTC);
  }

  /** None for NULL, and two for a local time that came twice. */
  private List<Instant> candidates(ViewColumn column) {
    String text = text(column);
    if (text == null) {
      return List.of();
    }
    ParsedTimestamp stamp = settled(column, text, TimestampParser.read(text));
    if (stamp == null) {
      throw new BadRowException(column, RejectionReasons.notATime(text));
    }
    // Cut to the minute, queries that ran in turn would seem to share their cluster.
    if (!stamp.hasSeconds() && reader.isEstimated()) {
      throw new BadRowException(column, RejectionReasons.noSeconds(text));
    }
    if (stamp.offset() != null) {
      return List.of(stamp.local().toInstant(stamp.offset()));
    }
    ZoneId zone = zone(column, text);
    List<Instant> instants = stamp.instants(zone);
    if (instants.isEmpty()) {
      throw new BadRowException(column, RejectionReasons.skippedByClocks(text, zone));
    }
    return instants;
  }

  private @Nullable ParsedTimestamp settled(
      ViewColumn column, String text, AmbiguousValue<DateOrder, ParsedTimestamp> meanings) {
    return meanings.isAmbiguous()
        ? reader.conventions().date(column, text, meanings)
        : meanings.first();
  }

  private ZoneId zone(ViewColumn column, String text) {
    ZoneId zone = reader.file().zone();
    if (zone == null) {
      throw new BadRowException(column, RejectionReasons.noOffset(text));
    }
    return zone;
  }

  /** The first 01:00 ends at 01:00 and the second at 02:00. A guess could replace a real hour. */
  private Instant meteredHour(ViewColumn column, List<Instant> candidates) {
    if (column == ViewColumn.END_TIME) {
      return bestFit(column, candidates, HOUR_MS);
    }
    if (reader.table().view() != UsageView.QUERY_METERING_HISTORY
        && text(ViewColumn.END_TIME) != null) {
      Instant hour = bestFit(column, candidates, HOUR_MS);
      String meter = RecordKeys.of(METER_COLUMNS.stream().map(this::text).toArray());
      if (reader.claimRepeatedHour(meter, hour, line.number())) {
        return hour;
      }
    }
    String text = String.valueOf(text(column));
    throw new BadRowException(column, RejectionReasons.repeatedByClocks(text, zone(column, text)));
  }

  private long elapsedMs() {
    BigDecimal elapsed = decimal(ViewColumn.TOTAL_ELAPSED_TIME);
    elapsed = elapsed == null ? decimal(ViewColumn.EXECUTION_TIME) : elapsed;
    return elapsed == null ? 0 : elapsed.longValue();
  }

  /** The candidate that brings the row's span closest to what is expected; else the earlier. */
  private Instant bestFit(ViewColumn column, List<Instant> candidates, long expectedMs) {
    Instant best = candidates.get(0);
    long leastError = Long.MAX_VALUE;
    for (Instant start : candidates(ViewColumn.START_TIME)) {
      for (Instant end : candidates(ViewColumn.END_TIME)) {
        long error = Math.abs(Duration.between(start, end).toMillis() - expectedMs);
        if (!end.isBefore(start) && error < leastError) {
          leastError = error;
          best = column == ViewColumn.START_TIME ? start : end;
        }
      }
    }
    return best;
  }
}
