package dev.snowfence.core.detection;

import dev.snowfence.core.history.SeriesCatalogue;
import dev.snowfence.core.history.SeriesTimeline;
import dev.snowfence.core.history.SourceCoverage;
import dev.snowfence.core.history.SpendHistoryReader;
import dev.snowfence.core.history.SpendHistoryReader.Share;
import dev.snowfence.events.IncidentKind;
import dev.snowfence.state.Series;
import dev.snowfence.state.SeriesHour;
import dev.snowfence.state.SeriesKind;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Finds who is at fault, which need not be the series that showed the anomaly. */
record CulpritFinder(SpendHistoryReader spending, SourceCoverage coverage, long floor) {
  /** At this rate, queries keep awake a warehouse with the default auto-suspend. */
  private static final int WAKING_QUERIES_AN_HOUR = 6;

  /** Empty when most of a group's excess is down to members that their own rules can judge. */
  Optional<Anomaly> assign(Anomaly anomaly) {
    Series series = anomaly.culprit();
    if (!SeriesCatalogue.isMetered(series) && isDownToMembers(anomaly)) {
      return Optional.empty();
    }
    if (isDownToSize(anomaly)) {
      return Optional.of(anomaly.blaming(SeriesCatalogue.QUERIES, IncidentKind.RESIZED));
    }
    return switch (series.getKind()) {
      case PATTERN ->
          Optional.of(anomaly.blaming(SeriesCatalogue.workloadOf(series), anomaly.kind()));
      case WORKLOAD, DAG, TAG, QUERIES -> Optional.of(anomaly);
      case IDLE ->
          Optional.of(
              waker(anomaly)
                  .map(workload -> anomaly.blaming(workload, IncidentKind.MORE_RUNS))
                  .orElseGet(() -> anomaly.blaming(SeriesCatalogue.QUERIES, IncidentKind.IDLE)));
      case METER -> Optional.of(anomaly.blaming(SeriesCatalogue.QUERIES, anomaly.kind()));
    };
  }

  /** The warehouse is larger than this work is used to, and would else have cost the usual. */
  private boolean isDownToSize(Anomaly anomaly) {
    long rate =
        anomaly.episodes().stream()
            .max(Comparator.comparingLong(each -> each.getObserved() - each.getExpected()))
            .map(dearest -> spending.at(anomaly.measured(), dearest.getHour()).getRate())
            .orElseThrow();
    long usual =
        Math.max(
            usualRate(SeriesCatalogue.QUERIES, anomaly), usualRate(anomaly.measured(), anomaly));
    // A new generation raises the rate by a third, and the next size doubles it.
    return usual > 0
        && rate * 2 > usual * 3
        && (double) anomaly.observed() * usual / rate <= anomaly.limit();
  }

  private long usualRate(Series series, Anomaly anomaly) {
    return UsualActivity.usualRate(spending.timeline(series, anomaly.lastHour()));
  }

  /** One member has half of the excess, or known workloads that each pass the floor have. */
  private boolean isDownToMembers(Anomaly anomaly) {
    int hours = anomaly.hours();
    long known = 0;
    for (Share share : members(anomaly)) {
      if (share.credits() < Math.min(floor, anomaly.excess() / 2)) {
        break;
      }
      SeriesPast member =
          new SeriesPast(spending.account(), coverage, share.series(), anomaly.lastHour());
      boolean workload = share.series().getKind() == SeriesKind.WORKLOAD;
      boolean isNew = member.isNew(share.isOfPerson());
      long excess = isNew ? share.credits() : member.excess(hours);
      known += workload && !isNew && excess >= floor ? excess : 0;
      if ((workload || !isNew) && Math.max(known, excess) * 2 >= anomaly.excess()) {
        return true;
      }
    }
    return false;
  }

  /** A statement has none of its own, but it may be that of one of its user's tasks. */
  private List<Share> members(Anomaly anomaly) {
    Series whole = SeriesCatalogue.workloadOf(anomaly.culprit());
    boolean pattern = anomaly.culprit().getKind() == SeriesKind.PATTERN;
    return spending.parts(whole, anomaly.firstHour(), anomaly.lastHour()).stream()
        .filter(share -> !pattern || share.series().getKind() == SeriesKind.WORKLOAD)
        .toList();
  }

  /** A workload that runs so much more often that the warehouse cannot sleep between its runs. */
  private Optional<Series> waker(Anomaly anomaly) {
    int hours = anomaly.hours();
    long all = queries(spending.timeline(SeriesCatalogue.QUERIES, anomaly.lastHour()), hours);
    return spending
        .workloads(SeriesCatalogue.QUERIES, anomaly.firstHour(), anomaly.lastHour())
        .stream()
        .filter(share -> share.queries() * 2 >= all)
        .sorted(Comparator.comparing(Share::isOfPerson)) // A task comes before its user.
        .map(share -> spending.account().timeline(share.series(), anomaly.lastHour()))
        .filter(
            timeline -> {
              long queries = queries(timeline, hours);
              long extra = queries - UsualActivity.usualQueries(timeline, hours);
              return timeline.latest().getQueries() > 0
                  && extra >= (long) WAKING_QUERIES_AN_HOUR * hours
                  && extra * 2 >= all;
            })
        .map(SeriesTimeline::series)
        .findFirst();
  }

  private static long queries(SeriesTimeline timeline, int hours) {
    return timeline.sums(SeriesHour::getQueries).over(hours, timeline.last());
  }
}
