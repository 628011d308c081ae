package dev.snowfence.connectors.snowflake;

import static java.util.Objects.requireNonNullElse;

import dev.snowfence.core.snowflake.Identifiers;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A task or dynamic table as SHOW lists it. Snowflake runs it, and suspends it if it keeps failing.
 */
public interface ScheduledObject {
  /** The user that runs it, unless it has EXECUTE AS USER. */
  String SYSTEM = "SYSTEM";

  ResultRow row();

  /** As ALTER and GRANT write it. */
  String kind();

  boolean isSuspended();

  /** Those that it may run on. */
  List<String> warehouses();

  static List<String> pathIn(ResultRow row) {
    return Stream.of("DATABASE_NAME", "SCHEMA_NAME", "NAME").map(row::textOrEmpty).toList();
  }

  default List<String> path() {
    return pathIn(row());
  }

  /** In full, as a person writes it in SQL. */
  default String name() {
    return Identifiers.write(path());
  }

  default String user() {
    return requireNonNullElse(row().shown("EXECUTE_AS_USER"), SYSTEM);
  }

  /** The role that it runs under. */
  default @Nullable String owner() {
    return row().shown("OWNER");
  }

  default @Nullable Instant createdOn() {
    return row().instant("CREATED_ON");
  }

  default @Nullable Instant lastSuspendedOn() {
    return row().instant("LAST_SUSPENDED_ON");
  }
}
