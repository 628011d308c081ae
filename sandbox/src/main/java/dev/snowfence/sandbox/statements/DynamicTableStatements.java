package dev.snowfence.sandbox.statements;

import dev.snowfence.sandbox.access.AccessControl;
import dev.snowfence.sandbox.access.Securable;
import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.account.SimulatedDynamicTable;
import dev.snowfence.sandbox.parser.LikeClause;
import dev.snowfence.sandbox.parser.Tokens;
import dev.snowfence.sandbox.session.SimulatedSession;
import dev.snowfence.sandbox.views.ResultColumn;
import dev.snowfence.sandbox.views.SimulatedRow;
import dev.snowfence.sandbox.views.StatementResult;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** SHOW DYNAMIC TABLES and ALTER DYNAMIC TABLE. */
public final class DynamicTableStatements {
  private static final List<ResultColumn> COLUMNS =
      ResultColumn.listOf(
          """
      created_on:ltz name database_name schema_name cluster_by rows:int bytes:int owner target_lag
      scheduler refresh_mode refresh_mode_reason warehouse comment text automatic_clustering
      scheduling_state last_suspended_on:ltz is_clone is_replica is_iceberg data_timestamp:ltz
      owner_role_type immutable_where execute_as_user initialization_warehouse
      """);
  private static final Pattern LAG =
      Pattern.compile("(?i)\\s*(\\d{1,6})\\s*(second|minute|hour|day)s?\\s*");

  private DynamicTableStatements() {}

  public static Stream<SimulatedDynamicTable> visibleTo(SimulatedSession session) {
    AccessControl.Rights rights = session.rights();
    return session.account().dynamicTables().all().stream()
        .filter(table -> rights.seesInSchema(table.securable()));
  }

  public static StatementResult show(SimulatedSession session, Tokens sql) {
    Predicate<String> like = LikeClause.read(sql);
    List<String> scope = sql.last(rest -> scope(session, rest));
    return StatementResult.shown(
        COLUMNS,
        visibleTo(session)
            .filter(
                table ->
                    like.test(table.path().get(2))
                        && table.path().subList(0, scope.size()).equals(scope))
            .map(DynamicTableStatements::row));
  }

  private static List<String> scope(SimulatedSession session, Tokens sql) {
    if (sql.accept("IN ACCOUNT")) {
      return List.of();
    } else if (sql.accept("IN DATABASE")) {
      return List.of(sql.name());
    } else if (sql.accept("IN SCHEMA")) {
      List<String> table = new ArrayList<>(sql.path());
      table.add("");
      return session.qualify(table).subList(0, 2);
    }
    return session.database().stream().toList();
  }

  private static SimulatedRow row(SimulatedDynamicTable table) {
    return new SimulatedRow()
        .set("database_name", table.path().get(0))
        .set("schema_name", table.path().get(1))
        .set("name", table.path().get(2))
        .set("owner", table.owner())
        .set("owner_role_type", "ROLE")
        .set("target_lag", table.lag().map(DynamicTableStatements::inWords).orElse("DOWNSTREAM"))
        .set("refresh_mode", "INCREMENTAL")
        .set("warehouse", table.warehouse())
        .set("initialization_warehouse", table.initializationWarehouse())
        .set("execute_as_user", table.user())
        .set("data_timestamp", table.dataTimestamp())
        .set("last_suspended_on", table.suspension().lastAt())
        .set("scheduling_state", table.isSuspended() ? "SUSPENDED" : "RUNNING");
  }

  private static String inWords(Duration lag) {
    ChronoUnit unit =
        Stream.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES)
            .filter(candidate -> lag.truncatedTo(candidate).equals(lag))
            .findFirst()
            .orElse(ChronoUnit.SECONDS);
    long count = lag.dividedBy(unit.getDuration());
    return count
        + " "
        + unit.name().toLowerCase(Locale.ROOT).replaceFirst("s$", count == 1 ? "" : "s");
  }

  public static StatementResult alter(SimulatedSession session, Tokens sql) {
    Securable target =
        Securable.Kind.DYNAMIC_TABLE.named(String.join(".", session.qualify(sql.path())));
    Consumer<SimulatedDynamicTable> change = sql.last(DynamicTableStatements::change);
    SimulatedDynamicTable table = session.account().dynamicTables().named(target.name());
    session.rights().requireInSchema("OPERATE", target);
    change.accept(table);
    return StatementResult.done(StatementResult.Kind.DDL);
  }

  private static Consumer<SimulatedDynamicTable> change(Tokens sql) {
    if (sql.accept("SUSPEND")) {
      return table -> table.setSuspended(true);
    } else if (sql.accept("RESUME")) {
      return table -> table.setSuspended(false);
    }
    sql.expect("SET TARGET_LAG =");
    String written = sql.next().text();
    if (written.equalsIgnoreCase("DOWNSTREAM")) {
      return table -> table.setLag(null);
    }
    Matcher lag = LAG.matcher(written);
    if (!lag.matches()) {
      throw SqlError.invalidValue(written, "TARGET_LAG");
    }
    ChronoUnit unit = ChronoUnit.valueOf(lag.group(2).toUpperCase(Locale.ROOT) + "S");
    return table -> table.setLag(Duration.of(Long.parseLong(lag.group(1)), unit));
  }
}
