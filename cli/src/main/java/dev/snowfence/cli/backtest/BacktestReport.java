package dev.snowfence.cli.backtest;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import dev.snowfence.core.backtest.Backtest;
import dev.snowfence.core.backtest.Backtest.Result;
import dev.snowfence.core.prices.PriceList;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Command;
import dev.snowfence.events.Incident;
import dev.snowfence.events.Price;
import dev.snowfence.reporting.filter.StoredHourRange;
import dev.snowfence.reporting.findings.ShortHistoryNotes;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import dev.snowfence.reporting.reports.operations.IncidentsReport;
import dev.snowfence.text.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** The incidents' report, with what would have been done about each. */
public final class BacktestReport {
  private BacktestReport() {}

  public static Report of(Backtest backtest, List<Price> prices) {
    List<Result> results = backtest.run();
    Map<String, Result> byId = Maps.uniqueIndex(results, result -> result.incident().getId());
    Function<Incident, Result> resultOf =
        incident -> Objects.requireNonNull(byId.get(incident.getId()));
    Report report =
        IncidentsReport.columns(PriceList.of(prices))
            .add(
                "excess_when_detected",
                Content.CREDITS,
                Place.ASIDE,
                incident -> resultOf.apply(incident).excessWhenDetected())
            .add(
                "excess_after_command",
                Content.CREDITS,
                Place.ASIDE,
                incident -> resultOf.apply(incident).excessAfterCommand())
            .add(
                "commands",
                Content.SENTENCE,
                incident -> listed(resultOf.apply(incident).commands()))
            .report(results.stream().map(Result::incident).toList())
            .whenEmpty("No incident would have been raised.");
    for (Map.Entry<String, Range<Instant>> history : backtest.periods().entrySet()) {
      Range<Instant> period = history.getValue();
      report =
          report.withNotes(
              ShortHistoryNotes.notes(
                  new StoredHourRange(
                      history.getKey(),
                      period.lowerEndpoint().toEpochMilli(),
                      period.upperEndpoint().toEpochMilli())));
    }
    return report.withNotes(results.isEmpty() ? List.of() : ifArmed(results));
  }

  /** Only an incident's first command counts, since the later ones follow from its not acting. */
  private static List<String> ifArmed(List<Result> results) {
    List<Result> commanded = results.stream().filter(each -> !each.commands().isEmpty()).toList();
    if (commanded.isEmpty()) {
      return List.of("Armed, Snowfence would have sent no command.");
    }
    List<String> lines = new ArrayList<>();
    lines.add(
        "Armed, Snowfence would have acted on %d of %d incidents:"
            .formatted(commanded.size(), results.size()));
    long after = 0;
    for (Result result : commanded) {
      Command first = result.commands().get(0);
      String culprit = result.incident().getCulprit();
      long credits = Objects.requireNonNull(result.excessAfterCommand());
      lines.add(
          "- %s, for %s; %s excess credits came after it"
              .formatted(
                  listed(List.of(first)),
                  culprit.equals(first.getWarehouse())
                      ? culprit
                      : culprit + " on " + first.getWarehouse(),
                  Credits.rounded(credits)));
      after += credits;
    }
    long all = results.stream().mapToLong(each -> each.incident().getExcessNanocredits()).sum();
    lines.add(
        "In all, %s of %s excess credits came after a command. That is the most that arming would have saved."
            .formatted(Credits.rounded(after), Credits.rounded(all)));
    return lines;
  }

  private static String listed(List<Command> commands) {
    return commands.stream()
        .map(command -> Text.word(command.getAction()) + " at " + Text.time(command.getIssuedAt()))
        .collect(joining("; "));
  }
}
