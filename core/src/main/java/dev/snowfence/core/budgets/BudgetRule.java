package dev.snowfence.core.budgets;

import static java.time.temporal.ChronoUnit.DAYS;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.snowfence.core.budgets.BudgetStatus.Crossing;
import dev.snowfence.core.budgets.BudgetStatus.Forecast;
import dev.snowfence.core.budgets.BudgetStatus.State;
import dev.snowfence.core.prices.Money;
import dev.snowfence.core.trends.PeriodForecast;
import dev.snowfence.core.trends.SteadyRise;
import dev.snowfence.credits.Credits;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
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

  /**
   * A share of one day's bill. What the budget does not match still shows how far the data reach.
   *
   * @param cost null if it has no price
   */
  public record Charge(
      String account,
      String service,
      LocalDate day,
      long nanocredits,
      @Nullable Money cost,
      boolean awaitsMeter,
      boolean matches) {}

  private final Budget budget;
  private final LocalDate today;
  private final NavigableMap<LocalDate, List<Charge>> matched = new TreeMap<>();
  private final LocalDate firstWholeDay;
  private final @Nullable LocalDate unmatchedSince;

  /** No day before {@code historyStart} is whole. */
  public BudgetRule(Budget budget, List<Charge> charges, LocalDate historyStart, LocalDate today) {
    this.budget = budget;
    this.today = today;
    NavigableSet<LocalDate> days = new TreeSet<>();
    for (Charge charge : charges) {
      days.add(charge.day);
      if (charge.matches && (budget.unit() == Budget.Unit.MONEY || charge.nanocredits != 0)) {
        matched.computeIfAbsent(charge.day, day -> new ArrayList<>()).add(charge);
      }
    }
    LocalDate firstDay = days.isEmpty() ? today : days.first();
    firstWholeDay = Comparators.max(firstDay, historyStart);
    LocalDate recent =
        days.isEmpty() || budget.where().isEmpty()
            ? null
            : Comparators.max(firstDay, days.last().minusDays(RECENT_DAYS));
    unmatchedSince = recent != null && matched.tailMap(recent).isEmpty() ? recent : null;
  }

  /** The start of the latest weeks with data, if the budget matched nothing in them. */
  public @Nullable LocalDate unmatchedSince() {
    return unmatchedSince;
  }

  public BudgetStatus currentPeriod() {
    return judge(budget.period().start(today));
  }

  public List<BudgetStatus> periodsWithSpend() {
    return matched.keySet().stream()
        .map(budget.period()::start)
        .distinct()
        .map(this::judge)
        .toList();
  }

  private BudgetStatus judge(LocalDate start) {
    LocalDate end = budget.period().next(start);
    Set<String> currencies = new TreeSet<>();
    Set<String> unpriced = new TreeSet<>();
    boolean awaitsMeter = false;
    BigDecimal spent = BigDecimal.ZERO;
    NavigableMap<LocalDate, Long> percents = new TreeMap<>();
    for (var day : matched.subMap(start, end).entrySet()) {
      for (Charge charge : day.getValue()) {
        awaitsMeter |= charge.awaitsMeter;
        Money amount = amount(charge);
        if (amount == null) {
          unpriced.add(charge.service);
        } else {
          currencies.add(amount.currency());
          spent = spent.add(amount.amount());
        }
      }
      percents.put(day.getKey(), budget.percentOfLimit(spent));
    }
    long percent = budget.percentOfLimit(spent);
    boolean current = start.equals(budget.period().start(today));
    boolean priced = currencies.size() == 1 || (currencies.isEmpty() && unpriced.isEmpty());
    Forecast forecast = current && priced ? forecast(start, end, spent, currencies) : null;
    return new BudgetStatus(
        budget,
        start,
        current,
        priced ? state(percent, forecast) : State.UNPRICED,
        currencies,
        unpriced,
        spent,
        budget.thresholds().stream()
            .filter(threshold -> threshold <= percent)
            .max(Comparator.naturalOrder())
            .map(threshold -> new Crossing(threshold, firstReached(percents, threshold)))
            .orElse(null),
        forecast,
        percent >= 100 ? firstReached(percents, 100) : null,
        awaitsMeter);
  }

  private static LocalDate firstReached(NavigableMap<LocalDate, Long> percents, int percent) {
    return Maps.filterValues(percents, reached -> reached >= percent).firstKey();
  }

  private State state(long percent, @Nullable Forecast forecast) {
    if (unmatchedSince != null) {
      return State.UNMATCHED;
    } else if (percent >= 100) {
      return State.OVER;
    } else if (forecast != null && forecast.headingOver()) {
      return State.HEADING_OVER;
    }
    return percent >= budget.thresholds().get(0) ? State.NEAR : State.WITHIN;
  }

  /** Each service is forecast by itself, so that one's spike or start says nothing of another. */
  private @Nullable Forecast forecast(
      LocalDate start, LocalDate end, BigDecimal spent, Set<String> currencies) {
    if (budget.period() == Budget.Period.DAILY
        || !PeriodForecast.knowsWeekdays(firstWholeDay, today)) {
      return null;
    }
    Map<List<String>, NavigableMap<LocalDate, Double>> series = new HashMap<>();
    for (Charge charge : Iterables.concat(matched.values())) {
      Money amount = amount(charge);
      if (amount != null && currencies.contains(amount.currency())) {
        series
            .computeIfAbsent(List.of(charge.account, charge.service), key -> new TreeMap<>())
            .merge(charge.day, amount.amount().doubleValue(), Double::sum);
      }
    }
    List<PeriodForecast> parts =
        series.values().stream()
            .map(
                days ->
                    new PeriodForecast(
                        days,
                        firstWholeDay,
                        Comparators.max(firstWholeDay, days.firstKey()),
                        today))
            .toList();
    double toCome = parts.stream().mapToDouble(part -> part.until(end)).sum();
    BigDecimal atEnd = spent.add(BigDecimal.valueOf(toCome).setScale(2, RoundingMode.HALF_EVEN));
    double left = budget.limit().subtract(spent).doubleValue();
    boolean early = DAYS.between(start, today) * 5 < DAYS.between(start, end);
    return new Forecast(
        atEnd,
        left > 0 ? PeriodForecast.runsOut(parts, left, today, end).orElse(null) : null,
        left > 0 && !early && atEnd.doubleValue() > budget.limit().doubleValue() * FORECAST_MARGIN);
  }

  /** In the budget's unit. */
  private @Nullable Money amount(Charge charge) {
    return budget.unit() == Budget.Unit.CREDITS
        ? new Money(Credits.toDecimal(charge.nanocredits), CREDITS)
        : charge.cost;
  }
}
