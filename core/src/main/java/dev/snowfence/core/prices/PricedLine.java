package dev.snowfence.core.prices;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A line of the bill, with what it costs.
 *
 * @param cost null if there is no price for it
 * @param pricedBy where the cost comes from, as a report words it
 */
public record PricedLine(BillLine usage, @Nullable Money cost, @Nullable String pricedBy) {
  static final String INVOICE = "invoice";

  /** False only where the cost is Snowflake's own amount. */
  public boolean isEstimated() {
    return !INVOICE.equals(pricedBy);
  }

  /**
   * Rounds each cost to the cent, and carries what is left to the service's next day in that month.
   * So a month's lines add up as they are printed, and are within half a cent of their exact sum.
   *
   * @param lines in order of their days
   */
  public static List<PricedLine> inCents(List<PricedLine> lines) {
    Map<List<?>, BigDecimal> carried = new HashMap<>();
    List<PricedLine> rounded = new ArrayList<>();
    for (PricedLine line : lines) {
      Money cost = line.cost;
      if (cost != null) {
        BillLine usage = line.usage;
        List<?> key =
            List.of(
                usage.account(),
                usage.service(),
                YearMonth.from(usage.day()),
                cost.currency(),
                line.isEstimated());
        BigDecimal due = cost.amount().add(carried.getOrDefault(key, BigDecimal.ZERO));
        // Half a cent that is carried must not turn a day that costs nothing into a refund.
        cost = new Money(due.setScale(2, RoundingMode.HALF_DOWN), cost.currency());
        carried.put(key, due.subtract(cost.amount()));
      }
      rounded.add(new PricedLine(line.usage, cost, line.pricedBy));
    }
    return rounded;
  }
}
