package dev.snowfence.credits;

import dev.snowfence.events.Amount;

/** Arithmetic on {@link Amount}. */
public final class Amounts {
  public static final Amount ZERO = new Amount(0L, 0L, 0L, 0L, 0L, 0L);

  private Amounts() {}

  public static Amount plus(Amount a, Amount b) {
    return combine(a, b, 1);
  }

  public static Amount minus(Amount a, Amount b) {
    return combine(a, b, -1);
  }

  public static boolean isZero(Amount amount) {
    return amount.getQueries() == 0
        && amount.getNanocredits() == 0
        && amount.getEstimatedNanocredits() == 0
        && amount.getCloudNanocredits() == 0
        && amount.getAccelerationNanocredits() == 0
        && amount.getAiNanocredits() == 0;
  }

  private static Amount combine(Amount a, Amount b, int sign) {
    return new Amount(
        a.getQueries() + sign * b.getQueries(),
        a.getNanocredits() + sign * b.getNanocredits(),
        a.getEstimatedNanocredits() + sign * b.getEstimatedNanocredits(),
        a.getCloudNanocredits() + sign * b.getCloudNanocredits(),
        a.getAccelerationNanocredits() + sign * b.getAccelerationNanocredits(),
        a.getAiNanocredits() + sign * b.getAiNanocredits());
  }
}
