package dev.snowfence.connectors.exports;

import static java.util.Objects.requireNonNull;

import dev.snowfence.connectors.exports.csv.CsvLayout;
import dev.snowfence.connectors.exports.csv.CsvLine;
import dev.snowfence.connectors.exports.csv.FileRows;
import dev.snowfence.connectors.exports.csv.RejectedRow;
import dev.snowfence.connectors.exports.csv.RejectionReasons;
import dev.snowfence.core.rows.ViewRow;
import java.io.IOException;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The data lines of some files, one file after another. */
final class ExportFileSequence implements AutoCloseable {
  record OpenTable(TableReader reader, int number, Predicate<ViewRow> isProvisional) {}

  private record OpenFile(ExportFile file, FileRows rows, ProvisionalRows provisional) {}

  private final Iterator<ExportFile> files;
  private final Instant observedAt;
  private final ImportPass pass;
  private @Nullable OpenFile openFile;
  private long headerLine;
  private @Nullable OpenTable open;
  private long bytesClosed;

  ExportFileSequence(List<ExportFile> files, Instant observedAt, ImportPass pass) {
    this.files = files.iterator();
    this.observedAt = observedAt;
    this.pass = pass;
  }

  /** Null after the last file's last line. */
  @Nullable CsvLine next() {
    while (openFile != null || files.hasNext()) {
      OpenFile reading = openFile;
      ExportFile file = reading == null ? files.next() : reading.file;
      try {
        CsvLine line = nextIn(reading == null ? open(file) : reading);
        if (line != null) {
          return line;
        }
      } catch (IOException e) {
        String reason = "and the rest of the file cannot be read: " + e.getMessage();
        long line = openFile == null ? 1 : openFile.rows.lineNumber();
        pass.fileAborted(new RejectedRow(file.first().path(), line, null, reason));
      }
      close();
      bytesClosed += file.first().fileSize();
      pass.heartbeat();
    }
    return null;
  }

  /** The table of the latest line. */
  OpenTable current() {
    return requireNonNull(open);
  }

  /** How many of the files' bytes on disk have been read. */
  long position() {
    return bytesClosed + (openFile == null ? 0 : openFile.rows.position());
  }

  private OpenFile open(ExportFile file) throws IOException {
    headerLine = 0;
    openFile =
        new OpenFile(
            file,
            new FileRows(file.first(), pass::rejected, pass::heartbeat),
            new ProvisionalRows(file, observedAt, pass::heartbeat));
    return openFile;
  }

  private @Nullable CsvLine nextIn(OpenFile reading) throws IOException {
    for (CsvLine line = reading.rows.next(); line != null; line = reading.rows.next()) {
      CsvLayout current = reading.rows.table();
      if (current.headerLine() != headerLine) {
        headerLine = current.headerLine();
        open = begin(reading, current);
      }
      if (open != null) {
        return line;
      }
    }
    return null;
  }

  /** Null for a table that cannot be read. */
  private @Nullable OpenTable begin(OpenFile reading, CsvLayout table) throws IOException {
    Optional<String> fault = reading.file.fault(table, pass::heartbeat);
    if (fault.isPresent()) {
      String reason = "begins " + fault.get() + ". " + RejectionReasons.TABLE_NOT_READ;
      pass.rejected(new RejectedRow(table.path(), table.headerLine(), null, reason));
      return null;
    }
    return new OpenTable(
        new TableReader(reading.file, table, pass::heartbeat),
        pass.tableBegins(reading.file, table),
        reading.provisional.in(table));
  }

  @Override
  public void close() {
    if (openFile != null) {
      openFile.rows.close();
      openFile.provisional.close();
      openFile = null;
    }
  }
}
