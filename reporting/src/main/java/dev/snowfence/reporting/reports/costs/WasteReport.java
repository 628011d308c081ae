package dev.snowfence.reporting.reports.costs;

import static dev.snowfence.text.Text.word;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Range;
import dev.snowfence.core.prices.PriceList;
import dev.snowfence.core.prices.PricedSum;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.LabelSet;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.StoredHourRange;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import dev.snowfence.reporting.print.ReportLayout;
import dev.snowfence.reporting.reports.request.ReportInput;
import dev.snowfence.reporting.spend.ChargeReader;
import dev.snowfence.reporting.spend.FailedQueryCharges;
import dev.snowfence.reporting.spend.LabelIndex;
import dev.snowfence.reporting.spend.LabelledCharge;
import dev.snowfence.reporting.spend.MissingMeter;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Credits that bought nothing, and credits that nobody has named. None is in two rows. */
public final class WasteReport {
  private static final int DEFAULT_TOP = 10;

  private enum Kind {
    IDLE,
    FAILED,
    RETRIED,
    UNLABELLED
  }

  /** A subject is a workload, or nothing for a warehouse as a whole. */
  private record Key(
      Kind kind, LabelSet.Warehouse warehouse, @Nullable String workload, @Nullable String name) {}

  private static final class Row {
    final Key key;
    final PricedSum sum = new PricedSum();
    long queries;

    Row(Key key) {
      this.key = key;
    }
  }

  private record WarehouseDay(LabelSet.Warehouse warehouse, LocalDate day) {}

  private final PriceList prices;
  private final Map<Key, Row> rows = new HashMap<>();

  private WasteReport(PriceList prices) {
    this.prices = prices;
  }

  public static Report read(ReportInput input) {
    DatabaseSession session = input.session();
    SpendFilter filter = input.filter();
    LabelIndex labels = new LabelIndex(session, Set.of(Dimension.WORKLOAD), filter);
    List<LabelledCharge> charges = ChargeReader.metered(session, labels);
    WasteReport waste = new WasteReport(input.prices());
    waste.addIdle(session, charges);
    for (LabelledCharge charge : charges) {
      if (isUnlabelled(charge)) {
        waste.add(Kind.UNLABELLED, charge, 1);
      }
    }
    FailedQueryCharges lost = new FailedQueryCharges(session, filter, labels);
    lost.failed().forEach(charge -> waste.addLost(Kind.FAILED, charge));
    lost.retried().forEach(charge -> waste.addLost(Kind.RETRIED, charge));
    List<Row> rows = waste.top(requireNonNullElse(input.request().top(), DEFAULT_TOP));
    Report report = columns().report(rows).withNoteIf(!rows.isEmpty(), waste.note(charges));
    return MissingMeter.of(charges).noted(report, "Idle time is not counted there.");
  }

  /** A day that the query history does not reach would look wholly idle, so it is left out. */
  private void addIdle(DatabaseSession session, List<LabelledCharge> charges) {
    Map<String, Range<LocalDate>> known = new HashMap<>();
    for (StoredHourRange one : StoredHourRange.read(session, "queries > 0 OR nanocredits > 0")) {
      known.put(one.account(), Range.closed(UtcDays.of(one.firstMs()), UtcDays.of(one.lastMs())));
    }
    Map<WarehouseDay, Long> idle = new HashMap<>();
    for (LabelledCharge charge : charges) {
      idle.merge(
          new WarehouseDay(charge.labels().warehouse(), charge.day()),
          charge.loaded() - charge.credits(),
          Long::sum);
    }
    idle.forEach(
        (key, nanocredits) -> {
          String account = key.warehouse.account();
          Range<LocalDate> days = known.get(account);
          if (nanocredits > 0 && days != null && days.contains(key.day)) {
            rows.computeIfAbsent(new Key(Kind.IDLE, key.warehouse, null, null), Row::new)
                .sum
                .add(nanocredits, prices.on(account, key.day).orElse(null));
          }
        });
  }

  private static boolean isUnlabelled(LabelledCharge charge) {
    WorkloadKind kind = charge.labels().kind();
    return kind == WorkloadKind.USER || kind == WorkloadKind.NONE;
  }

  private void addLost(Kind kind, LabelledCharge charge) {
    add(kind, charge, 1);
    if (isUnlabelled(charge)) {
      add(Kind.UNLABELLED, charge, -1);
    }
  }

  private void add(Kind kind, LabelledCharge charge, int sign) {
    LabelSet labels = charge.labels();
    Key key =
        new Key(kind, labels.warehouse(), labels.get(Dimension.WORKLOAD), labels.workloadName());
    Row row = rows.computeIfAbsent(key, Row::new);
    row.queries += sign * charge.queries();
    row.sum.add(sign * charge.credits(), charge.priceIn(prices));
  }

  private List<Row> top(int ofEachKind) {
    Comparator<Row> dearestFirst =
        comparingLong((Row row) -> -row.sum.nanocredits()).thenComparing(row -> row.key.toString());
    return Stream.of(Kind.values())
        .flatMap(kind -> rowsOf(kind).sorted(dearestFirst).limit(ofEachKind))
        .toList();
  }

  private Stream<Row> rowsOf(Kind kind) {
    return rows.values().stream().filter(row -> row.key.kind == kind && row.sum.nanocredits() > 0);
  }

  private String note(List<LabelledCharge> charges) {
    long metered = charges.stream().mapToLong(LabelledCharge::loaded).sum();
    return "In all, with any rows past --top: %s%s. Unlabelled work may be useful, but names no model, task, dashboard or tag."
        .formatted(
            Stream.of(Kind.values())
                .map(
                    kind ->
                        Credits.rounded(rowsOf(kind).mapToLong(row -> row.sum.nanocredits()).sum())
                            + " "
                            + word(kind))
                .collect(joining(", ")),
            metered == 0 ? "" : ", of " + Credits.rounded(metered) + " metered credits");
  }

  private static ReportLayout<Row> columns() {
    return new ReportLayout<Row>()
        .add("kind", Content.WORD, row -> word(row.key.kind))
        .add("account", Content.LABEL, Place.IF_VARIED, row -> row.key.warehouse.account())
        .add("warehouse", Content.LABEL, row -> row.key.warehouse.name())
        .add("workload", Content.LABEL, Place.NOWHERE, row -> row.key.workload)
        .add("workload_name", Content.LABEL, Place.IF_ANY, row -> row.key.name)
        .add("queries", Content.COUNT, row -> row.key.kind == Kind.IDLE ? null : (Long) row.queries)
        .total("credits", Content.CREDITS, row -> row.sum.nanocredits())
        .total("cost", Content.MONEY, row -> row.sum.cost())
        .currency(row -> row.sum.cost());
  }
}
