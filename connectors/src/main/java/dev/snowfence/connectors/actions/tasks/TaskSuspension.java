package dev.snowfence.connectors.actions.tasks;

import static dev.snowfence.connectors.actions.ActuatorSnowflakeClient.LATELY;
import static dev.snowfence.connectors.actions.VisibleDynamicTables.RETENTION_MARGIN;
import static dev.snowfence.connectors.actions.VisibleDynamicTables.SHORTEST_PAUSE;
import static dev.snowfence.connectors.actions.VisibleDynamicTables.SHORTEST_RETENTION;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import dev.snowfence.connectors.actions.ActionPlan;
import dev.snowfence.connectors.actions.ActionRefusedException;
import dev.snowfence.connectors.actions.ActuatorGrant;
import dev.snowfence.connectors.actions.ActuatorSnowflakeClient;
import dev.snowfence.connectors.actions.ArmingSettings;
import dev.snowfence.connectors.actions.SnowflakeAction;
import dev.snowfence.connectors.actions.WarehousePermission.Mode;
import dev.snowfence.connectors.snowflake.ScheduledObject;
import dev.snowfence.connectors.snowflake.ShownTask;
import dev.snowfence.connectors.snowflake.TaskRun;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.events.Command;
import dev.snowfence.events.EarlierSettings;
import dev.snowfence.text.Text;
import dev.snowfence.topics.ActionDeadlines;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Suspends the root of a task's graph. A child cannot be suspended while its root runs, and the
 * graph would carry on as if it had succeeded.
 */
public record TaskSuspension(Command command, ArmingSettings arming, Instant now)
    implements SnowflakeAction.Commanded {
  private static final Duration HOUR = Duration.ofHours(1);

  public static List<String> pathIn(Command command) {
    return Identifiers.path(Strings.nullToEmpty(command.getLabels().getTask()));
  }

  @Override
  public String target() {
    return Identifiers.write(pathIn(command));
  }

  @Override
  public List<String> statements() {
    return List.of(VisibleTasks.alter(pathIn(command), "SUSPEND"));
  }

  @Override
  public List<ActuatorGrant> grants() {
    return VisibleTasks.grants(pathIn(command));
  }

  @Override
  public List<ActuatorGrant> grants(ActionPlan plan) {
    String root = plan.earlier() == null ? null : plan.earlier().getRootTask();
    return root == null ? grants() : VisibleTasks.grants(Identifiers.path(root));
  }

  @Override
  public ActionPlan plan(ActuatorSnowflakeClient live) throws ActionRefusedException {
    VisibleTasks tasks = VisibleTasks.read(live);
    ShownTask task =
        tasks
            .named(pathIn(command))
            .orElseThrow(
                () ->
                    ActionRefusedException.failure(
                        "There is no task %s, or the actuator cannot see it. %s"
                            .formatted(target(), live.advice(grants()))));
    checkClaim(task);
    Instant dayAgo = now.minus(SHORTEST_RETENTION);
    List<TaskRun> runs = tasks.runsOf(task, dayAgo, now);
    checkGoingOn(task, runs);
    String rootId =
        runs.stream().max(Comparator.comparing(TaskRun::scheduledAt)).orElseThrow().rootId();
    if (rootId.isEmpty()) {
      throw ActionRefusedException.failure(
          "The task belongs to a TASK GRAPH object, which only ALTER TASK GRAPH ... SUSPEND stops.");
    }
    ShownTask root =
        tasks
            .withId(rootId)
            .orElseThrow(
                () ->
                    ActionRefusedException.failure(
                        "The actuator cannot see the root of the task's graph. Its role needs OPERATE on that task too."));
    if (root.isSuspended()) {
      return ActionPlan.nothing("Already suspended.");
    }
    List<TaskRun> graph = tasks.runsOfGraph(root, dayAgo, now);
    List<ShownTask> stopped =
        Stream.concat(Stream.of(root.path(), task.path()), graph.stream().map(TaskRun::path))
            .distinct()
            .flatMap(path -> tasks.named(path).stream())
            .toList();
    for (ShownTask each : stopped) {
      arming.protection().check(each);
      checkArmed(each, root);
    }
    return ActionPlan.lasting(
        "No further run of %s starts. One that has begun finishes."
            .formatted(stopped.stream().map(ShownTask::name).collect(joining(", "))),
        List.of(VisibleTasks.alter(root.path(), "SUSPEND")),
        EarlierSettings.newBuilder()
            .setCreatedOn(root.createdOn())
            .setRootTask(root.name())
            .build(),
        mustResumeBy(root, graph));
  }

  private void checkClaim(ShownTask task) throws ActionRefusedException {
    String warehouse = task.warehouses().stream().findFirst().orElse("");
    if (!warehouse.equals(command.getWarehouse())) {
      throw ActionRefusedException.refusal(
          "The task runs on %s, which the command is not for."
              .formatted(warehouse.isEmpty() ? "serverless compute" : warehouse));
    }
    if (!command.getUsers().stream()
        .allMatch(List.of(ScheduledObject.SYSTEM, task.user())::contains)) {
      throw ActionRefusedException.refusal("The costly statements did not run as the task's user.");
    }
  }

  /** The whole graph stops, so each of its tasks must be armed as far as the culprit is. */
  private void checkArmed(ShownTask task, ShownTask root) throws ActionRefusedException {
    String warehouse = task.warehouses().stream().findFirst().orElse("");
    Mode mode =
        warehouse.isEmpty()
            ? Comparators.max(arming.modeOfTask(task.name()), arming.modeOfTask(root.name()))
            : arming.permit(warehouse).mode();
    if (mode.compareTo(arming.permit(command).mode()) < 0) {
      throw ActionRefusedException.refusal(
          "It would hold up %s, and the mode of %s is %s."
              .formatted(
                  task.name(),
                  warehouse.isEmpty() ? "that serverless task" : "its warehouse " + warehouse,
                  Text.word(mode)));
    }
  }

  /**
   * Its owner may have put it right since the evidence, which for a serverless task is hours old.
   */
  private void checkGoingOn(ShownTask task, List<TaskRun> runs) throws ActionRefusedException {
    Instant evidence = command.getEvidenceAt();
    double then = busyShare(runs.stream(), evidence.minus(HOUR), evidence);
    double lately =
        busyShare(runs.stream().filter(run -> !run.wasAskedFor()), now.minus(LATELY), now);
    if (lately == 0 || lately * 2 < then) {
      throw ActionRefusedException.refusal(
          "Its schedule now keeps the task under half as busy as it was, so a suspension would not stop the waste.");
    }
    if (task.wasChangedAfter(evidence)) {
      throw ActionRefusedException.refusal(
          "The task has been changed since the waste was last seen, at %s.".formatted(evidence));
    }
  }

  private static double busyShare(Stream<TaskRun> runs, Instant from, Instant to) {
    return (double) runs.mapToLong(run -> run.busyBetween(from, to).toMillis()).sum()
        / Duration.between(from, to).toMillis();
  }

  /**
   * The role cannot see streams, so each task is taken to read one that goes stale a day after its
   * last good run. Resuming restarts the schedule, so the next run may be a whole interval later.
   */
  private Instant mustResumeBy(ShownTask root, List<TaskRun> graph) throws ActionRefusedException {
    Map<List<String>, Instant> lastGood = new HashMap<>();
    graph.stream()
        .filter(TaskRun::keptStreamsFresh)
        .forEach(run -> lastGood.merge(run.path(), run.scheduledAt(), Comparators::max));
    Instant stale =
        lastGood.values().stream().reduce(now, Comparators::min).plus(SHORTEST_RETENTION);
    Instant deadline =
        Comparators.min(
            now.plus(ActionDeadlines.LONGEST_TABLE_ACTION),
            stale.minus(RETENTION_MARGIN).minus(interval(root, graph)));
    if (deadline.isBefore(now.plus(SHORTEST_PAUSE))) {
      throw ActionRefusedException.failure(
          "It runs too seldom to be suspended safely: a stream that it reads could go stale at %s."
              .formatted(stale));
    }
    return deadline;
  }

  /** Between the root's last two runs. A day if it has had fewer in one. */
  private static Duration interval(ShownTask root, List<TaskRun> graph) {
    List<Instant> latest =
        graph.stream()
            .filter(run -> run.path().equals(root.path()))
            .map(TaskRun::scheduledAt)
            .collect(Comparators.greatest(2, Comparator.<Instant>naturalOrder()));
    return latest.size() < 2 ? SHORTEST_RETENTION : Duration.between(latest.get(1), latest.get(0));
  }
}
