package dev.snowfence.reporting.print;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;

/** How a report is printed. */
public enum OutputFormat {
  TABLE,
  CSV,
  JSON,
  MARKDOWN;

  private static final int NARROWEST = 20;

  /**
   * Only a table heeds the width. CSV and JSON keep {@code out} for data and put notes on {@code
   * err}.
   */
  public void print(Report report, PrintWriter out, PrintWriter err, int width) {
    int room = Math.max(width, NARROWEST);
    try {
      switch (this) {
        case TABLE -> TablePrinter.print(report, out, room);
        case CSV -> DataPrinter.csv(report, out);
        case JSON -> DataPrinter.json(report, out);
        case MARKDOWN -> MarkdownPrinter.print(report, out);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    out.flush();
    if (this == MARKDOWN) {
      return; // It has printed its notes.
    }
    PrintWriter reader = this == TABLE ? out : err;
    if (this == TABLE && !report.rows().isEmpty() && !report.notes().isEmpty()) {
      reader.println();
    }
    report
        .notes()
        .forEach(
            note -> TerminalText.wrap(TerminalText.printable(note), room).forEach(reader::println));
    reader.flush();
  }
}
