package dev.snowfence.service.doctor;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.snowfence.connectors.actions.ActuatorGrant;
import dev.snowfence.connectors.actions.ArmingSettings;
import dev.snowfence.connectors.actions.GrantScript;
import dev.snowfence.connectors.actions.ScheduledWorkGrants;
import dev.snowfence.connectors.actions.WarehousePermission;
import dev.snowfence.connectors.snowflake.ShownWarehouse;
import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.connectors.snowflake.SnowflakeSession;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.service.config.AccountSection;
import dev.snowfence.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks the actuator's grants by looking them up. It tries no action. */
record ActuatorCheck(AccountSection account, ReaderVisibleObjects seen, Checklist list) {

  void run() {
    account.actuator().login().ifPresent(login -> SignedInChecks.run(login, list, this::check));
    Set<String> unlisted = Sets.difference(seen.warehouses(), arming().warehouses().keySet());
    if (arming().warehouses().isEmpty() && arming().tasks().isEmpty()) {
      list.note("Everything is in dry run, so nothing will be stopped.");
    }
    if (!unlisted.isEmpty()) {
      list.note(
          "Cannot control %s. For the grants that one needs, list it under actuator.warehouses."
              .formatted(String.join(", ", unlisted)));
    }
  }

  private void check(SnowflakeSession session, String role) throws SnowflakeException {
    RolePrivileges privileges = new RolePrivileges(session, role);
    String polling =
        Identifiers.resolve(requireNonNull(account.reader().orElseThrow().warehouse()));
    arming()
        .tasks()
        .forEach(
            (name, mode) -> {
              List<ActuatorGrant> needed = new ArrayList<>(List.of(ActuatorGrant.toUse(polling)));
              needed.addAll(ActuatorGrant.toOperate("TASK", Identifiers.path(name)));
              report(name, WarehousePermission.of(mode), privileges.lacking(needed));
            });
    List<ShownWarehouse> shown = session.warehouses();
    arming().suspendIdle().forEach((name, mode) -> checkSuspendIdle(name, mode, shown, privileges));
    for (ShownWarehouse warehouse : shown) {
      List<String> lacking = privileges.lacking(ActuatorGrant.onWarehouse(warehouse.name(), true));
      if (warehouse.accelerates()
          && arming().warehouses().containsKey(warehouse.name())
          && !lacking.isEmpty()) {
        list.warn("Cannot turn off query acceleration on %s.".formatted(warehouse.name()), lacking);
      }
    }
    for (Map.Entry<String, WarehousePermission> entry : arming().warehouses().entrySet()) {
      String name = entry.getKey();
      List<ActuatorGrant> needed = new ArrayList<>(List.of(ActuatorGrant.toUse(polling)));
      needed.addAll(ActuatorGrant.onWarehouse(name, entry.getValue().mayHold()));
      report(name, entry.getValue(), privileges.lacking(needed));
      for (String table : seen.dynamicTables().get(name)) {
        List<String> lacking =
            privileges.lacking(ActuatorGrant.onDynamicTable(Identifiers.path(table)));
        if (!lacking.isEmpty()) {
          list.warn(
              "Cannot suspend the dynamic table %s, which refreshes on %s.".formatted(table, name),
              lacking);
        }
      }
      boolean mayHold = entry.getValue().mayHold();
      ScheduledWorkGrants.of(name, mayHold, session, signIn())
          .ifPresentOrElse(
              needs -> reportScheduledWork(name, mayHold, needs, privileges, role),
              () -> list.note("The tasks on %s could not be checked.".formatted(name)));
    }
  }

  private void checkSuspendIdle(
      String name,
      WarehousePermission.Mode mode,
      List<ShownWarehouse> shown,
      RolePrivileges privileges) {
    List<String> lacking = privileges.lacking(ActuatorGrant.onWarehouse(name, false));
    String what = "suspend %s early, whose mode is %s.".formatted(name, Text.word(mode));
    if (shown.stream()
        .anyMatch(
            one ->
                one.name().equals(name)
                    && (one.isAdaptive() || one.isInteractive() || !one.resumesItself()))) {
      list.note(
          "%s is adaptive, interactive or without auto-resume, so it is never suspended early."
              .formatted(name));
    } else if (lacking.isEmpty()) {
      list.ok("Can " + what);
    } else if (mode == WarehousePermission.Mode.DRY_RUN) {
      list.warn("Cannot " + what, lacking);
    } else {
      list.fail("Cannot " + what, lacking);
    }
  }

  private void reportScheduledWork(
      String warehouse,
      boolean mayHold,
      ScheduledWorkGrants needs,
      RolePrivileges privileges,
      String role) {
    List<String> lacking = privileges.lacking(needs.onTasks());
    if (!lacking.isEmpty()) {
      list.warn("Cannot cancel or resume some tasks that need %s.".formatted(warehouse), lacking);
    }
    if (!needs.hiddenOwners().isEmpty()) {
      List<String> on = List.of(warehouse);
      String script =
          GrantScript.onTasks(on, role)
              + (mayHold ? "\n" + GrantScript.onDynamicTables(on, role) : "");
      list.warn(
          "Cannot see the scheduled work that the role %s runs on %s, to cancel or resume it."
              .formatted(String.join(" and ", needs.hiddenOwners()), warehouse),
          script.lines().toList());
    }
  }

  private SnowflakeLogin signIn() {
    return account.actuator().login().orElseThrow();
  }

  private void report(String warehouse, WarehousePermission permission, List<String> lacking) {
    String mode = Text.word(permission.mode());
    if (lacking.isEmpty()) {
      list.ok("Can control %s, whose mode is %s.".formatted(warehouse, mode));
    } else if (permission.mode() == WarehousePermission.Mode.DRY_RUN) {
      list.warn("Cannot control %s. Before you arm it:".formatted(warehouse), lacking);
    } else {
      list.fail("Cannot control %s, whose mode is %s.".formatted(warehouse, mode), lacking);
    }
  }

  private ArmingSettings arming() {
    return account.actuator().arming();
  }
}
