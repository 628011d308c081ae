package dev.snowfence.connectors.actions.dynamictables;

import dev.snowfence.connectors.actions.ActionPlan;
import dev.snowfence.connectors.actions.ActionRefusedException;
import dev.snowfence.connectors.actions.ActuatorGrant;
import dev.snowfence.connectors.actions.ActuatorSnowflakeClient;
import dev.snowfence.connectors.actions.ScheduledObjectResumption;
import dev.snowfence.connectors.actions.SnowflakeAction;
import dev.snowfence.connectors.actions.VisibleDynamicTables;
import dev.snowfence.connectors.snowflake.ShownDynamicTable;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.events.ActionRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Resumes a table that an action suspended, unless someone has changed it since.
 *
 * @param asked by a person, rather than by the deadline
 */
public record DynamicTableResumption(ActionRecord action, boolean asked, Instant now)
    implements SnowflakeAction {
  private List<String> path() {
    return Identifiers.path(action.getTarget());
  }

  @Override
  public List<ActuatorGrant> grants() {
    return ActuatorGrant.onDynamicTable(path());
  }

  @Override
  public ActionPlan plan(ActuatorSnowflakeClient live) throws ActionRefusedException {
    List<String> resume = List.of(VisibleDynamicTables.alter(path(), "RESUME"));
    ShownDynamicTable table = VisibleDynamicTables.read(live).shown().get(path());
    String overdue =
        now.isAfter(action.getAt().plus(Duration.ofDays(1)))
            ? " It was suspended for over a day: if its next refresh fails with 002841, recreate it."
            : "";
    return new ScheduledObjectResumption(action, asked)
        .plan(
            "table",
            table,
            ActionPlan.of(
                "Resumed the table, and with it those that it had stopped." + overdue, resume));
  }
}
