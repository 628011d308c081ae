package dev.snowfence.connectors.actions.tasks;

import static java.util.Objects.requireNonNull;

import dev.snowfence.connectors.actions.ActionPlan;
import dev.snowfence.connectors.actions.ActionRefusedException;
import dev.snowfence.connectors.actions.ActuatorGrant;
import dev.snowfence.connectors.actions.ActuatorSnowflakeClient;
import dev.snowfence.connectors.actions.ScheduledObjectResumption;
import dev.snowfence.connectors.actions.SnowflakeAction;
import dev.snowfence.connectors.snowflake.ShownTask;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.events.ActionRecord;
import java.util.List;

/**
 * Resumes the root task that an action suspended.
 *
 * @param asked by a person, rather than by the deadline
 */
public record TaskResumption(ActionRecord action, boolean asked) implements SnowflakeAction {
  private List<String> root() {
    return Identifiers.path(requireNonNull(requireNonNull(action.getEarlier()).getRootTask()));
  }

  @Override
  public List<ActuatorGrant> grants() {
    return VisibleTasks.grants(root());
  }

  @Override
  public ActionPlan plan(ActuatorSnowflakeClient live) throws ActionRefusedException {
    ShownTask task = VisibleTasks.read(live).named(root()).orElse(null);
    List<String> resume = List.of(VisibleTasks.alter(root(), "RESUME"));
    return new ScheduledObjectResumption(action, asked)
        .plan(
            "task",
            task,
            task == null || task.wasSuspendedByUser()
                ? ActionPlan.of("Resumed %s.".formatted(Identifiers.write(root())), resume)
                : ActionPlan.nothing("Left as it is: Snowflake has suspended it since.")
                    .leaving(resume));
  }
}
