package dev.snowfence.core.budgets;

import dev.snowfence.core.prices.Money;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How much of a budget one period has used. Credits count as a currency here.
 *
 * @param currencies those of the period's spend; with several, the amounts mean nothing
 * @param unpriced the services whose spend, or some of it, is left out for want of a price
 * @param crossed the highest threshold that the spend has reached
 * @param forecast of a current week or month, once there is history enough
 * @param ranOut the day on which the spend reached the limit
 * @param awaitsMeter some of the spend is not yet metered
 */
public record BudgetStatus(
    Budget budget,
    LocalDate start,
    boolean current,
    State state,
    Set<String> currencies,
    Set<String> unpriced,
    BigDecimal amount,
    @Nullable Crossing crossed,
    @Nullable Forecast forecast,
    @Nullable LocalDate ranOut,
    boolean awaitsMeter) {
  public record Crossing(int percent, LocalDate day) {}

  /**
   * Where the period will end.
   *
   * @param runsOut the day on which it will reach the limit, if it has not yet
   * @param headingOver that is sure enough to alert
   */
  public record Forecast(BigDecimal atEnd, @Nullable LocalDate runsOut, boolean headingOver) {}

  public enum State {
    WITHIN,
    /** Past one of its thresholds. */
    NEAR,
    HEADING_OVER,
    OVER,
    /** It is in money, and has no price at all or mixes currencies. */
    UNPRICED,
    /** It matches none of the latest weeks' spend, as when a name is misspelt. */
    UNMATCHED
  }

  /** The day on which the limit was reached, or will be. */
  public @Nullable LocalDate runsOut() {
    return ranOut != null || forecast == null ? ranOut : forecast.runsOut;
  }

  public long percent() {
    return budget.percentOfLimit(amount);
  }

  public Money inCurrency(BigDecimal figure) {
    String ofNoSpend = budget.unit() == Budget.Unit.CREDITS ? BudgetRule.CREDITS : "";
    return new Money(figure, currencies.stream().findAny().orElse(ofNoSpend));
  }
}
