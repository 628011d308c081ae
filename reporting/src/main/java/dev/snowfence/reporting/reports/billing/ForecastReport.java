package dev.snowfence.reporting.reports.billing;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import dev.snowfence.core.prices.BillLine;
import dev.snowfence.core.prices.PriceList;
import dev.snowfence.core.prices.PricedLine;
import dev.snowfence.core.prices.PricedSum;
import dev.snowfence.core.trends.PeriodForecast;
import dev.snowfence.events.Price;
import dev.snowfence.reporting.bill.Bill;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.BadRequestException;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import dev.snowfence.reporting.print.ReportLayout;
import dev.snowfence.reporting.reports.costs.CostsReport;
import dev.snowfence.reporting.reports.request.ReportInput;
import dev.snowfence.reporting.reports.request.ReportRequest;
import dev.snowfence.reporting.spend.ChargeReader;
import dev.snowfence.reporting.spend.HistoryStart;
import dev.snowfence.reporting.spend.LabelledCharge;
import dev.snowfence.reporting.spend.MissingMeter;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Where the month will end: the bill by service or, when labels are asked for, loaded credits. */
public final class ForecastReport {
  /** Holds a month, and a forecast's four weeks too. */
  private static final int HISTORY_DAYS = 35;

  /** Spend that has one price a day. The key is that of its row. */
  private record Series(List<@Nullable Object> key, String account, String service) {}

  private static final class Row {
    final List<@Nullable Object> key;
    final PricedSum spent = new PricedSum();
    final PricedSum atEnd = new PricedSum();

    Row(List<@Nullable Object> key) {
      this.key = key;
    }
  }

  private final Map<Series, NavigableMap<LocalDate, Long>> spend = new HashMap<>();

  private final HistoryStart history;
  private MissingMeter missing = MissingMeter.of(List.of());

  private ForecastReport(HistoryStart history) {
    this.history = history;
  }

  public static Report read(ReportInput input) {
    DatabaseSession session = input.session();
    if (input.request().from() != null) {
      throw new BadRequestException(
          "The forecast covers a whole month and takes no --from. Use --to for the day to forecast from.");
    }
    LocalDate latest = Comparators.min(input.today(), lastDay(session));
    LocalDate last = Comparators.min(latest, requireNonNullElse(input.request().to(), latest));
    SpendFilter filter = input.filter(last.minusDays(HISTORY_DAYS), last);
    ForecastReport forecast = new ForecastReport(HistoryStart.read(session));
    boolean ofBill =
        input.request().by().isEmpty()
            && Set.of(Dimension.ACCOUNT).containsAll(filter.dimensions());
    ReportLayout<Row> columns =
        ofBill
            ? forecast.readBill(session, filter)
            : forecast.readCharges(session, input.request(), filter);
    // The last day with data may be only partly there.
    List<Row> rows =
        forecast.rows(
            YearMonth.from(last), last.equals(latest) ? last : last.plusDays(1), input.prices());
    columns
        .add("month", Content.WORD, Place.NOWHERE, row -> YearMonth.from(last))
        .total("spent_credits", Content.CREDITS, row -> row.spent.nanocredits())
        .total("forecast_credits", Content.CREDITS, row -> row.atEnd.nanocredits())
        .total("spent_cost", Content.MONEY, row -> row.spent.cost())
        .total("forecast_cost", Content.MONEY, row -> row.atEnd.cost())
        .currency(row -> row.atEnd.cost());
    Comparator<Row> dearestFirst =
        comparingLong((Row row) -> -row.atEnd.nanocredits())
            .thenComparing(row -> row.key.toString());
    Report report = input.report(columns, rows, dearestFirst, dearestFirst);
    return rows.isEmpty()
        ? report
        : forecast.missing.noted(
            report.withNote(forecast.note(ofBill, last)),
            "Query credits or observed uptime stand in for it.");
  }

  private static LocalDate lastDay(DatabaseSession session) {
    return UtcDays.of(
        session.number(
            Sql.of(
                "SELECT MAX(ms) FROM (SELECT MAX(hour_ms) AS ms FROM warehouse_hours UNION ALL SELECT MAX(day_ms) FROM service_days UNION ALL SELECT MAX(hour_ms) FROM service_hours) AS ends")));
  }

  private ReportLayout<Row> readBill(DatabaseSession session, SpendFilter filter) {
    for (BillLine line :
        Lists.transform(
            new Bill(session, PriceList.of(List.of()), filter).lines(), PricedLine::usage)) {
      add(
          new Series(Arrays.asList(line.account(), line.service()), line.account(), line.service()),
          line.day(),
          line.billed());
    }
    return new ReportLayout<Row>()
        .add("account", Content.LABEL, Place.IF_VARIED, row -> row.key.get(0))
        .add("service", Content.LABEL, row -> row.key.get(1));
  }

  private ReportLayout<Row> readCharges(
      DatabaseSession session, ReportRequest request, SpendFilter filter) {
    List<Dimension> by = CostsReport.dimensions(session, request.by());
    if (!Dimension.LABELS.containsAll(by)) {
      throw new BadRequestException(
          "The forecast takes --by with: " + Dimension.words(Dimension.LABELS) + ".");
    }
    List<LabelledCharge> charges = ChargeReader.soFar(session, Set.copyOf(by), filter);
    missing = MissingMeter.of(charges);
    for (LabelledCharge charge : charges) {
      add(
          new Series(charge.key(by), charge.labels().warehouse().account(), BillLine.WAREHOUSES),
          charge.day(),
          charge.loaded());
    }
    return CostsReport.keyColumns(by, row -> row.key);
  }

  private void add(Series series, LocalDate day, long nanocredits) {
    spend.computeIfAbsent(series, unused -> new TreeMap<>()).merge(day, nanocredits, Long::sum);
  }

  /** The days before {@code open} are whole. */
  private List<Row> rows(YearMonth month, LocalDate open, PriceList prices) {
    Map<List<@Nullable Object>, Row> rows = new HashMap<>();
    LocalDate end = month.plusMonths(1).atDay(1);
    LocalDate dataStart = whole(firstDay().orElse(open));
    spend.forEach(
        (series, days) -> {
          Row row = rows.computeIfAbsent(series.key, Row::new);
          Price price = prices.on(series.account, series.service, open).orElse(null);
          row.spent.add(0, price);
          days.tailMap(month.atDay(1))
              .forEach(
                  (day, n) ->
                      row.spent.add(
                          n, prices.on(series.account, series.service, day).orElse(null)));
          PeriodForecast forecast =
              new PeriodForecast(days, dataStart, whole(days.firstKey()), open);
          row.atEnd.add(Math.round(forecast.until(end)), price);
        });
    rows.values().forEach(row -> row.atEnd.add(row.spent));
    return rows.values().stream().filter(row -> row.atEnd.nanocredits() > 0).toList();
  }

  /** A day that is only partly there says nothing of what a day costs. */
  private LocalDate whole(LocalDate first) {
    return history.cutsShort(first) ? first.plusDays(1) : first;
  }

  private Optional<LocalDate> firstDay() {
    return spend.values().stream().map(NavigableMap::firstKey).min(Comparator.naturalOrder());
  }

  private String note(boolean ofBill, LocalDate last) {
    LocalDate first = firstDay().orElseThrow();
    return "%s for %s, from the data up to %s, if the rest of it has no spike.%s"
        .formatted(
            ofBill ? "Billed credits" : "Loaded credits",
            YearMonth.from(last),
            last,
            first.isAfter(last.withDayOfMonth(1))
                ? " The data starts on %s, so earlier days are left out.".formatted(first)
                : "");
  }
}
