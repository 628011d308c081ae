package dev.snowfence.connectors.actions;

import dev.snowfence.connectors.snowflake.ShownTask;
import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.connectors.snowflake.SnowflakeSession;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the actuator's role needs in order to cancel and resume the scheduled work on a warehouse.
 *
 * @param onTasks the grants for the tasks that it knows of
 * @param hiddenOwners the roles whose work has run there lately, though it sees none of theirs
 */
public record ScheduledWorkGrants(List<ActuatorGrant> onTasks, List<String> hiddenOwners) {

  /**
   * Empty if Snowflake does not show it.
   *
   * @param mayHold dynamic tables count only then, as a refresh is cancelled with no grant on them
   */
  public static Optional<ScheduledWorkGrants> of(
      String warehouse, boolean mayHold, SnowflakeSession session, SnowflakeLogin signIn)
      throws SnowflakeException {
    ActuatorSnowflakeClient live = new ActuatorSnowflakeClient(session, signIn);
    Instant since = session.now().minus(ActuatorSnowflakeClient.LONGEST_REACH);
    try {
      ScheduledWork work = ScheduledWork.on(warehouse, VisibleDynamicTables.read(live));
      List<ActuatorSnowflakeClient.Query> runs =
          live.queries(warehouse, since).rows().stream()
              .filter(query -> mayHold || !query.isRefresh())
              .toList();
      return Optional.of(
          new ScheduledWorkGrants(
              Stream.concat(work.tasks().stream().map(ShownTask::path), work.hiddenTasks().stream())
                  .flatMap(path -> ActuatorGrant.toOperate("TASK", path).stream())
                  .distinct()
                  .toList(),
              work.hiddenOwners(runs, 1)));
    } catch (ActionRefusedException unreadable) {
      return Optional.empty();
    }
  }
}
