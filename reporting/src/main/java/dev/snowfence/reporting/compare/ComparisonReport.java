package dev.snowfence.reporting.compare;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.snowfence.core.prices.Money;
import dev.snowfence.reporting.compare.ModelBuild.Statement;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import dev.snowfence.reporting.print.ReportLayout;
import dev.snowfence.reporting.print.RoundedValues;
import dev.snowfence.text.Text;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A comparison as a row for each side, and in words. */
record ComparisonReport(Comparison comparison) {
  Report report() {
    List<ComparisonSide> periods = List.of(comparison.before, comparison.after);
    List<String> notes = new ArrayList<>(List.of(summary()));
    if (comparison.changePercent() != null) {
      notes.add(yearly());
    }
    periods.forEach(period -> notes.addAll(caveats(period)));
    if (comparison.partlyRead > 0) {
      notes.add(
          "%s after may have statements that are not stored yet."
              .formatted(Text.count(comparison.partlyRead, "run")));
    }
    notes.addAll(comparison.notices);
    return columns().report(periods).withNotes(notes);
  }

  private ReportLayout<ComparisonSide> columns() {
    ReportLayout.Cell<ComparisonSide> cost = period -> cost(period.nanocreditsPerRun());
    return new ReportLayout<ComparisonSide>()
        .add("model", Content.LABEL, Place.NOWHERE, period -> comparison.name)
        .add("period", Content.WORD, ComparisonSide::name)
        .add("first_run_at", Content.TIME, Place.NOWHERE, ComparisonSide::firstStart)
        .add("runs", Content.COUNT, period -> (long) period.complete().size())
        .add("runs_left_out", Content.COUNT, Place.NOWHERE, period -> (long) period.leftOut())
        .add("credits_per_run", Content.CREDITS, ComparisonSide::nanocreditsPerRun)
        .add(
            "estimated_credits_per_run",
            Content.CREDITS,
            Place.NOWHERE,
            period -> period.mean(Statement::estimatedNanocredits))
        .add("cost_per_run", Content.MONEY, Place.IF_ANY, cost)
        .currency(cost)
        .add("mean_run_time_seconds", Content.DURATION, each -> each.mean(Statement::executionMs))
        .add("p95_run_time_seconds", Content.DURATION, ComparisonSide::p95RunTimeMs)
        .add("bytes_scanned", Content.BYTES, each -> each.meanCount(Statement::bytesScanned))
        .add(
            "partitions_scanned",
            Content.COUNT,
            period -> period.meanCount(Statement::partitionsScanned))
        .add(
            "bytes_spilled_local",
            Content.BYTES,
            period -> period.meanCount(Statement::bytesSpilledLocal))
        .add(
            "bytes_spilled_remote",
            Content.BYTES,
            period -> period.meanCount(Statement::bytesSpilledRemote))
        .add("change_percent", Content.PERCENT, Place.NOWHERE, ofAfter(comparison::changePercent))
        .add("yearly_runs", Content.COUNT, Place.NOWHERE, ofAfter(comparison::yearlyRuns))
        .add(
            "yearly_credits_saved",
            Content.CREDITS,
            Place.NOWHERE,
            ofAfter(comparison::yearlyNanocreditsSaved))
        .add(
            "yearly_cost_saved",
            Content.MONEY,
            Place.NOWHERE,
            ofAfter(() -> cost(comparison.yearlyNanocreditsSaved())));
  }

  private ReportLayout.Cell<ComparisonSide> ofAfter(Supplier<@Nullable Object> figure) {
    return period -> period.name().equals(comparison.after.name()) ? figure.get() : null;
  }

  private @Nullable Money cost(@Nullable Long nanocredits) {
    return nanocredits == null ? null : Money.of(nanocredits, comparison.price);
  }

  private String summary() {
    String changedAt = RoundedValues.of(Content.TIME, comparison.changedAt);
    Long was = comparison.before.nanocreditsPerRun();
    Long is = comparison.after.nanocreditsPerRun();
    BigDecimal change = comparison.changePercent();
    if (is == null) {
      return "There is nothing to compare: %s has no complete run from %s on."
          .formatted(comparison.name, changedAt);
    }
    if (was == null || change == null) {
      return "There is no baseline: %s has no complete run in the %d days before %s."
          .formatted(comparison.name, Comparison.BASELINE_DAYS, changedAt);
    }
    boolean estimated = comparison.before.estimatedRuns() + comparison.after.estimatedRuns() > 0;
    return "From %s, %s went from %s credits a run to %s (%s%s%s)."
        .formatted(
            changedAt,
            comparison.name,
            RoundedValues.of(Content.CREDITS, was),
            RoundedValues.of(Content.CREDITS, is),
            change.signum() < 0 ? "" : "+",
            RoundedValues.of(Content.PERCENT, change),
            estimated ? ", an estimate" : "");
  }

  private String yearly() {
    Long saved = comparison.yearlyNanocreditsSaved();
    Long runs = comparison.yearlyRuns();
    if (saved == null || runs == null) {
      return "The baseline is too short to tell how often it runs, so there is no yearly saving.";
    }
    Money money = cost(Math.abs(saved));
    return "At %s runs a year, that %s %s credits%s a year."
        .formatted(
            RoundedValues.of(Content.COUNT, runs),
            saved < 0 ? "costs a further" : "saves",
            RoundedValues.of(Content.CREDITS, Math.abs(saved)),
            money == null ? "" : " (" + RoundedValues.of(Content.MONEY, money) + ")");
  }

  private static List<String> caveats(ComparisonSide period) {
    List<String> notes = new ArrayList<>();
    if (period.estimatedRuns() > 0) {
      notes.add(
          "The credits of %s %s are estimates, until Snowflake's attribution comes."
              .formatted(Text.count(period.estimatedRuns(), "run"), period.name()));
    }
    period.all().stream()
        .map(ModelBuild::state)
        .filter(state -> state != ModelBuild.State.COMPLETE)
        .collect(groupingBy(state -> state, TreeMap::new, counting()))
        .forEach(
            (state, count) ->
                notes.add(
                    "Left out: %s %s that %s."
                        .formatted(Text.count(count, "run"), period.name(), state.words)));
    return notes;
  }
}
