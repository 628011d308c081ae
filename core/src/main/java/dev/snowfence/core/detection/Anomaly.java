package dev.snowfence.core.detection;

import com.google.common.math.LongMath;
import dev.snowfence.core.allowances.Allowance;
import dev.snowfence.core.allowances.JudgedSpend;
import dev.snowfence.core.history.SeriesTimeline;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.IncidentKind;
import dev.snowfence.state.Episode;
import dev.snowfence.state.Series;
import dev.snowfence.state.SeriesHour;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Spend that has passed its limit, up to the hour that was judged.
 *
 * @param from when it began, in epoch milliseconds
 * @param episodes its hours, in order
 */
public record Anomaly(
    IncidentKind kind, Series culprit, long from, List<Episode> episodes, AnomalyMeasure measure) {

  /** Over the last hours of a timeline, each of which takes its share of what was expected. */
  static Anomaly over(
      IncidentKind kind,
      SeriesTimeline timeline,
      int hours,
      long expected,
      AnomalyMeasure measure) {
    List<SeriesHour> spent =
        timeline.hours().stream()
            .filter(hour -> hour.getHour() > timeline.last() - hours && hour.getNanocredits() > 0)
            .toList();
    long[] shares =
        Credits.split(expected, spent.stream().mapToLong(SeriesHour::getNanocredits).toArray());
    List<Episode> episodes =
        IntStream.range(0, shares.length)
            .mapToObj(
                i ->
                    new Episode(
                        spent.get(i).getHour(),
                        timeline.series(),
                        spent.get(i).getNanocredits(),
                        shares[i]))
            .toList();
    return new Anomaly(kind, timeline.series(), spent.get(0).getFromMs(), episodes, measure);
  }

  Anomaly blaming(Series other, IncidentKind as) {
    return new Anomaly(as, other, from, episodes, measure);
  }

  /** What is left of it once some credits are accounted for. Those are its first. */
  Optional<Anomaly> beyond(Allowance allowance) {
    long limit = LongMath.saturatedAdd(limit(), allowance.most());
    if (measure.observed() <= limit) {
      return Optional.empty();
    }
    List<Episode> rest = new ArrayList<>();
    long left = allowance.expected();
    for (Episode episode : episodes) {
      long more = Math.min(left, Math.max(0, episode.getObserved() - episode.getExpected()));
      rest.add(Episode.newBuilder(episode).setExpected(episode.getExpected() + more).build());
      left -= more;
    }
    return Optional.of(
        new Anomaly(
            kind,
            culprit,
            from,
            rest,
            new AnomalyMeasure(measure.hours(), measure.observed(), limit, measure.baseline())));
  }

  public JudgedSpend spend() {
    return new JudgedSpend(kind, culprit, measured(), firstHour(), lastHour());
  }

  long limit() {
    return measure.limit();
  }

  public Series measured() {
    return episodes.get(0).getMeasured();
  }

  public long firstHour() {
    return episodes.get(0).getHour();
  }

  public long lastHour() {
    return episodes.get(episodes.size() - 1).getHour();
  }

  int hours() {
    return (int) (lastHour() - firstHour()) + 1;
  }

  long observed() {
    return episodes.stream().mapToLong(Episode::getObserved).sum();
  }

  public long excess() {
    return observed() - expected();
  }

  public long expected() {
    return episodes.stream().mapToLong(Episode::getExpected).sum();
  }
}
