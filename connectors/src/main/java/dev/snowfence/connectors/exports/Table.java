package dev.snowfence.connectors.exports;

import dev.snowfence.connectors.views.View;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Where in a file a view's rows are, and how they are parted into fields. */
record Table(Path path, char separator, boolean escaped, Header header, View view) {
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
  private static final int MOST_LINES_ABOVE_HEADER = 100;
  private static final Pattern TIMESTAMP = Pattern.compile("\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d");
  private static final Pattern SNOWSQL_FOOTER =
      Pattern.compile("\\d+ Row\\(s\\) produced\\.|Goodbye!");

  /** Looks for a header under any title or banner. Nothing is found in a file of no known view. */
  static Optional<Table> find(Path path) throws IOException {
    boolean headless = false;
    for (char separator : SEPARATORS) {
      try (Lines lines = new Lines(path, separator, false)) {
        Line line;
        while ((line = lines.next()) != null && line.number() <= MOST_LINES_ABOVE_HEADER) {
          Header header = new Header(line);
          Optional<View> view = header.namesColumns() ? header.view() : Optional.empty();
          if (view.isPresent()) {
            return Optional.of(
                new Table(path, separator, isEscaped(lines, header), header, view.get()));
          }
          headless |= line.number() == 1 && hasStartAndEnd(line);
        }
      } catch (Lines.MalformedException wrongSeparator) {
        // With another separator, the quotes may well pair up.
      }
    }
    if (headless) {
      throw new ExportException(
          path
              + " begins with data, not with column names; export it again with HEADER = TRUE"
              + " (COPY INTO) or -o header=true (SnowSQL)");
    }
    return Optional.empty();
  }

  private static boolean hasStartAndEnd(Line line) {
    return line.fields().stream().filter(field -> TIMESTAMP.matcher(field).lookingAt()).count() > 1;
  }

  /**
   * Reads up to the first row that shows whether fields are quoted, or escaped with backslashes.
   */
  private static boolean isEscaped(Lines lines, Header header) {
    try {
      Line line;
      while ((lines.sawEscape() || !lines.sawQuotes()) && (line = lines.next()) != null) {
        if (lines.sawEscape() && !line.isBlank() && !fits(line, header)) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      // If this is damage, reading will meet it again, and report it after the rows before it.
      return lines.sawEscape();
    }
  }

  static boolean isEmpty(Path path) throws IOException {
    try (Lines lines = new Lines(path, ',', false)) {
      Line line = lines.next();
      while (line != null && line.isBlank()) {
        line = lines.next();
      }
      return line == null;
    } catch (Lines.MalformedException e) {
      return false;
    }
  }

  Lines open() throws IOException {
    return new Lines(path, separator, escaped);
  }

  /** False for the header, what is above it, blank rows, and SnowSQL's closing lines. */
  boolean isData(Line line) {
    int width = line.width();
    return line.number() > header.line().number()
        && width > 0
        && !line.fields().equals(header.line().fields())
        && !(width == 1 && SNOWSQL_FOOTER.matcher(line.fields().get(0)).lookingAt());
  }

  boolean fits(Line line) {
    return fits(line, header);
  }

  private static boolean fits(Line line, Header header) {
    return line.fields().size() >= header.width() && line.width() <= header.line().fields().size();
  }
}
