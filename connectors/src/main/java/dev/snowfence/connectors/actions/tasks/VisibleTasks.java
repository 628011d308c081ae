package dev.snowfence.connectors.actions.tasks;

import dev.snowfence.connectors.actions.ActionRefusedException;
import dev.snowfence.connectors.actions.ActuatorGrant;
import dev.snowfence.connectors.actions.ActuatorSnowflakeClient;
import dev.snowfence.connectors.snowflake.ShownTask;
import dev.snowfence.connectors.snowflake.TaskRun;
import dev.snowfence.core.snowflake.Identifiers;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The tasks that the actuator's role can see, and their runs. */
record VisibleTasks(ActuatorSnowflakeClient live, List<ShownTask> shown) {
  static VisibleTasks read(ActuatorSnowflakeClient live) throws ActionRefusedException {
    return new VisibleTasks(
        live, live.rows("SHOW TASKS IN ACCOUNT").stream().map(ShownTask::new).toList());
  }

  static String alter(List<String> path, String change) {
    return "ALTER TASK " + Identifiers.quote(path) + " " + change;
  }

  static List<ActuatorGrant> grants(List<String> path) {
    return ActuatorGrant.toOperate("TASK", path);
  }

  Optional<ShownTask> named(List<String> path) {
    return shown.stream().filter(task -> task.path().equals(path)).findAny();
  }

  Optional<ShownTask> withId(String id) {
    return shown.stream().filter(task -> task.id().equals(id)).findAny();
  }

  /** The function takes a bare name, whatever its case and schema. */
  List<TaskRun> runsOf(ShownTask task, Instant since, Instant now) throws ActionRefusedException {
    return runs("TASK_NAME", task.path().get(2), since, now).stream()
        .filter(run -> run.path().equals(task.path()))
        .toList();
  }

  List<TaskRun> runsOfGraph(ShownTask root, Instant since, Instant now)
      throws ActionRefusedException {
    return runs("ROOT_TASK_ID", root.id(), since, now);
  }

  /** Less those that are still to come. */
  private List<TaskRun> runs(String argument, String value, Instant since, Instant now)
      throws ActionRefusedException {
    return live
        .rows(TaskRun.sql(since, now, ", %s => %s".formatted(argument, Identifiers.literal(value))))
        .stream()
        .map(TaskRun::new)
        .filter(run -> !run.scheduledAt().isAfter(now))
        .toList();
  }
}
