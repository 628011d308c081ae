package dev.snowfence.reporting.chargeback;

import com.google.common.collect.Lists;
import dev.snowfence.core.prices.PriceList;
import dev.snowfence.events.ChargebackEntry;
import dev.snowfence.events.MonthClosing;
import dev.snowfence.reporting.bill.Bill;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.BadRequestException;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.Ownership;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.StoredHourRange;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.spend.AllSpend;
import dev.snowfence.reporting.spend.HistoryStart;
import dev.snowfence.reporting.spend.PricesAndOwners;
import dev.snowfence.reporting.spend.SpendShare;
import dev.snowfence.reporting.tables.ReportNotices;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes the records that close a month, from a database that is up to date. */
public final class MonthCloser {
  /** So that a part fits in a Kafka record, even with long labels. */
  private static final int ENTRIES_PER_PART = 50;

  private final DatabaseSession session;
  private final PriceList prices;
  private final ChargebackBook book;
  private final YearMonth month;

  public MonthCloser(DatabaseSession session, PricesAndOwners terms, YearMonth month) {
    this.session = session;
    this.month = month;
    prices = terms.priceList(session);
    book = new ChargebackBook(session, prices, new Ownership(session, terms.owners()));
  }

  /**
   * The records by their keys, in the order to write them in.
   *
   * @param force close it although it is not wholly known
   */
  public Map<String, MonthClosing> close(String who, Instant now, boolean force) {
    checkCanClose(now);
    List<ChargebackEntry> entries = book.whole(month);
    if (entries.isEmpty()) {
      throw new BadRequestException(
          "%s has nothing on the bill. See the months with: snowfence report chargeback --by month"
              .formatted(month));
    }
    List<String> doubts = force ? List.of() : doubts();
    if (!doubts.isEmpty()) {
      throw new BadRequestException(
          "%s is not wholly known. %s Load the rest, or close it with --force: what comes later is then an adjustment."
              .formatted(month, String.join(" ", doubts)));
    }
    List<ChargebackEntry> closed =
        entries.stream()
            .map(entry -> ChargebackEntry.newBuilder(entry).setClosed(true).build())
            .toList();
    List<List<ChargebackEntry>> parts = Lists.partition(closed, ENTRIES_PER_PART);
    Map<String, MonthClosing> records = new LinkedHashMap<>();
    for (int part = 0; part < parts.size(); part++) {
      records.put(
          month + "/" + part,
          new MonthClosing(month.atDay(1), who, now, part, parts.size(), parts.get(part)));
    }
    return records;
  }

  private void checkCanClose(Instant now) {
    for (ChargebackBook.Closing closing : book.closings()) {
      if (closing.month().equals(month)) {
        throw new BadRequestException(closing.sentence() + " A month is closed only once.");
      }
    }
    if (!month.isBefore(YearMonth.from(UtcDays.of(now)))) {
      throw new BadRequestException("%s is not over yet, in UTC.".formatted(month));
    }
    List<String> notices = ReportNotices.read(session);
    if (!notices.isEmpty()) {
      throw new BadRequestException("No month can be closed now. " + String.join(" ", notices));
    }
  }

  /** Why the month's bill may still change by more than a revision. */
  private List<String> doubts() {
    List<String> doubts = new ArrayList<>();
    SpendFilter days = book.days(month);
    Bill bill = new Bill(session, prices, days);
    for (StoredHourRange stored : StoredHourRange.read(session)) {
      String account = stored.account();
      LocalDate first = HistoryStart.read(session, Sql.of("account = ?", account)).firstWholeDay();
      if (first.isAfter(month.atDay(1)) && days.covers(stored.firstMs())) {
        doubts.add("The first whole day of account %s is %s.".formatted(account, first));
      }
      LocalDate last = UtcDays.of(stored.lastMs());
      if (last.isBefore(month.atEndOfMonth()) && days.covers(stored.lastMs())) {
        doubts.add("The data of account %s ends on %s.".formatted(account, last));
      }
    }
    bill.lines().stream()
        .filter(line -> !line.usage().settled())
        .map(line -> line.usage().day())
        .min(LocalDate::compareTo)
        .ifPresent(day -> doubts.add("The bill is still settling from %s.".formatted(day)));
    AllSpend.divide(session, bill, Set.of(Dimension.WAREHOUSE), List.of(), days).stream()
        .filter(SpendShare::awaitsMeter)
        .findFirst()
        .ifPresent(
            share ->
                doubts.add(
                    "Warehouse %s lacks some of its meter on %s."
                        .formatted(share.labels().warehouse().name(), share.day())));
    return doubts;
  }
}
