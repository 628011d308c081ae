package dev.snowfence.reporting.reports.billing;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import dev.snowfence.core.budgets.BudgetStatus;
import dev.snowfence.reporting.filter.BadRequestException;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.StoredHourRange;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import dev.snowfence.reporting.print.ReportLayout;
import dev.snowfence.reporting.reports.request.ReportInput;
import dev.snowfence.reporting.spend.MissingMeter;
import dev.snowfence.text.Text;
import dev.snowfence.topics.NamePatterns;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Each budget in the period that holds the last day. A filter keeps the budgets set on it. */
public final class BudgetsReport {
  private BudgetsReport() {}

  public static Report read(ReportInput input) {
    if (input.request().from() != null) {
      throw new BadRequestException(
          "A budget covers its whole period and takes no --from. Use --to for the last day to count.");
    }
    LocalDate latest =
        Comparators.min(input.today(), StoredHourRange.lastDayOfBill(input.session()));
    LocalDate last =
        Comparators.min(input.today(), requireNonNullElse(input.request().to(), latest));
    List<BudgetStatus> rows =
        input.findings().budgets(input.session(), last).stream()
            .filter(row -> isSetOn(row, input.filter()))
            .toList();
    boolean awaitsMeter = rows.stream().anyMatch(BudgetStatus::awaitsMeter);
    ReportLayout.Cell<BudgetStatus> limit =
        row -> ifPriced(row, row.inCurrency(row.budget().limit()));
    ReportLayout<BudgetStatus> columns =
        new ReportLayout<BudgetStatus>()
            .add("scope", Content.LABEL, row -> row.budget().scope())
            .add("period", Content.WORD, row -> Text.word(row.budget().period()))
            .add("since", Content.WORD, BudgetStatus::start)
            .add("standing", Content.WORD, row -> Text.word(row.state()))
            .add("spent", Content.MONEY, row -> ifPriced(row, row.inCurrency(row.amount())))
            .add("limit", Content.MONEY, limit)
            .currency(limit)
            .add("used_percent", Content.COUNT, row -> ifPriced(row, row.percent()))
            .add("runs_out", Content.WORD, Place.IF_ANY, row -> ifPriced(row, row.runsOut()))
            .add(
                "forecast",
                Content.MONEY,
                Place.ASIDE,
                row -> row.forecast() == null ? null : row.inCurrency(row.forecast().atEnd()))
            .add(
                "unpriced",
                Content.LABEL,
                Place.ASIDE,
                row -> Strings.emptyToNull(String.join(" ", row.unpriced())))
            .add(
                "meter",
                Content.WORD,
                awaitsMeter ? Place.MAIN : Place.NOWHERE,
                row -> MissingMeter.word(row.awaitsMeter()));
    Comparator<BudgetStatus> fullestFirst =
        Comparator.comparingLong(row -> -requireNonNullElse(ifPriced(row, row.percent()), 0L));
    return input
        .report(columns, rows, fullestFirst, fullestFirst)
        .withNoteIf(
            awaitsMeter,
            "Where the meter is incomplete, query credits or observed uptime stand in for it.")
        .withNoteIf(
            rows.stream().anyMatch(row -> row.state() == BudgetStatus.State.UNMATCHED),
            "An unmatched budget matches none of the latest spend, so it guards nothing. `snowfence report chargeback --by DIMENSION` lists the names.");
  }

  private static <T> @Nullable T ifPriced(BudgetStatus row, @Nullable T figure) {
    return row.state() == BudgetStatus.State.UNPRICED ? null : figure;
  }

  private static boolean isSetOn(BudgetStatus row, SpendFilter asked) {
    return asked.dimensions().stream()
        .allMatch(
            label ->
                Sets.cartesianProduct(
                        SpendFilter.of(row.budget()).values(label), asked.values(label))
                    .stream()
                    .anyMatch(pair -> NamePatterns.match(pair.get(0), pair.get(1))));
  }
}
