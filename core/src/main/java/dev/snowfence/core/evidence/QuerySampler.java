package dev.snowfence.core.evidence;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.snowfence.core.history.ExpiredSeriesHours;
import dev.snowfence.core.history.HourSummaries;
import dev.snowfence.core.history.SampleAlias;
import dev.snowfence.core.history.SeriesDayBuilder;
import dev.snowfence.core.ledger.LedgerQuery;
import dev.snowfence.core.ledger.QueryCharge;
import dev.snowfence.core.ledger.QueryLedger;
import dev.snowfence.core.ledger.RunningRates;
import dev.snowfence.core.ledger.TimeSpan;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.events.AiUsageRow;
import dev.snowfence.events.ExpiredHour;
import dev.snowfence.events.ExpiredSample;
import dev.snowfence.events.ExpiredSeries;
import dev.snowfence.events.QueryMeterRow;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.RefreshRow;
import dev.snowfence.state.QuerySample;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Summarises an hour's queries, with a sample of each one that an incident could name. */
public record QuerySampler(QueryLedger ledger) {
  /** Adds the hour's series and samples to the day's, and returns those that are kept whole. */
  public List<QuerySample> summarise(
      ScopeKey warehouse,
      long hour,
      List<QueryCharge> charges,
      SeriesDayBuilder day,
      PackedSamples packed) {
    Map<String, Integer> positions = Maps.newHashMapWithExpectedSize(charges.size());
    for (QueryCharge charge : charges) {
      positions.put(charge.query().id(), positions.size());
    }
    BitSet named = new BitSet(charges.size());
    RunningRates rates = new RunningRates(hour, charges);
    HourSummaries.ofQueries(
        hour,
        charges,
        rates,
        id -> {
          int position = requireNonNull(positions.get(id));
          named.set(position);
          return isOver(charges.get(position).query(), hour) ? position : SampleAlias.NONE;
        },
        day);
    List<QuerySample> whole = new ArrayList<>();
    for (int position = 0; position < charges.size(); position++) {
      QueryCharge charge = charges.get(position);
      if (named.get(position) && isOver(charge.query(), hour)) {
        packed.add(hour, position, sample(warehouse, charge, rates));
      } else if (named.get(position) || charge.query().row().getStatus() == QueryStatus.RUNNING) {
        whole.add(sample(warehouse, charge, rates));
      }
    }
    return whole;
  }

  /** The samples that an expired hour's series name. */
  public List<ExpiredSample> expire(
      ScopeKey warehouse, long hour, List<QueryCharge> charges, List<ExpiredSeries> series) {
    Set<String> named = new HashSet<>();
    series.forEach(each -> each.getRuns().forEach(run -> named.add(run.getTopQuery())));
    RunningRates rates = new RunningRates(hour, charges);
    return charges.stream()
        .filter(charge -> named.contains(charge.query().id()))
        .map(charge -> sample(warehouse, charge, rates))
        .map(
            sample ->
                new ExpiredSample(
                    sample.getRow(),
                    sample.getInheritedLabels(),
                    sample.getRefreshAction(),
                    sample.getMeteredNanocredits(),
                    sample.getAiUsage()))
        .toList();
  }

  /** As {@link #summarise}, for an hour whose queries have expired. */
  public static List<QuerySample> restore(
      long hour, ExpiredHour expired, SeriesDayBuilder day, PackedSamples packed) {
    Map<String, Integer> positions = new HashMap<>();
    List<QuerySample> whole = new ArrayList<>();
    for (ExpiredSample kept : expired.getSamples()) {
      QuerySample sample =
          new QuerySample(
              kept.getRow(),
              kept.getInheritedLabels(),
              kept.getRefreshAction(),
              kept.getMeteredNanocredits(),
              0L,
              0L,
              kept.getAiUsage());
      if (endedWithin(kept.getRow(), hour)
          && kept.getMeteredNanocredits() == null
          && kept.getAiUsage() == null) {
        packed.add(hour, positions.size(), sample);
        positions.put(kept.getRow().getQueryId(), positions.size());
      } else {
        whole.add(sample);
      }
    }
    ExpiredSeriesHours.restore(
        hour, expired.getSeries(), id -> positions.getOrDefault(id, SampleAlias.NONE), day);
    return whole;
  }

  /** Whether it has ended, and all that is known of it lies in this hour. */
  private static boolean isOver(LedgerQuery query, long hour) {
    return endedWithin(query.row(), hour)
        && query.metering().isEmpty()
        && query.aiUsage().isEmpty();
  }

  private static boolean endedWithin(QueryRow row, long hour) {
    TimeSpan span = TimeSpan.of(row);
    return row.getStatus() != QueryStatus.RUNNING
        && row.getStatus() != QueryStatus.QUEUED
        && span.firstHour() == hour
        && span.lastHour() == hour;
  }

  private QuerySample sample(ScopeKey warehouse, QueryCharge charge, RunningRates rates) {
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
        query.aiUsage().isEmpty()
            ? null
            : query.aiUsage().stream()
                .max(Comparator.comparingLong(AiUsageRow::getNanocredits))
                .orElse(null));
  }
}
