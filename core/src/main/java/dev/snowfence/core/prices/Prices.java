package dev.snowfence.core.prices;

import com.google.common.collect.ImmutableSet;
import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Price;
import dev.snowfence.events.PriceUnit;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Turns credits into money. */
public final class Prices {
  private static final Pattern AI =
      Pattern.compile("AI_|(BATCH_)?CORTEX_|SNOWFLAKE_(INTELLIGENCE|COWORK|COCO)");
  private static final ImmutableSet<String> AI_IN_ORDINARY_CREDITS =
      ImmutableSet.of(ServiceNames.AI_SERVICES, "CORTEX_ANALYST", "CORTEX_FINE_TUNING");

  private Prices() {}

  /** The price of an ordinary credit on a UTC day, if any was in force by then. */
  public static Optional<Price> on(LocalDate day, List<Price> prices) {
    return on(PriceUnit.CREDIT, day, prices);
  }

  /** The same, of the unit that a service is billed in. Data transfer has no one price. */
  public static Optional<Price> on(String service, LocalDate day, List<Price> prices) {
    return service.equals(ServiceNames.DATA_TRANSFER)
        ? Optional.empty()
        : on(unitOf(service), day, prices);
  }

  public static PriceUnit unitOf(String service) {
    if (service.equals(ServiceNames.STORAGE)) {
      return PriceUnit.TERABYTE_MONTH;
    }
    return AI.matcher(service).lookingAt() && !AI_IN_ORDINARY_CREDITS.contains(service)
        ? PriceUnit.AI_CREDIT
        : PriceUnit.CREDIT;
  }

  private static Optional<Price> on(PriceUnit unit, LocalDate day, List<Price> prices) {
    return prices.stream()
        .filter(price -> price.getUnit() == unit && !price.getFromDay().isAfter(day))
        .max(Comparator.comparing(Price::getFromDay));
  }

  public static BigDecimal cost(long nanocredits, Price price) {
    return Credits.toDecimal(nanocredits).multiply(new BigDecimal(price.getPerCredit()));
  }
}
