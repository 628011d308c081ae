package dev.snowfence.connectors.poller;

import com.google.common.collect.Comparators;
import com.google.common.collect.Range;
import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.topics.Sources;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One visit to the views, as of one time on Snowflake's clock. A view that fails sits it out. */
final class Round {
  private static final Logger LOG = LoggerFactory.getLogger(Poller.class);
  private static final int FIRST_PIECE_DAYS = 2;
  private static final int LONGEST_PIECE_DAYS = 32;
  private static final int MOST_GROWTH = 8;

  private final PollerSettings settings;
  private final Memory memory;
  private final ViewReader reader;
  private final Map<ViewQuery, Instant> restingUntil;
  private final Instant now;
  private final Instant oldest;
  private final Map<ViewQuery, String> failures = new LinkedHashMap<>();
  private long pieceDays = FIRST_PIECE_DAYS;
  private boolean worthRetrying;

  /** {@code restingUntil} outlives the round, which adds the views that it has dealt with. */
  Round(
      PollerSettings settings,
      Memory memory,
      ViewReader reader,
      Map<ViewQuery, Instant> restingUntil,
      Instant now) {
    this.settings = settings;
    this.memory = memory;
    this.reader = reader;
    this.restingUntil = restingUntil;
    this.now = now;
    Instant wanted = memory.startedAt(now).minus(Duration.ofDays(settings.backfillDays()));
    Instant kept = now.minus(Duration.ofDays(PollerSettings.MOST_BACKFILL_DAYS));
    oldest = Comparators.max(wanted.truncatedTo(ChronoUnit.DAYS), kept);
    if (memory.takeReread(now)) {
      for (ViewQuery view : ViewQuery.ALL) {
        Range<Instant> stragglers = Range.closedOpen(finalBefore(view), horizon(view));
        memory.coverage().of(view.source()).remove(stragglers);
      }
    }
  }

  /** Whether a view failed in a way that may pass, as a timeout does. */
  boolean isWorthRetrying() {
    return worthRetrying;
  }

  boolean lacksHistory() {
    return firstGap().isPresent();
  }

  /** Reads the oldest missing days of all the views together, so that detection sees whole days. */
  Optional<String> readHistory(Poll poll) {
    Instant end =
        firstGap().orElseThrow().truncatedTo(ChronoUnit.DAYS).plus(Duration.ofDays(pieceDays));
    long mostRows = 1;
    for (ViewQuery view : working()) {
      try {
        for (Range<Instant> gap : gaps(view, Comparators.min(end, horizon(view)))) {
          mostRows = Math.max(mostRows, read(view, gap, poll));
        }
      } catch (SnowflakeException e) {
        fail(view, e, poll);
      }
    }
    // A piece should hold about a page: few statements for a small account, a day for a large one.
    long longest = Math.min(pieceDays * MOST_GROWTH, LONGEST_PIECE_DAYS);
    pieceDays = Math.max(1, Math.min(longest, pieceDays * settings.pageSize() / mostRows));
    if (!poll.hasReadAnything()) {
      return Optional.empty();
    }
    String id = end(poll);
    showProgress(poll.published());
    return Optional.of(id);
  }

  /** The routine poll. */
  String readRecent(Poll poll) {
    for (ViewQuery view : working()) {
      try {
        for (Range<Instant> gap : memory.coverage().gaps(view.source(), horizon(view), now)) {
          read(view, gap, poll);
        }
        rest(view);
      } catch (SnowflakeException e) {
        fail(view, e, poll);
      }
    }
    return end(poll);
  }

  private long read(ViewQuery view, Range<Instant> gap, Poll poll) throws SnowflakeException {
    long rows = reader.read(view, gap, poll);
    Instant from = gap.lowerEndpoint();
    Instant to = gap.upperEndpoint();
    poll.hasRead(view.source(), from, Comparators.min(to, now.minus(Sources.delay(view.source()))));
    memory.coverage().add(view.source(), from, Comparators.min(to, now.minus(view.overlap())));
    memory
        .fingerprints()
        .forget(
            view.source(),
            span ->
                span.upperEndpoint().isBefore(finalBefore(view))
                    && memory.coverage().of(view.source()).encloses(span));
    return rows;
  }

  private void fail(ViewQuery view, SnowflakeException failure, Poll poll) {
    if (Sources.isOptional(view.source()) && failure.lacksPrivilege()) {
      rest(view);
    } else {
      String remedy = Remedy.of(view.source(), failure, settings);
      failures.put(view, remedy);
      poll.failed(view.source(), remedy);
      worthRetrying |= failure.mayPass();
    }
  }

  private void rest(ViewQuery view) {
    Duration rest = Sources.rest(view.source());
    if (!rest.isZero()) {
      restingUntil.put(view, now.plus(rest));
    }
  }

  private String end(Poll poll) {
    failures.forEach((view, remedy) -> poll.knownProblem(view.source(), remedy));
    return poll.end();
  }

  private void showProgress(long rows) {
    Instant reached = firstGap().orElse(now);
    LOG.info(
        "Account {}: history read up to {} ({}%), {} new rows",
        settings.account(),
        reached.truncatedTo(ChronoUnit.MINUTES),
        100
            * oldest.until(reached, ChronoUnit.SECONDS)
            / Math.max(1, oldest.until(now, ChronoUnit.SECONDS)),
        rows);
  }

  private Optional<Instant> firstGap() {
    return working().stream()
        .flatMap(view -> gaps(view, horizon(view)).stream())
        .map(Range::lowerEndpoint)
        .min(Comparator.naturalOrder());
  }

  private List<Range<Instant>> gaps(ViewQuery view, Instant before) {
    return memory.coverage().gaps(view.source(), oldest, before);
  }

  private List<ViewQuery> working() {
    return ViewQuery.ALL.stream()
        .filter(
            view ->
                !failures.containsKey(view) && !now.isBefore(restingUntil.getOrDefault(view, now)))
        .toList();
  }

  /** What is older is history, which never alerts. One missed poll does not make it so. */
  private Instant horizon(ViewQuery view) {
    return now.minus(view.overlap())
        .minus(Sources.rest(view.source()))
        .minus(settings.viewInterval().multipliedBy(2));
  }

  /** Not even the daily re-read goes back further. */
  private Instant finalBefore(ViewQuery view) {
    return horizon(view).minus(view.reread());
  }
}
