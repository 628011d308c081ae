package dev.snowfence.connectors.exports;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.snowfence.connectors.exports.csv.CsvLayout;
import dev.snowfence.connectors.exports.csv.CsvLine;
import dev.snowfence.connectors.exports.csv.FileRows;
import dev.snowfence.core.rows.BadRowException;
import dev.snowfence.core.rows.RowValues;
import dev.snowfence.core.rows.ViewColumn;
import dev.snowfence.core.rows.ViewRow;
import dev.snowfence.core.sources.definition.ViewDefinition;
import dev.snowfence.events.ServiceHourRow;
import java.io.IOException;
import java.time.Instant;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the metered rows that Snowflake may not have finished when their file was exported. A file
 * does not say when that was, but it was no earlier than the start of its last row.
 */
final class ProvisionalRows implements AutoCloseable {
  private final ExportFile file;
  private final Instant observedAt;
  private final Runnable heartbeat;
  private @Nullable FileRows ahead;
  private @Nullable CsvLine line;

  ProvisionalRows(ExportFile file, Instant observedAt, Runnable heartbeat) {
    this.file = file;
    this.observedAt = observedAt;
    this.heartbeat = heartbeat;
  }

  /** Reads ahead to the end of a metering view's table. Ask for the tables in the file's order. */
  Predicate<ViewRow> in(CsvLayout table) throws IOException {
    if (table.view().definition().factType() == ServiceHourRow.class) {
      return row -> true; // An object's hour is a sum of rows, and other files may hold more.
    }
    ViewDefinition<?> view = table.view().definition();
    if (view.timing().finalAfter() == null) {
      return row -> false;
    }
    ViewColumn time = requireNonNull(view.access().orderedBy());
    Instant lastFinished = lastStart(table, time).minus(view.timing().settling());
    return row -> {
      Instant start = row.instant(time);
      return start != null && start.isAfter(lastFinished);
    };
  }

  private Instant lastStart(CsvLayout table, ViewColumn column) throws IOException {
    if (ahead == null) {
      ahead = new FileRows(file.first(), heartbeat);
      line = ahead.nextWellFormed();
    }
    TableReader reader = new TableReader(file, table, heartbeat);
    Instant last = Instant.EPOCH;
    for (;
        line != null && ahead.table().headerLine() <= table.headerLine();
        line = ahead.nextWellFormed()) {
      try {
        boolean within = ahead.table().headerLine() == table.headerLine();
        Instant start = within ? reader.row(line).instant(column) : null;
        if (start != null && RowValues.isPlausible(start, observedAt)) {
          last = Comparators.max(last, start);
        }
      } catch (BadRowException ignored) {
        // The row is rejected when it is read.
      }
    }
    return last;
  }

  @Override
  public void close() {
    if (ahead != null) {
      ahead.close();
    }
  }
}
