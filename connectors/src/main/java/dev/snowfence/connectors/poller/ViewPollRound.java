package dev.snowfence.connectors.poller;

import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Comparators;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Range;
import dev.snowfence.connectors.poller.position.PollerPosition;
import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.core.sources.SourceTimings;
import dev.snowfence.core.sources.UsageView;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One visit to the views, as of one time on Snowflake's clock: what is missing of the weeks that
 * detection compares with, then the routine poll, then older history, newest first. A view that
 * fails sits it out.
 */
final class ViewPollRound {
  private static final Logger LOG = LoggerFactory.getLogger(Poller.class);
  private static final int FIRST_PIECE_DAYS = 2;
  private static final int LONGEST_PIECE_DAYS = 32;
  private static final int MOST_GROWTH = 8;
  private static final Duration BASELINE = Duration.ofDays(35);

  /** After a shorter outage, what was read before it is baseline enough. */
  private static final Duration LONGEST_OUTAGE = Duration.ofDays(14);

  /** ACCESS_HISTORY is slow on a large account, and advice must not hold detection up for hours. */
  private static final Duration MOST_ACCESS_HISTORY_TIME = Duration.ofMinutes(10);

  private final PollerSettings settings;
  private final PollerPosition position;
  private final ViewReader reader;
  private final Map<ViewQuery, Instant> restingUntil;
  private final Instant now;
  private final Instant oldest;
  private final Instant baselineFrom;
  private final List<ViewQuery> working;
  private final Map<ViewQuery, String> failures = new LinkedHashMap<>();
  private final ListMultimap<ViewQuery, Range<Instant>> read = ArrayListMultimap.create();
  private long pieceDays = FIRST_PIECE_DAYS;
  private Duration accessHistoryTime = Duration.ZERO;

  /** The other billing views would only wait for the same failure. */
  private @Nullable SnowflakeException billingFailure;

  private boolean worthRetrying;
  private boolean recentIsRead;

  /** {@code restingUntil} outlives the round, which adds the views that it has dealt with. */
  ViewPollRound(
      PollerSettings settings,
      PollerPosition position,
      ViewReader reader,
      Map<ViewQuery, Instant> restingUntil,
      Instant now) {
    this.settings = settings;
    this.position = position;
    this.reader = reader;
    this.restingUntil = restingUntil;
    this.now = now;
    Instant wanted = position.startedAt(now).minus(Duration.ofDays(settings.backfillDays()));
    Instant kept = now.minus(Duration.ofDays(PollerSettings.MOST_BACKFILL_DAYS));
    oldest = Comparators.max(wanted.truncatedTo(ChronoUnit.DAYS), kept);
    baselineFrom = Comparators.max(oldest, now.minus(BASELINE).truncatedTo(ChronoUnit.DAYS));
    working =
        ViewQuery.ALL.stream()
            .filter(settings::wants)
            .filter(view -> !now.isBefore(restingUntil.getOrDefault(view, now)))
            .collect(toCollection(CopyOnWriteArrayList::new));
    Range<Instant> lately = Range.atLeast(now.minus(LONGEST_OUTAGE));
    if (ViewQuery.ALL.stream()
        .noneMatch(view -> position.coverage().of(view.source()).intersects(lately))) {
      position.setLacksBaseline(true);
    }
    if (position.takeReread(now)) {
      for (ViewQuery view : ViewQuery.ALL) {
        Range<Instant> lateRows = Range.closedOpen(finalBefore(view), horizon(view));
        position.coverage().of(view.source()).remove(lateRows);
      }
    }
  }

  /** Whether a view failed in a way that may pass, as a timeout does. */
  boolean isWorthRetrying() {
    return worthRetrying;
  }

  /** Reads one piece of history, or the routine poll. False once the round is over. */
  boolean advance(PollFactory polls) {
    if (recentIsRead) {
      readHistory(newestMissingDays(), polls);
    } else if (firstGap(baselineFrom).isPresent()) {
      readHistory(oldestMissingBaselineDays(), polls);
    } else if (position.lacksBaseline()
        && worthRetrying
        && working.stream().noneMatch(ViewPollRound::givesBaseline)) {
      // An outage has cut the baseline short. One view that fails does not hold detection up.
      end(polls.history());
      return false;
    } else {
      position.setLacksBaseline(false);
      readRecent(polls.routine());
      recentIsRead = true;
    }
    return !recentIsRead || firstGap(oldest).isPresent();
  }

  private static boolean givesBaseline(ViewQuery view) {
    return !view.isSnapshot() && !SourceTimings.isOptional(view.source());
  }

  /** A routine poll of some views, in place of the whole round. */
  void readOnly(Set<UsageView> only, Poll poll) {
    working.removeIf(view -> !only.contains(view.view()));
    readRecent(poll);
  }

  /** The baseline comes oldest first, so that each of its days is judged against those before. */
  private Range<Instant> oldestMissingBaselineDays() {
    Instant day = firstGap(baselineFrom).orElseThrow().truncatedTo(ChronoUnit.DAYS);
    return Range.closedOpen(baselineFrom, day.plus(Duration.ofDays(pieceDays)));
  }

  /** Older history comes newest first, so that what reports read has no hole while it loads. */
  private Range<Instant> newestMissingDays() {
    Instant end =
        working.stream()
            .flatMap(view -> gaps(view, oldest, now).stream())
            .map(Range::upperEndpoint)
            .max(Comparator.naturalOrder())
            .orElseThrow();
    Instant lastDay = end.minusNanos(1).truncatedTo(ChronoUnit.DAYS);
    return Range.closedOpen(
        Comparators.max(oldest, lastDay.minus(Duration.ofDays(pieceDays - 1))), end);
  }

  /** Reads what is missing of all the views together, so that detection sees whole days. */
  private void readHistory(Range<Instant> days, PollFactory polls) {
    Poll poll = polls.history();
    long mostRows = 1;
    for (ViewQuery view : working) {
      Instant began = polls.localTime();
      try {
        for (Range<Instant> gap : gaps(view, days.lowerEndpoint(), days.upperEndpoint())) {
          mostRows = Math.max(mostRows, read(view, gap, poll));
        }
      } catch (SnowflakeException e) {
        fail(view, e, poll);
      }
      if (view.view() == UsageView.ACCESS_HISTORY) {
        accessHistoryTime = accessHistoryTime.plus(Duration.between(began, polls.localTime()));
      }
    }
    // A piece should hold about a page: few statements for a small account, a day for a large one.
    long longest = Math.min(pieceDays * MOST_GROWTH, LONGEST_PIECE_DAYS);
    pieceDays = Math.max(1, Math.min(longest, pieceDays * settings.pageSize() / mostRows));
    if (poll.hasReadAnything()) {
      end(poll);
      showProgress(poll.published());
    }
  }

  private void readRecent(Poll poll) {
    for (ViewQuery view : working) {
      try {
        List<Range<Instant>> gaps =
            view.isSnapshot()
                ? List.of(Range.closedOpen(horizon(view), now))
                : position.coverage().gaps(view.source(), horizon(view), now);
        for (Range<Instant> gap : gaps) {
          read(view, gap, poll);
        }
        rest(view);
      } catch (SnowflakeException e) {
        fail(view, e, poll);
      }
    }
    end(poll);
  }

  private long read(ViewQuery view, Range<Instant> gap, Poll poll) throws SnowflakeException {
    if (billingFailure != null && settings.needsBilling(view)) {
      throw billingFailure;
    }
    long rows = reader.read(view, gap, poll);
    Instant from = gap.lowerEndpoint();
    Instant to = gap.upperEndpoint();
    poll.hasRead(
        view.source(), from, Comparators.min(to, now.minus(SourceTimings.delay(view.source()))));
    read.put(view, gap);
    return rows;
  }

  /** Only along with the end that tells of it, or a restart would leave it untold for good. */
  private void cover(ViewQuery view, Range<Instant> gap) {
    Instant settled = Comparators.min(gap.upperEndpoint(), now.minus(view.overlap()));
    position.coverage().add(view.source(), gap.lowerEndpoint(), settled);
    position
        .fingerprints()
        .forget(
            view.source(),
            span ->
                span.upperEndpoint().isBefore(finalBefore(view))
                    && position.coverage().of(view.source()).encloses(span));
  }

  private void fail(ViewQuery view, SnowflakeException failure, Poll poll) {
    working.remove(view);
    if (SourceTimings.isOptional(view.source()) && failure.isRefusal()) {
      rest(view);
    } else if (settings.needsBilling(view)) {
      // It waits for the next round, since an early one would wake this account's warehouse.
      billingFailure = failure;
      String message = "The billing connection failed. " + failure.getMessage();
      poll.failed(view.source(), message);
      failures.put(view, message);
    } else if (SourceTimings.isOptional(view.source()) && failure.timedOut()) {
      // Early tries would only keep the warehouse busy for as long again.
      failures.put(view, poll.failed(view.source(), failure));
      rest(view);
    } else {
      failures.put(view, poll.failed(view.source(), failure));
      worthRetrying |= failure.mayPass();
    }
  }

  private void rest(ViewQuery view) {
    Duration rest = SourceTimings.rest(view.source());
    if (!rest.isZero()) {
      restingUntil.put(view, now.plus(rest));
    }
  }

  private void end(Poll poll) {
    failures.forEach((view, remedy) -> poll.knownProblem(view.source(), remedy));
    read.forEach(this::cover);
    read.clear();
    poll.end();
  }

  private void showProgress(long rows) {
    long missingDays =
        working.stream()
            .mapToLong(
                view ->
                    gaps(view, oldest, now).stream()
                        .mapToLong(
                            gap -> gap.lowerEndpoint().until(gap.upperEndpoint(), ChronoUnit.DAYS))
                        .sum())
            .max()
            .orElse(0);
    LOG.info(
        "Account {}: {} new rows of history, and {} days left to read",
        settings.account(),
        rows,
        missingDays);
  }

  private Optional<Instant> firstGap(Instant from) {
    return working.stream()
        .flatMap(view -> gaps(view, from, now).stream())
        .map(Range::lowerEndpoint)
        .min(Comparator.naturalOrder());
  }

  /** Only those that are history, and that this round still has time for. */
  private List<Range<Instant>> gaps(ViewQuery view, Instant from, Instant to) {
    boolean outOfTime =
        view.view() == UsageView.ACCESS_HISTORY
            && accessHistoryTime.compareTo(MOST_ACCESS_HISTORY_TIME) >= 0;
    return view.isSnapshot() || outOfTime
        ? List.of()
        : position.coverage().gaps(view.source(), from, Comparators.min(to, horizon(view)));
  }

  /** What is older is history, which never alerts. One missed poll does not make it so. */
  private Instant horizon(ViewQuery view) {
    return now.minus(view.overlap())
        .minus(SourceTimings.rest(view.source()))
        .minus(settings.viewInterval().multipliedBy(2));
  }

  /** Not even the daily re-read goes back further. */
  private Instant finalBefore(ViewQuery view) {
    return horizon(view).minus(view.reread());
  }
}
