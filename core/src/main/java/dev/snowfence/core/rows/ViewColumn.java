package dev.snowfence.core.rows;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * A column's name, as Snowflake spells it, and its type. The constants are those that several
 * classes read. A view declares its other columns itself.
 */
public final class ViewColumn {
  private static final AtomicInteger DECLARED = new AtomicInteger();

  public static final ViewColumn QUERY_ID = text("QUERY_ID");
  public static final ViewColumn ROOT_QUERY_ID = text("ROOT_QUERY_ID");
  public static final ViewColumn SESSION_ID = text("SESSION_ID");
  public static final ViewColumn QUERY_TEXT = text("QUERY_TEXT");
  public static final ViewColumn QUERY_TAG = text("QUERY_TAG");
  public static final ViewColumn QUERY_TYPE = text("QUERY_TYPE");
  public static final ViewColumn USER_NAME = text("USER_NAME");
  public static final ViewColumn ROLE_NAME = text("ROLE_NAME");
  public static final ViewColumn WAREHOUSE_NAME = text("WAREHOUSE_NAME");
  public static final ViewColumn WAREHOUSE_SIZE = text("WAREHOUSE_SIZE");
  public static final ViewColumn CLUSTER_NUMBER = count("CLUSTER_NUMBER");
  public static final ViewColumn EXECUTION_STATUS = text("EXECUTION_STATUS");
  public static final ViewColumn ERROR_CODE = text("ERROR_CODE");
  public static final ViewColumn START_TIME = time("START_TIME");
  public static final ViewColumn END_TIME = time("END_TIME");
  public static final ViewColumn QUERY_METERING_HOUR = time("QUERY_METERING_HOUR");
  public static final ViewColumn TOTAL_ELAPSED_TIME = count("TOTAL_ELAPSED_TIME");
  public static final ViewColumn COMPILATION_TIME = count("COMPILATION_TIME");
  public static final ViewColumn EXECUTION_TIME = count("EXECUTION_TIME");
  public static final ViewColumn QUEUED_PROVISIONING_TIME = count("QUEUED_PROVISIONING_TIME");
  public static final ViewColumn QUEUED_REPAIR_TIME = count("QUEUED_REPAIR_TIME");
  public static final ViewColumn QUEUED_OVERLOAD_TIME = count("QUEUED_OVERLOAD_TIME");
  public static final ViewColumn TRANSACTION_BLOCKED_TIME = count("TRANSACTION_BLOCKED_TIME");
  public static final ViewColumn BYTES_SCANNED = count("BYTES_SCANNED");
  public static final ViewColumn CREDITS_USED = credits("CREDITS_USED");
  public static final ViewColumn CREDITS_USED_COMPUTE = credits("CREDITS_USED_COMPUTE");
  public static final ViewColumn CREDITS_USED_CLOUD_SERVICES =
      credits("CREDITS_USED_CLOUD_SERVICES");
  public static final ViewColumn QUALIFIED_NAME = text("QUALIFIED_NAME");
  public static final ViewColumn DATABASE_NAME = text("DATABASE_NAME");
  public static final ViewColumn SCHEMA_NAME = text("SCHEMA_NAME");
  public static final ViewColumn NAME = text("NAME");
  public static final ViewColumn REFRESH_START_TIME = time("REFRESH_START_TIME");
  public static final ViewColumn REFRESH_END_TIME = time("REFRESH_END_TIME");
  public static final ViewColumn WAREHOUSE_ID = text("WAREHOUSE_ID");
  public static final ViewColumn ENTITY_ID = text("ENTITY_ID");
  public static final ViewColumn SERVICE_TYPE = text("SERVICE_TYPE");
  public static final ViewColumn USAGE_DATE = day("USAGE_DATE");
  public static final ViewColumn CREDITS_BILLED = credits("CREDITS_BILLED");
  public static final ViewColumn DATE = day("DATE");
  public static final ViewColumn ACCOUNT_NAME = text("ACCOUNT_NAME");
  public static final ViewColumn ACCOUNT_LOCATOR = text("ACCOUNT_LOCATOR");
  public static final ViewColumn CONTRACT_NUMBER = text("CONTRACT_NUMBER");
  public static final ViewColumn EVENT_NAME = text("EVENT_NAME");
  public static final ViewColumn TIMESTAMP = time("TIMESTAMP");
  public static final ViewColumn SCHEDULED_TIME = time("SCHEDULED_TIME");

  /** How the column is read: as text, as an instant, or as a whole or a decimal number. */
  public enum Type {
    TEXT,
    TIME,
    /** A date, read as the instant at which that UTC day starts. */
    DAY,
    COUNT,
    CREDITS
  }

  private final String name;
  private final Type type;
  private final int index = DECLARED.getAndIncrement();

  private ViewColumn(String name, Type type) {
    this.name = name;
    this.type = type;
  }

  public static ViewColumn text(String name) {
    return new ViewColumn(name, Type.TEXT);
  }

  public static ViewColumn time(String name) {
    return new ViewColumn(name, Type.TIME);
  }

  public static ViewColumn day(String name) {
    return new ViewColumn(name, Type.DAY);
  }

  public static ViewColumn count(String name) {
    return new ViewColumn(name, Type.COUNT);
  }

  public static ViewColumn credits(String name) {
    return new ViewColumn(name, Type.CREDITS);
  }

  public String name() {
    return name;
  }

  public Type type() {
    return type;
  }

  /** A small number that no other column has, for look-ups in an array. It may differ by run. */
  public int index() {
    return index;
  }

  @Override
  public String toString() {
    return name;
  }
}
