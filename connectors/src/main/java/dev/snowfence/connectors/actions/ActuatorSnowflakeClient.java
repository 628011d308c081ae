package dev.snowfence.connectors.actions;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.snowfence.connectors.snowflake.ResultRow;
import dev.snowfence.connectors.snowflake.ShownWarehouse;
import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.connectors.snowflake.SnowflakeSession;
import dev.snowfence.connectors.snowflake.TableFunctions;
import dev.snowfence.core.snowflake.Identifiers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Snowflake as it is now, seen by the actuator's own user. */
public record ActuatorSnowflakeClient(SnowflakeSession session, SnowflakeLogin signIn) {
  /** How far another machine's clock, or Snowflake's, may be from this one's. */
  public static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

  /** Waste that only the views can price is going on if its work was seen this lately. */
  public static final Duration LATELY = Duration.ofMinutes(30);

  /** The live query function reaches back a week. */
  static final Duration LONGEST_REACH = Duration.ofDays(6);

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int MOST_ROWS = 10_000;

  /** A row of the live query function. */
  record Query(
      String id,
      @Nullable String user,
      @Nullable String role,
      boolean unfinished,
      boolean isRefresh) {}

  /** The function keeps unfinished queries first, so only ended ones are ever left out. */
  record Queries(List<Query> rows, boolean whole) {}

  public Optional<ShownWarehouse> find(String name) throws ActionRefusedException {
    try {
      return session.warehouses().stream().filter(shown -> shown.name().equals(name)).findAny();
    } catch (SnowflakeException e) {
      throw ActionRefusedException.failure(e.getMessage());
    }
  }

  public ShownWarehouse warehouse(String name) throws ActionRefusedException {
    return find(name)
        .orElseThrow(
            () ->
                ActionRefusedException.failure(
                    "The warehouse is gone, or the actuator cannot see it. "
                        + advice(ActuatorGrant.onWarehouse(name, false))));
  }

  /** The warehouse's unfinished queries, and those that have ended since a time. */
  Queries queries(String warehouse, Instant since) throws ActionRefusedException {
    List<ResultRow> rows =
        queryRows(
            "QUERY_ID, USER_NAME, ROLE_NAME, WAREHOUSE_NAME, QUERY_TYPE, END_TIME",
            warehouse,
            since,
            null);
    List<Query> queries =
        rows.stream()
            .filter(row -> warehouse.equals(row.text("WAREHOUSE_NAME")))
            .map(ActuatorSnowflakeClient::query)
            .toList();
    boolean whole = rows.size() < MOST_ROWS;
    if (!whole && queries.stream().allMatch(Query::unfinished)) {
      throw ActionRefusedException.failure("More queries are running than Snowflake can list.");
    }
    return new Queries(queries, whole);
  }

  /** Some columns of the same queries or, given a second time, of those that ended before it. */
  public List<ResultRow> queryRows(
      String columns, String warehouse, Instant since, @Nullable Instant until)
      throws ActionRefusedException {
    return rows(
        "SELECT %s FROM TABLE(SNOWFLAKE.INFORMATION_SCHEMA.QUERY_HISTORY_BY_WAREHOUSE(WAREHOUSE_NAME => %s, %s))"
            .formatted(
                columns,
                Identifiers.literal(Identifiers.quote(warehouse)),
                TableFunctions.endedBetween(since, until, MOST_ROWS)));
  }

  private static Query query(ResultRow row) {
    Instant end = requireNonNullElse(row.instant("END_TIME"), Instant.EPOCH);
    return new Query(
        row.textOrEmpty("QUERY_ID"),
        row.text("USER_NAME"),
        row.text("ROLE_NAME"),
        !end.isAfter(Instant.EPOCH),
        row.textOrEmpty("QUERY_TYPE").startsWith("REFRESH_DYNAMIC_TABLE"));
  }

  public List<ResultRow> rows(String sql) throws ActionRefusedException {
    try {
      return session.rows(sql);
    } catch (SnowflakeException e) {
      String polling = signIn.warehouse();
      String advice =
          e.lacksWarehouse() && polling != null
              ? " " + advice(List.of(ActuatorGrant.toUse(Identifiers.resolve(polling))))
              : "";
      throw ActionRefusedException.failure(
          "The live state cannot be read: " + e.getMessage() + advice);
    }
  }

  /** A column that holds an array or an object. A null one is empty. */
  static JsonNode json(ResultRow row, String column) throws ActionRefusedException {
    try {
      return JSON.readTree(row.textOrEmpty(column));
    } catch (JsonProcessingException e) {
      throw ActionRefusedException.failure(
          "Snowflake's %s of %s is not JSON.".formatted(column, row.text("NAME")));
    }
  }

  String explain(SnowflakeException failure, List<ActuatorGrant> needed) {
    return failure.getMessage() + (failure.lacksPrivilege() ? " " + advice(needed) : "");
  }

  public String advice(List<ActuatorGrant> needed) {
    String role = requireNonNullElse(signIn.role(), "<role>");
    return "Its role needs: "
        + needed.stream().map(grant -> grant.statement(role)).collect(joining(" "));
  }
}
