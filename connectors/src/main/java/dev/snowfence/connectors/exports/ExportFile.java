package dev.snowfence.connectors.exports;

import com.google.common.base.Joiner;
import dev.snowfence.connectors.exports.csv.CsvLayout;
import dev.snowfence.core.rows.ViewColumn;
import dev.snowfence.core.sources.UsageView;
import dev.snowfence.errors.UserError;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A file that begins with the export of a view. Facts that take a pass over the whole file are
 * found when first needed. That pass runs its caller's {@code heartbeat} now and then.
 */
final class ExportFile {
  private final CsvLayout first;

  private final @Nullable ZoneId zone;
  private final ExportContents contents;
  private NumberAndDateFormats conventions;

  /** Throws UserError if its header or its first rows cannot be read. */
  ExportFile(CsvLayout first, @Nullable ZoneId zone, ExportContents contents) {
    this.first = first;
    this.zone = zone;
    this.contents = contents;
    Optional<String> fault = fault(first, () -> {});
    if (fault.isPresent()) {
      throw new UserError(first.path() + " is " + fault.get());
    }

    conventions = NumberAndDateFormats.ofFirstRows(first);
    conventions.check(zone != null);
  }

  CsvLayout first() {
    return first;
  }

  /** Of the times that have no offset. */
  @Nullable ZoneId zone() {
    return zone;
  }

  NumberAndDateFormats conventions(Runnable heartbeat) {
    if (!conventions.isWhole()) {
      conventions = NumberAndDateFormats.ofWholeFile(first, heartbeat);
    }
    return conventions;
  }

  /** Whether the credits of a table's queries rest on their sizes and times alone. */
  boolean isEstimated(CsvLayout table, Runnable heartbeat) {
    return table.view() == UsageView.QUERY_HISTORY && !contents.hasQueryCredits(heartbeat);
  }

  /** Why one of its tables cannot be read as its view, if so. */
  Optional<String> fault(CsvLayout table, Runnable heartbeat) {
    List<ViewColumn> missing = new ArrayList<>(table.header().missing(table.view()));
    for (ViewColumn forEstimates : List.of(ViewColumn.WAREHOUSE_SIZE, ViewColumn.EXECUTION_TIME)) {
      if (!table.header().has(forEstimates) && isEstimated(table, heartbeat)) {
        missing.add(forEstimates);
      }
    }
    return fault(table, "lacks %s; add that to the export", missing)
        .or(() -> fault(table, "has %s more than once; keep one", table.header().repeated()));
  }

  private static Optional<String> fault(
      CsvLayout table, String fault, Collection<ViewColumn> columns) {
    return columns.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "an export of %s, but %s"
                .formatted(table.view(), fault.formatted(Joiner.on(" and ").join(columns))));
  }
}
