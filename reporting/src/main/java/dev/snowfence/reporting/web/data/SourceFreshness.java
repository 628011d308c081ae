package dev.snowfence.reporting.web.data;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import dev.snowfence.events.Source;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.filter.StoredHourRange;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import dev.snowfence.reporting.print.ReportLayout;
import dev.snowfence.reporting.tables.SourceState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How far each source has been read or, for an account that is not polled, imported. */
final class SourceFreshness {
  /** The rows of warehouse_hours that show each source to have been imported. */
  private static final ImmutableMap<Source, String> IMPORTED =
      ImmutableMap.of(
          Source.QUERY_HISTORY, "queries > 0",
          Source.QUERY_ATTRIBUTION_HISTORY, "nanocredits > estimated_nanocredits",
          Source.WAREHOUSE_METERING_HISTORY, "metered_nanocredits IS NOT NULL");

  private record Line(
      String account,
      Source source,
      String state,
      @Nullable Instant at,
      @Nullable String problem) {}

  private SourceFreshness() {}

  static Report read(DatabaseSession session, LatestDataTime dataTime) {
    List<Line> lines = new ArrayList<>();
    for (SourceState one : dataTime.sources()) {
      lines.add(
          new Line(one.account(), one.source(), state(one, dataTime), one.readAt(), one.problem()));
    }
    Set<String> polled = lines.stream().map(Line::account).collect(toSet());
    IMPORTED.forEach(
        (source, hasRows) -> {
          for (StoredHourRange hours : StoredHourRange.read(session, hasRows)) {
            if (!polled.contains(hours.account())) {
              Instant end = Instant.ofEpochMilli(hours.lastMs() + UtcDays.HOUR_MS);
              lines.add(new Line(hours.account(), source, "imported", end, null));
            }
          }
        });
    return new ReportLayout<Line>()
        .add("account", Content.LABEL, Place.IF_VARIED, Line::account)
        .add("source", Content.WORD, line -> line.source.name())
        .add("state", Content.WORD, Line::state)
        .add("as_of", Content.TIME, Line::at)
        .add("age", Content.WORD, line -> line.at == null ? null : dataTime.age(line.at))
        .add("problem", Content.SENTENCE, Line::problem)
        .report(lines);
  }

  private static String state(SourceState source, LatestDataTime dataTime) {
    if (source.problem() != null) {
      return source.readAt() == null ? "unavailable" : "failing";
    }
    return dataTime.isWatching(source.account()) ? "current" : "quiet";
  }
}
