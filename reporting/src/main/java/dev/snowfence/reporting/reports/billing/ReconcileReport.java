package dev.snowfence.reporting.reports.billing;

import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import dev.snowfence.reporting.print.ReportLayout;
import dev.snowfence.reporting.reports.request.ReportInput;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;

/** Each warehouse-day's meter beside its queries. */
public final class ReconcileReport {

  private record Row(
      String account, String warehouse, LocalDate day, long metered, long queries, long cloud) {}

  private ReconcileReport() {}

  public static Report read(ReportInput input) {
    DatabaseSession session = input.session();
    SpendFilter filter = input.filter();
    List<Row> rows =
        session.list(
            Sql.of("SELECT account, warehouse, hour_ms / " + UtcDays.DAY_MS + ",")
                .then("SUM(metered_nanocredits), SUM(nanocredits), SUM(metered_cloud_nanocredits)")
                .then("FROM warehouse_hours WHERE (metered_nanocredits IS NOT NULL")
                .then("OR queries > 0 OR nanocredits > 0) AND")
                .then(Sql.all(List.of(filter.onLabels(), filter.onHours())))
                .then("GROUP BY 1, 2, 3"),
            row ->
                new Row(
                    row.getString(1),
                    row.getString(2),
                    LocalDate.ofEpochDay(row.getLong(3)),
                    row.getLong(4),
                    row.getLong(5),
                    row.getLong(6)));
    ReportLayout<Row> columns =
        new ReportLayout<Row>()
            .add("account", Content.LABEL, Place.IF_VARIED, Row::account)
            .add("warehouse", Content.LABEL, Row::warehouse)
            .add("day", Content.WORD, Row::day)
            .total("metered_credits", Content.CREDITS, Row::metered)
            .total("query_credits", Content.CREDITS, Row::queries)
            .total("idle_credits", Content.CREDITS, row -> Math.max(0, row.metered - row.queries))
            .total(
                "unmetered_credits", Content.CREDITS, row -> Math.max(0, row.queries - row.metered))
            .total("cloud_credits", Content.CREDITS, Row::cloud);
    Comparator<Row> byName =
        Comparator.comparing(Row::account).thenComparing(Row::warehouse).thenComparing(Row::day);
    Comparator<Row> dearestFirst =
        Comparator.comparingLong(row -> -Math.max(row.metered, row.queries));
    return input.report(columns, rows, dearestFirst.thenComparing(byName), byName);
  }
}
