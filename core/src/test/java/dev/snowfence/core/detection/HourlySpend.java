package dev.snowfence.core.detection;

import dev.snowfence.core.history.SeriesCatalogue;
import dev.snowfence.core.history.SeriesTimeline;
import dev.snowfence.core.history.SourceCoverage;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Source;
import dev.snowfence.events.SourceRead;
import dev.snowfence.state.SeriesHour;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** One series, given as its credits in each hour from hour 0. */
final class HourlySpend {
  static final int DAY = EpochHours.A_DAY;
  static final DetectionThreshold DEFAULTS = threshold(1, credits(5));

  private static final int DAYS = 60;
  private static final int QUIET_HOURS = 3;

  DetectionThreshold threshold = DEFAULTS;
  IntPredicate readOnDay = day -> true;
  boolean scheduled;

  /** Above 1, each hour was first estimated at this multiple, and the judged one still is. */
  double lastHourEstimatedAt = 1;

  private final double[] spend;

  /** The first and the last hour in which an incident was reported. */
  record Span(int opened, int last) {}

  HourlySpend(IntToDoubleFunction creditsIn) {
    spend = IntStream.range(0, DAYS * DAY).mapToDouble(creditsIn).toArray();
  }

  /** Busy from 8 to 18 on five days of seven. */
  static double office(int hour) {
    return hour / DAY % 7 < 5 && hour % DAY >= 8 && hour % DAY < 18 ? 30 : 1;
  }

  static DetectionThreshold threshold(double sensitivity, long floor) {
    return new DetectionThreshold(sensitivity, floor, 2);
  }

  static long credits(double credits) {
    return Math.round(credits * Credits.ONE);
  }

  HourlySpend noisy(double sigma, long seed) {
    Random random = new Random(seed);
    return new HourlySpend(hour -> spend[hour] * StrictMath.exp(sigma * random.nextGaussian()));
  }

  Optional<HourlyForecast> forecast(int hour) {
    return HourlyForecast.of(timeline(hour), coverage());
  }

  Optional<Anomaly> judge(int hour) {
    return judge(hour, Long.MIN_VALUE);
  }

  /** Judges each hour in turn. Three quiet hours end an incident. */
  List<Span> incidents(int fromDay, int toDay) {
    List<Span> spans = new ArrayList<>();
    long notBefore = Long.MIN_VALUE;
    for (int hour = fromDay * DAY; hour < toDay * DAY; hour++) {
      Span latest = spans.isEmpty() ? null : spans.get(spans.size() - 1);
      boolean open = latest != null && hour - latest.last() <= QUIET_HOURS;
      if (latest != null && !open) {
        notBefore = latest.last() + 1L;
      }
      if (judge(hour, notBefore).isPresent()) {
        spans.add(new Span(open ? spans.remove(spans.size() - 1).opened() : hour, hour));
      }
    }
    return spans;
  }

  private Optional<Anomaly> judge(int hour, long notBefore) {
    SeriesTimeline timeline = timeline(hour);
    return ForecastRule.judge(
        timeline, HourlyForecast.of(timeline, coverage()).orElseThrow(), threshold, notBefore);
  }

  private SeriesTimeline timeline(int last) {
    return new SeriesTimeline(
        SeriesCatalogue.METER,
        last,
        IntStream.rangeClosed(Math.max(0, last + 1 - (SeriesTimeline.DAYS + 1) * DAY), last)
            .filter(hour -> spend[hour] > 0)
            .mapToObj(hour -> hour(hour, hour == last && lastHourEstimatedAt > 1))
            .toList());
  }

  private SeriesHour hour(int hour, boolean estimated) {
    long estimate = credits(spend[hour] * lastHourEstimatedAt);
    long spent = estimated ? estimate : credits(spend[hour]);
    long start = hour * EpochHours.MILLIS;
    return new SeriesHour(
        (long) hour,
        spent,
        estimated ? spent : 0,
        estimate,
        scheduled ? spent : 0,
        0,
        0,
        0L,
        start,
        start + EpochHours.MILLIS,
        0L,
        List.of(),
        List.of(),
        null,
        null);
  }

  private SourceCoverage coverage() {
    return new SourceCoverage(List.of())
        .with(
            IntStream.range(0, DAYS)
                .filter(readOnDay)
                .mapToObj(
                    day ->
                        new SourceRead(
                            Source.WAREHOUSE_METERING_HISTORY,
                            EpochHours.start((long) day * DAY),
                            EpochHours.start((day + 1L) * DAY)))
                .toList());
  }
}
