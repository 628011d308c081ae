package dev.snowfence.reporting.print;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.text.Text;
import java.io.PrintWriter;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Prints a report as a comment for GitHub. Users' text goes in code spans, since a backslash stops
 * markup but not a mention, a reference or a bare link.
 */
final class MarkdownPrinter {
  /** GitHub takes 65,536 characters. The rest is room for a line of the user's own. */
  private static final int MOST_BYTES = 64_000;

  private static final int MOST_NOTE_BYTES = MOST_BYTES / 2;
  private static final int LONGEST_TEXT = 1_000;

  /** A word, number or time that means nothing in Markdown, and could not be a commit's hash. */
  private static final Pattern PLAIN =
      Pattern.compile(
          "\\(?(?!\\p{XDigit}{7})([A-Za-z']+|[+-]?\\d+([,.-]\\d+)*(:\\d\\d)?[%Zhms]?)\\)?[.,:;]?");

  private static final Pattern SPAN_OR_DELIMITER = Pattern.compile("[^`|]+|[`|]");

  private MarkdownPrinter() {}

  /** Notes come first, so that a long table cannot hide them. */
  static void print(Report report, PrintWriter out) {
    String text =
        fitted(
            report.notes().stream().map(note -> words(note) + "\n\n").toList(),
            MOST_NOTE_BYTES,
            "note");
    if (!report.rows().isEmpty()) {
      List<ReportColumn> columns = report.shownColumns();
      text += line(columns.stream().map(column -> words(column.heading())));
      text += line(columns.stream().map(column -> column.content().isNumber() ? "--:" : "---"));
      List<String> rows =
          report.rows().stream()
              .map(
                  row ->
                      line(
                          columns.stream()
                              .map(
                                  column ->
                                      cell(
                                          column.content(),
                                          row.get(report.columns().indexOf(column))))))
              .toList();
      text += fitted(rows, MOST_BYTES - bytes(text), "row");
    }
    out.print(text);
  }

  private static String fitted(List<String> lines, int mostBytes, String noun) {
    StringBuilder text = new StringBuilder();
    int room = mostBytes;
    for (int i = 0; i < lines.size(); i++) {
      room -= bytes(lines.get(i));
      if (room < 0) {
        return text
            + "\nLeft out, to fit in a comment: %s.\n\n"
                .formatted(Text.count(lines.size() - i, noun));
      }
      text.append(lines.get(i));
    }
    return text.toString();
  }

  private static int bytes(String text) {
    return text.getBytes(UTF_8).length;
  }

  private static String line(Stream<String> cells) {
    return cells.collect(joining(" | ", "| ", " |\n"));
  }

  private static String cell(Content content, @Nullable Object value) {
    if (value == null) {
      return "";
    }
    String text = RoundedValues.of(content, value);
    return content == Content.LABEL || content == Content.CODE
        ? code(shortened(text))
        : words(text);
  }

  private static String shortened(String text) {
    return TerminalText.shorten(TerminalText.printable(text), LONGEST_TEXT);
  }

  /** A sentence may have users' text anywhere. */
  private static String words(String text) {
    return Splitter.on(' ')
        .omitEmptyStrings()
        .splitToStream(shortened(text))
        .map(word -> PLAIN.matcher(word).matches() ? word : code(word))
        .collect(joining(" "));
  }

  /** A backtick would end the span, and a pipe the cell, so they stand outside it as entities. */
  private static String code(String text) {
    return SPAN_OR_DELIMITER
        .matcher(text)
        .results()
        .map(
            part ->
                switch (part.group()) {
                  case "`" -> "&#96;";
                  case "|" -> "&#124;";
                  default -> '`' + part.group() + '`';
                })
        .collect(joining());
  }
}
