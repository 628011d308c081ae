package dev.snowfence.reporting.print;

import com.google.common.base.Suppliers;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.snowfence.reporting.print.ReportColumn.Content;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One column of a table as text, with the width that it has been given. */
final class PrintedColumn {
  static final String MISSING = "-";

  /** A label shorter than this is no longer recognisable. */
  private static final int NARROWEST_LABEL = 20;

  /** Labels that differ only deep inside are not given more than this to show it. */
  private static final int WIDEST_FOR_TELLING_APART = 44;

  private static final char[] SPACES = " ".repeat(64).toCharArray();

  final ReportColumn column;
  final List<String> cells;
  final String total;

  /** Two lines, so that a long name over short numbers wastes no room. */
  final List<String> heading;

  private final boolean isNumber;
  private final Supplier<Integer> narrowest;
  private int width;

  PrintedColumn(ReportColumn column, List<@Nullable Object> values) {
    this.column = column;
    isNumber = column.content().isNumber();
    cells = new ArrayList<>(values.size());
    Object previous = null;
    String cell = MISSING;
    for (Object value : values) {
      if (!Objects.equals(value, previous)) {
        cell =
            value == null || value.equals("") ? MISSING : RoundedValues.of(column.content(), value);
        width = Math.max(width, TerminalText.width(cell));
        previous = value;
      }
      cells.add(cell);
    }
    Object sum = column.totalled() ? column.sum(values) : null;
    total = sum == null ? "" : RoundedValues.of(column.content(), sum);
    width = Math.max(width, Math.max(TerminalText.width(total), MISSING.length()));
    String name = column.heading();
    int split = name.length() <= width ? -1 : name.indexOf(' ');
    heading = List.of(name.substring(0, Math.max(split, 0)), name.substring(split + 1));
    heading.forEach(line -> width = Math.max(width, line.length()));
    int whole = width;
    narrowest =
        Suppliers.memoize(
            () ->
                column.content() == Content.LABEL
                    ? widthThatTellsApart(new HashSet<>(cells), whole)
                    : whole);
  }

  private static int widthThatTellsApart(Set<String> labels, int whole) {
    int most = Math.min(whole, WIDEST_FOR_TELLING_APART);
    return IntStream.range(NARROWEST_LABEL, most)
        .filter(
            width ->
                labels.stream()
                    .map(label -> TerminalText.shorten(label, width))
                    .allMatch(new HashSet<String>()::add))
        .findFirst()
        .orElse(most);
  }

  int width() {
    return width;
  }

  int narrowest() {
    return narrowest.get();
  }

  void narrow() {
    width--;
  }

  /** Appends the text, shortened or padded to the width. */
  void fit(String text, StringBuilder line) {
    int padding = width - TerminalText.width(text);
    if (padding < 0) {
      fit(TerminalText.shorten(text, width), line);
    } else if (isNumber) {
      pad(line, padding).append(text);
    } else {
      pad(line.append(text), padding);
    }
  }

  @CanIgnoreReturnValue
  private static StringBuilder pad(StringBuilder line, int spaces) {
    return spaces <= SPACES.length
        ? line.append(SPACES, 0, spaces)
        : line.append(" ".repeat(spaces));
  }
}
