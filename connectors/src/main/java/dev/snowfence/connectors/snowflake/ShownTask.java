package dev.snowfence.connectors.snowflake;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A row of SHOW TASKS. */
public record ShownTask(ResultRow row) implements ScheduledObject {
  @Override
  public String kind() {
    return "TASK";
  }

  @Override
  public boolean isSuspended() {
    return row.keyword("STATE").equals("SUSPENDED");
  }

  public String id() {
    return row.textOrEmpty("ID");
  }

  /** By a statement, and not by its failures or a change of owner. */
  public boolean wasSuspendedByUser() {
    return List.of("", "USER_SUSPENDED").contains(row.keyword("LAST_SUSPENDED_REASON"));
  }

  /** A change takes effect when the task is resumed, which commits a new version. */
  public boolean wasChangedAfter(Instant time) {
    return Stream.of(createdOn(), row.instant("LAST_COMMITTED_ON"))
        .anyMatch(change -> change != null && change.isAfter(time));
  }

  /** None for a serverless task. */
  @Override
  public List<String> warehouses() {
    return Stream.ofNullable(row.shown("WAREHOUSE")).toList();
  }
}
