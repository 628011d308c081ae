package dev.snowfence.connectors.exports;

import dev.snowfence.connectors.exports.csv.CsvLayout;
import dev.snowfence.connectors.exports.csv.CsvLine;
import dev.snowfence.connectors.exports.csv.FileRows;
import dev.snowfence.connectors.exports.csv.RejectedRow;
import dev.snowfence.connectors.exports.csv.RejectionReasons;
import dev.snowfence.connectors.exports.values.AmbiguousValue;
import dev.snowfence.connectors.exports.values.NumberParser;
import dev.snowfence.connectors.exports.values.NumberParser.DecimalMark;
import dev.snowfence.connectors.exports.values.TimestampParser;
import dev.snowfence.connectors.exports.values.TimestampParser.DateOrder;
import dev.snowfence.connectors.exports.values.TimestampParser.ParsedTimestamp;
import dev.snowfence.core.rows.BadRowException;
import dev.snowfence.core.rows.ViewColumn;
import dev.snowfence.errors.UserError;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A file's decimal mark and order of day and month, as its values show them. Only the whole file
 * can settle an ambiguous value. Snowflake writes none, so the whole is read only once one is met.
 */
final class NumberAndDateFormats {
  private static final int SAMPLE_ROWS = 1_000;

  /** Ambiguous values of one kind are settled alike, so the first stands for all. */
  private record AmbiguityKind(ViewColumn column, boolean hasPoint) {}

  /** Settling it throws BadRowException if the file does not show its meaning. */
  private record Ambiguity(long line, Runnable settle) {}

  private final CsvLayout first;

  /** The first line that shows each convention. */
  private final Map<DecimalMark, Long> marks = new LinkedHashMap<>();

  private final Map<DateOrder, Long> orders = new LinkedHashMap<>();
  private final Map<AmbiguityKind, Ambiguity> ambiguities = new LinkedHashMap<>();
  private @Nullable RejectedRow withoutOffset;
  private boolean sawOffset;
  private boolean whole;

  private NumberAndDateFormats(CsvLayout first, long leastRows, Runnable heartbeat) {
    this.first = first;
    try (FileRows rows = new FileRows(first, heartbeat)) {
      for (long row = 0; !whole && (row < leastRows || !ambiguities.isEmpty()); row++) {
        CsvLine line = rows.nextWellFormed();
        if (line == null) {
          whole = true;
        } else {
          note(rows.table(), line);
        }
      }
    } catch (IOException e) {
      throw new UserError(ExportListing.unreadable(first.path(), e));
    }
  }

  /** Goes on to the file's end if its first rows have an ambiguous value. */
  static NumberAndDateFormats ofFirstRows(CsvLayout first) {
    return new NumberAndDateFormats(first, SAMPLE_ROWS, () -> {});
  }

  static NumberAndDateFormats ofWholeFile(CsvLayout first, Runnable heartbeat) {
    return new NumberAndDateFormats(first, Long.MAX_VALUE, heartbeat);
  }

  boolean isWhole() {
    return whole;
  }

  /** Throws UserError if values stay ambiguous, or need a time zone. */
  void check(boolean hasZone) {
    // Among times that have offsets, one without is a bad row, and the rest can load.
    if (!hasZone && !sawOffset && withoutOffset != null) {
      throw new UserError(withoutOffset.message());
    }
    for (Ambiguity ambiguity : ambiguities.values()) {
      try {
        ambiguity.settle.run();
      } catch (BadRowException e) {
        throw new UserError(
            new RejectedRow(first.path(), ambiguity.line, e.column(), e.reason()).message());
      }
    }
  }

  /** Settles an ambiguous number, or throws BadRowException. */
  BigDecimal number(
      ViewColumn column, String text, AmbiguousValue<DecimalMark, BigDecimal> meanings) {
    DecimalMark presumed =
        hasPoint(text) && first.dialect().suggestsDecimalPoint() ? DecimalMark.POINT : null;
    return settle(column, text, meanings, marks, presumed, RejectionReasons::ambiguousNumber);
  }

  /** Settles an ambiguous date, or throws BadRowException. */
  ParsedTimestamp date(
      ViewColumn column, String text, AmbiguousValue<DateOrder, ParsedTimestamp> meanings) {
    DateOrder presumed = hasPoint(text) ? DateOrder.DAY_FIRST : null;
    return settle(column, text, meanings, orders, presumed, RejectionReasons::ambiguousDate);
  }

  /** Whether the first mark is a point, as in 1.234 and 01.02.2026. Only those are presumed. */
  private static boolean hasPoint(String text) {
    return text.chars().filter(c -> ".,/:".indexOf(c) >= 0).findFirst().orElse(0) == '.';
  }

  private static <C, V> V settle(
      ViewColumn column,
      String text,
      AmbiguousValue<C, V> meanings,
      Map<C, Long> shown,
      @Nullable C presumed,
      BiFunction<String, List<Long>, String> reason) {
    C convention = shown.isEmpty() ? presumed : shown.keySet().iterator().next();
    V value = shown.size() > 1 ? null : meanings.under(convention);
    if (value == null) {
      throw new BadRowException(column, reason.apply(text, List.copyOf(shown.values())));
    }
    return value;
  }

  private void note(CsvLayout table, CsvLine line) {
    for (ViewColumn column : table.view().columns()) {
      ViewColumn.Type type = column.type();
      String text = type == ViewColumn.Type.TEXT ? null : CsvRow.cell(table, line, column);
      if (text == null) {
        continue;
      }
      if (type == ViewColumn.Type.TIME || type == ViewColumn.Type.DAY) {
        boolean isDay = type == ViewColumn.Type.DAY;
        AmbiguousValue<DateOrder, ParsedTimestamp> meanings =
            isDay ? TimestampParser.readDay(text) : TimestampParser.read(text);
        note(line, column, text, meanings, orders, () -> date(column, text, meanings));
        if (!isDay && meanings.first() != null) {
          noteOffset(line, column, text, meanings.first());
        }
      } else {
        AmbiguousValue<DecimalMark, BigDecimal> meanings =
            NumberParser.read(text, type == ViewColumn.Type.COUNT);
        note(line, column, text, meanings, marks, () -> number(column, text, meanings));
      }
    }
  }

  private <C> void note(
      CsvLine line,
      ViewColumn column,
      String text,
      AmbiguousValue<C, ?> meanings,
      Map<C, Long> shown,
      Runnable settle) {
    if (meanings.isAmbiguous()) {
      ambiguities.putIfAbsent(
          new AmbiguityKind(column, hasPoint(text)), new Ambiguity(line.number(), settle));
    } else if (meanings.impliedConvention() != null) {
      shown.putIfAbsent(meanings.impliedConvention(), line.number());
    }
  }

  private void noteOffset(CsvLine line, ViewColumn column, String text, ParsedTimestamp stamp) {
    if (stamp.offset() != null) {
      sawOffset = true;
    } else if (withoutOffset == null) {
      withoutOffset =
          new RejectedRow(first.path(), line.number(), column, RejectionReasons.noOffset(text));
    }
  }
}
