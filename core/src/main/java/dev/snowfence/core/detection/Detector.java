package dev.snowfence.core.detection;

import dev.snowfence.core.allowances.Allowances;
import dev.snowfence.core.allowances.ExpectedWork;
import dev.snowfence.core.history.SeriesCatalogue;
import dev.snowfence.core.history.SeriesTimeline;
import dev.snowfence.core.history.SourceCoverage;
import dev.snowfence.core.history.SpendHistoryReader;
import dev.snowfence.core.history.SpendHistoryReader.Share;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.events.IncidentKind;
import dev.snowfence.events.Settings;
import dev.snowfence.state.RunPart;
import dev.snowfence.state.Series;
import dev.snowfence.state.SeriesKind;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Judges one hour of a warehouse from that hour and the weeks before it, never from what came
 * after.
 *
 * @param seesRunningWork whether all that ran in an hour is known, so that the rest of it is idle
 */
public record Detector(
    SpendHistoryReader spending,
    SourceCoverage coverage,
    ExpectedWork expected,
    Settings settings,
    LongPredicate seesRunningWork) {

  /**
   * The narrowest series come first.
   *
   * @param notBefore for a series, the first hour after its earlier incidents
   */
  public List<Anomaly> judge(long hour, ToLongFunction<Series> notBefore) {
    List<Anomaly> found = byRules(hour, notBefore);
    Stream<Anomaly> overruns =
        expected.overruns(hour).stream()
            .map(overrun -> anomaly(overrun, hour))
            .filter(anomaly -> !expected.covers(anomaly.spend()))
            .filter(
                anomaly ->
                    found.stream().noneMatch(known -> known.culprit().equals(anomaly.culprit())));
    return Stream.concat(found.stream(), overruns).toList();
  }

  private Anomaly anomaly(ExpectedWork.Overrun overrun, long hour) {
    Series series = overrun.series();
    SeriesTimeline timeline = spending.timeline(series, hour);
    int hours = overrun.hours();
    long observed = timeline.credits().over(hours, hour);
    Anomaly anomaly =
        Anomaly.over(
            IncidentKind.OFF_PATTERN,
            timeline,
            hours,
            overrun.usual(),
            new AnomalyMeasure(hours, observed, overrun.usual(), null));
    return SeriesCatalogue.isMetered(series)
        ? anomaly.blaming(
            SeriesCatalogue.QUERIES,
            series.getKind() == SeriesKind.IDLE ? IncidentKind.IDLE : anomaly.kind())
        : anomaly;
  }

  private List<Anomaly> byRules(long hour, ToLongFunction<Series> notBefore) {
    return spending.dailySharesOfActive(hour).stream()
        .filter(share -> mayReachFloor(share, hour))
        .filter(share -> applies(share.series(), hour))
        .sorted(Comparator.comparing(share -> share.series().getKind()))
        .flatMap(share -> judge(share, hour, notBefore.applyAsLong(share.series())).stream())
        .toList();
  }

  /** Most series are too small to matter, unless they have risen for days. This reads little. */
  private boolean mayReachFloor(Share share, long hour) {
    long floor = threshold(share).floor();
    int days = LastingRiseRule.MOST_DAYS;
    if (share.credits() > floor || share.credits() * days <= floor) {
      return share.credits() > floor;
    }
    long then = hour - (long) days * EpochHours.A_DAY;
    long before =
        spending.credits(share.series(), then - SeriesPast.WINDOW, then + SeriesPast.WINDOW - 1);
    return (share.credits() - before) * days > floor;
  }

  private Optional<Anomaly> judge(Share share, long hour, long notBefore) {
    DetectionThreshold threshold = threshold(share);
    SeriesPast past = past(share.series(), hour);
    Allowances allowances = new Allowances(spending, coverage);
    return rules(share, past, threshold, notBefore)
        .flatMap(rule -> rule.get().stream())
        .flatMap(
            anomaly ->
                anomaly
                    .beyond(allowances.of(past.timeline(), anomaly.firstHour(), anomaly.expected()))
                    .stream())
        .map(new CulpritFinder(spending, coverage, threshold.floor())::assign)
        .takeWhile(Optional::isPresent)
        .flatMap(Optional::stream)
        .filter(anomaly -> !expected.covers(anomaly.spend()))
        .flatMap(anomaly -> anomaly.beyond(expected.allowance(anomaly.spend())).stream())
        .findFirst();
  }

  /** The rules for this kind of work, in the order in which they are tried. */
  private Stream<Supplier<Optional<Anomaly>>> rules(
      Share share, SeriesPast past, DetectionThreshold threshold, long notBefore) {
    SeriesTimeline timeline = past.timeline();
    Series series = share.series();
    if (past.isNew(share.isOfPerson())) {
      // A new DAG, tag or statement may only regroup known work, so its workloads answer for it.
      boolean judged =
          series.getKind() == SeriesKind.WORKLOAD
              || (SeriesCatalogue.isMetered(series) && timeline.latest().getQueries() == 0);
      return judged && share.credits() > threshold.floor()
          ? Stream.of(
              () ->
                  NewWorkRule.judge(
                      past, past(SeriesCatalogue.QUERIES, timeline.last()), threshold, notBefore))
          : Stream.empty();
    }
    Supplier<Optional<Anomaly>> byRun =
        () -> RunCostRule.judge(past, threshold).filter(run -> !isOneQueryOfAWorkload(timeline));
    // A forecast is dear to make, and is of no use while no rule for sums could find anything.
    if (!ForecastRule.passesFloor(timeline, threshold) && !LastingRiseRule.hasHistory(past)) {
      return Stream.of(byRun);
    }
    HourlyForecast forecast = past.forecast().orElse(null);
    if (forecast != null) {
      return Stream.of(byRun, () -> ForecastRule.judge(timeline, forecast, threshold, notBefore));
    }
    // With no schedule, it may well bring two dear queries together by chance.
    DetectionThreshold ofSums = timeline.isScheduled() ? threshold : threshold.doubled();
    return Stream.of(
        byRun,
        () -> DailySpendRule.judge(past, ofSums, notBefore),
        () -> LastingRiseRule.judge(past, ofSums, notBefore));
  }

  private SeriesPast past(Series series, long hour) {
    return new SeriesPast(spending.account(), coverage, series, hour);
  }

  /** A group's dearest query may be one statement of a workload's run, which is judged whole. */
  private boolean isOneQueryOfAWorkload(SeriesTimeline group) {
    RunPart dearest = group.latest().getRuns().get(0);
    return group.series().getKind().compareTo(SeriesKind.WORKLOAD) > 0
        && dearest.getRun().equals(dearest.getTopQuery())
        && spending.shares(group.last(), group.last()).stream()
            .filter(share -> share.series().getKind() == SeriesKind.WORKLOAD)
            .flatMap(share -> spending.at(share.series(), group.last()).getRuns().stream())
            .anyMatch(part -> part.getTopQuery().equals(dearest.getTopQuery()));
  }

  /** Where idle time can be told from queries, each is judged; otherwise the meter as a whole. */
  private boolean applies(Series series, long hour) {
    return !SeriesCatalogue.isMetered(series)
        || (series.getKind() == SeriesKind.IDLE)
            == (seesRunningWork.test(hour) && hasQueryHistory(hour));
  }

  private boolean hasQueryHistory(long hour) {
    return coverage.hasQueries(hour - EpochHours.A_WEEK);
  }

  private DetectionThreshold threshold(Share share) {
    return DetectionThreshold.of(
        settings, spending.warehouse().title(), share.series(), share.labels());
  }
}
