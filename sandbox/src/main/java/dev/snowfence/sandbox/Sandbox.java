package dev.snowfence.sandbox;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.snowfence.sandbox.access.AccessControl;
import dev.snowfence.sandbox.access.Securable;
import dev.snowfence.sandbox.access.SimulatedUser;
import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.account.SimulatedAccount;
import dev.snowfence.sandbox.protocol.SnowflakeHttpServer;
import dev.snowfence.sandbox.protocol.StatementRequests;
import dev.snowfence.sandbox.session.SimulatedSession;
import dev.snowfence.sandbox.sql.Interpreter;
import dev.snowfence.sandbox.views.SimulatedRow;
import dev.snowfence.sandbox.views.SimulatedView;
import dev.snowfence.sandbox.views.StatementResult;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A simulated Snowflake account that the real JDBC driver can connect to on loopback. It moves only
 * with the clock that it is given. All methods may be called while clients are connected.
 */
public final class Sandbox implements AutoCloseable {
  public static final String POLLING_WAREHOUSE = "SNOWFENCE_WH";
  private static final String ADMIN_USER = "ADMIN";

  private final SimulatedAccount account;
  private final Interpreter interpreter;
  private final SnowflakeHttpServer server;
  private volatile boolean hasReader;

  private Sandbox(SimulatedAccount account, int port) {
    this.account = account;
    this.interpreter = new Interpreter();
    account.access().addUser(ADMIN_USER);
    account
        .access()
        .grant("USAGE", Securable.role(AccessControl.ADMIN), Securable.user(ADMIN_USER));
    try {
      this.server = new SnowflakeHttpServer(account, interpreter, port);
    } catch (IOException e) {
      interpreter.close();
      throw new UncheckedIOException(
          "The sandbox cannot listen on port %d; choose another".formatted(port), e);
    }
  }

  /** An empty account on a free port. */
  public static Sandbox start(InstantSource clock) {
    return start(clock, 1, 0);
  }

  /** Port 0 means any free one. */
  public static Sandbox start(InstantSource clock, long seed, int port) {
    return new Sandbox(new SimulatedAccount(clock, seed), port);
  }

  public int port() {
    return server.port();
  }

  /** With the switches that keep the driver from contacting any other address. */
  public String jdbcUrl() {
    return "jdbc:snowflake://127.0.0.1:%d/?ssl=off&account=%s&disablePlatformDetection=true"
        .formatted(port(), SimulatedAccount.NAME);
  }

  /** Runs statements now as ACCOUNTADMIN, free and unlogged, and returns the last one's result. */
  @CanIgnoreReturnValue
  public StatementResult admin(String script) {
    return read(now -> interpreter.executeUnseen(adminSession(), script));
  }

  /** Looks at the account as it is now. */
  public <T> T read(Function<SimulatedAccount, T> question) {
    synchronized (account) {
      account.timeline().catchUp();
      return question.apply(account);
    }
  }

  /** Changes the account without catching up with the clock, so work can be set in the past. */
  public void arrange(Consumer<SimulatedAccount> change) {
    synchronized (account) {
      change.accept(account);
    }
  }

  /** See {@link SimulatedAccount#createWarehouse(String, WarehouseSize)}. */
  public void createWarehouse(String name, WarehouseSize size) {
    arrange(it -> it.createWarehouse(name, size));
  }

  /** A user who holds one role, which is created if need be. The warehouse may be empty. */
  public Identity createUser(String name, String role, String warehouse) {
    Identity identity = new Identity(name, role, warehouse);
    arrange(
        it -> {
          SimulatedUser user = it.access().addUser(name);
          user.set("DEFAULT_ROLE", role);
          user.set("DEFAULT_WAREHOUSE", warehouse);
          user.trustKey(identity::publicKeyBase64);
          user.trustToken(identity.accessToken());
          it.access().add(Securable.role(role));
          it.access().grant("USAGE", Securable.role(role), Securable.user(name));
          if (!warehouse.isEmpty()) {
            it.access().grant("USAGE", Securable.warehouse(warehouse), Securable.role(role));
          }
        });
    return identity;
  }

  /**
   * SNOWFENCE_READER, on an X-Small of its own. It reads the views and monitors today's warehouses.
   */
  public Identity createReader() {
    createWarehouse(POLLING_WAREHOUSE, WarehouseSize.XSMALL);
    hasReader = true;
    Identity reader = createUser("SNOWFENCE_READER", "SNOWFENCE_READER", POLLING_WAREHOUSE);
    admin(
        "GRANT DATABASE ROLE SNOWFLAKE.USAGE_VIEWER TO SNOWFENCE_READER;"
            + "GRANT DATABASE ROLE SNOWFLAKE.GOVERNANCE_VIEWER TO SNOWFENCE_READER");
    grantOnAll(Securable.Kind.WAREHOUSE, "MONITOR", reader);
    grantOnAll(Securable.Kind.TASK, "MONITOR", reader);
    grantOnAllDynamicTables("MONITOR", reader);
    return reader;
  }

  /**
   * SNOWFENCE_ACTUATOR, on the reader's warehouse if there is one. It controls today's warehouses,
   * tasks and dynamic tables.
   */
  public Identity createActuator() {
    Identity actuator =
        createUser("SNOWFENCE_ACTUATOR", "SNOWFENCE_ACTUATOR", hasReader ? POLLING_WAREHOUSE : "");
    grantOnAll(Securable.Kind.WAREHOUSE, "OPERATE", actuator);
    grantOnAll(Securable.Kind.WAREHOUSE, "MODIFY", actuator);
    grantOnAll(Securable.Kind.TASK, "OPERATE", actuator);
    grantOnAllDynamicTables("OPERATE", actuator);
    grantOnAllDynamicTables("MONITOR", actuator);
    return actuator;
  }

  private void grantOnAllDynamicTables(String privilege, Identity to) {
    grantOnAll(Securable.Kind.DYNAMIC_TABLE, privilege, to);
    grantOnAll(Securable.Kind.SCHEMA, "USAGE", to);
    grantOnAll(Securable.Kind.DATABASE, "USAGE", to);
  }

  private void grantOnAll(Securable.Kind kind, String privilege, Identity to) {
    arrange(
        it ->
            it.access().all(kind).stream()
                .filter(object -> !object.equals(AccessControl.SHARED_DATABASE))
                .forEach(
                    object -> it.access().grant(privilege, object, Securable.role(to.role()))));
  }

  /** Returns the query's id. The time may be past, back to the warehouse's latest activity. */
  @CanIgnoreReturnValue
  public String submit(Instant at, SubmittedStatement job) {
    synchronized (account) {
      return account.submitAt(at, job);
    }
  }

  /** Adds a row as given, beside any others with its key. Times are Instants; the rest is NULL. */
  public void put(SimulatedView view, Instant appearsAt, Map<String, ?> columns) {
    SimulatedRow row = row(view, columns);
    arrange(it -> it.usage().add(view, appearsAt, () -> row));
  }

  /** Like {@link #put}, but the row replaces those with its {@link SimulatedView#key}. */
  public void revise(SimulatedView view, Instant appearsAt, Map<String, ?> columns) {
    SimulatedRow row = row(view, columns);
    arrange(it -> it.usage().revise(view, appearsAt, () -> row));
  }

  private static SimulatedRow row(SimulatedView view, Map<String, ?> columns) {
    Set<String> unknown = new TreeSet<>(columns.keySet());
    view.columns().forEach(column -> unknown.remove(column.name()));
    checkArgument(unknown.isEmpty(), "%s has no columns %s", view, unknown);
    return new SimulatedRow().setAll(columns);
  }

  /** A warehouse's compute credits up to now, with no view's delay. */
  public BigDecimal creditsBurned(String warehouse) {
    return read(now -> now.warehouse(warehouse).creditsBurned());
  }

  /** Error 390112, which the driver mends by itself. */
  public void expireSessionTokens() {
    arrange(it -> server.logins().expireSessionTokens());
  }

  /** Error 390114, after which clients must connect again. */
  public void expireLogins() {
    arrange(it -> server.logins().expireLogins());
  }

  /** Counting from 1, that statement fails without running. */
  public void failStatement(int nthNext, SqlError error) {
    arrange(it -> server.requests().fail(nthNext, error));
  }

  public void timeOutStatement(int nthNext) {
    failStatement(nthNext, SqlError.timedOut(Duration.ofMinutes(5)));
  }

  /** That statement runs, but is answered with HTTP 503, so the driver sends it again. */
  public void loseReply(int nthNext) {
    arrange(it -> server.requests().loseReply(nthNext));
  }

  /** The hook gets each statement's text, and holds it up while other statements are served. */
  public void beforeStatement(Consumer<String> hook) {
    server.beforeStatement(hook);
  }

  /** As a proxy would that lets only the account's own host through. */
  public void blockStageHost(boolean blocked) {
    server.stage().setBlocked(blocked);
  }

  /** What clients have sent, oldest first. */
  public List<StatementRequests.Received> statements() {
    return read(now -> server.requests().log());
  }

  /** Writes what the view shows now, in the account's default time zone. */
  public void writeCsv(SimulatedView view, Path file) throws IOException {
    StatementResult rows =
        admin(
            "SELECT * FROM SNOWFLAKE.%s.%s ORDER BY %s"
                .formatted(view.schema(), view, view.timeColumn()));
    SnowsightCsv.write(rows, read(now -> adminSession().zone()), file);
  }

  private SimulatedSession adminSession() {
    SimulatedSession session = new SimulatedSession(account, ADMIN_USER);
    session.useRole(AccessControl.ADMIN);
    return session;
  }

  @Override
  public void close() {
    server.close();
    arrange(it -> interpreter.close());
  }
}
