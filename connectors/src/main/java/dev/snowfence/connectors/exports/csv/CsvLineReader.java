package dev.snowfence.connectors.exports.csv;

import com.google.common.base.CharMatcher;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.FieldModifier;
import dev.snowfence.connectors.exports.csv.CsvDialect.Quoting;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a file record by record, within the limits on their size. */
final class CsvLineReader implements Closeable {
  private static final int LONGEST_FIELD = 2 << 20;
  static final int LONGEST_ROW = 4 << 20;
  private static final int MOST_FIELDS = 50_000;
  private static final String BYTE_ORDER_MARK = "\ufeff";
  private static final char NO_QUOTE = '\uffff';
  private static final String MALFORMED =
      "a quote is never closed, or a row is past the limits of 2 million characters a field,"
          + " 4 million a row and 50,000 fields; export it again";

  private final FileBytes bytes;
  private final char separator;
  private final boolean escaped;
  private final Iterator<CsvRecord> records;
  private CsvLine latest = new CsvLine(0, List.of());
  private boolean sawQuotes;
  private boolean sawEscape;

  @SuppressWarnings("removal") // Otherwise one stray quote would end the file, not spoil one row.
  CsvLineReader(Path file, CsvDialect dialect) throws IOException {
    separator = dialect.separator();
    escaped = dialect.quoting() == Quoting.BACKSLASHES;
    bytes = new FileBytes(file);
    CsvRecordHandler handler =
        CsvRecordHandler.builder()
            .maxFields(MOST_FIELDS)
            .maxFieldSize(LONGEST_FIELD)
            .maxRecordSize(LONGEST_ROW)
            .fieldModifier(new FieldObserver())
            .build();
    records =
        CsvReader.builder()
            .detectBomHeader(true)
            .fieldSeparator(separator)
            .quoteCharacter(dialect.quoting() == Quoting.DOUBLE_QUOTES ? '"' : NO_QUOTE)
            .skipEmptyLines(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .allowExtraCharsAfterClosingQuote(true)
            .allowUnclosedQuote(false)
            .maxBufferSize(LONGEST_FIELD)
            .build(handler, new BufferedInputStream(bytes, FileBytes.BUFFER))
            .iterator();
  }

  /** Null at the end. After an exception, the rest of the file cannot be split into rows. */
  @Nullable CsvLine next() throws IOException {
    CsvRecord record = nextRecord();
    if (record == null) {
      return null;
    }
    latest =
        new CsvLine(
            record.getStartingLineNumber(), escaped ? unescaped(record) : record.getFields());
    return latest;
  }

  private @Nullable CsvRecord nextRecord() throws IOException {
    try {
      return records.hasNext() ? records.next() : null;
    } catch (UncheckedIOException | CsvParseException e) {
      // The library's own message can quote the file, which holds query text.
      throw e.getCause() instanceof IOException cause ? cause : new MalformedException();
    }
  }

  /** Joins again the fields and lines that were split at an escaped separator or line break. */
  private List<String> unescaped(CsvRecord first) throws IOException {
    List<String> whole = new ArrayList<>();
    StringBuilder field = new StringBuilder();
    long size = 0;
    for (CsvRecord line = first; line != null; line = field.isEmpty() ? null : nextRecord()) {
      for (Iterator<String> parts = line.getFields().iterator(); parts.hasNext(); ) {
        String part = parts.next();
        size += part.length() + 1;
        if (size > LONGEST_ROW || whole.size() > MOST_FIELDS) {
          throw new MalformedException();
        }
        if (appendUnescaped(part, field)) {
          field.append(parts.hasNext() ? separator : '\n');
        } else {
          whole.add("\"\"".contentEquals(field) ? "" : field.toString());
          field.setLength(0);
        }
      }
    }
    return whole;
  }

  /** Returns whether the part ends in a backslash that escapes what follows it. */
  private static boolean appendUnescaped(String part, StringBuilder field) {
    for (int i = 0; i < part.length(); i++) {
      if (part.charAt(i) == '\\') {
        if (i + 1 == part.length()) {
          return true;
        }
        if (part.charAt(i + 1) == '\\' || part.charAt(i + 1) == '"') {
          i++;
        }
      }
      field.append(part.charAt(i));
    }
    return false;
  }

  /** The line on which the next record begins. */
  long nextLineNumber() {
    return latest.lastNumber() + 1;
  }

  long position() {
    return bytes.position();
  }

  long unpacked() {
    return bytes.unpacked();
  }

  /** Whether a field so far had quotes around some text. */
  boolean sawQuotes() {
    return sawQuotes;
  }

  /** Whether an unquoted field so far ended in a backslash. */
  boolean sawEscape() {
    return sawEscape;
  }

  @Override
  public void close() throws IOException {
    bytes.close();
  }

  private final class FieldObserver implements FieldModifier {
    @Override
    public String modify(long line, int index, boolean quoted, String text) {
      sawQuotes |= quoted && !text.isEmpty();
      sawEscape |= !quoted && text.endsWith("\\");
      // A joined file brings its own byte order mark, which also hides the quote after it.
      return index == 0 && text.startsWith(BYTE_ORDER_MARK)
          ? CharMatcher.is('"').trimFrom(text.substring(1))
          : text;
    }
  }

  /** The text is not CSV with this separator and quoting. */
  static final class MalformedException extends IOException {
    MalformedException() {
      super(MALFORMED);
    }
  }
}
