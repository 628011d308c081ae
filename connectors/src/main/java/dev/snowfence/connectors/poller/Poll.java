package dev.snowfence.connectors.poller;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.snowfence.connectors.poller.position.PollerPosition;
import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.core.rows.UsageFact;
import dev.snowfence.events.Origin;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.Source;
import dev.snowfence.events.SourceProblem;
import dev.snowfence.events.SourceRead;
import dev.snowfence.events.Writer;
import dev.snowfence.topics.RecordKeys;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One poll or piece of a backfill: its rows, over any number of transactions, and then its end. */
final class Poll {
  private static final Logger LOG = LoggerFactory.getLogger(Poller.class);

  private final PollerSettings settings;
  private final PollerPosition position;
  private final SourceHealth health;
  private final Instant now;
  private final Origin origin;
  private final Report report;
  private final Consumer<String> ended;
  private final Set<Source> read = EnumSet.noneOf(Source.class);
  private final Set<Source> failed = EnumSet.noneOf(Source.class);
  private long published;

  /** What the next end will say. Polls of one writer that overlap share it. */
  static final class Report {
    private final List<SourceRead> reads = new ArrayList<>();
    private final Set<SourceProblem> problems = new LinkedHashSet<>();
  }

  /** {@code ended} is given the poll's id. */
  Poll(
      PollerSettings settings,
      PollerPosition position,
      SourceHealth health,
      Writer writer,
      boolean live,
      Instant now,
      Report report,
      Consumer<String> ended) {
    this.report = report;
    this.ended = ended;
    this.health = health;
    this.settings = settings;
    this.position = position;
    this.now = now;
    Instant observedAt = position.observe(now);
    origin =
        new Origin(
            writer, RecordKeys.of(settings.account(), observedAt), 0, observedAt, live, false);
  }

  /** When the poll began, on Snowflake's clock. */
  Instant now() {
    return now;
  }

  long published() {
    return published;
  }

  /** Commits the facts together with the changes to the position. */
  void publish(List<UsageFact> facts) {
    if (!facts.isEmpty()) {
      position.commit(
          facts.stream().map(fact -> fact.toEvent(settings.account(), origin)).toList());
      published += facts.size();
    }
  }

  void hasRead(Source source, Instant from, Instant to) {
    if (!from.isAfter(to)) {
      report.reads.add(new SourceRead(source, from, to));
      read.add(source);
    }
  }

  void problem(Source source, String message) {
    LOG.warn("Account {}, {}: {}", settings.account(), source, message);
    knownProblem(source, message);
  }

  /** One that has been logged already. */
  void knownProblem(Source source, String message) {
    report.problems.add(new SourceProblem(source, message));
  }

  /** Returns the message, which says how to give a grant where that is the likely cause. */
  @CanIgnoreReturnValue
  String failed(Source source, SnowflakeException failure) {
    String role = requireNonNullElse(settings.signIn().role(), "<role>");
    String message =
        failure.getMessage()
            + ReaderGrant.lacking(source, failure, settings.warehouse())
                .map(grant -> " To fix it, run: " + grant.statement(role))
                .orElse("");
    failed(source, message);
    return message;
  }

  /** A problem that ended the source's read. */
  void failed(Source source, String message) {
    problem(source, message);
    failed.add(source);
    health.failed(source, message);
  }

  void rejected(Source source, long rows) {
    health.rejected(source, rows);
  }

  boolean hasReadAnything() {
    return published > 0 || !report.reads.isEmpty();
  }

  boolean hasNews() {
    return hasReadAnything() || !report.problems.isEmpty();
  }

  void end() {
    PollEnd end =
        new PollEnd(List.copyOf(report.reads), List.copyOf(report.problems), settings.decisions());
    // A slow read of the views must not decide as of a time before the live polls that overtook it.
    Instant at = origin.getLive() ? origin.getObservedAt() : position.observedAt();
    Origin last = Origin.newBuilder(origin).setObservedAt(at).build();
    position.commit(List.of(new UsageFact("", end).toEvent(settings.account(), last)));
    report.reads.clear();
    report.problems.clear();
    reportHealth();
    ended.accept(origin.getPoll());
  }

  /** Without an end, its rows are not judged until a poll that shares its report ends. */
  void reportHealth() {
    Sets.difference(read, failed).forEach(health::worked);
  }
}
