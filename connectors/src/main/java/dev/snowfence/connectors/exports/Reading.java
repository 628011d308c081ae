package dev.snowfence.connectors.exports;

import dev.snowfence.connectors.views.BadRowException;
import dev.snowfence.connectors.views.Column;
import dev.snowfence.connectors.views.Fact;
import dev.snowfence.connectors.views.Row;
import dev.snowfence.connectors.views.RowReader;
import dev.snowfence.connectors.views.View;
import dev.snowfence.events.Origin;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.Writer;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One pass over an import's files, in which each row becomes an event or a rejection. */
final class Reading {
  // An import commits at each report: seldom, yet well within a transaction's time.
  private static final int ROWS_PER_PROGRESS = 50_000;
  private static final int BYTES_PER_PROGRESS = 64 << 20;

  private static final int MOST_REJECTIONS_LISTED = 100;

  private final RowReader reader;
  private final String account;
  private final Instant startedAt;
  private final Consumer<UsageEvent> events;
  private final Consumer<Progress> listener;
  private final String poll = "import-" + UUID.randomUUID();
  private final Map<View, Long> accepted = new EnumMap<>(View.class);
  private final List<Rejection> rejections = new ArrayList<>();
  private final Coverage coverage;
  private final HourSums hourSums;
  private long rows;
  private long sums;
  private long rejected;
  private long bytesDone;
  private long bytesInAll;

  Reading(
      RowReader reader,
      String account,
      Instant startedAt,
      Consumer<UsageEvent> events,
      Consumer<Progress> listener,
      HourSums hourSums) {
    this.reader = reader;
    this.account = account;
    this.startedAt = startedAt.truncatedTo(ChronoUnit.MILLIS);
    this.events = events;
    this.listener = listener;
    this.hourSums = hourSums;
    coverage = new Coverage(startedAt);
  }

  ImportSummary of(List<ExportFile> files, List<SkippedFile> skipped) throws SQLException {
    bytesInAll = files.stream().mapToLong(ExportFile::size).sum();
    int number = 0;
    for (ExportFile file : files) {
      accepted.putIfAbsent(file.table().view(), 0L);
      read(file, origin(++number));
      hourSums.endVersion();
      bytesDone += file.size();
      report(file, 0);
    }
    hourSums.forEachSum(
        sum -> {
          events.accept(sum.toEvent(account, origin(0)));
          if (++sums % ROWS_PER_PROGRESS == 0) {
            report(files.get(files.size() - 1), 0);
          }
        });
    return new ImportSummary(
        account, origin(0), accepted, rejected, rejections, skipped, coverage.reads());
  }

  private Origin origin(int file) {
    return new Origin(Writer.IMPORT, poll, file, startedAt, false);
  }

  private void read(ExportFile file, Origin origin) throws SQLException {
    RepeatedHours repeatedHours = new RepeatedHours();
    try (Lines lines = file.table().open()) {
      try {
        long rowsDue = rows + ROWS_PER_PROGRESS;
        long bytesDue = BYTES_PER_PROGRESS;
        for (Line line = lines.next(); line != null; line = lines.next()) {
          if (file.table().isData(line)) {
            take(file, line, repeatedHours, origin);
            rows++;
          }
          if (rows >= rowsDue || lines.unpacked() >= bytesDue) {
            report(file, lines.position());
            rowsDue = rows + ROWS_PER_PROGRESS;
            bytesDue = lines.unpacked() + BYTES_PER_PROGRESS;
          }
        }
      } catch (IOException e) {
        breakOff(file, lines.lineNumber(), e);
      }
    } catch (IOException e) {
      breakOff(file, 1, e);
    }
  }

  private void take(ExportFile file, Line line, RepeatedHours repeatedHours, Origin origin)
      throws SQLException {
    Table table = file.table();
    if (!table.fits(line)) {
      reject(table, line, null, Reasons.misfit(line, table.header()));
      return;
    }
    try {
      Row row = new CsvRow(file, line, repeatedHours);
      Optional<Fact> fact = reader.read(table.view(), row, startedAt);
      if (fact.filter(Reading::isUnfinished).isPresent()) {
        // A file does not say when it was written, so the query would seem to be running still.
        throw new BadRowException(Column.EXECUTION_STATUS, "shows no end; export it again later");
      }
      if (fact.isPresent()) {
        coverage.add(table.view().source(), fact.get(), row);
        if (!hourSums.take(table, fact.get(), row)) {
          events.accept(fact.get().toEvent(account, origin));
        }
      }
      accepted.merge(table.view(), 1L, Long::sum);
    } catch (BadRowException e) {
      reject(table, line, e.column(), e.reason());
    }
  }

  private static boolean isUnfinished(Fact fact) {
    return fact.value() instanceof QueryRow query
        && (query.getStatus() == QueryStatus.RUNNING || query.getStatus() == QueryStatus.QUEUED);
  }

  private void reject(Table table, Line line, @Nullable Column column, String reason) {
    if (++rejected <= MOST_REJECTIONS_LISTED) {
      rejections.add(new Rejection(table.path(), line.number(), column, reason));
    }
  }

  private void breakOff(ExportFile file, long line, IOException cause) {
    rejected++;
    String reason = "and the rest of the file cannot be read: " + cause.getMessage();
    rejections.add(new Rejection(file.table().path(), line, null, reason));
  }

  private void report(ExportFile file, long position) {
    double fraction = Math.min(1, (double) (bytesDone + position) / bytesInAll);
    listener.accept(new Progress(file.table().path(), rows, fraction));
  }
}
