package dev.snowfence.connectors.actions;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import dev.snowfence.connectors.snowflake.ScheduledObject;
import dev.snowfence.connectors.snowflake.ShownDynamicTable;
import dev.snowfence.connectors.snowflake.ShownTask;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.EarlierSettings;
import dev.snowfence.topics.ActionDeadlines;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the dynamic tables and tasks that suspended themselves because a hold made them fail. None
 * resumes by itself. What cannot be read here is left to a person, and never delays the release.
 */
final class AutoSuspendedObjectFinder {
  private static final String BY_ERRORS = "SUSPENDED_DUE_TO_ERRORS";

  /** Fewer runs than this suspend neither a table nor, by default, a task. */
  private static final int LEAST_FAILURES = 5;

  private static final List<String> LOOK_BY_HAND =
      List.of("SHOW DYNAMIC TABLES IN ACCOUNT", "SHOW TASKS IN ACCOUNT");

  private final ActionRecord hold;
  private final EarlierSettings earlier;
  private final ActuatorSnowflakeClient live;
  private final Instant now;
  private final Instant heldUntil;
  private final List<String> notes = new ArrayList<>();
  private final List<ActionPlan.Attempt> resumes = new ArrayList<>();
  private final List<String> leftToDo = new ArrayList<>();

  /**
   * Nothing tells when a hold was lifted by hand, so it is taken to have lasted to its deadline.
   */
  AutoSuspendedObjectFinder(
      ActionRecord hold, boolean stillHeld, ActuatorSnowflakeClient live, Instant now) {
    this.hold = hold;
    this.earlier = requireNonNull(hold.getEarlier());
    this.live = live;
    this.now = now;
    heldUntil = stillHeld ? Instant.MAX : ActionDeadlines.of(hold).orElseThrow();
  }

  ActionPlan plan() {
    try {
      ScheduledWork work = ScheduledWork.on(hold.getTarget(), VisibleDynamicTables.read(live));
      recoverTables(work.tables());
      for (ShownTask task : work.tasks()) {
        if (hasStopped(task, earlier.getActiveTasks())) {
          recover(task, task.row().shown("LAST_SUSPENDED_REASON"));
        }
      }
      nameHidden(work);
    } catch (ActionRefusedException unreadable) {
      notes.add("Its dynamic tables and tasks were not checked. " + unreadable.getMessage());
      ask("DYNAMIC TABLE", earlier.getActiveDynamicTables().stream());
      ask("TASK", earlier.getActiveTasks().stream());
      leftToDo.addAll(LOOK_BY_HAND);
    }
    notes.add("Dynamic tables and tasks that the actuator cannot see were not checked.");
    return new ActionPlan(String.join(" ", notes), List.of(), resumes, leftToDo, null, null);
  }

  /** The time covers what was started during the hold, and a hold that recorded nothing. */
  private boolean hasStopped(ScheduledObject object, List<String> activeBefore) {
    Instant since = object.lastSuspendedOn();
    return object.isSuspended()
        && (activeBefore.contains(object.name()) || (since != null && since.isAfter(hold.getAt())));
  }

  private void recoverTables(List<ShownDynamicTable> tables) {
    Map<List<String>, ShownDynamicTable> stopped =
        Maps.uniqueIndex(
            tables.stream().filter(t -> hasStopped(t, earlier.getActiveDynamicTables())).toList(),
            ShownDynamicTable::path);
    if (stopped.isEmpty()) {
      return;
    }
    try {
      DynamicTableGraph graph = new DynamicTableGraph(live);
      for (List<String> path : graph.upstreamFirst(stopped.keySet())) {
        recover(requireNonNull(stopped.get(path)), graph.whySuspended(path));
      }
    } catch (ActionRefusedException unreadable) {
      notes.add(unreadable.getMessage());
      stopped.values().forEach(table -> recover(table, null));
    }
  }

  /** A table that only follows a suspended one upstream is resumed with that one. */
  private void recover(ScheduledObject object, @Nullable String reason) {
    Instant since = object.lastSuspendedOn();
    boolean byErrors = BY_ERRORS.equals(reason);
    if (byErrors && (since == null || !since.isAfter(heldUntil))) {
      resumes.add(
          new ActionPlan.Attempt(
              resume(object.kind(), object.path()),
              "Resumed %s, which had suspended itself.".formatted(object.name()),
              "%s has suspended itself, and could not be resumed:".formatted(object.name()),
              ActuatorGrant.toOperate(object.kind(), object.path())));
    } else if (byErrors || reason == null) {
      ask(object.kind(), Stream.of(object.name()));
    } else if (!reason.startsWith("UPSTREAM")) {
      notes.add("Left %s suspended: Snowflake's reason is %s.".formatted(object.name(), reason));
    }
  }

  private void nameHidden(ScheduledWork work) {
    List<String> seen = work.all().stream().map(ScheduledObject::name).toList();
    ask(
        "DYNAMIC TABLE",
        earlier.getActiveDynamicTables().stream().filter(name -> !seen.contains(name)));
    ask(
        "TASK",
        Stream.concat(
                earlier.getActiveTasks().stream().filter(name -> !seen.contains(name)),
                work.hiddenTasks().stream().map(Identifiers::write))
            .distinct());
    // Snowflake may not list the runs that it turned away, so as long a time before counts too.
    Instant from = hold.getAt().minus(Duration.between(hold.getAt(), now));
    try {
      List<ActuatorSnowflakeClient.Query> queries =
          live.queries(
                  hold.getTarget(),
                  Comparators.max(from, now.minus(ActuatorSnowflakeClient.LONGEST_REACH)))
              .rows();
      List<String> roles = work.hiddenOwners(queries, LEAST_FAILURES);
      if (!roles.isEmpty()) {
        notes.add(
            "Tasks or dynamic tables of the role %s run here, which the actuator cannot see. They may have suspended themselves."
                .formatted(String.join(" and ", roles)));
        leftToDo.addAll(LOOK_BY_HAND);
      }
    } catch (ActionRefusedException unreadable) {
      notes.add(unreadable.getMessage());
      leftToDo.addAll(LOOK_BY_HAND);
    }
  }

  private void ask(String kind, Stream<String> names) {
    List<String> doubtful = names.toList();
    if (!doubtful.isEmpty()) {
      notes.add(
          "The actuator cannot tell whether the hold stopped %s. Resume what no person suspended."
              .formatted(String.join(", ", doubtful)));
      doubtful.forEach(name -> leftToDo.add(resume(kind, Identifiers.path(name))));
    }
  }

  private static String resume(String kind, List<String> path) {
    return "ALTER %s %s RESUME".formatted(kind, Identifiers.quote(path));
  }
}
