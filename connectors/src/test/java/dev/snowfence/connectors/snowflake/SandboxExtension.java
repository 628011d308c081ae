package dev.snowfence.connectors.snowflake;

import dev.snowfence.sandbox.Identity;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.secrets.Secret;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A sandbox on a clock that the test moves. Times count from the start, as in {@code 1h30m}. */
public final class SandboxExtension implements InstantSource, AfterEachCallback {
  private static final Instant START = Instant.parse("2026-06-29T00:00:00Z");

  private volatile Instant now = START;
  private final BlockingQueue<String> arrivals = new LinkedBlockingQueue<>();
  public final Sandbox sandbox = Sandbox.start(this);

  public static Instant at(String elapsed) {
    return START.plus(time(elapsed));
  }

  public static Duration time(String span) {
    return Duration.parse(span.startsWith("-") ? "-PT" + span.substring(1) : "PT" + span);
  }

  @Override
  public Instant instant() {
    return now;
  }

  public void moveTo(Instant time) {
    now = time;
  }

  /** Returns the query's id. */
  public String run(String warehouse, String start, String duration) {
    return sandbox.submit(at(start), SubmittedStatement.on(warehouse, time(duration)));
  }

  /** Holds up the next such statement until {@code meanwhile} has run. */
  public void hold(Predicate<String> which, Runnable meanwhile) {
    AtomicBoolean pending = new AtomicBoolean(true);
    sandbox.beforeStatement(
        sql -> {
          if (which.test(sql) && pending.getAndSet(false)) {
            arrivals.clear();
            meanwhile.run();
          } else {
            arrivals.add(sql);
          }
        });
  }

  /** While a statement is held: moves the clock on, and waits a while for one with this text. */
  public void moveOnAndAwait(String span, String text) {
    now = now.plus(time(span));
    try {
      String sql;
      do {
        sql = arrivals.poll(20, TimeUnit.SECONDS);
      } while (sql != null && !sql.contains(text));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  public SnowflakeLogin signIn(Identity identity) {
    return signIn(identity, Credential.accessToken(Secret.of(identity.accessToken())));
  }

  public SnowflakeLogin signIn(Identity identity, Credential credential) {
    String warehouse = identity.warehouse().isEmpty() ? null : identity.warehouse();
    return new SnowflakeLogin(
        sandbox.jdbcUrl(), identity.user(), credential, identity.role(), warehouse, Map.of());
  }

  public List<String> statementsWith(String text) {
    return sandbox.statements().stream()
        .map(statement -> statement.sql())
        .filter(sql -> sql.contains(text))
        .toList();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    sandbox.close();
  }
}
