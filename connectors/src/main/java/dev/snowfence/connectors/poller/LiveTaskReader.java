package dev.snowfence.connectors.poller;

import com.google.common.collect.Comparators;
import dev.snowfence.connectors.snowflake.RowSource;
import dev.snowfence.connectors.snowflake.ScheduledObject;
import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.connectors.snowflake.TaskRun;
import dev.snowfence.core.rows.UsageFact;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.Source;
import dev.snowfence.events.TaskRunRow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Names the tasks behind the queries that a live poll has sighted. A run that the role cannot see
 * in full is left to the view.
 */
final class LiveTaskReader {
  /** The function goes by the time at which a run was due, and a run may wait. */
  private static final Duration LONGEST_WAIT = Duration.ofHours(1);

  private final RowSource session;

  /** A task with EXECUTE AS USER looks like a person, so any query may then be a task's. */
  private boolean accountHasTasks;

  LiveTaskReader(RowSource session) {
    this.session = session;
  }

  /** Takes each new or revised row of a view. */
  void notice(UsageFact fact) {
    accountHasTasks |= fact.value() instanceof TaskRunRow;
  }

  void read(Poll poll, Collection<QueryRow> sighted, Instant now) {
    List<QueryRow> candidates = sighted.stream().filter(this::mayBeOfTask).toList();
    if (candidates.isEmpty()) {
      return;
    }
    Set<String> ids = candidates.stream().map(QueryRow::getQueryId).collect(Collectors.toSet());
    Instant first = candidates.stream().map(QueryRow::getStartedAt).reduce(now, Comparators::min);
    List<UsageFact> facts = new ArrayList<>();
    try {
      session.query(
          TaskRun.sql(first.minus(LONGEST_WAIT), now, ""),
          List.of(),
          row -> {
            TaskRun run = new TaskRun(row);
            if (ids.contains(run.queryId()) && !run.path().contains("")) {
              facts.add(
                  new UsageFact(
                      "", new TaskRunRow(run.queryId(), Identifiers.write(run.path()), now)));
            }
          });
    } catch (SnowflakeException e) {
      poll.problem(Source.TASK_HISTORY, "Running tasks will be named late: " + e.getMessage());
    }
    poll.publish(facts);
  }

  private boolean mayBeOfTask(QueryRow query) {
    return query.getLabels().getDynamicTable() == null
        && (accountHasTasks || ScheduledObject.SYSTEM.equals(query.getLabels().getUser()));
  }
}
