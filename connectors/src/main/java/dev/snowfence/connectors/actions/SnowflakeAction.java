package dev.snowfence.connectors.actions;

import dev.snowfence.connectors.snowflake.SnowflakeException;
import java.util.ArrayList;
import java.util.List;

/** One kind of change to Snowflake: what it checks first, and what it sends. */
public interface SnowflakeAction {
  /** Reads the live state afresh, and changes nothing. */
  ActionPlan plan(ActuatorSnowflakeClient live) throws ActionRefusedException;

  /** What the role needs, to be named when Snowflake denies a statement. */
  List<ActuatorGrant> grants();

  default List<ActuatorGrant> grants(ActionPlan plan) {
    return grants();
  }

  /** Objects only if Snowflake denies the first statement, so that nothing can have changed. */
  default CommandResult carryOut(ActionPlan plan, ActuatorSnowflakeClient live)
      throws ActionRefusedException {
    List<String> sent = new ArrayList<>();
    for (String statement : plan.statements()) {
      try {
        send(statement, live);
        sent.add(statement);
      } catch (SnowflakeException e) {
        String failure = statement + " failed: " + live.explain(e, grants(plan));
        if (sent.isEmpty() && e.lacksPrivilege()) {
          throw ActionRefusedException.failure(failure);
        }
        String partly =
            sent.isEmpty() ? "" : "Only partly done, by " + String.join("; ", sent) + ". ";
        return CommandResult.failed(partly + failure);
      }
    }
    CommandResult result = CommandResult.done(plan.effect());
    List<String> leftToDo = new ArrayList<>();
    for (ActionPlan.Attempt attempt : plan.attempts()) {
      try {
        send(attempt.statement(), live);
        result = result.and(attempt.success());
      } catch (SnowflakeException e) {
        result = result.and(attempt.failure() + " " + live.explain(e, attempt.grants()));
        leftToDo.add(attempt.statement());
      }
    }
    leftToDo.addAll(plan.leftToDo());
    return result.leaving(leftToDo);
  }

  default void send(String statement, ActuatorSnowflakeClient live) throws SnowflakeException {
    live.session().execute(statement);
  }

  /** A measure that policy may command. */
  interface Commanded extends SnowflakeAction {
    /** What is acted on, spelled the same however the command spells it. */
    String target();

    /** What the command asks for, before any look at Snowflake. */
    List<String> statements();
  }
}
