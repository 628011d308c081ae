package dev.snowfence.core.prices;

import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.events.Incident;
import dev.snowfence.events.Price;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An incident's excess in money, the same in an alert and in a report. */
public final class ExcessCost {
  private ExcessCost() {}

  /** Null if any of it has no price. AI credits never take a warehouse's. */
  public static @Nullable Money of(
      Incident incident, Function<String, Optional<Price>> priceOfService) {
    long ai = incident.getExcessAiNanocredits();
    boolean mostlyAi = ai > 0 && incident.getService().equals(ServiceNames.AI_FUNCTIONS);
    String service = mostlyAi ? ServiceNames.WAREHOUSES : incident.getService();
    Money rest =
        Money.of(incident.getExcessNanocredits() - ai, priceOfService.apply(service).orElse(null));
    return ai == 0
        ? rest
        : Money.sum(
            rest, Money.of(ai, priceOfService.apply(ServiceNames.AI_FUNCTIONS).orElse(null)));
  }
}
