package dev.snowfence.reporting.spend;

import static java.util.Objects.requireNonNull;

import dev.snowfence.core.prices.Money;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.LabelSet;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * The part of one line of the bill that belongs to some labels.
 *
 * @param labels the account, the service and the labels that were asked for. Shares that agree in
 *     them have the same object
 * @param bytes stored on average, or sent, and summed over days
 * @param cost exact, and null if the line has no price
 * @param estimated the cost is not Snowflake's own amount
 * @param awaitsMeter some of the meter of its warehouses and day has not come
 */
public record SpendShare(
    LocalDate day,
    LabelSet labels,
    long nanocredits,
    long bytes,
    @Nullable Money cost,
    boolean estimated,
    boolean awaitsMeter) {

  /** With a later share of the same labels. */
  public SpendShare plus(SpendShare later) {
    return new SpendShare(
        day,
        labels,
        nanocredits + later.nanocredits,
        bytes + later.bytes,
        Money.sum(cost, later.cost),
        estimated || later.estimated,
        awaitsMeter || later.awaitsMeter);
  }

  public SpendShare withCost(Money other) {
    return new SpendShare(day, labels, nanocredits, bytes, other, estimated, awaitsMeter);
  }

  public String account() {
    return labels.warehouse().account();
  }

  public String service() {
    return requireNonNull(labels.get(Dimension.SERVICE));
  }
}
