package dev.snowfence.connectors.exports;

import dev.snowfence.connectors.exports.csv.CsvLayout;
import dev.snowfence.connectors.exports.csv.CsvLine;
import dev.snowfence.core.rows.ViewRow;
import dev.snowfence.topics.RecordKeys;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/**
 * Reads the lines of one table as rows, in one pass over its file.
 *
 * @param repeatedHours which line took each metered hour that a clock change repeats
 */
record TableReader(
    ExportFile file, CsvLayout table, Map<String, Long> repeatedHours, Runnable heartbeat) {
  /** Past these, a row is treated as one that does not show its hour. */
  private static final int MOST_REPEATED_HOURS = 100_000;

  TableReader(ExportFile file, CsvLayout table, Runnable heartbeat) {
    this(file, table, new HashMap<>(), heartbeat);
  }

  ViewRow row(CsvLine line) {
    return new CsvRow(this, line);
  }

  NumberAndDateFormats conventions() {
    return file.conventions(heartbeat);
  }

  /** False if another line has that hour: this one may well be the other of the two. */
  boolean claimRepeatedHour(String meter, Instant hour, long line) {
    Long holder =
        repeatedHours.computeIfAbsent(
            RecordKeys.digest(meter, hour),
            slot -> repeatedHours.size() < MOST_REPEATED_HOURS ? line : null);
    return holder != null && holder == line;
  }

  boolean isEstimated() {
    return file.isEstimated(table, heartbeat);
  }
}
