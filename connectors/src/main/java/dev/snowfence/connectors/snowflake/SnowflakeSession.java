package dev.snowfence.connectors.snowflake;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.snowflake.client.api.driver.SnowflakeDriver;
import net.snowflake.client.api.exception.ErrorCode;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection that signs in when first used, and again when its login has expired. */
public final class SnowflakeSession implements RowSource, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SnowflakeSession.class);
  private static final Pattern HTTP_STATUS = Pattern.compile("HTTP status=(\\d{3})");

  private final SnowflakeLogin signIn;
  private final String queryTag;
  private Map<String, String> secrets = Map.of();
  private @Nullable Connection connection;

  /** The part of Snowfence that uses the session, such as "poller", goes into its query tag. */
  public SnowflakeSession(SnowflakeLogin signIn, String part) {
    this.signIn = signIn;
    queryTag = "snowfence:" + part;
  }

  @Override
  public void query(String sql, List<Instant> times, Consumer<ResultRow> handler)
      throws SnowflakeException {
    run(
        connected -> {
          try (PreparedStatement statement = connected.prepareStatement(sql)) {
            for (int i = 0; i < times.size(); i++) {
              statement.setTimestamp(i + 1, Timestamp.from(times.get(i)));
            }
            ResultSet result = statement.executeQuery();
            try {
              ResultRow.forEach(result, handler);
            } catch (SQLException e) {
              throw downloadFailure(e);
            }
          }
        });
  }

  /** Once a statement has answered, the driver talks only to the stage host. */
  private static SQLException downloadFailure(SQLException cause) {
    // A stack trace follows the first line. Whoever has a chunk's signed address can read its rows.
    String reason =
        String.valueOf(cause.getMessage()).replaceAll("(?s)\\n.*|(https?://[^\\s?]*)\\?\\S*", "$1");
    return new SQLException(
        "A large result could not be downloaded. Let this machine reach each STAGE host that"
            + " SELECT SYSTEM$ALLOWLIST() lists, without TLS inspection. "
            + reason,
        null,
        cause.getErrorCode());
  }

  public void execute(String sql) throws SnowflakeException {
    run(
        connected -> {
          try (Statement statement = connected.createStatement()) {
            statement.execute(sql);
          }
        });
  }

  /** Returns how many rows were changed. Each {@code ?} takes the next of the texts. */
  public long update(String sql, List<? extends @Nullable String> texts) throws SnowflakeException {
    AtomicLong changed = new AtomicLong();
    run(
        connected -> {
          try (PreparedStatement statement = connected.prepareStatement(sql)) {
            for (int i = 0; i < texts.size(); i++) {
              statement.setString(i + 1, texts.get(i));
            }
            changed.set(statement.executeLargeUpdate());
          }
        });
    return changed.get();
  }

  /** Snowflake's clock. Reading it wakes no warehouse. */
  public Instant now() throws SnowflakeException {
    return requireNonNull(rows("SELECT CURRENT_TIMESTAMP() AS NOW_AT").get(0).instant("NOW_AT"));
  }

  /** The role in use, as Snowflake spells it. */
  public String role() throws SnowflakeException {
    return requireNonNull(rows("SELECT CURRENT_ROLE() AS IN_USE").get(0).text("IN_USE"));
  }

  /** The names of the warehouses on which the role holds this privilege, by any route. */
  public List<String> warehousesWith(String privilege) throws SnowflakeException {
    return rows("SHOW WAREHOUSES WITH PRIVILEGES " + privilege).stream()
        .map(row -> row.textOrEmpty("NAME"))
        .toList();
  }

  /** The names of the warehouses on which the role sees other users' running queries. */
  public Set<String> watchedWarehouses() throws SnowflakeException {
    Set<String> watched = new HashSet<>(warehousesWith("MONITOR"));
    watched.addAll(warehousesWith("OPERATE"));
    return watched;
  }

  /** The warehouses on which the role holds a privilege. Listing them wakes none. */
  public List<ShownWarehouse> warehouses() throws SnowflakeException {
    return rows("SHOW WAREHOUSES").stream().map(ShownWarehouse::new).toList();
  }

  private interface Work {
    void on(Connection connection) throws SQLException;
  }

  private void run(Work work) throws SnowflakeException {
    try {
      attempt(work);
    } catch (SnowflakeException e) {
      if (!e.needsNewLogin()) {
        throw e;
      }
      attempt(work);
    }
  }

  private void attempt(Work work) throws SnowflakeException {
    Connection connected = connect();
    try {
      work.on(connected);
    } catch (SQLException e) {
      SnowflakeException failure = failure("", e);
      // A session picks its warehouse at login, so a later grant helps only a new one.
      if (failure.needsNewLogin() || failure.lacksWarehouse()) {
        close();
      }
      throw failure;
    }
  }

  private Connection connect() throws SnowflakeException {
    if (connection == null) {
      secrets = signIn.secrets();
      Properties properties = signIn.properties(queryTag);
      properties.putAll(secrets);
      try {
        connection = new SnowflakeDriver().connect(signIn.url(), properties);
      } catch (SQLException e) {
        throw failure(SnowflakeException.AT_SIGN_IN + signIn + ": ", e);
      }
    }
    return connection;
  }

  private SnowflakeException failure(String context, SQLException cause) {
    String message = reason(cause);
    for (String secret : secrets.values()) {
      message = secret.isEmpty() ? message : message.replace(secret, "[secret]");
    }
    return new SnowflakeException(
        cause.getErrorCode(),
        Strings.nullToEmpty(cause.getSQLState()),
        context + CharMatcher.whitespace().trimAndCollapseFrom(message, ' '));
  }

  /** The driver quotes a bad answer whole, with the query text or token in it. */
  private String reason(SQLException cause) {
    String message = String.valueOf(cause.getMessage());
    if (cause.getErrorCode() == ErrorCode.BAD_RESPONSE.getMessageCode()) {
      return "The answer was cut short or is not Snowflake's. Check the network and any proxy.";
    }
    if (cause.getErrorCode() == ErrorCode.OAUTH_CLIENT_CREDENTIALS_FLOW_ERROR.getMessageCode()) {
      Matcher status = HTTP_STATUS.matcher(message);
      return "The OAuth provider gave no token%s. Check token_url, client_id, client_secret and scope."
          .formatted(status.find() ? " (HTTP " + status.group(1) + ")" : "");
    }
    return message.replace(signIn.url(), signIn.toString());
  }

  @Override
  public void close() {
    Connection closing = connection;
    connection = null;
    try {
      if (closing != null) {
        closing.close();
      }
    } catch (SQLException e) {
      LOG.debug("{}", failure("Could not sign out: ", e).getMessage());
    }
  }
}
