package dev.snowfence.core.services;

import com.google.common.collect.ImmutableMap;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.core.snowflake.ServiceNames;
import org.jspecify.annotations.Nullable;

/** Says how a person can stop a service's spend, where Snowfence will not. */
public final class StopAdvice {
  private static final String NO_COMMAND = "no command will be sent";

  private record Stop(String statement, boolean inSchema, String sideEffect) {}

  private static final ImmutableMap<String, Stop> STOPS =
      ImmutableMap.of(
          ServiceNames.SERVERLESS_TASK,
          new Stop(
              "ALTER TASK %s SUSPEND",
              true,
              "The current run finishes, and a stream that it reads can go stale. In a task graph, suspend the root instead"),
          ServiceNames.PIPE,
          new Stop(
              "ALTER PIPE %s SET PIPE_EXECUTION_PAUSED = TRUE",
              true,
              "Files queue, so the cost is only deferred, and after 14 days the pipe is stale"),
          ServiceNames.AUTO_CLUSTERING,
          new Stop(
              "ALTER TABLE %s SUSPEND RECLUSTER",
              true, "It needs OWNERSHIP, and resuming bills the backlog"),
          ServiceNames.MATERIALIZED_VIEW,
          new Stop(
              "ALTER MATERIALIZED VIEW %s SUSPEND",
              true, "Queries on the view then fail, and the cost is mostly deferred"),
          ServiceNames.SEARCH_OPTIMIZATION,
          new Stop(
              "ALTER TABLE %s DROP SEARCH OPTIMIZATION",
              true,
              "It needs OWNERSHIP, and adding it again pays for a whole build, so save DESCRIBE SEARCH OPTIMIZATION first"),
          ServiceNames.CONTAINERS,
          new Stop(
              "ALTER COMPUTE POOL %s SUSPEND",
              false,
              "Its services go down once its jobs finish, and with AUTO_RESUME new work restarts it"),
          ServiceNames.QUERY_ACCELERATION,
          new Stop(
              "ALTER WAREHOUSE %s SET ENABLE_QUERY_ACCELERATION = FALSE",
              false, "Its queries then keep the warehouse busy for longer"));

  private StopAdvice() {}

  public static String of(String service, @Nullable ServiceObject object) {
    Stop stop = STOPS.get(service);
    if (stop == null) {
      return NO_COMMAND + "; " + withoutStatement(service);
    }
    if (object == null) {
      return "%s; once you know the object, stop it with %s. %s"
          .formatted(NO_COMMAND, stop.statement.formatted("<name>"), stop.sideEffect);
    }
    String name =
        stop.inSchema ? Identifiers.quote(object.path()) : Identifiers.quote(object.name());
    String where = stop.inSchema && object.path().size() == 1 ? " in its own schema" : "";
    return "%s; to stop it, run %s%s. %s"
        .formatted(NO_COMMAND, stop.statement.formatted(name), where, stop.sideEffect);
  }

  private static String withoutStatement(String service) {
    return switch (service) {
      case ServiceNames.CLOUD_SERVICES ->
          "stop or slow the client that sends these queries, since no change to a warehouse stops cloud services";
      case ServiceNames.AI_FUNCTIONS, ServiceNames.AI_SERVICES ->
          "SYSTEM$CANCEL_QUERY stops a query that calls AI functions, with no refund, and ALTER CORTEX SEARCH SERVICE <name> SUSPEND stops a search service and its searches";
      case ServiceNames.CORTEX_SEARCH ->
          "ALTER CORTEX SEARCH SERVICE <name> SUSPEND stops a search service and its searches, and one that is suspended beyond its sources' retention may have to be made again";
      default -> "Snowfence knows no statement that stops " + service;
    };
  }
}
