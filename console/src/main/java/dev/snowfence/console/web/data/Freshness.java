package dev.snowfence.console.web.data;

import dev.snowfence.connectors.database.Session;
import dev.snowfence.connectors.database.SourceState;
import dev.snowfence.console.print.Column.Content;
import dev.snowfence.console.print.Column.Place;
import dev.snowfence.console.print.Columns;
import dev.snowfence.console.print.Report;
import dev.snowfence.console.spend.Days;
import dev.snowfence.console.spend.StoredHours;
import dev.snowfence.events.Source;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How far each source has been read or, for an account that is not polled, imported. */
final class Freshness {
  private record Line(
      String account,
      Source source,
      String state,
      @Nullable Instant at,
      @Nullable String problem) {}

  private Freshness() {}

  static Report read(Session session, Moment moment) {
    List<Line> lines = new ArrayList<>();
    for (SourceState one : moment.sources()) {
      lines.add(
          new Line(one.account(), one.source(), state(one, moment), one.readAt(), one.problem()));
    }
    lines.addAll(imported(session, moment, Source.QUERY_HISTORY, "queries > 0"));
    lines.addAll(
        imported(
            session,
            moment,
            Source.QUERY_ATTRIBUTION_HISTORY,
            "nanocredits > estimated_nanocredits"));
    lines.addAll(
        imported(
            session, moment, Source.WAREHOUSE_METERING_HISTORY, "metered_nanocredits IS NOT NULL"));
    return new Columns<Line>()
        .add("account", Content.LABEL, Place.IF_VARIED, Line::account)
        .add("source", Content.WORD, line -> line.source.name())
        .add("state", Content.WORD, Line::state)
        .add("as_of", Content.TIME, Line::at)
        .add("age", Content.WORD, line -> line.at == null ? null : moment.age(line.at))
        .add("problem", Content.SENTENCE, Line::problem)
        .report(lines);
  }

  private static String state(SourceState source, Moment moment) {
    if (source.problem() != null) {
      return source.readAt() == null ? "unavailable" : "failing";
    }
    return moment.isWatching(source.account()) ? "current" : "quiet";
  }

  private static List<Line> imported(
      Session session, Moment moment, Source source, String hasRows) {
    return StoredHours.read(session, hasRows).stream()
        .filter(
            one ->
                moment.sources().stream()
                    .noneMatch(polled -> polled.account().equals(one.account())))
        .map(
            one ->
                new Line(
                    one.account(),
                    source,
                    "imported",
                    Instant.ofEpochMilli(one.lastMs() + Days.HOUR_MS),
                    null))
        .toList();
  }
}
