package dev.snowfence.reporting.tables;

import dev.snowfence.events.PollSettled;
import dev.snowfence.events.Source;
import dev.snowfence.events.SourceProblem;
import dev.snowfence.events.SourceRead;
import dev.snowfence.events.Writer;
import dev.snowfence.reporting.database.DatabaseSession;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps what is useful of the polls: which settled lately, and how each source is doing. */
final class PollTables {
  /** Hours of heartbeats, where whoever waits for a poll looks many times a second. */
  private static final int STEPS_KEPT = 10_000;

  private static final TableMapping<LogRecord<PollSettled>> SETTLED =
      LogRecord.<PollSettled>table("settled_polls")
          .with("poll", step -> step.value().getOrigin().getPoll())
          .with("usage_partition", step -> step.value().getPartition());

  private static final TableMapping<SourceState> SOURCES =
      new TableMapping<SourceState>("sources", "account, source")
          .with("account", SourceState::account)
          .with("source", SourceState::source)
          .with("polled_at_ms", SourceState::polledAt)
          .with("read_at_ms", SourceState::readAt)
          .with("read_to_ms", SourceState::readTo)
          .with("problem", SourceState::problem)
          .with("problem_since_ms", SourceState::problemSince);

  private PollTables() {}

  static void apply(DatabaseSession session, List<MirroredRecord<PollSettled>> changes) {
    List<LogRecord<PollSettled>> steps = LogRecord.of(changes);
    session.update(
        "DELETE FROM settled_polls WHERE step < ?", changes.get(0).offset() - STEPS_KEPT);
    SETTLED.upsert(session, steps);

    List<SourceState> history = new ArrayList<>(SourceState.readAll(session));
    steps.stream()
        .map(LogRecord::value)
        .filter(poll -> poll.getOrigin().getWriter() != Writer.IMPORT)
        .forEach(poll -> history.addAll(news(poll)));
    Map<Map.Entry<String, Source>, SourceState> states = new HashMap<>();
    for (SourceState state : history) {
      states.merge(Map.entry(state.account(), state.source()), state, SourceState::with);
    }
    SOURCES.upsert(session, states.values());
  }

  private static List<SourceState> news(PollSettled poll) {
    Instant at = poll.getOrigin().getObservedAt();
    List<SourceState> news = new ArrayList<>();
    for (Source source : Source.values()) {
      Instant readTo =
          poll.getReads().stream()
              .filter(read -> read.getSource() == source)
              .map(SourceRead::getTo)
              .max(Comparator.naturalOrder())
              .orElse(null);
      String problem =
          poll.getProblems().stream()
              .filter(one -> one.getSource() == source)
              .map(SourceProblem::getMessage)
              .findFirst()
              .orElse(null);
      if (readTo != null || problem != null) {
        Instant readAt = readTo == null ? null : at;
        Instant since = problem == null ? null : at;
        news.add(new SourceState(poll.getAccount(), source, at, readAt, readTo, problem, since));
      }
    }
    return news;
  }
}
