package dev.snowfence.reporting.reports.costs;

import static com.google.common.base.Strings.nullToEmpty;
import static dev.snowfence.reporting.savings.Saving.OWN_TAG;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;

import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import dev.snowfence.reporting.print.ReportLayout;
import dev.snowfence.reporting.reports.request.ReportInput;
import dev.snowfence.reporting.reports.request.ReportRequest;
import dev.snowfence.reporting.spend.ChargeReader;
import dev.snowfence.reporting.spend.LabelIndex;
import dev.snowfence.reporting.spend.LabelledCharge;
import dev.snowfence.reporting.spend.MissingMeter;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** What Snowfence's own queries cost each month, beside the account's whole meter. */
public final class OverheadReport {

  private OverheadReport() {}

  public static Report read(ReportInput input) {
    DatabaseSession session = input.session();
    List<LabelledCharge> charges = ownCharges(input);
    List<ChargeTotals> rows =
        ChargeTotals.by(
            List.of(Dimension.MONTH, Dimension.ACCOUNT),
            new ChargeReader.Chargeback(charges, List.of()),
            input.prices());
    Map<List<?>, Long> meters = new HashMap<>();
    session.forEach(
        Sql.of("SELECT account, hour_ms / " + UtcDays.DAY_MS + ", SUM(metered_nanocredits)")
            .then("FROM warehouse_hours WHERE")
            .then(input.filter().onHours())
            .then("GROUP BY 1, 2"),
        day ->
            meters.merge(
                List.of(YearMonth.from(LocalDate.ofEpochDay(day.getLong(2))), day.getString(1)),
                day.getLong(3),
                Long::sum));
    ToLongFunction<ChargeTotals> metered = row -> meters.getOrDefault(row.key, 0L);
    Comparator<ChargeTotals> inOrder = comparing(row -> row.key.get(0) + " " + row.key.get(1));
    Comparator<ChargeTotals> dearestFirst = comparingLong(row -> -row.loaded.nanocredits());
    MissingMeter missing = MissingMeter.of(charges);
    Report report =
        ChargeTotals.noted(
            input.report(
                columns(missing, metered), rows, dearestFirst.thenComparing(inOrder), inOrder),
            missing);
    long own = rows.stream().mapToLong(row -> row.loaded.nanocredits()).sum();
    long all = rows.stream().mapToLong(metered).sum();
    return report.withNoteIf(
        all != 0,
        String.format(
            Locale.ROOT,
            "Snowfence cost %.1f%% of the warehouses' meter, its idle time included.",
            100.0 * own / all));
  }

  static List<LabelledCharge> ownCharges(ReportInput input) {
    return chargesNearOwnWork(input.session(), input.request()).stream()
        .filter(charge -> nullToEmpty(charge.labels().get(Dimension.TAG)).startsWith(OWN_TAG))
        .toList();
  }

  /** Reading only the warehouses that Snowfence has used is far quicker than reading all. */
  private static List<LabelledCharge> chargesNearOwnWork(
      DatabaseSession session, ReportRequest request) {
    List<String> used =
        session.list(
            Sql.of("SELECT DISTINCT warehouse FROM label_sets WHERE tag LIKE ?", OWN_TAG + "%"),
            row -> "warehouse=" + row.getString(1));
    List<String> where = Stream.concat(request.where().stream(), used.stream()).toList();
    return used.isEmpty()
        ? List.of()
        : ChargeReader.metered(
            session,
            new LabelIndex(
                session,
                Set.of(Dimension.TAG),
                SpendFilter.of(request.from(), request.to(), where)));
  }

  private static ReportLayout<ChargeTotals> columns(
      MissingMeter missing, ToLongFunction<ChargeTotals> metered) {
    ReportLayout<ChargeTotals> columns =
        new ReportLayout<ChargeTotals>()
            .add("month", Content.WORD, row -> row.key.get(0))
            .add("account", Content.LABEL, Place.IF_VARIED, row -> row.key.get(1))
            .total("queries", Content.COUNT, row -> row.queries);
    ChargeTotals.addLoadedCredits(columns, missing);
    ChargeTotals.addLoadedCost(columns, missing);
    return columns
        .currency(row -> row.loaded.cost())
        .total("account_credits", Content.CREDITS, metered::applyAsLong);
  }
}
