package dev.snowfence.core.detection;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.snowfence.core.history.AccountHistory;
import dev.snowfence.core.history.DailyHistory;
import dev.snowfence.core.history.HourSummaries;
import dev.snowfence.core.history.SeriesCatalogue;
import dev.snowfence.core.history.SeriesTimeline;
import dev.snowfence.core.history.SourceCoverage;
import dev.snowfence.core.ledger.TimeSpan;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.state.RecentActivity;
import dev.snowfence.state.Series;
import dev.snowfence.state.SeriesHour;
import dev.snowfence.state.SeriesKind;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** What a series has spent up to an hour, wherever it ran, and what was to be expected of it. */
final class SeriesPast {
  /** Long enough for a night's work, and too short to hold two nights'. */
  static final int WINDOW = EpochHours.A_DAY / 2;

  /** A week, less half a day for a weekly job that starts early. */
  private static final int LEARNING_HOURS = EpochHours.A_WEEK - WINDOW;

  private static final int LEAST_DAYS_OF_A_PERSON = 3;

  /** Continuous work often runs this far above its forecast. */
  private static final double USUAL_RISE = 1.2;

  private final AccountHistory account;
  private final SourceCoverage coverage;
  private final SeriesTimeline timeline;

  private final Supplier<DailyHistory> older;

  /** Tells the days on which there was any work: for idle time, the meter. */
  private final SeriesTimeline activity;

  SeriesPast(AccountHistory account, SourceCoverage coverage, Series series, long last) {
    this.account = account;
    this.coverage = coverage;
    timeline = account.timeline(series, last);
    older = Suppliers.memoize(() -> account.before(series, EpochHours.day(timeline.first()) + 1));

    activity =
        series.getKind() == SeriesKind.IDLE
            ? account.timeline(SeriesCatalogue.METER, last)
            : timeline;
  }

  SeriesTimeline timeline() {
    return timeline;
  }

  /** The days before the timeline's. */
  DailyHistory older() {
    return older.get();
  }

  /**
   * Whether its own past is no guide. A monthly job has a habit after one run. A person who ran one
   * dear query last month has not, nor has a statement whose cost depends on its constants.
   */
  boolean isNew(boolean person) {
    boolean pattern = timeline.series().getKind() == SeriesKind.PATTERN;
    // First, since most statements are never seen again, and this reads no older days.
    if (pattern && !RunCostRule.isSteady(timeline)) {
      return true;
    }
    long[] active = activity.activeHours();
    long last = timeline.last();
    boolean young = active.length == 0 || last - active[0] < LEARNING_HOURS;
    if (young && !hasResumed(active.length == 0 ? last : active[0])) {
      return true;
    }
    if (pattern
        || !person
        || Arrays.stream(active).anyMatch(h -> Math.abs(last - h - EpochHours.A_WEEK) <= WINDOW)) {
      return false;
    }
    long days =
        Arrays.stream(active)
            .filter(hour -> hour < last - EpochHours.A_DAY)
            .map(EpochHours::day)
            .distinct()
            .count();
    return days < LEAST_DAYS_OF_A_PERSON
        && days + older().credits().size() < LEAST_DAYS_OF_A_PERSON;
  }

  /** On a new install or account everything is new, and nothing is judged. */
  boolean wasAbsentForAWeek() {
    long since =
        Arrays.stream(timeline.activeHours())
            .filter(hour -> hour > timeline.last() - LEARNING_HOURS)
            .findFirst()
            .orElse(timeline.last());
    return account.hadSpentBy(since - LEARNING_HOURS)
        && LongStream.range(timeline.first(), since)
                .filter(hour -> coverage.has(timeline.series(), hour))
                .limit(LEARNING_HOURS)
                .count()
            == LEARNING_HOURS;
  }

  /** Whether it ran long ago, and then nowhere until this hour. */
  private boolean hasResumed(long hour) {
    long day = EpochHours.day(hour);
    Long earlier = account.before(activity.series(), day).credits().floorKey(day);
    return earlier != null && earlier <= EpochHours.day(timeline.first());
  }

  /** Empty for occasional work, and until there is a week to go by. */
  Optional<HourlyForecast> forecast() {
    return HourlyForecast.of(timeline, coverage);
  }

  /** The most that continuous work normally spends in an hour like its last. */
  Optional<Long> normalRate() {
    return forecast(1).map(expected -> Math.round(expected * Baseline.LEAST_MULTIPLE));
  }

  /** Whether its latest spend is ordinary, whatever came before it. */
  boolean hasCalmed() {
    return normalRate().map(this::isSlowerThan).orElseGet(this::isUsualSinceItsLastPause);
  }

  /** Over its last minutes. Work on an adaptive warehouse is known only by the hour. */
  private boolean isSlowerThan(long rate) {
    SeriesHour latest = timeline.latest();
    RecentActivity recent = latest.getRecent();
    TimeSpan minutes =
        new TimeSpan(latest.getToMs() - HourSummaries.RECENT_MILLIS, latest.getToMs());
    return recent != null
        && latest.getRate() > 0
        && minutes.within(latest.getHour()).perHour(recent.getNanocredits()) < rate;
  }

  /** Only a pause that reaches over the turn of an hour shows. */
  private boolean isUsualSinceItsLastPause() {
    long since = timeline.latest().getFromMs();
    for (SeriesHour hour : Lists.reverse(timeline.hours())) {
      if (since - hour.getToMs() > HourSummaries.RECENT_MILLIS) {
        break;
      }
      since = hour.getFromMs();
    }
    int hours = (int) Math.min(WINDOW, timeline.last() - EpochHours.of(since) + 1);
    long spent = timeline.credits().over(hours, timeline.last());
    return whenItRan(hours)
        .filter(usual -> spent <= usual.usual() * Baseline.LEAST_MULTIPLE)
        .isPresent();
  }

  int windowSince(long notBefore) {
    long end = timeline.last() + 1;
    return (int) (end - Math.max(end - WINDOW, notBefore));
  }

  /** The dearest stretch of this length, on each earlier day on which the work ran. */
  Optional<Baseline> whenItRan(int hours) {
    SeriesTimeline.Sums work = activity.credits();
    return Baseline.of(
        daysAgo ->
            work.over(EpochHours.A_DAY, sameTime(daysAgo) + WINDOW - 1) > 0
                ? dearest(hours, daysAgo, WINDOW)
                : Baseline.NO_SAMPLE,
        () -> older().credits());
  }

  /** How far the last hours are above what they hold on an ordinary day, at whatever time. */
  long excess(int hours) {
    int days = (hours + WINDOW - 1) / EpochHours.A_DAY;
    int stretch = days > 0 ? WINDOW : hours;
    long expected =
        forecast(hours)
            .or(() -> anyDay(stretch, WINDOW).map(usual -> usual.typical() * (days + 1)))
            .orElse(0L);
    return timeline.credits().over(hours, timeline.last()) - expected;
  }

  /** How far they are above the usual level of the same hours, give or take one. */
  long excessOverUsual(int hours) {
    long usual =
        forecast(hours)
            .map(expected -> (long) (expected * USUAL_RISE))
            .or(() -> anyDay(hours, 2).map(Baseline::usual))
            .orElse(0L);
    return timeline.credits().over(hours, timeline.last()) - usual;
  }

  private Optional<Long> forecast(int hours) {
    long last = timeline.last();
    return forecast()
        .map(each -> LongStream.rangeClosed(last - hours + 1, last).map(each::expected).sum());
  }

  private Optional<Baseline> anyDay(int hours, int reach) {
    return Baseline.of(daysAgo -> dearest(hours, daysAgo, reach));
  }

  /**
   * The dearest stretch that ended within some hours of this time on an earlier day, if that has a
   * sample.
   */
  long dearest(int hours, int daysAgo, int reach) {
    if (!hasSample(daysAgo, reach)) {
      return Baseline.NO_SAMPLE;
    }
    long middle = sameTime(daysAgo);
    SeriesTimeline.Sums spent = timeline.comparable();
    long dearest = 0;
    for (long end = middle - reach; end < middle + reach; end++) {
      dearest = Math.max(dearest, spent.over(hours, end));
    }
    return dearest;
  }

  /**
   * Not if the day was not read, or the work had not begun: it then had no pattern, rather than one
   * of zero.
   */
  boolean hasSample(int daysAgo, int reach) {
    long middle = sameTime(daysAgo);
    long latest = middle + reach - 1;
    Series series = timeline.series();
    long[] listed = activity.listedHours();
    return (coverage.has(series, middle) || coverage.has(series, latest))
        && ((listed.length > 0 && listed[0] <= latest) || !older().credits().isEmpty());
  }

  private long sameTime(int daysAgo) {
    return timeline.last() - (long) daysAgo * EpochHours.A_DAY;
  }
}
