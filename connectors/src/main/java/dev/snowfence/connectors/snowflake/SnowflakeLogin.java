package dev.snowfence.connectors.snowflake;

import com.google.common.collect.ImmutableMap;
import dev.snowfence.secrets.BadSecretException;
import dev.snowfence.secrets.Secret;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Where and as whom to sign in. Names are written as in SQL: in double quotes to keep their case.
 *
 * @param url such as {@code jdbc:snowflake://myorg-myaccount.snowflakecomputing.com/}
 * @param role null for the user's default role
 * @param warehouse runs the poller's statements; the actuator needs none
 * @param driverProperties pass through to the driver, and win over Snowfence's defaults. Like the
 *     credential, they are read at each sign-in
 */
public record SnowflakeLogin(
    String url,
    String user,
    Credential credential,
    @Nullable String role,
    @Nullable String warehouse,
    Map<String, Secret> driverProperties) {

  private static final ImmutableMap<String, String> DEFAULTS =
      ImmutableMap.<String, String>builder()
          // Otherwise the driver probes cloud metadata addresses at login.
          .put("disablePlatformDetection", "true")
          .put("CLIENT_TELEMETRY_ENABLED", "false")
          .put("CLIENT_OUT_OF_BAND_TELEMETRY_ENABLED", "false")
          .put("loginTimeout", "30")
          .put("networkTimeout", "120000")
          // Snowflake answers within 45 s, if only to say "not yet". The driver would wait 5
          // minutes.
          .put("HTTP_CLIENT_SOCKET_TIMEOUT", "60000")
          .put("maxHttpRetries", "3")
          .put("STATEMENT_TIMEOUT_IN_SECONDS", "900")
          .put("JDBC_QUERY_RESULT_FORMAT", "JSON")
          .put("CLIENT_MEMORY_LIMIT", "256")
          .buildOrThrow();

  /** An account's own defaults for these would change what our statements mean. */
  private static final ImmutableMap<String, String> FIXED =
      ImmutableMap.of(
          "AUTOCOMMIT", "true",
          "TIMEZONE", "UTC",
          "CLIENT_TIMESTAMP_TYPE_MAPPING", "TIMESTAMP_LTZ",
          "QUOTED_IDENTIFIERS_IGNORE_CASE", "false",
          "ROWS_PER_RESULTSET", "0");

  public SnowflakeLogin {
    driverProperties = Map.copyOf(driverProperties);
  }

  /** The driver properties that carry the credential. */
  Map<String, String> secrets() throws SnowflakeException {
    return reveal(credential.secrets());
  }

  @SuppressWarnings("UnusedException") // A SnowflakeException has no cause.
  private static Map<String, String> reveal(Map<String, Secret> hidden) throws SnowflakeException {
    Map<String, String> secrets = new HashMap<>();
    try {
      for (Map.Entry<String, Secret> secret : hidden.entrySet()) {
        secrets.put(secret.getKey(), secret.getValue().reveal());
      }
    } catch (BadSecretException e) {
      throw new SnowflakeException(0, e.getMessage());
    }
    return secrets;
  }

  /** Every other driver property. */
  Properties properties(String queryTag) throws SnowflakeException {
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.putAll(DEFAULTS);
    all.put("QUERY_TAG", queryTag);
    all.putAll(reveal(driverProperties));
    all.putAll(FIXED);
    all.put("user", user);
    all.putAll(credential.properties());
    if (role != null) {
      all.put("role", role);
    }
    if (warehouse != null) {
      all.put("warehouse", warehouse);
    }
    Properties properties = new Properties();
    properties.putAll(all);
    return properties;
  }

  /** Leaves out the driver properties and the URL's parameters, which may hold secrets. */
  @Override
  public String toString() {
    return user + " at " + url.replaceFirst("\\?.*", "");
  }
}
