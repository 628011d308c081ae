package dev.snowfence.sandbox.statements;

import dev.snowfence.sandbox.access.Securable;
import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.account.SimulatedAccount;
import dev.snowfence.sandbox.parser.LikeClause;
import dev.snowfence.sandbox.parser.Tokens;
import dev.snowfence.sandbox.session.SimulatedSession;
import dev.snowfence.sandbox.views.ResultColumn;
import dev.snowfence.sandbox.views.SimulatedRow;
import dev.snowfence.sandbox.views.StatementResult;
import dev.snowfence.sandbox.warehouse.WarehouseSettings;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** SHOW PARAMETERS, SHOW RESOURCE MONITORS and ALTER ACCOUNT. */
public final class GuardrailStatements {
  private static final String MONITOR = "RESOURCE_MONITOR";
  private static final List<String> PARAMETERS =
      List.of(
          "MAX_CONCURRENCY_LEVEL",
          "STATEMENT_QUEUED_TIMEOUT_IN_SECONDS",
          "STATEMENT_TIMEOUT_IN_SECONDS");

  private GuardrailStatements() {}

  public static StatementResult alterAccount(SimulatedSession session, Tokens sql) {
    Map<String, String> properties = sql.last(Tokens::properties);
    for (String name : properties.keySet()) {
      if (!List.of(MONITOR, InheritedGrants.FEATURE).contains(name) && !PARAMETERS.contains(name)) {
        throw SqlError.syntax("invalid property '%s' for 'ACCOUNT'".formatted(name));
      }
    }
    session.rights().require("OWNERSHIP", Securable.ACCOUNT);
    WarehouseStatements.check(session, properties);
    session.account().settings().set(properties);
    return StatementResult.done(StatementResult.Kind.DDL);
  }

  public static StatementResult showParameters(SimulatedSession session, Tokens sql) {
    Predicate<String> like = LikeClause.read(sql);
    WarehouseSettings account = session.account().settings();
    WarehouseSettings own = sql.last(rest -> scope(session, rest));
    return StatementResult.shown(
        ResultColumn.listOf("key value default level description type"),
        PARAMETERS.stream().filter(like).map(key -> parameter(key, own, account)));
  }

  /** The settings beneath the account's, which for the account itself are all unset. */
  private static WarehouseSettings scope(SimulatedSession session, Tokens sql) {
    if (sql.accept("IN ACCOUNT")) {
      return new WarehouseSettings();
    }
    sql.expect("IN WAREHOUSE");
    Securable warehouse = Securable.warehouse(sql.name());
    if (!session.rights().sees(warehouse)) {
      throw SqlError.missing(warehouse);
    }
    return session.account().warehouse(warehouse.name()).settings();
  }

  private static SimulatedRow parameter(
      String key, WarehouseSettings own, WarehouseSettings account) {
    String usual = WarehouseSettings.defaultOf(key);
    SimulatedRow row =
        new SimulatedRow().set("key", key).set("default", usual).set("type", "NUMBER");
    if (!own.text(key).equals(usual)) {
      return row.set("value", own.text(key)).set("level", "WAREHOUSE");
    }
    return row.set("value", account.text(key))
        .set("level", account.text(key).equals(usual) ? "" : "ACCOUNT");
  }

  public static StatementResult showMonitors(SimulatedSession session, Tokens sql) {
    Predicate<String> like = sql.last(LikeClause::read);
    return StatementResult.shown(
        ResultColumn.listOf("name level"),
        session.account().access().all(Securable.Kind.RESOURCE_MONITOR).stream()
            .filter(session.rights()::sees)
            .map(Securable::name)
            .filter(like)
            .map(
                name ->
                    new SimulatedRow()
                        .set("name", name)
                        .set("level", level(session.account(), name))));
  }

  private static @Nullable String level(SimulatedAccount account, String monitor) {
    if (account.settings().text(MONITOR).equals(monitor)) {
      return "ACCOUNT";
    }
    return account.warehouses().stream()
            .anyMatch(one -> one.settings().text(MONITOR).equals(monitor))
        ? "WAREHOUSE"
        : null;
  }
}
