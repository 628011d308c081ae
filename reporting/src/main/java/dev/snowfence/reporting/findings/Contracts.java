package dev.snowfence.reporting.findings;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.snowfence.core.contracts.ContractOutlook;
import dev.snowfence.core.contracts.ContractOutlook.Balance;
import dev.snowfence.core.contracts.ContractTerms;
import dev.snowfence.core.prices.Money;
import dev.snowfence.core.prices.PriceList;
import dev.snowfence.core.prices.PricedLine;
import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.reporting.bill.Bill;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.StoredHourRange;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.spend.HistoryStart;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Reads each contract. Snowflake's terms and balance win over the configured and estimated. */
final class Contracts {
  /** A forecast's four weeks, and one more. */
  private static final int BURN_DAYS = 35;

  private static final String ITEMS =
      """
      SELECT * FROM contract_items AS item WHERE observed_at_ms =
        (SELECT MAX(observed_at_ms) FROM contract_items WHERE account = item.account)
      ORDER BY observed_at_ms, account""";

  /** Several accounts may read the same contract, and the later reading comes last. */
  private static final String BALANCES = "SELECT * FROM contract_balances ORDER BY observed_at_ms";

  private final Map<String, String> currencies = new TreeMap<>();
  private final Map<String, ContractTerms> terms = new HashMap<>();
  private final Map<String, NavigableMap<LocalDate, Balance>> balances = new HashMap<>();

  private Contracts(DatabaseSession session) {
    Map<String, String> readBy = new HashMap<>();
    session.forEach(
        Sql.of(ITEMS),
        row -> {
          String number = row.getString("contract");
          String account = row.getString("account");
          if (!account.equals(readBy.put(number, account))) {
            terms.remove(number);
          }
          Instant last = DatabaseSession.nullableTime(row, "last_day_ms");
          ContractTerms item =
              new ContractTerms(
                  BigDecimal.valueOf(row.getLong("cents"), 2),
                  UtcDays.of(row.getLong("first_day_ms")),
                  last == null ? null : UtcDays.of(last));
          terms.merge(number, item, ContractTerms::plus);
          currencies.put(number, row.getString("currency"));
        });
    session.forEach(
        Sql.of(BALANCES),
        row -> {
          String number = row.getString("contract");
          balances
              .computeIfAbsent(number, unused -> new TreeMap<>())
              .put(
                  UtcDays.of(row.getLong("day_ms")),
                  new Balance(
                      BigDecimal.valueOf(row.getLong("balance_cents"), 2),
                      BigDecimal.valueOf(row.getLong("on_demand_cents"), 2)));
          currencies.put(number, row.getString("currency"));
        });
  }

  /** Without Snowflake's balance, a contract is left out until some spend has a price. */
  static List<ContractOutlook> read(
      DatabaseSession session, PriceList prices, Optional<ContractTerms> configured) {
    Contracts stored = new Contracts(session);
    List<String> numbers = stored.currencies.keySet().stream().filter(stored::isActive).toList();
    if (stored.terms.isEmpty() && numbers.size() <= 1 && configured.isPresent()) {
      numbers = numbers.isEmpty() ? List.of("") : numbers;
      stored.terms.put(numbers.get(0), configured.get());
    }
    return numbers.stream()
        .flatMap(number -> stored.outlook(number, session, prices).stream())
        .toList();
  }

  /** An earlier contract's balances stay stored, and an on-demand customer's are all 0. */
  private boolean isActive(String number) {
    if (terms.containsKey(number)) {
      return true;
    }
    NavigableMap<LocalDate, Balance> own = requireNonNull(balances.get(number));
    LocalDate superseded = own.lastKey().plusWeeks(1);
    return own.values().stream().anyMatch(balance -> balance.left().signum() > 0)
        && terms.values().stream().allMatch(other -> other.firstDay().isBefore(own.lastKey()))
        && (terms.isEmpty() || own.lastEntry().getValue().left().signum() > 0)
        && balances.values().stream().noneMatch(other -> other.lastKey().isAfter(superseded));
  }

  private Optional<ContractOutlook> outlook(
      String number, DatabaseSession session, PriceList prices) {
    NavigableMap<LocalDate, Balance> own = balances.get(number);
    return own == null
        ? estimate(number, requireNonNull(terms.get(number)), session, prices)
        : Optional.of(
            ContractOutlook.ofBalances(
                number, requireNonNull(currencies.get(number)), terms.get(number), own));
  }

  private Optional<ContractOutlook> estimate(
      String number, ContractTerms bought, DatabaseSession session, PriceList prices) {
    LocalDate from =
        Comparators.min(bought.firstDay(), StoredHourRange.lastDay(session)).minusDays(BURN_DAYS);
    NavigableMap<LocalDate, BigDecimal> spend = new TreeMap<>();
    String currency = currencies.get(number);
    boolean priced = true;
    for (PricedLine line : new Bill(session, prices, SpendFilter.days(from, null)).lines()) {
      Money cost = line.cost();
      LocalDate day = line.usage().day();
      currency = currency == null && cost != null ? cost.currency() : currency;
      if (cost != null && cost.currency().equals(currency)) {
        spend.merge(day, cost.amount(), BigDecimal::add);
      } else {
        // Transfer is small, and no price can be set for it.
        priced &=
            day.isBefore(bought.firstDay())
                || line.usage().service().equals(ServiceNames.DATA_TRANSFER);
      }
    }
    if (currency == null || spend.isEmpty()) {
      return Optional.empty();
    }
    LocalDate firstWhole =
        Comparators.max(spend.firstKey(), HistoryStart.read(session).firstWholeDay());
    return Optional.of(
        ContractOutlook.ofSpend(number, currency, bought, spend, firstWhole, priced));
  }
}
