package dev.snowfence.connectors.actions;

import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.events.LagChange;
import java.util.List;
import java.util.stream.Stream;

/**
 * A privilege that a role needs. The static methods list all of the actuator's.
 *
 * @param on the object, as GRANT writes it
 */
public record ActuatorGrant(String privilege, String on) {
  /** To run statements there, as the look before acting does. Warehouses go by exact names. */
  public static ActuatorGrant toUse(String name) {
    return new ActuatorGrant("USAGE", warehouse(name));
  }

  /**
   * OPERATE suspends it, shows its queries, and cancels all but a task's. MODIFY turns its
   * auto-resume or query acceleration off.
   */
  public static List<ActuatorGrant> onWarehouse(String name, boolean mayModify) {
    ActuatorGrant operate = new ActuatorGrant("OPERATE", warehouse(name));
    return mayModify
        ? List.of(operate, new ActuatorGrant("MODIFY", warehouse(name)))
        : List.of(operate);
  }

  /** To suspend a table or change its lag. The tables that read it need all but OPERATE. */
  public static List<ActuatorGrant> onDynamicTable(List<String> path) {
    return Stream.concat(
            toOperate("DYNAMIC TABLE", path).stream(), Stream.of(toMonitorDynamicTable(path)))
        .toList();
  }

  static ActuatorGrant toMonitorDynamicTable(List<String> path) {
    return new ActuatorGrant("MONITOR", "DYNAMIC TABLE " + Identifiers.quote(path));
  }

  public static List<ActuatorGrant> toChangeLags(List<LagChange> changes) {
    return changes.stream()
        .flatMap(lag -> onDynamicTable(Identifiers.path(lag.getDynamicTable())).stream())
        .distinct()
        .toList();
  }

  /** To suspend or resume a task or dynamic table, and to cancel a task's queries. */
  public static List<ActuatorGrant> toOperate(String kind, List<String> path) {
    return List.of(
        new ActuatorGrant("USAGE", "DATABASE " + Identifiers.quote(path.get(0))),
        new ActuatorGrant("USAGE", "SCHEMA " + Identifiers.quote(path.subList(0, 2))),
        new ActuatorGrant("OPERATE", kind + " " + Identifiers.quote(path)));
  }

  /** The role is written as in SQL. */
  public String statement(String role) {
    return "GRANT %s ON %s TO ROLE %s;".formatted(privilege, on, role);
  }

  private static String warehouse(String name) {
    return "WAREHOUSE " + Identifiers.quote(name);
  }
}
