package dev.snowfence.service.doctor;

import static java.util.Objects.requireNonNull;

import dev.snowfence.connectors.actions.ActuatorGrant;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.connectors.snowflakesink.SnowflakeSink;
import dev.snowfence.core.snowflake.Identifiers;
import java.util.ArrayList;
import java.util.List;

/** Checks the users that touch tables, by looking their grants up. It wakes no warehouse. */
record SinkAndParityGrantsCheck(Checklist list) {
  /** Which tables it will read is not known until it is run. */
  void parity(SnowflakeLogin login) {
    list.heading("Parity");
    check(login, "run statements on " + login.warehouse(), List.of());
  }

  void sink(SnowflakeSink.Settings sink) {
    list.heading("Sink to Snowflake");
    String schema = "SCHEMA " + Identifiers.quote(sink.schema());
    check(
        sink.signIn(),
        "write tables in " + Identifiers.write(sink.schema()),
        List.of(
            new ActuatorGrant("USAGE", "DATABASE " + Identifiers.quote(sink.schema().get(0))),
            new ActuatorGrant("USAGE", schema),
            new ActuatorGrant("CREATE TABLE", schema)));
  }

  private void check(SnowflakeLogin login, String work, List<ActuatorGrant> besidesWarehouse) {
    List<ActuatorGrant> needed = new ArrayList<>(besidesWarehouse);
    needed.add(0, ActuatorGrant.toUse(Identifiers.resolve(requireNonNull(login.warehouse()))));
    SignedInChecks.run(
        login,
        list,
        (session, role) -> {
          List<String> lacking = new RolePrivileges(session, role).lacking(needed);
          if (lacking.isEmpty()) {
            list.ok("Can " + work + ".");
          } else {
            list.fail("Cannot " + work + ".", lacking);
          }
        });
  }
}
