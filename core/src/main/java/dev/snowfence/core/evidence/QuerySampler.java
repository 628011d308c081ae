package dev.snowfence.core.evidence;

import dev.snowfence.core.history.HourSummaries;
import dev.snowfence.core.ledger.LedgerQuery;
import dev.snowfence.core.ledger.QueryCharge;
import dev.snowfence.core.ledger.QueryLedger;
import dev.snowfence.core.ledger.RunningRates;
import dev.snowfence.core.store.WarehouseKey;
import dev.snowfence.events.AiUsageRow;
import dev.snowfence.events.QueryMeterRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.RefreshRow;
import dev.snowfence.state.QuerySample;
import dev.snowfence.state.QuerySummary;
import dev.snowfence.state.SeriesSummary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Summarises an hour's queries, with a sample of each one that an incident could name. */
public record QuerySampler(QueryLedger ledger) {
  public QuerySummary summarise(WarehouseKey warehouse, long hour, List<QueryCharge> charges) {
    RunningRates rates = new RunningRates(hour, charges);
    List<SeriesSummary> series = HourSummaries.of(hour, charges, rates);
    Set<String> named = new HashSet<>();
    series.forEach(each -> each.getSpent().getRuns().forEach(run -> named.add(run.getTopQuery())));
    List<QuerySample> samples = new ArrayList<>();
    for (QueryCharge charge : charges) {
      LedgerQuery query = charge.query();
      if (named.contains(query.id()) || query.row().getStatus() == QueryStatus.RUNNING) {
        samples.add(sample(warehouse, charge, rates));
      }
    }
    return new QuerySummary(series, samples);
  }

  private QuerySample sample(WarehouseKey warehouse, QueryCharge charge, RunningRates rates) {
    LedgerQuery query = charge.query();
    RefreshRow refresh = ledger.refreshOf(warehouse, query);
    List<QueryMeterRow> metering = query.metering();
    return new QuerySample(
        query.row(),
        charge.labels().equals(query.row().getLabels()) ? null : charge.labels(),
        refresh == null ? null : refresh.getAction(),
        metering.isEmpty()
            ? null
            : metering.stream().mapToLong(QueryMeterRow::getNanocredits).sum(),
        rates.of(query),
        rates.ofAi(query),
        query.aiUsage().stream()
            .max(Comparator.comparingLong(AiUsageRow::getNanocredits))
            .orElse(null));
  }
}
