package dev.snowfence.reporting.reports.billing;

import static com.google.common.base.Strings.emptyToNull;
import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.snowfence.core.prices.Money;
import dev.snowfence.core.prices.PricedLine;
import dev.snowfence.core.prices.PricedSum;
import dev.snowfence.events.ChargebackEntry;
import dev.snowfence.reporting.bill.Bill;
import dev.snowfence.reporting.chargeback.ChargebackBook;
import dev.snowfence.reporting.chargeback.Entries;
import dev.snowfence.reporting.filter.BadRequestException;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.LabelSet;
import dev.snowfence.reporting.filter.Ownership;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.StoredHourRange;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import dev.snowfence.reporting.print.ReportLayout;
import dev.snowfence.reporting.reports.costs.CostsReport;
import dev.snowfence.reporting.reports.request.ReportInput;
import dev.snowfence.reporting.reports.request.ReportRequest;
import dev.snowfence.reporting.spend.AllSpend;
import dev.snowfence.reporting.spend.SpendShare;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The whole bill, divided by any dimensions and labels. Its costs add up to the bill's. */
public final class ChargebackReport {
  /** The bill has no hours, and single queries are in the costs report. */
  public static final ImmutableSet<Dimension> DIMENSIONS =
      Sets.immutableEnumSet(Sets.union(Dimension.LABELS, Set.of(Dimension.DAY, Dimension.MONTH)));

  /** Shares that agree in every column. Each currency has a row of its own. */
  private static final class Row {
    final List<@Nullable Object> key;
    final Set<String> unpriced = new TreeSet<>();
    final ChargedPeriod period;
    final PricedSum sum = new PricedSum();
    boolean estimated;

    Row(List<@Nullable Object> key, ChargedPeriod period) {
      this.key = key;
      this.period = period;
    }

    boolean takes(SpendShare share) {
      Money cost = sum.cost();
      Money more = share.cost();
      return cost == null || more == null || cost.currency().equals(more.currency());
    }

    void add(SpendShare share) {
      sum.addKnown(share.nanocredits(), share.cost());
      if (share.cost() == null) {
        unpriced.add(share.service());
      } else {

        estimated |= share.estimated();
      }
    }
  }

  /** A share, with the closed month that it corrects if it is an adjustment. */
  private record Charge(SpendShare share, @Nullable YearMonth adjusts) {}

  private final ReportInput input;
  private final SpendFilter filter;
  private final List<String> by = new ArrayList<>();
  private final Set<Dimension> dimensions = EnumSet.noneOf(Dimension.class);
  private final SetMultimap<String, String> otherConditions;

  /** The labels that are no dimension, such as team. */
  private final List<String> others;

  private ChargebackReport(ReportInput input) {
    this.input = input;
    ReportRequest request = input.request();
    filter = request.withoutOtherLabels().filter().under(input.ownership());
    otherConditions = request.otherLabels();
    Set<String> named = new LinkedHashSet<>(otherConditions.keySet());
    for (String word : request.by().isEmpty() ? List.of(Dimension.OWNER.word()) : request.by()) {
      if (Dimension.find(word).isPresent()) {
        List<Dimension> brought = CostsReport.dimensions(input.session(), List.of(word));
        dimensions.addAll(brought);
        brought.stream().map(Dimension::word).filter(name -> !by.contains(name)).forEach(by::add);
      } else if (!by.contains(word.strip())) {
        named.add(word.strip());
        by.add(word.strip());
      }
    }
    others = List.copyOf(named);
    checkNames();
  }

  public static Report read(ReportInput input) {
    return new ChargebackReport(input).report();
  }

  private void checkNames() {
    if (!DIMENSIONS.containsAll(dimensions)) {
      throw new BadRequestException(
          "The bill has no hours or single queries. For those, use: report costs --by "
              + String.join(",", by));
    }
    Set<String> known = others.isEmpty() ? Set.of() : Ownership.labelsIn(input.session());
    for (String label : others) {
      if (!known.contains(label)) {
        throw new BadRequestException(
            "'%s' is not a dimension, and no query has such a label. Use one of: %s. To keep a further label, add it to labels.extra before the data is read."
                .formatted(
                    label,
                    String.join(
                        ", ", new TreeSet<>(Sets.union(known, Set.of("owner", "day", "month"))))));
      }
    }
  }

  private Report report() {
    Bill bill = new Bill(input.session(), input.prices(), filter);
    ChargebackBook book = new ChargebackBook(input.session(), input.prices(), input.ownership());
    List<Charge> charges = charges(bill, book);
    boolean byTime = !Collections.disjoint(dimensions, Dimension.TIMES);
    Map<YearMonth, ChargedPeriod> periods =
        ChargedPeriod.ofMonths(days(charges), byTime, bill, book, input.today());
    ListMultimap<List<@Nullable Object>, Row> rows = ArrayListMultimap.create();
    for (Charge charge : charges) {
      SpendShare share = charge.share;
      List<@Nullable Object> key = new ArrayList<>();
      by.forEach(word -> key.add(value(word, share)));
      key.add(charge.adjusts);
      Row row = rows.get(key).stream().filter(known -> known.takes(share)).findFirst().orElse(null);
      if (row == null) {
        ChargedPeriod period = requireNonNull(periods.get(YearMonth.from(share.day())));
        row = new Row(key, by.contains("day") ? period.narrowedTo(share.day()) : period);
        rows.put(key, row);
      }
      row.add(share);
    }
    Comparator<Row> rank =
        comparing((Row row) -> row.sum, BillReport.DEAREST_FIRST)
            .thenComparing(row -> row.key.toString());
    int time = by.contains("day") ? by.indexOf("day") : by.indexOf("month");
    Comparator<Row> inOrder =
        comparing((Row row) -> time < 0 ? "" : String.valueOf(row.key.get(time)))
            .thenComparing(rank);
    Set<String> services = charges.stream().map(charge -> charge.share.service()).collect(toSet());
    List<PricedLine> lines =
        bill.lines().stream()
            .filter(line -> services.contains(line.usage().service()))
            .filter(line -> !book.isClosed(line.usage().day()))
            .toList();
    // Whoever names months takes them for whole.
    boolean namesMonths = Sets.union(dimensions, filter.dimensions()).contains(Dimension.MONTH);
    return BillNotes.noted(
            input.report(columns(), List.copyOf(rows.values()), rank, inOrder), input, bill, lines)
        .withNotes(
            namesMonths ? ChargedPeriod.partialMonths(periods.values(), input.today()) : List.of())
        .withNotes(closings(book))
        .withNoteIf(
            charges.stream()
                .anyMatch(
                    charge -> charge.share.cost() == null && book.isClosed(charge.share.day())),
            "The cost leaves out what had no price when its month was closed.")
        .withNoteIf(
            charges.stream().anyMatch(charge -> charge.adjusts != null),
            "A row that adjusts a month is what that month's bill has gained or lost since it was closed.");
  }

  /** The days that were asked for and that the stored bill reaches, in order. */
  private List<LocalDate> days(List<Charge> charges) {
    Set<LocalDate> days = new TreeSet<>();
    charges.forEach(charge -> days.add(charge.share.day()));
    StoredHourRange.daysOfBill(input.session()).stream()
        .flatMap(all -> all.lowerEndpoint().datesUntil(all.upperEndpoint().plusDays(1)))
        .filter(day -> filter.covers(UtcDays.start(day)))
        .forEach(days::add);
    return List.copyOf(days);
  }

  /** In cents, of the labels that the filter accepts. */
  private List<Charge> charges(Bill bill, ChargebackBook book) {
    List<Charge> charges = new ArrayList<>();
    List<SpendShare> open =
        AllSpend.divide(input.session(), bill, dimensions, others, filter).stream()
            .filter(share -> !book.isClosed(share.day()))
            .toList();
    inCents(open).forEach(share -> charges.add(new Charge(share, null)));
    List<ChargebackEntry> recorded = book.closedAndAdjustments(filter);
    Set<Dimension> wanted = Sets.union(dimensions, filter.dimensions());
    for (List<ChargebackEntry> entries :
        Multimaps.asMap(
                Multimaps.index(
                    recorded, entry -> YearMonth.from(entry.getDay()) + "/" + entry.getMonth()))
            .values()) {
      YearMonth adjusts = Entries.adjusts(entries.get(0));
      inCents(Entries.asShares(entries, wanted, others))
          .forEach(share -> charges.add(new Charge(share, adjusts)));
    }
    charges.removeIf(charge -> !accepts(charge.share));
    return charges;
  }

  private List<String> closings(ChargebackBook book) {
    String sentences =
        book.closings().stream()
            .filter(closing -> ChargebackBook.touches(filter, closing.month()))
            .map(ChargebackBook.Closing::sentence)
            .collect(joining(" "));
    return sentences.isEmpty() ? List.of() : List.of(sentences);
  }

  /**
   * Sums the shares over each month, or day if that is asked for, and rounds them so that each
   * service keeps its total. That comes before the filter, so that it changes no one's amount.
   */
  private List<SpendShare> inCents(List<SpendShare> shares) {
    Map<List<?>, Map<LabelSet, SpendShare>> groups = new LinkedHashMap<>();
    for (SpendShare share : shares) {
      Money cost = share.cost();
      LocalDate period =
          dimensions.contains(Dimension.DAY) ? share.day() : share.day().withDayOfMonth(1);
      groups
          .computeIfAbsent(
              List.of(
                  share.account(), share.service(), period, cost == null ? "" : cost.currency()),
              unused -> new LinkedHashMap<>())
          .merge(share.labels(), share, SpendShare::plus);
    }
    List<SpendShare> rounded = new ArrayList<>();
    for (Map<LabelSet, SpendShare> group : groups.values()) {
      List<Money> cents =
          Money.inCents(
              group.values().stream().flatMap(share -> Stream.ofNullable(share.cost())).toList());
      int next = 0;
      for (SpendShare share : group.values()) {
        rounded.add(cents.isEmpty() ? share : share.withCost(cents.get(next++)));
      }
    }
    return rounded;
  }

  private boolean accepts(SpendShare share) {
    return filter.accepts(share.labels())
        && otherConditions.keySet().stream()
            .allMatch(
                label ->
                    otherConditions.containsEntry(
                        label, nullToEmpty(share.labels().other(others.indexOf(label)))));
  }

  private @Nullable Object value(String word, SpendShare share) {
    if (others.contains(word)) {
      return emptyToNull(share.labels().other(others.indexOf(word)));
    }
    Dimension dimension = Dimension.parse(word);
    return switch (dimension) {
      case DAY -> share.day();
      case MONTH -> YearMonth.from(share.day());
      default -> emptyToNull(share.labels().get(dimension));
    };
  }

  private ReportLayout<Row> columns() {
    ReportLayout<Row> columns = new ReportLayout<>();
    for (String word : by) {
      int index = by.indexOf(word);
      boolean isTime = Dimension.find(word).filter(Dimension.TIMES::contains).isPresent();
      columns.add(word, isTime ? Content.WORD : Content.LABEL, row -> row.key.get(index));
    }
    return columns
        .total("billed_credits", Content.CREDITS, row -> row.sum.nanocredits())
        .totalOfKnown("cost", row -> row.sum.cost())
        .currency(row -> row.sum.cost())
        .add(
            "basis",
            Content.WORD,
            Place.IF_ANY,
            row -> BillReport.basis(row.sum.cost(), row.estimated))
        .add(
            "unpriced",
            Content.LABEL,
            Place.IF_ANY,
            row -> emptyToNull(String.join(" ", row.unpriced)))
        .add("adjusts", Content.WORD, Place.IF_ANY, row -> row.key.get(by.size()))
        .add(
            "period_state",
            Content.WORD,
            by.contains("month") ? Place.MAIN : Place.NOWHERE,
            row -> row.period.state())
        .add("first_day", Content.WORD, Place.NOWHERE, row -> row.period.firstDay())
        .add("last_day", Content.WORD, Place.NOWHERE, row -> row.period.lastDay());
  }
}
