package dev.snowfence.connectors.snowflake;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row of SHOW DYNAMIC TABLES. */
public record ShownDynamicTable(ResultRow row) implements ScheduledObject {
  private static final Pattern LAG = Pattern.compile("(\\d{1,9}) (SECOND|MINUTE|HOUR|DAY)S?");

  @Override
  public String kind() {
    return "DYNAMIC TABLE";
  }

  @Override
  public boolean isSuspended() {
    return row.keyword("SCHEDULING_STATE").equals("SUSPENDED");
  }

  /** Its own, and the one for its first build and its rebuilds. */
  @Override
  public List<String> warehouses() {
    return Stream.of(row.shown("WAREHOUSE"), row.shown("INITIALIZATION_WAREHOUSE"))
        .filter(Objects::nonNull)
        .toList();
  }

  /** Empty for DOWNSTREAM, and for a table that Snowflake does not schedule. */
  public Optional<Duration> lag() {
    Matcher lag = LAG.matcher(row.keyword("TARGET_LAG"));
    return lag.matches()
        ? Optional.of(
            Duration.of(Long.parseLong(lag.group(1)), ChronoUnit.valueOf(lag.group(2) + "S")))
        : Optional.empty();
  }

  /** From when its next refresh needs its sources' changes. Null if it needs none. */
  public @Nullable Instant needsChangesSince() {
    return row.keyword("REFRESH_MODE").equals("FULL") ? null : row.instant("DATA_TIMESTAMP");
  }
}
