package dev.snowfence.connectors.exports;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import dev.snowfence.connectors.exports.csv.CsvLayout;
import dev.snowfence.connectors.exports.csv.FileRows;
import dev.snowfence.core.rows.ViewColumn;
import dev.snowfence.core.sources.UsageView;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which views an import's files hold. An export may be joined to the end of any file, so a file is
 * searched to its end when the first tables leave a question open.
 */
final class ExportContents {
  private static final long SMALL_FILE_BYTES = 16 << 20;

  private final List<CsvLayout> files;
  private @Nullable Boolean queryCredits;

  /** Takes the first table of each file. */
  ExportContents(List<CsvLayout> files) {
    this.files = files;
  }

  /** Whether there are Snowflake's own credits for the queries, or only estimates. */
  boolean hasQueryCredits(Runnable heartbeat) {
    if (queryCredits == null) {
      queryCredits =
          files.stream().map(CsvLayout::view).anyMatch(ExportContents::givesQueryCredits)
              || files.stream()
                  .flatMap(first -> viewsIn(first, heartbeat).elementSet().stream())
                  .anyMatch(ExportContents::givesQueryCredits);
    }
    return queryCredits;
  }

  private static boolean givesQueryCredits(UsageView view) {
    return view == UsageView.QUERY_ATTRIBUTION_HISTORY || view == UsageView.QUERY_METERING_HISTORY;
  }

  /**
   * Whether a view comes twice, or has warehouses' ids without their names. Every import asks, so a
   * large file is searched only if it begins with the warehouse meter.
   */
  boolean repeatsAViewOrLacksNames() {
    Multiset<UsageView> views = EnumMultiset.create(UsageView.class);
    for (CsvLayout first : files) {
      boolean search =
          first.view() == UsageView.WAREHOUSE_METERING_HISTORY
              || first.fileSize() <= SMALL_FILE_BYTES;
      views.addAll(search ? viewsIn(first, () -> {}) : List.of(first.view()));
    }
    return views.size() > views.elementSet().size()
        || views.contains(UsageView.CORTEX_AI_FUNCTIONS_USAGE_HISTORY);
  }

  /** Whether some files name a warehouse with its id, and some without. */
  boolean mixesWarehouseIds() {
    return files.stream()
            .map(CsvLayout::header)
            .filter(header -> header.position(ViewColumn.WAREHOUSE_NAME) >= 0)
            .map(header -> header.position(ViewColumn.WAREHOUSE_ID) >= 0)
            .distinct()
            .count()
        > 1;
  }

  /** The view of each table that has rows. */
  private static Multiset<UsageView> viewsIn(CsvLayout first, Runnable heartbeat) {
    Multiset<UsageView> views = EnumMultiset.create(UsageView.class);
    try (FileRows rows = new FileRows(first, heartbeat)) {
      for (long counted = 0; rows.nextWellFormed() != null; counted = rows.table().headerLine()) {
        if (rows.table().headerLine() > counted) {
          views.add(rows.table().view());
        }
      }
    } catch (IOException ignored) {
      // Reading will meet it again, and report it.
    }
    return views;
  }
}
