package dev.snowfence.core;

import dev.snowfence.core.evidence.PackedSamples;
import dev.snowfence.core.evidence.QuerySampler;
import dev.snowfence.core.expiry.ExpiredHours;
import dev.snowfence.core.history.ExpiredSeriesHours;
import dev.snowfence.core.history.SeriesDayBuilder;
import dev.snowfence.core.ledger.DirtyHour;
import dev.snowfence.core.ledger.DirtyHours;
import dev.snowfence.core.ledger.QueryCharge;
import dev.snowfence.core.ledger.QueryCosts;
import dev.snowfence.core.ledger.WarehouseMeters;
import dev.snowfence.core.services.ServiceLedger;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.windows.HourlyWindows;
import dev.snowfence.core.windows.TotalsDelta;
import dev.snowfence.events.ExpiredHour;
import dev.snowfence.events.ExpiredSeries;
import dev.snowfence.events.HourlyCost;
import dev.snowfence.events.Writer;
import dev.snowfence.state.Change;
import dev.snowfence.state.DaySummary;
import dev.snowfence.state.HourSummary;
import dev.snowfence.state.MeterHour;
import dev.snowfence.state.QuerySample;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Works out marked hours again: their queries' costs, their windows and their summaries. */
record HourPricing(
    DirtyHours marks,
    WarehouseMeters meters,
    ServiceLedger services,
    QueryCosts queryCosts,
    HourlyWindows windows,
    QuerySampler sampler,
    ExpiredHours expired,
    Consumer<Change> changes) {
  private static final int QUERIES_A_PIECE = 20_000;

  /** Prices the next marked day, or the next hours of a busy one. False if none was left. */
  boolean priceSome(Writer writer, ScopeKey warehouse) {
    List<DirtyHour> day = marks.nextToPrice(writer, warehouse);
    if (day.isEmpty()) {
      marks.clear(writer, warehouse);
      return false;
    }
    if (warehouse.isService()) {
      services.settle(writer, warehouse, day, changes);
      return true;
    }
    TotalsDelta totals = new TotalsDelta();
    List<HourSummary> summaries = new ArrayList<>();
    SeriesDayBuilder series = new SeriesDayBuilder();
    PackedSamples packed = new PackedSamples();
    QueryCosts.Batch batch = queryCosts.batch(warehouse);
    int queries = 0;
    for (Iterator<DirtyHour> left = day.iterator(); left.hasNext() && queries < QUERIES_A_PIECE; ) {
      DirtyHour mark = left.next();
      long hour = mark.hour();
      HourlyWindows.Queries priced = null;
      List<QuerySample> samples = null;
      Map<String, Long> finalEstimates =
          mark.minutes() == 0 ? null : expired.estimates(warehouse, hour);
      if (finalEstimates != null) {
        batch.priceAt(mark, finalEstimates);
        ExpiredHour stated = expired.take(warehouse, hour);
        if (stated != null) {
          priced = windows.restore(warehouse, hour, stated, totals);
          samples = QuerySampler.restore(hour, stated, series, packed);
          queries += stated.getSamples().size();
        }
      } else if (mark.minutes() != 0) {
        List<QueryCharge> charges = batch.price(mark);
        priced = windows.replace(warehouse, hour, charges, totals);
        samples = sampler.summarise(warehouse, hour, charges, series, packed);
        queries += charges.size();
      }
      MeterHour meter = meters.in(warehouse, hour);
      windows.reconcile(warehouse, hour, priced, meter);
      summaries.add(new HourSummary(hour, samples, meter));
      marks.pricedThrough(writer, warehouse, hour);
    }
    batch.finish();
    List<Object> items = new ArrayList<>(totals.items(warehouse.account()));
    items.add(
        new DaySummary(
            warehouse.account(),
            warehouse.name(),
            writer,
            summaries,
            series.build(),
            packed.toBytes()));
    changes.accept(new Change(items));
    return true;
  }

  ExpiredHour expire(ScopeKey warehouse, long hour) {
    List<QueryCharge> charges = queryCosts.batch(warehouse).price(new DirtyHour(hour, 0));
    List<HourlyCost> costs = new ArrayList<>();
    HourlyWindows.Queries queries =
        HourlyWindows.sum(new ScopeKey("", ""), hour, charges, costs::addAll);
    List<ExpiredSeries> series = ExpiredSeriesHours.of(hour, charges);
    Map<String, Long> estimates = new TreeMap<>();
    for (QueryCharge charge : charges) {
      if (charge.query().hours().length > 1) {
        estimates.put(charge.query().id(), charge.estimate());
      }
    }
    return new ExpiredHour(
        costs,
        queries.computeUse(),
        queries.warehouseId(),
        series,
        sampler.expire(warehouse, hour, charges, series),
        estimates);
  }
}
