package dev.snowfence.service.config;

import com.google.common.collect.ImmutableMap;
import dev.snowfence.events.Price;
import dev.snowfence.events.PriceUnit;
import dev.snowfence.service.yaml.ValueType;
import dev.snowfence.service.yaml.YamlSetting;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The {@code prices} section. Each unit has one price for all time, or a list of dated ones. */
final class PricesSection {
  private static final ValueType<String> PRICE = ValueType.NUMBER.map(BigDecimal::toPlainString);
  private static final ImmutableMap<String, PriceUnit> UNITS =
      ImmutableMap.of(
          "per_credit", PriceUnit.CREDIT,
          "per_ai_credit", PriceUnit.AI_CREDIT,
          "per_terabyte_month", PriceUnit.TERABYTE_MONTH);

  private PricesSection() {}

  static List<Price> read(YamlSetting prices) {
    // One currency for all, since costs are summed across dates.
    String currency =
        prices
            .get("currency")
            .as(ValueType.matching("a code such as USD", "[A-Z]{3}"))
            .orElse("USD");
    if (prices.isPresent()
        && UNITS.keySet().stream().noneMatch(key -> prices.get(key).isPresent())) {
      prices.get("per_credit").require(PRICE);
    }
    List<Price> all = new ArrayList<>();
    UNITS.forEach((key, unit) -> all.addAll(dated(prices.get(key), unit, currency)));
    return List.copyOf(all);
  }

  private static List<Price> dated(YamlSetting prices, PriceUnit unit, String currency) {
    Set<LocalDate> days = new HashSet<>();
    return prices.each(
        item -> {
          Optional<LocalDate> from =
              item.isValue()
                  ? Optional.of(LocalDate.EPOCH)
                  : item.get("from").require(ValueType.DAY);
          Optional<String> price = (item.isValue() ? item : item.get("price")).require(PRICE);
          if (from.isPresent() && !days.add(from.get())) {
            item.reject("starts on the same day as another price. Keep one of the two.");
          }
          return from.flatMap(day -> price.map(amount -> new Price(day, amount, currency, unit)));
        });
  }
}
