package dev.snowfence.reporting.print;

import com.google.common.collect.Lists;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * The table for people. To fit the width it first moves sentences and asides under their row, then
 * shortens labels, and last moves further columns under the row. It drops none.
 */
final class TablePrinter {
  private static final String GAP = "  ";
  private static final String INDENT = "    ";

  /** A long table is laid out in blocks, on every core. */
  private static final int BLOCK_ROWS = 1000;

  private final List<PrintedColumn> inline = new ArrayList<>();
  private final List<PrintedColumn> below = new ArrayList<>();
  private final PrintWriter out;
  private final int width;

  private TablePrinter(Report report, PrintWriter out, int width) {
    this.out = out;
    this.width = width;
    inline.addAll(
        report.shownColumns().parallelStream()
            .map(column -> new PrintedColumn(column, report.values(column)))
            .toList());
  }

  static void print(Report report, PrintWriter out, int width) {
    if (!report.rows().isEmpty()) {
      TablePrinter table = new TablePrinter(report, out, width);
      table.fit();
      table.print(report.rows().size());
    }
  }

  private void fit() {
    if (lineWidth(PrintedColumn::width) <= width) {
      return;
    }
    List<PrintedColumn> order = List.copyOf(inline);
    moveBelow(
        shown ->
            shown.column.content() == Content.SENTENCE || shown.column.content() == Content.CODE,
        PrintedColumn::width);
    moveBelow(shown -> shown.column.place() == Place.ASIDE, PrintedColumn::width);
    moveBelow(shown -> inline.size() > 1, PrintedColumn::narrowest);
    below.sort(Comparator.comparing(order::indexOf));
    int excess = lineWidth(PrintedColumn::width) - width;
    for (int i = 0; i < excess; i++) {
      inline.stream()
          .filter(shown -> shown.width() > shown.narrowest())
          .max(Comparator.comparingInt(PrintedColumn::width))
          .ifPresent(PrintedColumn::narrow);
    }
  }

  private void moveBelow(Predicate<PrintedColumn> movable, ToIntFunction<PrintedColumn> needed) {
    for (PrintedColumn column : Lists.reverse(List.copyOf(inline))) {
      if (lineWidth(needed) > width && movable.test(column)) {
        inline.remove(column);
        below.add(column);
      }
    }
  }

  private int lineWidth(ToIntFunction<PrintedColumn> widths) {
    return inline.stream().mapToInt(widths).sum() + GAP.length() * (inline.size() - 1);
  }

  private void print(int rows) {
    out.append(heading());
    IntStream.rangeClosed(0, rows / BLOCK_ROWS)
        .parallel()
        .mapToObj(block -> rows(block * BLOCK_ROWS, Math.min(rows, (block + 1) * BLOCK_ROWS)))
        .forEachOrdered(out::append);
    if (rows > 1 && (hasTotal(inline) || hasTotal(below))) {
      out.append(total());
    }
  }

  private StringBuilder heading() {
    StringBuilder text = new StringBuilder();
    if (inline.stream().anyMatch(column -> !column.heading.get(0).isEmpty())) {
      line(column -> column.heading.get(0), text);
    }
    line(column -> column.heading.get(1), text);
    rule(text);
    return text;
  }

  private StringBuilder rows(int from, int to) {
    StringBuilder text = new StringBuilder((to - from) * (lineWidth(PrintedColumn::width) + 1));
    for (int i = from; i < to; i++) {
      int row = i;
      if (row > 0 && !below.isEmpty()) {
        text.append(System.lineSeparator());
      }
      Function<PrintedColumn, String> cell = column -> column.cells.get(row);
      line(cell, text);
      linesBelow(cell, text);
    }
    return text;
  }

  private StringBuilder total() {
    StringBuilder text = new StringBuilder();
    rule(text);
    PrintedColumn first = inline.get(0);
    line(column -> column.equals(first) && first.width() >= 5 ? "total" : column.total, text);
    linesBelow(column -> column.total, text);
    return text;
  }

  private static boolean hasTotal(List<PrintedColumn> columns) {
    return columns.stream().anyMatch(column -> !column.total.isEmpty());
  }

  private void rule(StringBuilder text) {
    line(column -> "-".repeat(column.width()), text);
  }

  private void line(Function<PrintedColumn, String> cell, StringBuilder text) {
    int start = text.length();
    for (int i = 0; i < inline.size(); i++) {
      inline.get(i).fit(cell.apply(inline.get(i)), i == 0 ? text : text.append(GAP));
    }
    while (text.length() > start && Character.isWhitespace(text.charAt(text.length() - 1))) {
      text.setLength(text.length() - 1);
    }
    text.append(System.lineSeparator());
  }

  private void linesBelow(Function<PrintedColumn, String> cell, StringBuilder text) {
    if (below.isEmpty()) {
      return;
    }
    int room = width - INDENT.length();
    List<String> lines = new ArrayList<>();
    List<String> facts = new ArrayList<>();
    for (PrintedColumn column : below) {
      String value = cell.apply(column);
      if (value.isEmpty() || value.equals(PrintedColumn.MISSING)) {
        continue;
      }
      String named = column.column.heading() + ": " + value;
      switch (column.column.content()) {
        case SENTENCE -> lines.addAll(TerminalText.wrap(named, room));
        case CODE -> lines.add(named);
        case LABEL -> facts.add(TerminalText.shorten(named, room));
        default -> facts.add(named);
      }
    }
    if (!facts.isEmpty()) {
      lines.addAll(TerminalText.wrap(facts, GAP + " ", room));
    }
    lines.forEach(line -> text.append(INDENT).append(line).append(System.lineSeparator()));
  }
}
