package dev.snowfence.core.runs;

import static java.util.Objects.requireNonNullElse;

import dev.snowfence.events.Labels;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.WorkloadKind;
import org.jspecify.annotations.Nullable;

/**
 * The labels of a Snowflake task's queries. Its kind is that of any scheduler's task, so that every
 * release can read them. No tag or comment can give this workload.
 */
public final class TaskLabels {
  private static final String PREFIX = "snowflake_task:";

  private TaskLabels() {}

  /** The task is its full name, as it is written in SQL. */
  public static Labels of(String task, Labels own) {
    return Labels.newBuilder(own)
        .setWorkloadKind(WorkloadKind.DAG_TASK)
        .setWorkload(PREFIX + task)
        .setWorkloadName(task)
        .setTask(task)
        .build();
  }

  /**
   * A task's runs may follow each other with no pause. A procedure's statements share a session.
   */
  public static String invocation(QueryRow row) {
    return requireNonNullElse(row.getSessionId(), row.getQueryId());
  }

  public static boolean isTask(Labels labels) {
    String workload = labels.getWorkload();
    return workload != null && workload.startsWith(PREFIX);
  }

  /** The workload that a task's query had until its task was known. */
  public static @Nullable String ownWorkload(Labels labels) {
    if (labels.getTag() != null) {
      return "tag:" + labels.getTag();
    }
    return labels.getUser() == null ? null : "user:" + labels.getUser();
  }
}
