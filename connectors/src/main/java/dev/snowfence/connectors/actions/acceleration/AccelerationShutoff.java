package dev.snowfence.connectors.actions.acceleration;

import dev.snowfence.connectors.actions.ActionPlan;
import dev.snowfence.connectors.actions.ActionRefusedException;
import dev.snowfence.connectors.actions.ActuatorGrant;
import dev.snowfence.connectors.actions.ActuatorSnowflakeClient;
import dev.snowfence.connectors.actions.ProtectedObjects;
import dev.snowfence.connectors.actions.SnowflakeAction;
import dev.snowfence.connectors.snowflake.ResultRow;
import dev.snowfence.connectors.snowflake.ShownWarehouse;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.events.Command;
import dev.snowfence.events.EarlierSettings;
import dev.snowfence.topics.ActionDeadlines;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Turns off a warehouse's query acceleration. Its queries go on, and may take longer. */
public record AccelerationShutoff(Command command, ProtectedObjects protection, Instant now)
    implements SnowflakeAction.Commanded {
  private static final String BYTES = "QUERY_ACCELERATION_BYTES_SCANNED";

  static String set(String warehouse, String value) {
    return "ALTER WAREHOUSE %s SET ENABLE_QUERY_ACCELERATION = %s"
        .formatted(Identifiers.quote(warehouse), value);
  }

  /** Not the warehouse itself, so that this and a hold are each put back. */
  @Override
  public String target() {
    return "query acceleration on " + command.getWarehouse();
  }

  @Override
  public List<String> statements() {
    return List.of(set(command.getWarehouse(), "FALSE"));
  }

  @Override
  public List<ActuatorGrant> grants() {
    return ActuatorGrant.onWarehouse(command.getWarehouse(), true);
  }

  @Override
  public ActionPlan plan(ActuatorSnowflakeClient live) throws ActionRefusedException {
    ShownWarehouse warehouse = live.warehouse(command.getWarehouse());
    if (!warehouse.accelerates()) {
      return ActionPlan.nothing("Query acceleration is already off.");
    }
    List<ResultRow> accelerated =
        live
            .queryRows(
                "USER_NAME, ROLE_NAME, " + BYTES,
                warehouse.name(),
                now.minus(ActuatorSnowflakeClient.LATELY))
            .stream()
            .filter(row -> !List.of("", "0").contains(row.textOrEmpty(BYTES)))
            .toList();
    if (accelerated.stream()
        .noneMatch(row -> command.getUsers().contains(row.textOrEmpty("USER_NAME")))) {
      throw ActionRefusedException.refusal(
          "No query of the culprit's users has been accelerated in the last %d minutes."
              .formatted(ActuatorSnowflakeClient.LATELY.toMinutes()));
    }
    Optional<String> spared =
        accelerated.stream()
            .flatMap(row -> protection.whoOf(row.text("USER_NAME"), row.text("ROLE_NAME")).stream())
            .findFirst();
    if (spared.isPresent()) {
      throw ActionRefusedException.refusal(
          "It would slow the queries of %s.".formatted(spared.get()));
    }
    return ActionPlan.lasting(
        "Queries that it would have helped now keep the warehouse busy for longer.",
        statements(),
        EarlierSettings.newBuilder().setCreatedOn(warehouse.createdOn()).build(),
        now.plus(ActionDeadlines.LONGEST_TABLE_ACTION));
  }
}
