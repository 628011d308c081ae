package dev.snowfence.reporting.bill;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Range;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.common.primitives.Longs;
import dev.snowfence.core.prices.BillLine;
import dev.snowfence.core.prices.Invoice;
import dev.snowfence.core.prices.PriceList;
import dev.snowfence.core.prices.PricedLine;
import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.InvoiceRow;
import dev.snowfence.events.Source;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.UtcDays;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The whole invoice, as a line for each account, day and service. Costs are in whole cents. */
public final class Bill {
  private final SpendFilter filter;
  private final PriceList prices;
  private final Map<String, Invoice> invoices = new TreeMap<>();
  private final List<ByteUsage> bytes;
  private final List<PricedLine> lines;

  /** Metered on a day for which Snowflake charged no such service. */
  private final Set<String> notInvoiced = new TreeSet<>();

  /** The whole days that the filter touches, for the accounts that it accepts. */
  public Bill(DatabaseSession session, PriceList prices, SpendFilter filter) {
    this.filter = filter;
    this.prices = prices;
    SpendFilter months = fromStartOfMonth(filter);
    MeteredLines meters = new MeteredLines(session, months);
    bytes = ByteUsage.read(session, months);
    Map<String, Map<LocalDate, List<BillLine>>> metered =
        Stream.concat(meters.read().stream(), byteLines(meters).stream())
            .collect(groupingBy(BillLine::account, groupingBy(BillLine::day)));
    Map<String, List<Invoice.Row>> rows = invoiceRows(session);
    List<PricedLine> all = new ArrayList<>();
    for (String account : new TreeSet<>(Sets.union(metered.keySet(), rows.keySet()))) {
      if (filter.accepts(Dimension.ACCOUNT, account)) {
        long polledAt = meters.polledAt(account, Source.USAGE_IN_CURRENCY_DAILY);
        Invoice invoice = new Invoice(account, rows.getOrDefault(account, List.of()), polledAt);
        invoices.put(account, invoice);
        all.addAll(price(invoice, metered.getOrDefault(account, Map.of()), months));
      }
    }
    lines = PricedLine.inCents(all).stream().filter(line -> covers(line.usage().day())).toList();
  }

  /** A cent that is rounded off is carried through the month, whichever days are asked for. */
  private static SpendFilter fromStartOfMonth(SpendFilter filter) {
    Range<Long> span =
        filter.wholeDays().stream().reduce(Range::span).orElse(Range.closedOpen(0L, 1L));
    long from = span.lowerEndpoint();
    long to = span.upperEndpoint();
    return SpendFilter.days(
        from == Long.MIN_VALUE ? null : UtcDays.of(from).withDayOfMonth(1),
        to == Long.MAX_VALUE ? null : UtcDays.of(to - 1));
  }

  private boolean covers(LocalDate day) {
    return filter.wholeDays().stream().anyMatch(days -> days.contains(UtcDays.start(day)));
  }

  private List<PricedLine> price(
      Invoice invoice, Map<LocalDate, List<BillLine>> metered, SpendFilter months) {
    List<PricedLine> priced = new ArrayList<>();
    for (LocalDate day : new TreeSet<>(Sets.union(metered.keySet(), invoice.days()))) {
      if (months.covers(UtcDays.start(day))) {
        List<BillLine> usage = metered.getOrDefault(day, List.of());
        List<PricedLine> ofDay = invoice.lines(day, usage, prices);
        priced.addAll(ofDay);
        usage.stream()
            .filter(line -> line.billed() > Credits.ONE / 100 && covers(day))
            .map(BillLine::service)
            .filter(
                service -> ofDay.stream().noneMatch(line -> line.usage().service().equals(service)))
            .forEach(notInvoiced::add);
      }
    }
    return priced;
  }

  /** The account's own view of storage wins over the sum of its databases. */
  private List<BillLine> byteLines(MeteredLines meters) {
    List<BillLine> sums = new ArrayList<>();
    for (List<ByteUsage> parts :
        bytes.stream()
            .collect(
                groupingBy(
                    part -> List.<Object>of(part.account(), part.day(), part.scope().service())))
            .values()) {
      ByteUsage last = parts.get(parts.size() - 1);
      long sum = parts.stream().mapToLong(ByteUsage::bytes).sum();
      long seenAt =
          Longs.max(
              meters.latest("day_ms", "storage_days", last.account()),
              meters.latest("day_ms", "database_days", last.account()),
              meters.latest("started_at_ms", "transfers", last.account()),
              meters.polledAt(last.account(), last.source()));
      if (sum > 0) {
        sums.add(
            BillLine.ofBytes(
                last.account(),
                last.day(),
                last.scope().service(),
                sum,
                last.source(),
                BillLine.hasSettled(last.day(), seenAt)));
      }
    }
    return sums;
  }

  /** Of all days, since an estimate may rest on an earlier one. */
  private static Map<String, List<Invoice.Row>> invoiceRows(DatabaseSession session) {
    Map<String, List<Invoice.Row>> rows = new HashMap<>();
    session.forEach(
        Sql.of("SELECT * FROM invoice_rows"),
        row ->
            rows.computeIfAbsent(row.getString("account"), unused -> new ArrayList<>())
                .add(
                    new Invoice.Row(
                        row.getLong("observed_at_ms"),
                        row.getInt("imported") == 1,
                        new InvoiceRow(
                            UtcDays.of(row.getLong("day_ms")),
                            row.getString("account_name"),
                            row.getString("service"),
                            row.getString("billing_type"),
                            row.getString("rating_type"),
                            row.getInt("adjustment") == 1,
                            row.getString("quantity"),
                            row.getString("amount"),
                            row.getString("currency")))));
    return rows;
  }

  /** In order of account, day and service. */
  public List<PricedLine> lines() {
    return lines;
  }

  /** What the lines of storage and transfer are made of. */
  public List<ByteUsage> bytes() {
    return bytes;
  }

  /** The days on which queries used a warehouse, but that have no line for warehouses. */
  public ImmutableSortedSet<LocalDate> daysWithoutMeter(DatabaseSession session) {
    SetMultimap<String, LocalDate> days = HashMultimap.create();
    session.forEach(
        Sql.of("SELECT DISTINCT account, hour_ms / " + UtcDays.DAY_MS + " FROM warehouse_hours")
            .then("WHERE nanocredits > 0 AND")
            .then(filter.onWholeDays()),
        row -> days.put(row.getString(1), LocalDate.ofEpochDay(row.getLong(2))));
    days.keySet().removeIf(account -> !filter.accepts(Dimension.ACCOUNT, account));
    lines.stream()
        .map(PricedLine::usage)
        .filter(line -> line.service().equals(ServiceNames.WAREHOUSES))
        .forEach(line -> days.remove(line.account(), line.day()));
    return ImmutableSortedSet.copyOf(days.values());
  }

  /** Prices usage that is not on the bill yet. */
  public PricedLine estimate(BillLine usage) {
    return invoices
        .computeIfAbsent(usage.account(), account -> new Invoice(account, List.of(), 0))
        .estimate(usage, prices);
  }

  /** Metered services that are left out of days for which Snowflake did not charge them. */
  public Set<String> notInvoiced() {
    return notInvoiced;
  }

  /** Whether an export's amounts were not used, since it does not show which are the account's. */
  public boolean hasAmbiguousInvoice() {
    return invoices.values().stream().anyMatch(Invoice::isAmbiguous);
  }

  /** The charges that name no account. Every account may have read the same ones. */
  public List<InvoiceRow> ofOrganization() {
    return invoices.values().stream()
        .flatMap(invoice -> invoice.ofOrganization().stream())
        .filter(row -> covers(row.getDay()))
        .distinct()
        .toList();
  }
}
