package dev.snowfence.connectors.actions.acceleration;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Doubles;
import dev.snowfence.connectors.actions.ActionPlan;
import dev.snowfence.connectors.actions.ActionRefusedException;
import dev.snowfence.connectors.actions.ActuatorGrant;
import dev.snowfence.connectors.actions.ActuatorSnowflakeClient;
import dev.snowfence.connectors.actions.ProtectedObjects;
import dev.snowfence.connectors.actions.SnowflakeAction;
import dev.snowfence.connectors.actions.WarehouseSuspension;
import dev.snowfence.connectors.snowflake.ResultRow;
import dev.snowfence.connectors.snowflake.ShownWarehouse;
import dev.snowfence.events.Command;
import dev.snowfence.events.EarlierSettings;
import dev.snowfence.topics.ActionDeadlines;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Turns off a warehouse's query acceleration. Its queries go on, and may take longer. */
public record AccelerationShutoff(Command command, ProtectedObjects protection, Instant now)
    implements SnowflakeAction.Commanded {
  private static final String BYTES = "QUERY_ACCELERATION_BYTES_SCANNED";
  private static final String COLUMNS = "USER_NAME, ROLE_NAME, " + BYTES;

  static String set(String warehouse, String value) {
    return WarehouseSuspension.alter(warehouse, "SET ENABLE_QUERY_ACCELERATION = " + value);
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
            .queryRows(COLUMNS, warehouse.name(), now.minus(ActuatorSnowflakeClient.LATELY), null)
            .stream()
            .filter(row -> bytes(row) > 0)
            .toList();
    checkGoingOn(live, accelerated);
    ActionRefusedException.refuseIfPresent(
        accelerated.stream()
            .flatMap(row -> protection.whoOf(row.text("USER_NAME"), row.text("ROLE_NAME")).stream())
            .findFirst()
            .map("It would slow the queries of %s."::formatted));
    return ActionPlan.lasting(
        "Queries that it would have helped now keep the warehouse busy for longer.",
        statements(),
        EarlierSettings.newBuilder().setCreatedOn(warehouse.createdOn()).build(),
        now.plus(ActionDeadlines.LONGEST_TABLE_ACTION));
  }

  /** The evidence is hours old, and the same users' ordinary work may be accelerated too. */
  private void checkGoingOn(ActuatorSnowflakeClient live, List<ResultRow> recent)
      throws ActionRefusedException {
    double lately = culpritsBytes(recent) / ActuatorSnowflakeClient.LATELY.toMinutes();
    if (lately == 0) {
      throw ActionRefusedException.refusal(
          "No query of the culprit's users has been accelerated in the last %d minutes."
              .formatted(ActuatorSnowflakeClient.LATELY.toMinutes()));
    }
    Duration hour = Duration.ofHours(1);
    Instant evidence = command.getEvidenceAt();
    // The evidence may be the very end of a query.
    List<ResultRow> then =
        live.queryRows(
            COLUMNS, command.getWarehouse(), evidence.minus(hour), evidence.plusSeconds(1));
    if (lately * 2 < culpritsBytes(then) / hour.toMinutes()) {
      throw ActionRefusedException.refusal(
          "The culprit's users now use under half as much acceleration as they did, so the waste seems to be over.");
    }
  }

  private double culpritsBytes(List<ResultRow> queries) {
    return queries.stream()
        .filter(row -> command.getUsers().contains(row.textOrEmpty("USER_NAME")))
        .mapToDouble(AccelerationShutoff::bytes)
        .sum();
  }

  private static double bytes(ResultRow query) {
    return requireNonNullElse(Doubles.tryParse(query.textOrEmpty(BYTES)), 0.0);
  }
}
