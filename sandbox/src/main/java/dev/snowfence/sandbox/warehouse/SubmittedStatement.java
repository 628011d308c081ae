package dev.snowfence.sandbox.warehouse;

import com.google.common.collect.ImmutableMap;
import dev.snowfence.sandbox.access.AccessControl;
import dev.snowfence.sandbox.access.Securable;
import dev.snowfence.sandbox.access.SqlError;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A statement that someone submits.
 *
 * @param duration how long it executes; zero means that it needs no compute
 * @param failure how it ends, if it does not succeed
 * @param columns what the views say of it, such as QUERY_TAG or PARTITIONS_SCANNED
 */
public record SubmittedStatement(
    String warehouse, Duration duration, @Nullable SqlError failure, Map<String, Object> columns) {
  /** The key under which a statement holds its {@link AiCalls}. */
  public static final String AI_CALLS = "AI_CALLS";

  public record AiCalls(String function, String model, long creditsPerHour) {}

  private static final String READ = "BASE_OBJECTS_ACCESSED";
  private static final String WRITTEN = "OBJECTS_MODIFIED";
  private static final String INSIGHT = "INSIGHT_TYPE_ID";
  private static final String TASK = "TASK";
  private static final String ACCELERATED_BYTES = "QUERY_ACCELERATION_BYTES_SCANNED";
  private static final String ACCELERATION_CREDITS = "CREDITS_USED_QUERY_ACCELERATION";

  public static SubmittedStatement on(String warehouse, Duration duration) {
    return new SubmittedStatement(
        warehouse,
        duration,
        null,
        Map.of(
            "USER_NAME",
            "ANALYST",
            "ROLE_NAME",
            AccessControl.PUBLIC,
            "QUERY_TAG",
            "",
            "QUERY_TEXT",
            "select 1",
            "QUERY_TYPE",
            "SELECT"));
  }

  public SubmittedStatement by(String user) {
    return with("USER_NAME", user);
  }

  public SubmittedStatement as(String role) {
    return with("ROLE_NAME", role);
  }

  public SubmittedStatement tagged(String tag) {
    return with("QUERY_TAG", tag);
  }

  public SubmittedStatement text(String sql) {
    return with("QUERY_TEXT", sql);
  }

  public SubmittedStatement scanning(long partitions, long total) {
    return with("PARTITIONS_SCANNED", partitions)
        .with("PARTITIONS_TOTAL", total)
        .with("BYTES_SCANNED", partitions * (16L << 20));
  }

  /** While it executes, it spends AI credits at this rate, on top of its warehouse's. */
  public SubmittedStatement callingAi(String function, String model, long creditsPerHour) {
    return with(AI_CALLS, new AiCalls(function, model, creditsPerHour));
  }

  /** It uses query acceleration wherever its warehouse has that on. */
  public SubmittedStatement accelerated(double credits) {
    return with(ACCELERATED_BYTES, 1L << 30).with(ACCELERATION_CREDITS, credits);
  }

  public SubmittedStatement reading(String table, long id) {
    return withTable(READ, table, id);
  }

  public SubmittedStatement writing(String table, long id) {
    return withTable(WRITTEN, table, id);
  }

  private SubmittedStatement withTable(String column, String table, long id) {
    List<Object> tables = new ArrayList<>((List<?>) columns.getOrDefault(column, List.of()));
    tables.add(ImmutableMap.of("objectDomain", "Table", "objectName", table, "objectId", id));
    return with(column, tables);
  }

  public boolean usesTables() {
    return columns.containsKey(READ) || columns.containsKey(WRITTEN);
  }

  /** Snowflake finds something in it to improve. */
  public SubmittedStatement withInsight(String type, String message) {
    return with(INSIGHT, type).with("MESSAGE", message).with("IS_OPPORTUNITY", true);
  }

  public boolean hasInsight() {
    return columns.containsKey(INSIGHT);
  }

  public SubmittedStatement unaccelerated() {
    return columns.containsKey(ACCELERATED_BYTES)
        ? with(ACCELERATED_BYTES, 0L).with(ACCELERATION_CREDITS, 0.0)
        : this;
  }

  public SubmittedStatement with(String column, Object value) {
    return new SubmittedStatement(
        warehouse,
        duration,
        failure,
        ImmutableMap.<String, Object>builder()
            .putAll(columns)
            .put(column, value)
            .buildKeepingLast());
  }

  public SubmittedStatement lasting(Duration time) {
    return new SubmittedStatement(warehouse, time, failure, columns);
  }

  public SubmittedStatement failing(SqlError error) {
    return new SubmittedStatement(warehouse, duration, error, columns);
  }

  public SubmittedStatement on(String other) {
    return new SubmittedStatement(other, duration, failure, columns);
  }

  public SubmittedStatement ofTask(String name) {
    return with(TASK, name);
  }

  /** What another user needs OPERATE on to cancel it: its task, or else its warehouse. */
  public Securable controlledThrough() {
    Object task = columns.get(TASK);
    return task == null
        ? Securable.warehouse(warehouse)
        : Securable.Kind.TASK.named(task.toString());
  }

  public String role() {
    return String.valueOf(columns.get("ROLE_NAME"));
  }

  public String user() {
    return String.valueOf(columns.get("USER_NAME"));
  }
}
