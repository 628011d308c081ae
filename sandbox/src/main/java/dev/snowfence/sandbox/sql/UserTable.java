package dev.snowfence.sandbox.sql;

import dev.snowfence.sandbox.access.Securable;
import dev.snowfence.sandbox.session.SimulatedSession;
import java.util.List;

/** The full name of a user's table, which need not exist. */
record UserTable(String database, String schema, String name) {
  static UserTable at(List<String> path, SimulatedSession session) {
    List<String> full = session.qualify(path);
    return new UserTable(full.get(0), full.get(1), full.get(2));
  }

  Securable securable() {
    return Securable.Kind.TABLE.named(String.join(".", database, schema, name));
  }

  /** Its schema, which the role must be able to reach. */
  Securable reach(SimulatedSession session) {
    Securable container = Securable.Kind.SCHEMA.named(database + "." + schema);
    session.rights().require("USAGE", Securable.Kind.DATABASE.named(database));
    session.rights().require("USAGE", container);
    return container;
  }

  void require(String privilege, SimulatedSession session) {
    var unused = reach(session);
    session.rights().require(privilege, securable());
  }

  String engineSchema() {
    return FunctionTranslator.quote(database + "." + schema);
  }

  String engineName() {
    return engineSchema() + "." + FunctionTranslator.quote(name);
  }
}
