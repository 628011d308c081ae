package dev.snowfence.core.budgets;

import static dev.snowfence.core.store.EpochHours.date;

import com.google.common.collect.Comparators;
import dev.snowfence.core.budgets.BudgetStatus.Crossing;
import dev.snowfence.core.budgets.BudgetStatus.State;
import dev.snowfence.core.prices.PriceList;
import dev.snowfence.core.prices.Prices;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.trends.PeriodForecast;
import dev.snowfence.core.trends.SteadyRise;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Price;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Judges one budget's periods. Its report and its findings are both made from the result. */
public final class BudgetRule {
  /** All that a current finding can rest on. It holds a month, and a forecast's four weeks too. */
  public static final int RECENT_DAYS = SteadyRise.DAYS + SteadyRise.LINGER_DAYS;

  static final String CREDITS = "credits";

  /** A forecast this close to the limit would come and go from one day to the next. */
  private static final double FORECAST_MARGIN = 1.02;

  /** Spend in one epoch hour. What the budget does not match still shows how far the data reach. */
  public record Charge(
      String account, long hour, long nanocredits, boolean awaitsMeter, boolean matches) {}

  private final Budget budget;
  private final PriceList prices;
  private final Instant now;
  private final LocalDate today;

  /** By hour, then by account, since accounts may differ in price. */
  private final NavigableMap<Long, Map<String, Long>> nanocredits = new TreeMap<>();

  private final NavigableSet<Long> awaitingMeter = new TreeSet<>();
  private final LocalDate firstWholeDay;
  private final @Nullable LocalDate unmatchedSince;

  /** No day before {@code historyStart} is whole. */
  public BudgetRule(
      Budget budget, List<Charge> charges, LocalDate historyStart, PriceList prices, Instant now) {
    this.budget = budget;
    this.prices = prices;
    this.now = now;
    today = date(EpochHours.of(now));
    LongSummaryStatistics hours = new LongSummaryStatistics();
    for (Charge charge : charges) {
      hours.accept(charge.hour);
      if (charge.matches) {
        nanocredits
            .computeIfAbsent(charge.hour, hour -> new HashMap<>())
            .merge(charge.account, charge.nanocredits, Long::sum);
        if (charge.awaitsMeter) {
          awaitingMeter.add(charge.hour);
        }
      }
    }
    LocalDate firstDay = charges.isEmpty() ? today : date(hours.getMin());
    firstWholeDay = Comparators.max(firstDay, historyStart);
    LocalDate recent =
        charges.isEmpty()
            ? null
            : Comparators.max(firstDay, date(hours.getMax()).minusDays(RECENT_DAYS));
    unmatchedSince =
        recent != null && nanocredits.tailMap(EpochHours.of(recent)).isEmpty() ? recent : null;
  }

  /** The start of the latest weeks with data, if the budget matched nothing in them. */
  public @Nullable LocalDate unmatchedSince() {
    return unmatchedSince;
  }

  public BudgetStatus currentPeriod() {
    return judge(budget.period().start(today));
  }

  public List<BudgetStatus> periodsWithSpend() {
    return nanocredits.keySet().stream()
        .map(hour -> budget.period().start(date(hour)))
        .distinct()
        .map(this::judge)
        .toList();
  }

  private BudgetStatus judge(LocalDate start) {
    long from = EpochHours.of(start);
    long to = EpochHours.of(budget.period().next(start));
    Set<String> currencies = new TreeSet<>();
    boolean priced = true;
    BigDecimal spent = BigDecimal.ZERO;
    Crossing crossed = null;
    for (var hour : nanocredits.subMap(from, to).entrySet()) {
      LocalDate day = date(hour.getKey());
      for (String account : hour.getValue().keySet()) {
        currency(account, day).ifPresent(currencies::add);
        priced &= currency(account, today).isPresent();
      }
      spent = spent.add(inUnit(hour.getValue(), day));
      for (int percent : budget.thresholds()) {
        if (budget.percentOfLimit(spent) >= percent
            && (crossed == null || percent > crossed.percent())) {
          crossed =
              new Crossing(percent, Comparators.min(EpochHours.start(hour.getKey() + 1), now));
        }
      }
    }
    boolean current = start.equals(budget.period().start(today));
    BigDecimal forecast = current ? forecastOverLimit(start, spent, currencies) : null;
    State state =
        priced && currencies.size() <= 1
            ? state(budget.percentOfLimit(spent), forecast != null)
            : State.UNPRICED;
    return new BudgetStatus(
        budget,
        start,
        current,
        state,
        currencies,
        spent,
        crossed,
        forecast,
        !awaitingMeter.subSet(from, to).isEmpty());
  }

  private State state(long percent, boolean headingOver) {
    if (unmatchedSince != null) {
      return State.UNMATCHED;
    } else if (percent >= 100) {
      return State.OVER;
    } else if (headingOver) {
      return State.HEADING_OVER;
    }
    return percent >= budget.thresholds().get(0) ? State.NEAR : State.WITHIN;
  }

  private @Nullable BigDecimal forecastOverLimit(
      LocalDate start, BigDecimal spent, Set<String> currencies) {
    Map<String, Map<LocalDate, Long>> daily = new HashMap<>();
    nanocredits.forEach(
        (hour, accounts) ->
            accounts.forEach(
                (account, credits) ->
                    daily
                        .computeIfAbsent(account, unused -> new HashMap<>())
                        .merge(date(hour), credits, Long::sum)));
    Map<String, Long> toCome = new HashMap<>();
    daily.forEach(
        (account, days) -> {
          if (budget.unit() == Budget.Unit.CREDITS
              || currency(account, today).filter(currencies::contains).isPresent()) {
            PeriodForecast forecast = new PeriodForecast(days, firstWholeDay, today);
            toCome.put(
                account,
                forecast.knowsWeekdays()
                        && ChronoUnit.DAYS.between(start, today) * 5
                            >= ChronoUnit.DAYS.between(start, budget.period().next(start))
                    ? Math.round(forecast.until(budget.period().next(start)))
                    : 0);
          }
        });
    BigDecimal atEnd = spent.add(inUnit(toCome, today));
    return spent.compareTo(budget.limit()) < 0
            && atEnd.doubleValue() > budget.limit().doubleValue() * FORECAST_MARGIN
        ? atEnd
        : null;
  }

  /** Credits without a price count for nothing in a budget of money. */
  private BigDecimal inUnit(Map<String, Long> byAccount, LocalDate day) {
    BigDecimal sum = BigDecimal.ZERO;
    for (var spent : byAccount.entrySet()) {
      sum =
          sum.add(
              budget.unit() == Budget.Unit.CREDITS
                  ? Credits.toDecimal(spent.getValue())
                  : prices
                      .on(spent.getKey(), day)
                      .map(price -> Prices.cost(spent.getValue(), price))
                      .orElse(BigDecimal.ZERO));
    }
    return sum;
  }

  private Optional<String> currency(String account, LocalDate day) {
    return budget.unit() == Budget.Unit.CREDITS
        ? Optional.of(CREDITS)
        : prices.on(account, day).map(Price::getCurrency);
  }
}
