package dev.snowfence.reporting.advice.usage;

import com.google.common.base.Ascii;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.core.snowflake.WarehouseRates;
import dev.snowfence.credits.Credits;

/**
 * A warehouse's size and what a cluster costs in an hour. One size has several prices, by its
 * generation and type.
 */
public record ComputeSize(String size, long nanocreditsPerHour) {
  private static final String LARGEST_GENERATION_TWO = "4X-Large";

  public static ComputeSize of(RunProfile run) {
    return new ComputeSize(run.size(), run.rate());
  }

  /** The same kind of warehouse, this many sizes up or down. */
  public ComputeSize resized(int steps) {
    return new ComputeSize(
        WarehouseRates.SIZES.get(step() + steps),
        steps < 0 ? nanocreditsPerHour >> -steps : nanocreditsPerHour << steps);
  }

  /**
   * The properties that give a new warehouse this price. Left out, they would make it generation 2,
   * with query acceleration billed on top.
   */
  public String properties() {
    long percentOfList = 100 * nanocreditsPerHour / (Credits.ONE << step());
    String kind;
    if (percentOfList >= 150) {
      kind = "WAREHOUSE_TYPE = 'SNOWPARK-OPTIMIZED'";
    } else if (percentOfList >= 125
        && step() <= WarehouseRates.SIZES.indexOf(LARGEST_GENERATION_TWO)) {
      kind = "GENERATION = '2'";
    } else {
      kind = "GENERATION = '1'";
    }
    return "WAREHOUSE_SIZE = %s %s ENABLE_QUERY_ACCELERATION = FALSE"
        .formatted(Identifiers.literal(Ascii.toUpperCase(size)), kind);
  }

  private int step() {
    return WarehouseRates.SIZES.indexOf(size);
  }
}
