package dev.snowfence.reporting.reports.costs;

import com.google.common.collect.Sets;
import com.google.common.math.IntMath;
import dev.snowfence.reporting.bill.Bill;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.StoredHourRange;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportLayout;
import dev.snowfence.reporting.reports.request.ReportInput;
import dev.snowfence.reporting.reports.request.ReportRequest;
import dev.snowfence.reporting.spend.ChargeReader;
import dev.snowfence.reporting.spend.LabelIndex;
import dev.snowfence.reporting.spend.LabelledCharge;
import dev.snowfence.reporting.spend.MissingMeter;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Spend, summed by any dimensions. */
public final class CostsReport {

  private CostsReport() {}

  public static Report read(ReportInput input) {
    DatabaseSession session = input.session();
    List<Dimension> by = dimensions(session, input.request().by());
    SpendFilter filter = input.filter();
    Set<Dimension> asked = Sets.union(Set.copyOf(by), filter.dimensions());
    boolean chargeback =
        asked.contains(Dimension.OWNER) && Collections.disjoint(asked, Dimension.OF_QUERIES);
    ChargeReader.Chargeback read =
        chargeback
            ? ChargeReader.chargeback(
                session, new Bill(session, input.prices(), filter), asked, filter)
            : new ChargeReader.Chargeback(
                compute(
                    session, input.request(), by, LabelIndex.ofDimensions(session, asked, filter)),
                List.of());
    Comparator<ChargeTotals> byKey = inOrderOf(by, by);
    Comparator<ChargeTotals> rank =
        (one, other) -> {
          int dearer = ChargeTotals.dearestFirst(one, other);
          return dearer != 0 ? dearer : byKey.compare(one, other);
        };
    List<Dimension> times = by.stream().filter(Dimension.TIMES::contains).toList();
    List<ChargeTotals> groups = ChargeTotals.by(by, read, input.prices());
    MissingMeter missing = MissingMeter.of(read.compute());
    return ChargeTotals.noted(
        input.report(
            columns(by, chargeback, missing),
            groups,
            rank,
            times.isEmpty() ? rank : inOrderOf(times, by).thenComparing(rank)),
        missing);
  }

  private static List<LabelledCharge> compute(
      DatabaseSession session, ReportRequest request, List<Dimension> by, LabelIndex labels) {
    if (!labels.readsQueries()) {
      return ChargeReader.metered(session, labels);
    }
    Integer top = request.top();
    // One more than is shown tells whether any were left out.
    Integer dearest =
        top != null && by.contains(Dimension.QUERY) && Collections.disjoint(by, Dimension.TIMES)
            ? (Integer) IntMath.saturatedAdd(top, 1)
            : null;
    return ChargeReader.byQuery(session, labels, dearest);
  }

  /** A name that means nothing alone brings the dimension that it belongs to. */
  public static List<Dimension> dimensions(DatabaseSession session, List<String> words) {
    Set<Dimension> dimensions = new LinkedHashSet<>();
    for (String word : words.isEmpty() ? List.of(Dimension.WAREHOUSE.word()) : words) {
      Dimension dimension = Dimension.parse(word);
      if (dimension == Dimension.MODEL) {
        dimensions.add(Dimension.PROJECT);
      } else if (dimension == Dimension.DAG_RUN) {
        dimensions.add(Dimension.DAG);
      } else if (dimension == Dimension.WAREHOUSE && StoredHourRange.read(session).size() > 1) {
        dimensions.add(Dimension.ACCOUNT);
      }
      dimensions.add(dimension);
    }
    return List.copyOf(dimensions);
  }

  /** ISO dates and times sort as text. */
  private static Comparator<ChargeTotals> inOrderOf(
      List<Dimension> dimensions, List<Dimension> by) {
    Comparator<ChargeTotals> order = Comparator.comparingInt(unused -> 0);
    for (Dimension dimension : dimensions) {
      int index = by.indexOf(dimension);
      order = order.thenComparing(group -> Objects.toString(group.key.get(index), ""));
    }
    return order;
  }

  /** A column for each dimension, from rows that have a value for each. */
  public static <T> ReportLayout<T> keyColumns(
      List<Dimension> by, Function<T, List<@Nullable Object>> key) {
    ReportLayout<T> columns = new ReportLayout<>();
    for (Dimension dimension : by) {
      int index = by.indexOf(dimension);
      Content content = Dimension.LABELS.contains(dimension) ? Content.LABEL : Content.WORD;
      columns.add(
          dimension.word(),
          dimension == Dimension.HOUR ? Content.TIME : content,
          row -> key.apply(row).get(index));
    }
    return columns;
  }

  private static ReportLayout<ChargeTotals> columns(
      List<Dimension> by, boolean chargeback, MissingMeter missing) {
    ReportLayout<ChargeTotals> columns =
        CostsReport.<ChargeTotals>keyColumns(by, group -> group.key)
            .total("queries", Content.COUNT, group -> group.queries)
            .total("credits", Content.CREDITS, group -> group.credits.nanocredits())
            .total("estimated_credits", Content.CREDITS, group -> group.estimated)
            .total("caused_idle_credits", Content.CREDITS, group -> group.causedIdle);
    ChargeTotals.addLoadedCredits(columns, missing);
    columns.total("cost", Content.MONEY, group -> group.credits.cost());
    ChargeTotals.addLoadedCost(columns, missing);
    if (chargeback) {
      columns
          .total("billed_cloud_credits", Content.CREDITS, group -> group.billedCloud.nanocredits())
          .total("billed_cloud_cost", Content.MONEY, group -> group.billedCloud.cost());
    }
    return columns.currency(group -> group.credits.cost());
  }
}
