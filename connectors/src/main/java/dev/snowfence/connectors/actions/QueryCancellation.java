package dev.snowfence.connectors.actions;

import static java.util.stream.Collectors.joining;

import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.events.Command;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Cancels the queries that a command names, once Snowflake shows whose and where they are. */
public record QueryCancellation(Command command, ProtectedObjects protection)
    implements SnowflakeAction.Commanded {

  /** A query's row does not name its task. */
  private static final List<ActuatorGrant> ON_A_TASK =
      ActuatorGrant.toOperate("TASK", List.of("<database>", "<schema>", "<task>"));

  @Override
  public String target() {
    return command.getWarehouse();
  }

  @Override
  public List<String> statements() {
    return command.getQueryIds().stream().distinct().map(QueryCancellation::cancel).toList();
  }

  private static String cancel(String id) {
    return "SELECT SYSTEM$CANCEL_QUERY(" + Identifiers.literal(id) + ") AS REPLY";
  }

  @Override
  public List<ActuatorGrant> grants() {
    return ActuatorGrant.onWarehouse(target(), false);
  }

  @Override
  public ActionPlan plan(ActuatorSnowflakeClient live) throws ActionRefusedException {
    ActuatorSnowflakeClient.Queries seen =
        live.queries(target(), command.getEvidenceAt().minus(ActuatorSnowflakeClient.CLOCK_SKEW));
    Set<String> unseen = new LinkedHashSet<>(command.getQueryIds());
    List<String> running = new ArrayList<>();
    for (ActuatorSnowflakeClient.Query query : seen.rows()) {
      if (unseen.remove(query.id()) && query.unfinished()) {
        Optional<String> protectedBy = protection.whoOf(query.user(), query.role());
        if (protectedBy.isPresent()) {
          throw ActionRefusedException.refusal(
              "Query %s is run by %s.".formatted(query.id(), protectedBy.get()));
        }
        running.add(query.id());
      }
    }
    // A query that the role may not see must not pass for one that has finished.
    if (seen.whole() && !unseen.isEmpty()) {
      throw ActionRefusedException.refusal(
          "Snowflake shows the actuator no query %s on this warehouse. %s"
              .formatted(unseen.iterator().next(), live.advice(grants())));
    }
    if (running.isEmpty()) {
      return ActionPlan.nothing("Its queries had all finished already.");
    }
    return ActionPlan.of(
        "Cancels " + String.join(", ", running) + ".",
        running.stream().map(QueryCancellation::cancel).toList());
  }

  /** Snowflake tells the outcome in the returned text. One failure does not spare the others. */
  @Override
  public CommandResult carryOut(ActionPlan plan, ActuatorSnowflakeClient live) {
    int cancelled = 0;
    boolean denied = false;
    Set<String> problems = new LinkedHashSet<>();
    for (String statement : plan.statements()) {
      try {
        String reply =
            live.session().rows(statement).stream()
                .map(row -> row.text("REPLY"))
                .collect(joining());
        if (reply.matches("(?i)query \\[.+] terminated\\.?")) {
          cancelled++;
        } else if (!reply.contains("not currently executing")) {
          problems.add("Snowflake answered: " + reply);
          denied = true;
        }
      } catch (SnowflakeException e) {
        problems.add(live.explain(e, grants()));
        denied |= e.lacksPrivilege();
      }
    }
    int all = plan.statements().size();
    String count =
        "Cancelled %d of %d running %s.".formatted(cancelled, all, all == 1 ? "query" : "queries");
    if (denied) {
      problems.add(
          "If a task runs the query, the grant must be on that task. " + live.advice(ON_A_TASK));
    }
    if (!problems.isEmpty()) {
      return CommandResult.failed(count + " " + String.join(" ", problems));
    }
    return CommandResult.done(cancelled == all ? count : count + " The rest had finished already.");
  }
}
