package dev.snowfence.cli.backtest;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import dev.snowfence.core.backtest.Backtest;
import dev.snowfence.core.backtest.Backtest.Result;
import dev.snowfence.core.prices.PriceList;
import dev.snowfence.events.Command;
import dev.snowfence.events.Incident;
import dev.snowfence.events.Price;
import dev.snowfence.reporting.findings.ShortHistoryNotes;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import dev.snowfence.reporting.reports.operations.IncidentsReport;
import dev.snowfence.text.Text;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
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
    for (Map.Entry<String, Duration> history : backtest.lengths().entrySet()) {
      report =
          ShortHistoryNotes.note(history.getKey(), history.getValue())
              .map(report::withNote)
              .orElse(report);
    }
    return report;
  }

  private static String listed(List<Command> commands) {
    return commands.stream()
        .map(
            command ->
                Text.word(command.getAction())
                    + " at "
                    + command.getIssuedAt().truncatedTo(ChronoUnit.SECONDS))
        .collect(joining("; "));
  }
}
