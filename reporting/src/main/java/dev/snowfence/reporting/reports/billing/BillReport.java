package dev.snowfence.reporting.reports.billing;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toSet;

import dev.snowfence.core.prices.BillLine;
import dev.snowfence.core.prices.Money;
import dev.snowfence.core.prices.PriceList;
import dev.snowfence.events.Source;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import dev.snowfence.reporting.print.ReportLayout;
import dev.snowfence.reporting.reports.request.ReportInput;
import dev.snowfence.reporting.spend.Bill;
import dev.snowfence.reporting.spend.HistoryStart;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Billed credits by UTC day and service. */
public final class BillReport {
  private static final String LEFT_OUT =
      "The bill has credits only. It leaves out storage, data transfer, Marketplace purchases, support fees, rebates and tax.";

  private BillReport() {}

  public static Report read(ReportInput input) {
    List<BillLine> lines = Bill.read(input.session(), input.filter());
    Comparator<BillLine> dearestFirst =
        comparingLong((BillLine line) -> -line.billed())
            .thenComparing(BillLine::day)
            .thenComparing(BillLine::account)
            .thenComparing(BillLine::service);
    Comparator<BillLine> inOrder =
        comparing(BillLine::day).thenComparing(BillLine::account).thenComparing(dearestFirst);
    Set<BillLine> partial = partial(input.session(), lines);
    return input
        .report(columns(input.prices(), partial), lines, dearestFirst, inOrder)
        .withNotes(notes(lines, input.prices()))
        .withNoteIf(
            !partial.isEmpty(),
            "The hourly meter seems to start part way through a partial day. An earlier export or METERING_DAILY_HISTORY completes it.");
  }

  private static Set<BillLine> partial(DatabaseSession session, List<BillLine> lines) {
    Map<String, HistoryStart> starts = new HashMap<>();
    return lines.stream()
        .filter(line -> line.source() != Source.METERING_DAILY_HISTORY)
        .filter(
            line ->
                starts
                    .computeIfAbsent(line.account(), account -> meterStart(session, account))
                    .cutsShort(line.day()))
        .collect(toSet());
  }

  private static HistoryStart meterStart(DatabaseSession session, String account) {
    return HistoryStart.read(
        session, Sql.of("account = ? AND metered_nanocredits IS NOT NULL", account));
  }

  private static List<String> notes(List<BillLine> lines, PriceList prices) {
    if (lines.isEmpty()) {
      return List.of();
    }
    List<String> notes = new ArrayList<>(List.of(LEFT_OUT));
    if (lines.stream().allMatch(line -> line.source() == Source.WAREHOUSE_METERING_HISTORY)) {
      notes.add(
          "These are the warehouses alone, over the hours that were read. For serverless and AI services, import METERING_DAILY_HISTORY.");
    }
    if (lines.stream().anyMatch(line -> !line.settled())) {
      notes.add(
          "A day that is settling may still grow: the data ends less than 12 hours after it.");
    }
    List<BillLine> unpriced = lines.stream().filter(line -> cost(line, prices) == null).toList();
    if (unpriced.stream().anyMatch(line -> prices.isAmbiguous(line.account()))) {
      notes.add(
          "The rate sheet lists several accounts at different rates. Export it again with WHERE account_name = CURRENT_ACCOUNT_NAME().");
    } else if (!unpriced.isEmpty()) {
      notes.add(
          "A row with no cost has no price. Set prices.per_credit, or give Snowfence the rate sheet.");
    }
    return notes;
  }

  private static @Nullable Money cost(BillLine line, PriceList prices) {
    return prices.cost(line.billed(), line.account(), line.service(), line.day());
  }

  private static ReportLayout<BillLine> columns(PriceList prices, Set<BillLine> partial) {
    ReportLayout.Cell<BillLine> cost = line -> cost(line, prices);
    return new ReportLayout<BillLine>()
        .add("day", Content.WORD, BillLine::day)
        .add("account", Content.LABEL, Place.IF_VARIED, BillLine::account)
        .add("service", Content.LABEL, BillLine::service)
        .total("used_credits", Content.CREDITS, BillLine::used)
        .total("adjustment_credits", Content.CREDITS, line -> line.billed() - line.used())
        .total("billed_credits", Content.CREDITS, BillLine::billed)
        .total("cost", Content.MONEY, cost)
        .currency(cost)
        .add(
            "state",
            Content.WORD,
            line -> partial.contains(line) ? "partial" : line.settled() ? "settled" : "settling")
        .add(
            "priced_by",
            Content.WORD,
            Place.IF_VARIED,
            line -> prices.basis(line.account(), line.service(), line.day()))
        .add("source", Content.WORD, Place.NOWHERE, BillLine::source);
  }
}
