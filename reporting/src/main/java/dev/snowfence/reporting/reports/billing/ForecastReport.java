package dev.snowfence.reporting.reports.billing;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import dev.snowfence.core.prices.Money;
import dev.snowfence.core.prices.PricedSum;
import dev.snowfence.core.trends.PeriodForecast;
import dev.snowfence.credits.Credits;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.filter.BadRequestException;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.StoredHourRange;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import dev.snowfence.reporting.print.ReportLayout;
import dev.snowfence.reporting.reports.costs.CostsReport;
import dev.snowfence.reporting.reports.request.ReportInput;
import dev.snowfence.reporting.spend.AllSpend;
import dev.snowfence.reporting.spend.HistoryStart;
import dev.snowfence.reporting.spend.MissingMeter;
import dev.snowfence.reporting.spend.SpendShare;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Where the month's whole bill will end, by service or by any labels. */
public final class ForecastReport {
  /** Holds a month, and a forecast's four weeks too. */
  private static final int HISTORY_DAYS = 35;

  /** Spend that has one price a day. The key is that of its row. */
  private record Series(List<@Nullable Object> key, String account, String service) {}

  private record Row(List<@Nullable Object> key, PricedSum spent, PricedSum atEnd) {}

  private final Map<Series, NavigableMap<LocalDate, SpendShare>> spend = new HashMap<>();
  private final Set<String> unpriced = new TreeSet<>();
  private final HistoryStart history;
  private final YearMonth month;
  private final LocalDate firstDay;

  /** The days before it are whole. */
  private final LocalDate open;

  private ForecastReport(
      List<SpendShare> shares,
      List<Dimension> by,
      HistoryStart history,
      YearMonth month,
      LocalDate open) {
    this.history = history;
    this.month = month;
    this.open = open;
    firstDay = shares.stream().map(SpendShare::day).min(Comparator.naturalOrder()).orElse(open);
    for (SpendShare share : shares) {
      List<@Nullable Object> key = new ArrayList<>();
      by.forEach(dimension -> key.add(Strings.emptyToNull(share.labels().get(dimension))));
      spend
          .computeIfAbsent(
              new Series(key, share.account(), share.service()), unused -> new TreeMap<>())
          .merge(share.day(), share, SpendShare::plus);
      if (share.cost() == null && YearMonth.from(share.day()).equals(month)) {
        unpriced.add(share.service());
      }
    }
  }

  public static Report read(ReportInput input) {
    DatabaseSession session = input.session();
    if (input.request().from() != null) {
      throw new BadRequestException(
          "The forecast covers a whole month and takes no --from. Use --to for the day to forecast from.");
    }
    LocalDate latest = Comparators.min(input.today(), StoredHourRange.lastDayOfBill(session));
    LocalDate last = Comparators.min(latest, requireNonNullElse(input.request().to(), latest));
    boolean byService = input.request().by().isEmpty();
    List<Dimension> by =
        byService
            ? List.of(Dimension.ACCOUNT, Dimension.SERVICE)
            : CostsReport.dimensions(session, input.request().by());
    if (!Dimension.LABELS.containsAll(by)) {
      throw new BadRequestException(
          "The forecast takes --by with: " + Dimension.words(Dimension.LABELS) + ".");
    }
    List<SpendShare> shares =
        AllSpend.soFar(
            session,
            input.prices(),
            Set.copyOf(by),
            input.filter(last.minusDays(HISTORY_DAYS), last));
    // The last day with data may be only partly there.
    LocalDate open = last.equals(latest) ? last : last.plusDays(1);
    ForecastReport forecast =
        new ForecastReport(shares, by, HistoryStart.read(session), YearMonth.from(last), open);
    ReportLayout<Row> keys =
        byService
            ? new ReportLayout<Row>()
                .add("account", Content.LABEL, Place.IF_VARIED, row -> row.key.get(0))
                .add("service", Content.LABEL, row -> row.key.get(1))
            : CostsReport.keyColumns(by, row -> row.key);
    Report report = forecast.report(input, keys, last);
    return report.rows().isEmpty()
        ? report
        : MissingMeter.ofShares(shares)
            .noted(report, "Query credits or observed uptime stand in for it.");
  }

  private Report report(ReportInput input, ReportLayout<Row> columns, LocalDate last) {
    columns
        .add("month", Content.WORD, Place.NOWHERE, row -> month)
        .total("spent_credits", Content.CREDITS, row -> row.spent.nanocredits())
        .total("forecast_credits", Content.CREDITS, row -> row.atEnd.nanocredits())
        .totalOfKnown("spent_cost", row -> row.spent.cost())
        .totalOfKnown("forecast_cost", row -> row.atEnd.cost())
        .currency(row -> row.atEnd.cost());
    List<Row> rows = rows();
    Comparator<Row> dearestFirst =
        Comparator.comparing(Row::atEnd, BillReport.DEAREST_FIRST)
            .thenComparing(row -> row.key.toString());
    return input
        .report(columns, rows, dearestFirst, dearestFirst)
        .withNoteIf(
            !rows.isEmpty(),
            "The bill for %s, from the data up to %s, if the rest of it has no spike.%s"
                .formatted(
                    month,
                    last,
                    firstDay.isAfter(month.atDay(1))
                        ? " The data starts on %s, so earlier days are left out."
                            .formatted(firstDay)
                        : ""))
        .withNoteIf(
            !unpriced.isEmpty() && rows.stream().anyMatch(row -> row.atEnd.cost() != null),
            "The costs leave out %s for want of a price.".formatted(String.join(", ", unpriced)));
  }

  private List<Row> rows() {
    Map<List<@Nullable Object>, Row> rows = new HashMap<>();
    spend.forEach(
        (series, days) -> {
          Row row =
              rows.computeIfAbsent(
                  series.key, key -> new Row(key, new PricedSum(), new PricedSum()));
          for (SpendShare day : days.tailMap(month.atDay(1)).values()) {
            row.spent.addKnown(day.nanocredits(), day.cost());
            row.atEnd.addKnown(day.nanocredits(), day.cost());
          }
          long credits = Math.round(toCome(days, day -> (double) day.nanocredits()));
          Money cost = costToCome(days, credits);
          row.atEnd.addKnown(credits, cost);
          row.spent.addKnown(0, cost == null ? null : new Money(BigDecimal.ZERO, cost.currency()));
        });
    return rows.values().stream()
        .filter(
            row ->
                row.atEnd.nanocredits() != 0 || BillReport.amount(row.atEnd.cost()).signum() != 0)
        .toList();
  }

  /**
   * Credits take their latest price. Costs are in cents, so less than a credit does not show that
   * price. Then, as for storage, the cost itself is forecast.
   */
  private @Nullable Money costToCome(NavigableMap<LocalDate, SpendShare> days, long nanocredits) {
    Money latest = days.lastEntry().getValue().cost();
    if (latest == null) {
      return null;
    }
    ToDoubleFunction<SpendShare> cost =
        day ->
            day.cost() != null && day.cost().currency().equals(latest.currency())
                ? day.cost().amount().doubleValue()
                : 0;
    double amount =
        days.descendingMap().values().stream()
            .filter(day -> day.nanocredits() >= Credits.ONE && cost.applyAsDouble(day) > 0)
            .findFirst()
            .map(day -> cost.applyAsDouble(day) / (double) day.nanocredits() * (double) nanocredits)
            .orElseGet(() -> toCome(days, cost));
    return new Money(
        BigDecimal.valueOf(amount).setScale(2, RoundingMode.HALF_EVEN), latest.currency());
  }

  private double toCome(
      NavigableMap<LocalDate, SpendShare> days, ToDoubleFunction<SpendShare> amount) {
    return new PeriodForecast(
            Maps.transformValues(days, amount::applyAsDouble),
            whole(firstDay),
            whole(days.firstKey()),
            open)
        .until(month.plusMonths(1).atDay(1));
  }

  /** A day that is only partly there says nothing of what a day costs. */
  private LocalDate whole(LocalDate first) {
    return history.cutsShort(first) ? first.plusDays(1) : first;
  }
}
