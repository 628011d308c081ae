package dev.snowfence.connectors.exports;

import dev.snowfence.connectors.exports.csv.CsvLayout;
import dev.snowfence.connectors.exports.csv.ExportException;
import dev.snowfence.core.sources.RowReader;
import dev.snowfence.core.sources.UsageView;
import dev.snowfence.events.UsageEvent;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Exported files that have been checked, and are ready to be read any number of times. */
public final class Exports {
  private final List<ExportFile> files;
  private final List<SkippedFile> skipped;
  private final ExportContents contents;
  private final Function<ExportedRowIdentity, String> naming;

  private Exports(
      List<ExportFile> files,
      List<SkippedFile> skipped,
      ExportContents contents,
      Function<ExportedRowIdentity, String> naming) {
    this.contents = contents;
    this.naming = naming;
    this.files = List.copyOf(files);
    this.skipped = List.copyOf(skipped);
  }

  /**
   * Checks files and folders: their headers, and whether their times and numbers can be read.
   *
   * @param timezone of the times that have no offset
   * @throws ExportException with a line for each file that cannot be read
   */
  public static Exports open(List<Path> paths, @Nullable ZoneId timezone) {
    ExportListing listing = new ExportListing(paths);
    List<String> problems = new ArrayList<>(listing.problems());
    ExportContents contents = new ExportContents(listing.tables());
    List<ExportFile> files = new ArrayList<>();
    for (CsvLayout table : listing.tables()) {
      try {
        files.add(new ExportFile(table, timezone, contents));
      } catch (ExportException e) {
        problems.add(String.valueOf(e.getMessage()));
      } catch (IOException e) {
        problems.add(ExportListing.unreadable(table.path(), e));
      }
    }
    if (problems.isEmpty() && files.isEmpty()) {
      problems.add("There is nothing to import: no file holds an export of a usage view.");
      listing.skipped().forEach(skipped -> problems.add(skipped.message()));
    }
    if (!problems.isEmpty()) {
      throw new ExportException(String.join("\n", problems));
    }
    // Attribution goes first, so that it is read beside the queries.
    files.sort(
        Comparator.comparing(file -> file.first().view() != UsageView.QUERY_ATTRIBUTION_HISTORY));
    return new Exports(files, listing.skipped(), contents, ExportedRowIdentity::warehouse);
  }

  /** The files that are read, in the order of their numbers in an event's origin. */
  public List<Path> paths() {
    return files.stream().map(file -> file.first().path()).toList();
  }

  /** Whether a row's own WAREHOUSE_ID may not be enough to give all files the same names. */
  public boolean mayHideARename() {
    return contents.mixesWarehouseIds() || contents.repeatsAView();
  }

  /** The same files, read with each row under the warehouse name that this gives. */
  public Exports named(Function<ExportedRowIdentity, String> naming) {
    return new Exports(files, skipped, contents, naming);
  }

  /** Reads the files only to show what each row is about. */
  public void examine(
      RowReader reader, Consumer<ExportedRowIdentity> examiner, Consumer<ImportProgress> listener) {
    named(
            work -> {
              examiner.accept(work);
              return work.warehouse();
            })
        .read(reader, "", "", Instant.now(), event -> {}, listener);
  }

  /**
   * Hands over an event for each readable row. The poll's end is not among them: the summary makes
   * it.
   *
   * @throws ExportException if there is no room for a temporary file
   */
  public ImportSummary read(
      RowReader reader,
      String account,
      String poll,
      Instant startedAt,
      Consumer<UsageEvent> events,
      Consumer<ImportProgress> listener) {
    try (MeterHourSums hourSums = new MeterHourSums()) {
      return new ImportPass(
              files, reader, naming, account, poll, startedAt, events, listener, hourSums)
          .toEnd(skipped);
    } catch (SQLException e) {
      throw new ExportException(
          "Cannot keep the meter's rows in a temporary file; make room for one, or set TMPDIR: "
              + e.getMessage());
    }
  }
}
