package dev.snowfence.reporting.spend;

import dev.snowfence.core.owners.Owners;
import dev.snowfence.core.prices.PriceList;
import dev.snowfence.core.prices.Prices;
import dev.snowfence.core.prices.RateSheet;
import dev.snowfence.events.Price;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.UtcDays;
import java.util.List;

/**
 * The configured prices and owners. They are applied on reading, so a change reaches all history.
 */
public record PricesAndOwners(List<Price> prices, Owners owners) {
  /** The configured prices, with the stored rate sheets for the days that have none. */
  public PriceList priceList(DatabaseSession session) {
    return new PriceList(
        prices,
        session.list(
            Sql.of("SELECT * FROM rates"),
            row ->
                new RateSheet.Row(
                    row.getString("account"),
                    row.getLong("observed_at_ms"),
                    row.getString("account_name"),
                    row.getString("service"),
                    row.getString("usage_type"),
                    new Price(
                        UtcDays.of(row.getLong("day_ms")),
                        row.getString("per_credit"),
                        row.getString("currency"),
                        Prices.unitOf(row.getString("service"))))));
  }
}
