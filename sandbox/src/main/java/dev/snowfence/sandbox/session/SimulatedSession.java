package dev.snowfence.sandbox.session;

import com.google.common.collect.Iterables;
import dev.snowfence.sandbox.access.AccessControl;
import dev.snowfence.sandbox.access.Securable;
import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.account.SimulatedAccount;
import dev.snowfence.sandbox.parser.Tokens;
import dev.snowfence.sandbox.views.StatementResult;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A connection's user, role, warehouse, database and parameters. */
public final class SimulatedSession {
  private static final int LONGEST_TAG = 2000;
  private static final Map<String, String> DEFAULTS =
      Map.of("TIMEZONE", "America/Los_Angeles", "QUERY_TAG", "");

  private final SimulatedAccount account;
  private final String user;
  private final Map<String, String> parameters = new HashMap<>(DEFAULTS);
  private String role = AccessControl.PUBLIC;
  private String warehouse = "";
  private String database = "";

  public SimulatedSession(SimulatedAccount account, String user) {
    this.account = account;
    this.user = user;
  }

  public SimulatedAccount account() {
    return account;
  }

  public String user() {
    return user;
  }

  public String role() {
    return role;
  }

  /** Returns false if the user does not hold the role. */
  public boolean useRole(String name) {
    boolean held = account.access().rightsOf(Securable.user(user)).mayUseRole(name);
    role = held ? name : role;
    return held;
  }

  /** A role that was revoked from the user stops working in open sessions too. */
  public AccessControl.Rights rights() {
    boolean held = account.access().rightsOf(Securable.user(user)).mayUseRole(role);
    return account.access().rightsOf(Securable.role(held ? role : AccessControl.PUBLIC));
  }

  /** Empty if none was chosen, or the role may not use it. */
  public Optional<String> warehouse() {
    return Optional.of(warehouse).filter(name -> rights().has("USAGE", Securable.warehouse(name)));
  }

  public void useWarehouse(String name) {
    warehouse = name;
  }

  public Optional<String> database() {
    return Optional.of(database).filter(this::mayUseDatabase);
  }

  public boolean mayUseDatabase(String name) {
    Securable wanted = Securable.Kind.DATABASE.named(name);
    return wanted.equals(AccessControl.SHARED_DATABASE) || rights().has("USAGE", wanted);
  }

  public void useDatabase(String name) {
    database = name;
  }

  /** Completes a name of the form {@code schema.object} with the current database. */
  public List<String> qualify(List<String> path) {
    if (path.size() > 2) {
      return path;
    }
    String current =
        database()
            .orElseThrow(
                () ->
                    new SqlError(
                        "090105",
                        "22000",
                        "This session does not have a current database. Call 'USE DATABASE', or use a qualified name."));
    return List.of(current, path.size() == 2 ? path.get(0) : "PUBLIC", Iterables.getLast(path));
  }

  public ZoneId zone() {
    return ZoneId.of(parameter("TIMEZONE"));
  }

  public String parameter(String name) {
    return parameters.getOrDefault(name, "");
  }

  public void set(String name, String value) {
    if ((name.equals("TIMEZONE") && !ZoneId.getAvailableZoneIds().contains(value))
        || (name.equals("QUERY_TAG") && value.length() > LONGEST_TAG)) {
      throw SqlError.invalidValue(value, name);
    }
    parameters.put(name, value);
  }

  void unset(String name) {
    parameters.put(name, DEFAULTS.getOrDefault(name, ""));
  }

  public static StatementResult alter(SimulatedSession session, Tokens sql) {
    if (sql.accept("UNSET")) {
      sql.last(rest -> rest.list(Tokens::name)).forEach(session::unset);
    } else {
      sql.expect("SET");
      sql.last(Tokens::properties).forEach(session::set);
    }
    return StatementResult.done(StatementResult.Kind.ALTER_SESSION);
  }

  public static StatementResult use(SimulatedSession session, Tokens sql) {
    if (sql.accept("SECONDARY ROLES NONE")) {
      sql.expectEnd();
    } else if (sql.accept("ROLE")) {
      requireUsable(session.useRole(sql.last(Tokens::name)));
    } else if (sql.accept("WAREHOUSE")) {
      String name = sql.last(Tokens::name);
      requireUsable(session.rights().has("USAGE", Securable.warehouse(name)));
      session.useWarehouse(name);
    } else {
      sql.accept("DATABASE");
      String name = sql.last(Tokens::name);
      requireUsable(session.mayUseDatabase(name));
      session.useDatabase(name);
    }
    return StatementResult.done(StatementResult.Kind.USE);
  }

  private static void requireUsable(boolean usable) {
    if (!usable) {
      throw SqlError.compilation(
          "002043", "02000", "Object does not exist, or operation cannot be performed.");
    }
  }
}
