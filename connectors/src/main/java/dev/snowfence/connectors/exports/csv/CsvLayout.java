package dev.snowfence.connectors.exports.csv;

import com.google.common.base.Splitter;
import dev.snowfence.connectors.exports.csv.CsvDialect.Quoting;
import dev.snowfence.core.sources.UsageView;
import dev.snowfence.errors.UserError;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Where in a file a view's rows are, and how they are split into fields. */
public record CsvLayout(Path path, CsvDialect dialect, CsvHeader header, UsageView view) {
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
  private static final int MOST_LINES_ABOVE_HEADER = 100;
  private static final Pattern TIMESTAMP = Pattern.compile("\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d");
  private static final int SHORTEST_DATE = "1/2/26".length();

  /**
   * Looks for a header under any title, banner or echoed statement. Nothing is found in a file of
   * no known view.
   */
  public static Optional<CsvLayout> find(Path path) throws IOException {
    boolean headless = false;
    for (char separator : SEPARATORS) {
      try (CsvLineReader lines =
          new CsvLineReader(path, new CsvDialect(separator, Quoting.DOUBLE_QUOTES))) {
        ClientOutput client = new ClientOutput(separator);
        CsvLine line;
        while ((line = lines.next()) != null && line.number() <= MOST_LINES_ABOVE_HEADER) {
          CsvHeader header = new CsvHeader(line);
          boolean sql = !line.isBlank() && client.isStatement(line, header.namesColumns());
          Optional<UsageView> view = sql ? Optional.empty() : header.view();
          if (view.isPresent()) {
            CsvDialect dialect = new CsvDialect(separator, quoting(separator, lines, header));
            return Optional.of(new CsvLayout(path, dialect, header, view.get()));
          }
          headless |= line.number() == 1 && hasStartAndEnd(line);
        }
      } catch (CsvLineReader.MalformedException wrongSeparator) {
        // With another separator, the quotes may well pair up.
      }
    }
    if (headless) {
      throw new UserError(
          path
              + " begins with data, not with column names; export it again with HEADER = TRUE"
              + " (COPY INTO) or -o header=true (SnowSQL)");
    }
    return Optional.empty();
  }

  private static boolean hasStartAndEnd(CsvLine line) {
    return line.fields().stream().filter(field -> TIMESTAMP.matcher(field).lookingAt()).count() > 1;
  }

  static boolean isHeaderWithAnotherSeparator(CsvLine line) {
    return line.width() == 1
        && SEPARATORS.stream()
            .map(separator -> Splitter.on(separator).splitToList(line.fields().get(0)))
            .map(names -> new CsvHeader(new CsvLine(line.number(), names)))
            .anyMatch(header -> header.view().isPresent());
  }

  private static Quoting quoting(char separator, CsvLineReader lines, CsvHeader header) {
    if (separator == '|' && SnowSqlTableParser.isHeader(header.line())) {
      return Quoting.BOX;
    }
    return isEscaped(lines, header) ? Quoting.BACKSLASHES : Quoting.DOUBLE_QUOTES;
  }

  /**
   * Reads up to the first row that shows whether fields are quoted, or escaped with backslashes.
   */
  private static boolean isEscaped(CsvLineReader lines, CsvHeader header) {
    try {
      CsvLine line;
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

  public static boolean isEmpty(Path path) throws IOException {
    try (CsvLineReader lines =
        new CsvLineReader(path, new CsvDialect(',', Quoting.DOUBLE_QUOTES))) {
      CsvLine line = lines.next();
      while (line != null && line.isBlank()) {
        line = lines.next();
      }
      return line == null;
    } catch (CsvLineReader.MalformedException e) {
      return false;
    }
  }

  /** The file's bytes on disk. */
  public long fileSize() {
    return path.toFile().length();
  }

  public long headerLine() {
    return header.line().number();
  }

  /** A quick test, which nearly every row passes and no header or statement does. */
  boolean isPlainRow(CsvLine line) {
    String key =
        fits(line) && header.keyPosition() >= 0
            ? line.fields().get(header.keyPosition()).strip()
            : "";
    return key.length() >= SHORTEST_DATE
        && Character.isDigit(key.charAt(0))
        && Character.isLetterOrDigit(key.charAt(key.length() - 1));
  }

  public boolean fits(CsvLine line) {
    return fits(line, header);
  }

  private static boolean fits(CsvLine line, CsvHeader header) {
    return line.fields().size() >= header.width() && line.width() <= header.line().fields().size();
  }
}
