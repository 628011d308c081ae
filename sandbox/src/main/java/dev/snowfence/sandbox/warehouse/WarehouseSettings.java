package dev.snowfence.sandbox.warehouse;

import dev.snowfence.sandbox.access.SqlError;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The properties of CREATE and ALTER WAREHOUSE, with Snowflake's defaults and Gen1 pricing. */
public final class WarehouseSettings {
  private static final Map<String, String> DEFAULTS =
      Map.ofEntries(
          Map.entry("WAREHOUSE_SIZE", "XSMALL"),
          Map.entry("GENERATION", "1"),
          Map.entry("MIN_CLUSTER_COUNT", "1"),
          Map.entry("MAX_CLUSTER_COUNT", "1"),
          Map.entry("AUTO_SUSPEND", "600"),
          Map.entry("AUTO_RESUME", "TRUE"),
          Map.entry("STATEMENT_TIMEOUT_IN_SECONDS", "172800"),
          Map.entry("STATEMENT_QUEUED_TIMEOUT_IN_SECONDS", "0"),
          Map.entry("MAX_CONCURRENCY_LEVEL", "8"),
          Map.entry("RESOURCE_MONITOR", "null"),
          Map.entry("FEATURE_RBAC_INHERITED_GRANTS", "DISABLED"),
          Map.entry("COMMENT", ""),
          Map.entry("SCALING_POLICY", "STANDARD"),
          Map.entry("ENABLE_QUERY_ACCELERATION", "FALSE"),
          Map.entry("QUERY_ACCELERATION_MAX_SCALE_FACTOR", "8"));
  private static final Duration LONGEST_STATEMENT = Duration.ofDays(7);

  private final Map<String, String> values = new HashMap<>(DEFAULTS);

  /** Changes all of the properties or, if one is wrong, none. */
  public void set(Map<String, String> properties) {
    properties.forEach(WarehouseSettings::check);
    values.putAll(properties);
  }

  public static void check(String property, String value) {
    boolean valid =
        switch (property) {
          case "WAREHOUSE_SIZE" -> WarehouseSize.parse(value).creditsPerHour() > 0;
          case "GENERATION" -> value.matches("[12]");
          case "MIN_CLUSTER_COUNT", "MAX_CLUSTER_COUNT" -> value.matches("[1-9]\\d{0,2}");
          case "AUTO_SUSPEND" -> value.matches("\\d{1,9}|NULL");
          case "AUTO_RESUME", "ENABLE_QUERY_ACCELERATION" -> value.matches("(?i)TRUE|FALSE");
          default -> !defaultOf(property).matches("\\d+") || value.matches("\\d{1,9}");
        };
    if (!valid) {
      throw SqlError.invalidValue(value, property);
    }
  }

  public static String defaultOf(String property) {
    String value = DEFAULTS.get(property);
    if (value == null) {
      throw SqlError.compilation(
          "001420", "22023", "invalid property '%s' for 'WAREHOUSE'".formatted(property));
    }
    return value;
  }

  public String text(String property) {
    return values.getOrDefault(property, defaultOf(property));
  }

  public int number(String property) {
    return Integer.parseInt(text(property));
  }

  public WarehouseSize size() {
    return WarehouseSize.parse(text("WAREHOUSE_SIZE"));
  }

  public boolean autoResume() {
    return Boolean.parseBoolean(text("AUTO_RESUME"));
  }

  /** Empty when set to NULL. Both that and 0 mean never. */
  public Optional<Integer> autoSuspendSeconds() {
    return Optional.of(text("AUTO_SUSPEND"))
        .filter(value -> !value.equals("NULL"))
        .map(Integer::valueOf);
  }

  Duration statementTimeout() {
    int seconds = number("STATEMENT_TIMEOUT_IN_SECONDS");
    return seconds == 0 ? LONGEST_STATEMENT : Duration.ofSeconds(seconds);
  }

  /** Nanocredits for a cluster. Gen2 is priced as on AWS. */
  long hourlyRate(WarehouseType type) {
    int generationPercent = type == WarehouseType.STANDARD && number("GENERATION") == 2 ? 135 : 100;
    return size().creditsPerHour() * 100_000L * type.percentOfListRate * generationPercent;
  }
}
