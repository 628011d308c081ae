package dev.snowfence.reporting.findings;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.Iterables;
import dev.snowfence.core.trends.SteadyRise;
import dev.snowfence.core.trends.SteadyRise.Episode;
import dev.snowfence.credits.Credits;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.LabelSet;
import dev.snowfence.reporting.filter.LabelSet.Warehouse;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.spend.LabelledCharge;
import dev.snowfence.topics.RecordKeys;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;

/** Looks for {@link SteadyRise} in every warehouse and workload, on each day of the history. */
record CreepRule(long floor, LocalDate today) {
  /** Nanocredits by day, counted from the first day with data. */
  private record Series(
      String account, Dimension dimension, String value, String name, Map<Integer, Long> spend) {}

  List<FindingDetails> judge(List<LabelledCharge> charges) {
    if (charges.isEmpty()) {
      return List.of();
    }
    LongSummaryStatistics hours =
        charges.stream().mapToLong(LabelledCharge::hourMs).summaryStatistics();
    LocalDate first = UtcDays.of(hours.getMin());
    // The last day with data may be incomplete, so it is left out.
    long days = first.until(Comparators.min(UtcDays.of(hours.getMax()), today), ChronoUnit.DAYS);
    if (days < SteadyRise.DAYS) {
      return List.of();
    }
    List<FindingDetails> findings = new ArrayList<>();
    for (Series series : series(charges, first)) {
      if (series.spend.size() >= SteadyRise.WEEKS) {
        long[] daily = new long[(int) days];
        Arrays.setAll(daily, day -> series.spend.getOrDefault(day, 0L));
        SteadyRise.episodes(daily, floor)
            .forEach(episode -> findings.add(details(series, episode, first)));
      }
    }
    return findings;
  }

  /** A warehouse is judged with its idle time, and a workload by its own credits alone. */
  private static Iterable<Series> series(List<LabelledCharge> charges, LocalDate first) {
    Map<Warehouse, Series> warehouses = new HashMap<>();
    Map<Map.Entry<String, String>, Series> workloads = new HashMap<>();
    for (LabelledCharge charge : charges) {
      LabelSet labels = charge.labels();
      String account = labels.warehouse().account();
      int day = (int) ((charge.hourMs() - UtcDays.start(first)) / UtcDays.DAY_MS);
      warehouses
          .computeIfAbsent(
              labels.warehouse(),
              key ->
                  new Series(account, Dimension.WAREHOUSE, key.name(), key.name(), new HashMap<>()))
          .spend
          .merge(day, charge.estimatedLoaded(), Long::sum);
      String workload = labels.get(Dimension.WORKLOAD);
      if (workload != null) {
        String name = Objects.requireNonNullElse(labels.workloadName(), workload);
        workloads
            .computeIfAbsent(
                Map.entry(account, workload),
                key -> new Series(account, Dimension.WORKLOAD, workload, name, new HashMap<>()))
            .spend
            .merge(day, charge.credits(), Long::sum);
      }
    }
    return Iterables.concat(warehouses.values(), workloads.values());
  }

  private FindingDetails details(Series series, Episode episode, LocalDate first) {
    SteadyRise creep = episode.latest();
    LocalDate seen = first.plusDays(episode.lastEnd());
    String detail =
        ("The %s %s of account %s rose in each of the four weeks to %s, from about %s to %s credits"
                + " a week (+%d%%).")
            .formatted(
                series.dimension.word(),
                series.name,
                series.account,
                seen.minusDays(1),
                Credits.rounded(creep.before()),
                Credits.rounded(creep.after()),
                Math.round(100.0 * creep.after() / creep.before()) - 100);
    return new FindingDetails(
        RecordKeys.digest(FindingKind.CREEP, series.account, series.dimension, series.value),
        FindingKind.CREEP,
        series.dimension.word() + "=" + series.value,
        ImmutableSetMultimap.of(
            Dimension.ACCOUNT, series.account,
            series.dimension, series.value,
            series.dimension, series.name),
        UtcDays.midnight(first.plusDays(episode.firstEnd())),
        detail,
        false,
        seen.plusDays(SteadyRise.LINGER_DAYS).isAfter(today));
  }
}
