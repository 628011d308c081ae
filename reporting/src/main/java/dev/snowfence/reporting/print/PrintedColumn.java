package dev.snowfence.reporting.print;

import dev.snowfence.reporting.print.ReportColumn.Content;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One column of a table as text, with the width that it has been given. */
final class PrintedColumn {
  static final String MISSING = "-";

  /** A label shorter than this is no longer recognisable. */
  private static final int NARROWEST_LABEL = 20;

  /** Labels that differ only deep inside are not given more than this to show it. */
  private static final int WIDEST_FOR_TELLING_APART = 44;

  final ReportColumn column;
  final List<String> cells = new ArrayList<>();
  final String total;

  /** Two lines, so that a long name over short numbers wastes no room. */
  final List<String> heading;

  private final int narrowest;
  private int width;

  PrintedColumn(ReportColumn column, List<@Nullable Object> values) {
    this.column = column;
    for (Object value : values) {
      boolean missing = value == null || value.equals("");
      cells.add(
          missing ? MISSING : RoundedValues.of(column.content(), Objects.requireNonNull(value)));
    }
    Object sum = column.totalled() ? column.sum(values) : null;
    total = sum == null ? "" : RoundedValues.of(column.content(), sum);
    width =
        Math.max(
            TerminalText.width(total),
            cells.stream().mapToInt(TerminalText::width).max().orElse(0));
    String name = column.heading();
    int split = name.length() <= width ? -1 : name.indexOf(' ');
    heading = List.of(name.substring(0, Math.max(split, 0)), name.substring(split + 1));
    heading.forEach(line -> width = Math.max(width, line.length()));
    narrowest =
        column.content() == Content.LABEL
            ? widthThatTellsApart(new HashSet<>(cells), width)
            : width;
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
    return narrowest;
  }

  void narrow() {
    width--;
  }

  String fit(String text) {
    String shown = TerminalText.shorten(text, width);
    String padding = " ".repeat(width - TerminalText.width(shown));
    return column.content().isNumber() ? padding + shown : shown + padding;
  }
}
