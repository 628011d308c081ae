package dev.snowfence.reporting.reports.costs;

import com.google.common.collect.Maps;
import dev.snowfence.core.prices.PriceList;
import dev.snowfence.core.prices.PricedSum;
import dev.snowfence.events.Price;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import dev.snowfence.reporting.print.ReportLayout;
import dev.snowfence.reporting.spend.ChargeReader;
import dev.snowfence.reporting.spend.LabelledCharge;
import dev.snowfence.reporting.spend.MissingMeter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The charges that share some dimensions' values, summed. */
final class ChargeTotals {
  final List<@Nullable Object> key;
  long queries;
  long estimated;
  long causedIdle;
  final PricedSum credits = new PricedSum();
  final PricedSum loaded = new PricedSum();
  final PricedSum billedCloud = new PricedSum();
  private final PricedSum estimatedLoaded = new PricedSum();
  private boolean awaitsMeter;

  private ChargeTotals(List<@Nullable Object> key) {
    this.key = key;
  }

  static List<ChargeTotals> by(
      List<Dimension> by, ChargeReader.Chargeback charges, PriceList prices) {
    Map<List<@Nullable Object>, ChargeTotals> totals =
        Maps.newLinkedHashMapWithExpectedSize(charges.compute().size());
    for (LabelledCharge charge : charges.compute()) {
      totals.computeIfAbsent(charge.key(by), ChargeTotals::new).add(charge, 0, prices);
    }
    for (LabelledCharge share : charges.cloud()) {
      LabelledCharge noCompute = new LabelledCharge(share.labels(), share.hourMs(), null, 0, 0, 0);
      totals
          .computeIfAbsent(share.key(by), ChargeTotals::new)
          .add(noCompute, share.loaded(), prices);
    }
    return List.copyOf(totals.values());
  }

  /** Adding 0 at a price makes a cost 0 rather than unknown. */
  private void add(LabelledCharge charge, long cloud, PriceList prices) {
    Price price = charge.priceIn(prices);
    queries += charge.queries();
    estimated += charge.estimated();
    causedIdle += charge.causedIdle();
    credits.add(charge.credits(), price);
    loaded.add(charge.loaded(), price);
    billedCloud.add(cloud, price);
    estimatedLoaded.add(charge.estimatedLoaded(), price);
    awaitsMeter |= charge.awaitsMeter();
  }

  /** Written out, as a chain of comparators is slow to sort a long table. */
  static int dearestFirst(ChargeTotals one, ChargeTotals other) {
    int order = Long.compare(other.credits.nanocredits(), one.credits.nanocredits());
    if (order == 0) {
      order = Long.compare(other.loaded.nanocredits(), one.loaded.nanocredits());
    }
    return order != 0 ? order : Long.compare(other.causedIdle, one.causedIdle);
  }

  static void addLoadedCredits(ReportLayout<ChargeTotals> columns, MissingMeter missing) {
    Place place = place(missing);
    columns
        .total("loaded_credits", Content.CREDITS, row -> row.loaded.nanocredits())
        .add("meter", Content.WORD, place, row -> MissingMeter.word(row.awaitsMeter))
        .total(
            "estimated_loaded_credits",
            Content.CREDITS,
            place,
            row -> row.estimatedLoaded.nanocredits());
  }

  static void addLoadedCost(ReportLayout<ChargeTotals> columns, MissingMeter missing) {
    columns
        .total("loaded_cost", Content.MONEY, row -> row.loaded.cost())
        .total(
            "estimated_loaded_cost",
            Content.MONEY,
            place(missing),
            row -> row.estimatedLoaded.cost());
  }

  /** A table shows the estimate only while a meter is missing. */
  private static Place place(MissingMeter missing) {
    return missing.days().isEmpty() ? Place.NOWHERE : Place.IF_ANY;
  }

  static Report noted(Report report, MissingMeter missing) {
    return missing.noted(
        report,
        "Loaded credits leave out what is missing. Estimated loaded credits count query credits or observed uptime in its place.");
  }
}
