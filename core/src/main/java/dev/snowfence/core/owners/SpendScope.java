package dev.snowfence.core.owners;

import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.events.Incident;
import dev.snowfence.events.ServiceHourRow;
import org.jspecify.annotations.Nullable;

/**
 * Where credits are spent: on a warehouse, or by a service on an object.
 *
 * @param warehouse empty for serverless spend
 * @param object its bare name
 */
public record SpendScope(
    String warehouse, String service, @Nullable String object, @Nullable String database) {

  public static SpendScope ofWarehouse(String name) {
    return new SpendScope(name, ServiceNames.WAREHOUSES, null, null);
  }

  public static SpendScope of(ServiceHourRow row) {
    return new SpendScope("", row.getService(), row.getObject(), row.getDatabase());
  }

  public static SpendScope of(Incident incident) {
    return new SpendScope(
        incident.getWarehouse(),
        incident.getService(),
        incident.getObject(),
        incident.getDatabase());
  }

  /** The warehouse, or the service where there is none. */
  public String name() {
    return warehouse.isEmpty() ? service : warehouse;
  }

  /** Names a culprit for people, such as "orders on ETL" or "SALES.MARTS.ORDERS in PIPE". */
  public String describe(String culprit) {
    return culprit.equals(name())
        ? culprit
        : culprit + (warehouse.isEmpty() ? " in " : " on ") + name();
  }
}
