package dev.snowfence.core.incidents;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.snowfence.core.detection.RunCostRule;
import dev.snowfence.core.detection.UsualActivity;
import dev.snowfence.core.evidence.WarehouseEvidence;
import dev.snowfence.core.history.SeriesCatalogue;
import dev.snowfence.core.history.SeriesTimeline;
import dev.snowfence.core.history.SpendHistoryReader;
import dev.snowfence.core.history.WorkloadRun;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.events.Labels;
import dev.snowfence.events.QueryRow;
import dev.snowfence.state.Episode;
import dev.snowfence.state.QuerySample;
import dev.snowfence.state.RunPart;
import dev.snowfence.state.SampleKey;
import dev.snowfence.state.SeriesHour;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What the culprit did in an incident's hours, beside what it usually does.
 *
 * @param hours the culprit's abnormal hours
 * @param top its dearest queries in them, the dearest first
 * @param usual the dearest query of a normal run, with what such a run costs
 * @param runs those that reach into the incident
 */
record IncidentEvidence(
    List<SeriesHour> hours,
    List<Sample> top,
    @Nullable Sample usual,
    List<WorkloadRun> runs,
    long usualQueries,
    long usualRate) {
  private static final int TOP_QUERIES = 5;

  /** A query, with what it cost in the hours in question. */
  record Sample(SampleKey key, QuerySample query, long credits) {
    QueryRow row() {
      return query.getRow();
    }

    /** With those that it inherits. */
    Labels labels() {
      return requireNonNullElse(query.getInheritedLabels(), row().getLabels());
    }
  }

  static IncidentEvidence of(
      TrackedIncident incident, SpendHistoryReader spending, WarehouseEvidence samples) {
    SeriesTimeline timeline = spending.timeline(incident.culprit, incident.lastHour());
    List<SeriesHour> hours =
        incident.episodes.stream()
            .map(Episode::getHour)
            .distinct()
            .map(hour -> spending.at(incident.culprit, hour))
            .toList();
    Map<String, Long> credits = new HashMap<>();
    Map<String, RunPart> lastParts = new HashMap<>();
    for (SeriesHour hour : hours) {
      for (RunPart part : hour.getRuns()) {
        credits.merge(part.getTopQuery(), part.getTopNanocredits(), Long::sum);
        lastParts.put(part.getTopQuery(), part);
      }
    }
    List<Sample> top =
        credits.entrySet().stream()
            .sorted(
                Map.Entry.<String, Long>comparingByValue(Comparator.reverseOrder())
                    .thenComparing(Map.Entry.comparingByKey()))
            .limit(TOP_QUERIES)
            .map(
                each ->
                    sample(samples, requireNonNull(lastParts.get(each.getKey())), each.getValue()))
            .toList();
    long started = incident.incident.getStartedAt().toEpochMilli();
    RunCostRule.UsualRun usualRun = RunCostRule.usualRun(timeline, started).orElse(null);
    int span = (int) (incident.lastHour() - incident.firstHour()) + 1;
    return new IncidentEvidence(
        hours,
        top,
        usualRun == null ? null : sample(samples, usualRun.example().top(), usualRun.credits()),
        timeline.runs().stream().filter(run -> run.lastHour() >= incident.firstHour()).toList(),
        UsualActivity.usualQueries(timeline, span),
        UsualActivity.usualRate(spending.timeline(SeriesCatalogue.QUERIES, incident.firstHour())));
  }

  private static Sample sample(WarehouseEvidence samples, RunPart part, long credits) {
    SampleKey key = new SampleKey(EpochHours.of(part.getFromMs()), part.getTopQuery());
    return new Sample(key, requireNonNull(samples.find(key)), credits);
  }

  @Nullable Sample dearest() {
    return top.isEmpty() ? null : top.get(0);
  }

  long dearestRun() {
    return runs.stream().mapToLong(WorkloadRun::credits).max().orElse(0);
  }

  /** When a run that costs half as much again as usual was last seen, if there is one. */
  OptionalLong dearUntil() {
    return runs.stream()
        .filter(run -> usual != null && run.credits() * 2 > usual.credits() * 3)
        .mapToLong(WorkloadRun::to)
        .max();
  }

  long queries() {
    return hours.stream().mapToLong(SeriesHour::getQueries).sum();
  }

  long failed() {
    return hours.stream().mapToLong(SeriesHour::getFailed).sum();
  }

  long credits() {
    return hours.stream().mapToLong(SeriesHour::getNanocredits).sum();
  }

  long rate() {
    return hours.stream().mapToLong(SeriesHour::getRate).max().orElse(0);
  }

  boolean runsMoreOften() {
    return queries() >= 2 * Math.max(usualQueries, 2);
  }
}
