package dev.snowfence.core.snowflake;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;

/** Snowflake's services, as METERING_HISTORY spells them. The list is open. */
public final class ServiceNames {
  /** Warehouse compute, and the cloud services that come with it. */
  public static final String WAREHOUSES = "WAREHOUSE_METERING";

  public static final String QUERY_ACCELERATION = "QUERY_ACCELERATION";
  public static final String SERVERLESS_TASK = "SERVERLESS_TASK";
  public static final String PIPE = "PIPE";
  public static final String SNOWPIPE_STREAMING = "SNOWPIPE_STREAMING";
  public static final String AUTO_CLUSTERING = "AUTO_CLUSTERING";
  public static final String MATERIALIZED_VIEW = "MATERIALIZED_VIEW";
  public static final String SEARCH_OPTIMIZATION = "SEARCH_OPTIMIZATION";
  public static final String CONTAINERS = "SNOWPARK_CONTAINER_SERVICES";
  public static final String AI_FUNCTIONS = "AI_FUNCTIONS";
  public static final String AI_SERVICES = "AI_SERVICES";
  public static final String CORTEX_SEARCH = "CORTEX_SEARCH";

  // The invoice has lines for these, and the metering views have none.
  public static final String CLOUD_SERVICES = "CLOUD_SERVICES";
  public static final String STORAGE = "STORAGE";
  public static final String DATA_TRANSFER = "DATA_TRANSFER";

  private static final ImmutableMap<String, String> OF_BILLING_VIEWS =
      ImmutableMap.of(
          "AUTOMATIC_CLUSTERING",
          AUTO_CLUSTERING,
          "SNOWPIPE",
          PIPE,
          "COMPUTE",
          WAREHOUSES,
          "MATERIALIZED_VIEWS",
          MATERIALIZED_VIEW,
          "SERVERLESS_TASKS",
          SERVERLESS_TASK);

  private ServiceNames() {}

  /** False for a NAME that is only the service's own, or the alias of a table's search index. */
  public static boolean namesAnObject(String service, String name) {
    String spelled = of(name);
    return !spelled.equals(service)
        && !(service.equals(SERVERLESS_TASK) && spelled.equals("TASK"))
        && !isIndexAlias(name);
  }

  public static boolean isIndexAlias(String name) {
    return Ascii.toUpperCase(name).startsWith("SEARCH OPTIMIZATION ON");
  }

  /** The name for any view's spelling of it. */
  public static String of(String spelling) {
    String name = Ascii.toUpperCase(spelling.strip()).replace(' ', '_');
    return OF_BILLING_VIEWS.getOrDefault(name, name);
  }
}
