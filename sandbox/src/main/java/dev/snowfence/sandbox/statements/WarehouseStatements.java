package dev.snowfence.sandbox.statements;

import dev.snowfence.sandbox.access.Securable;
import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.account.WarehouseEvents;
import dev.snowfence.sandbox.parser.Tokens;
import dev.snowfence.sandbox.session.SimulatedSession;
import dev.snowfence.sandbox.views.StatementResult;
import dev.snowfence.sandbox.warehouse.SimulatedWarehouse;
import dev.snowfence.sandbox.warehouse.WarehouseSettings;
import dev.snowfence.sandbox.warehouse.WarehouseType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** CREATE and ALTER WAREHOUSE, and CREATE RESOURCE MONITOR. */
public final class WarehouseStatements {
  private static final String ACCELERATION = "ENABLE_QUERY_ACCELERATION";

  private WarehouseStatements() {}

  public static StatementResult create(SimulatedSession session, Tokens sql, WarehouseType type) {
    CreateClause creation = CreateClause.read(Securable.Kind.WAREHOUSE, sql);
    sql.accept("WITH");
    Map<String, String> properties = sql.last(Tokens::properties);
    boolean suspended = Boolean.parseBoolean(properties.remove("INITIALLY_SUSPENDED"));
    properties.remove("WAREHOUSE_TYPE", type.name());
    check(session, properties);
    if (type == WarehouseType.STANDARD && !session.account().isStandardEdition()) {
      properties.putIfAbsent(ACCELERATION, "TRUE");
    }
    return creation.run(
        session,
        name -> {
          SimulatedWarehouse warehouse =
              session.account().createWarehouse(name, type).set(properties);
          events(session).created(warehouse);
          if (!suspended) {
            warehouse.resume();
          }
          session.useWarehouse(name);
        });
  }

  public static StatementResult createMonitor(SimulatedSession session, Tokens sql) {
    CreateClause creation = CreateClause.read(Securable.Kind.RESOURCE_MONITOR, sql);
    sql.accept("WITH");
    for (String property : sql.properties().keySet()) {
      if (!List.of("CREDIT_QUOTA", "FREQUENCY", "START_TIMESTAMP", "END_TIMESTAMP")
          .contains(property)) {
        throw SqlError.syntax("invalid property '%s' for 'RESOURCE MONITOR'".formatted(property));
      }
    }
    if (sql.accept("TRIGGERS")) {
      while (sql.accept("ON")) {
        sql.next();
        sql.expect("PERCENT DO");
        if (Stream.of("NOTIFY", "SUSPEND", "SUSPEND_IMMEDIATE").noneMatch(sql::accept)) {
          throw sql.unexpected();
        }
      }
    }
    sql.expectEnd();
    return creation.run(session, name -> {});
  }

  private record Change(String privilege, Consumer<SimulatedWarehouse> effect) {}

  public static StatementResult alter(SimulatedSession session, Tokens sql) {
    boolean mayBeMissing = sql.accept("IF EXISTS");
    // With no name, Snowflake acts on the session's own warehouse.
    boolean unnamed = Stream.of("SUSPEND", "RESUME", "ABORT", "SET").anyMatch(sql.peek(0)::is);
    Securable target = Securable.warehouse(unnamed ? session.warehouse().orElse("") : sql.name());
    Change change = sql.last(rest -> change(session, rest));
    if (!mayBeMissing || session.rights().sees(target)) {
      session.rights().require(change.privilege(), target);
      change.effect().accept(session.account().warehouse(target.name()));
    }
    return StatementResult.done(StatementResult.Kind.DDL);
  }

  private static Change change(SimulatedSession session, Tokens sql) {
    if (sql.accept("SUSPEND")) {
      return operation("SUSPEND", false, WarehouseStatements::suspend);
    } else if (sql.accept("RESUME")) {
      boolean mayBeStarted = sql.accept("IF SUSPENDED");
      return operation("RESUME", false, warehouse -> resume(warehouse, mayBeStarted));
    } else if (sql.accept("DISABLE")) {
      return operation("DISABLE", true, SimulatedWarehouse::suspend);
    } else if (sql.accept("ENABLE")) {
      return operation("ENABLE", true, SimulatedWarehouse::resume);
    } else if (sql.accept("ABORT ALL QUERIES")) {
      return new Change("OPERATE", SimulatedWarehouse::abortAll);
    }
    Map<String, String> properties = new HashMap<>();
    if (sql.accept("UNSET")) {
      sql.list(Tokens::name)
          .forEach(name -> properties.put(name, WarehouseSettings.defaultOf(name)));
    } else {
      sql.expect("SET");
      properties.putAll(sql.properties());
      check(session, properties);
    }
    return new Change(
        "MODIFY",
        warehouse -> {
          if (warehouse.isAdaptive()
              && properties.keySet().stream()
                  .anyMatch(name -> name.matches("AUTO_.*|WAREHOUSE_SIZE"))) {
            throw unsupported("SET", warehouse);
          }
          events(session).alter(warehouse, properties);
        });
  }

  private static WarehouseEvents events(SimulatedSession session) {
    return new WarehouseEvents(session.account(), session.user(), session.role());
  }

  static void check(SimulatedSession session, Map<String, String> properties) {
    properties.forEach(WarehouseSettings::check);
    if (properties.containsKey(ACCELERATION) && session.account().isStandardEdition()) {
      throw SqlError.compilation(
          "001420", "22023", "invalid property '%s' for 'WAREHOUSE'".formatted(ACCELERATION));
    }
    String monitor = properties.get("RESOURCE_MONITOR");
    if (monitor != null) {
      session.rights().require("MODIFY", Securable.Kind.RESOURCE_MONITOR.named(monitor));
    }
  }

  private static Change operation(
      String verb, boolean forAdaptive, Consumer<SimulatedWarehouse> effect) {
    return new Change(
        "OPERATE",
        warehouse -> {
          if (warehouse.isAdaptive() != forAdaptive) {
            throw unsupported(verb, warehouse);
          }
          effect.accept(warehouse);
        });
  }

  private static SqlError unsupported(String verb, SimulatedWarehouse warehouse) {
    return new SqlError(
        "000002",
        "0A000",
        "Unsupported feature '%s on %s warehouse'.".formatted(verb, warehouse.type()));
  }

  private static void suspend(SimulatedWarehouse warehouse) {
    if (!warehouse.status().started()) {
      throw new SqlError(
          "090064",
          "22000",
          "Invalid state. Warehouse '%s' cannot be suspended.".formatted(warehouse.name()));
    }
    warehouse.suspend();
  }

  private static void resume(SimulatedWarehouse warehouse, boolean mayBeStarted) {
    if (!warehouse.status().started()) {
      warehouse.resume();
    } else if (!mayBeStarted) {
      throw new SqlError(
          "090063",
          "22000",
          "Invalid state. Warehouse '%s' cannot be resumed since it is not suspended."
              .formatted(warehouse.name()));
    }
  }
}
