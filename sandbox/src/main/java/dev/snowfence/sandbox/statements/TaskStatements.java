package dev.snowfence.sandbox.statements;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.snowfence.sandbox.access.AccessControl;
import dev.snowfence.sandbox.account.SimulatedTask;
import dev.snowfence.sandbox.parser.Tokens;
import dev.snowfence.sandbox.session.SimulatedSession;
import dev.snowfence.sandbox.views.ResultColumn;
import dev.snowfence.sandbox.views.SimulatedRow;
import dev.snowfence.sandbox.views.StatementResult;
import java.util.List;

/** SHOW TASKS IN ACCOUNT, and ALTER TASK with SUSPEND or RESUME. */
public final class TaskStatements {
  private static final List<ResultColumn> COLUMNS =
      ResultColumn.listOf(
          """
          created_on:ltz id name database_name schema_name owner warehouse predecessors state last_committed_on:ltz
          last_suspended_on:ltz
          owner_role_type last_suspended_reason execute_as_user
          """);

  private TaskStatements() {}

  public static StatementResult show(SimulatedSession session, Tokens sql) {
    sql.expect("IN ACCOUNT");
    sql.expectEnd();
    AccessControl.Rights rights = session.rights();
    return StatementResult.shown(
        COLUMNS,
        session.account().tasks().all().stream()
            .filter(task -> rights.seesInSchema(task.securable()))
            .map(TaskStatements::row));
  }

  private static SimulatedRow row(SimulatedTask task) {
    ArrayNode predecessors = JsonNodeFactory.instance.arrayNode();
    task.predecessor().ifPresent(before -> predecessors.add(before.securable().name()));
    String reason = task.suspension().reason();
    String user = task.job().user();
    return new SimulatedRow()
        .set("created_on", task.createdOn())
        .set("id", task.id())
        .set("database_name", task.path().get(0))
        .set("schema_name", task.path().get(1))
        .set("name", task.path().get(2))
        .set("owner", task.job().role())
        .set("owner_role_type", "ROLE")
        .set("warehouse", task.isServerless() ? null : task.job().warehouse())
        .set("predecessors", predecessors.toPrettyString())
        .set("state", reason == null ? "started" : "suspended")
        .set("last_committed_on", task.committedOn())
        .set("last_suspended_on", task.suspension().lastAt())
        .set("last_suspended_reason", reason)
        .set("execute_as_user", user.equals(AccessControl.SYSTEM) ? null : user);
  }

  public static StatementResult alter(SimulatedSession session, Tokens sql) {
    SimulatedTask task =
        session.account().tasks().named(String.join(".", session.qualify(sql.path())));
    boolean suspend = sql.accept("SUSPEND");
    if (!suspend) {
      sql.expect("RESUME");
    }
    sql.expectEnd();
    session.rights().requireInSchema("OPERATE", task.securable());
    task.suspension().set(suspend);
    return StatementResult.done(StatementResult.Kind.DDL);
  }
}
