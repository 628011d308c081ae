package dev.snowfence.connectors.exports;

import dev.snowfence.connectors.dbt.DbtManifest;
import dev.snowfence.connectors.exports.csv.RejectedRow;
import dev.snowfence.core.sources.UsageView;
import dev.snowfence.events.Origin;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.Settings;
import dev.snowfence.events.SourceRead;
import dev.snowfence.events.UsageEvent;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/**
 * What an import read.
 *
 * @param origin of the import as a whole; its poll id is on every event
 * @param rows accepted, for each view that had a file
 * @param rejections the first hundred of the rejected rows, and each file that broke off
 * @param skipped for each file that was not read, its name and why
 * @param reads the stretches of time that each view's files cover
 */
public record ImportSummary(
    String account,
    Origin origin,
    Map<UsageView, Long> rows,
    List<DbtManifest> manifests,
    long rejectedRows,
    List<RejectedRow> rejections,
    List<String> skipped,
    List<SourceRead> reads) {

  /** The UTC days that any view covers. */
  public NavigableSet<LocalDate> days() {
    NavigableSet<LocalDate> days = new TreeSet<>();
    for (SourceRead read : reads) {
      LocalDate last = LocalDate.ofInstant(read.getTo().minusMillis(1), ZoneOffset.UTC);
      LocalDate.ofInstant(read.getFrom(), ZoneOffset.UTC)
          .datesUntil(last.plusDays(1))
          .forEach(days::add);
    }
    return days;
  }

  /** The first hour with a row, if that is not the start of a UTC day. */
  public Optional<Instant> lateStart() {
    return reads.stream()
        .map(SourceRead::getFrom)
        .min(Comparator.naturalOrder())
        .filter(start -> start.isAfter(start.truncatedTo(ChronoUnit.DAYS)));
  }

  /** The event that ends this import and settles its rows. */
  public UsageEvent end(Settings settings) {
    return new UsageEvent(account, "", origin, new PollEnd(reads, List.of(), settings));
  }
}
