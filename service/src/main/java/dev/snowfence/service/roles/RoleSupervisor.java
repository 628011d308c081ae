package dev.snowfence.service.roles;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.snowfence.errors.Backoff;
import dev.snowfence.errors.ErrorMessages;
import dev.snowfence.errors.UserError;
import dev.snowfence.service.health.RoleHealth;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs each role on a thread of its own. A role outlives passing faults, and in the service refused
 * credentials too. Any other fault fails them all.
 */
public final class RoleSupervisor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RoleSupervisor.class);
  private static final long LONGEST_CHECK_INTERVAL_MS = 100;
  private static final Duration STANDING_BY = Duration.ofMillis(250);

  private static final Duration GRACE = Duration.ofSeconds(10);

  private final CompletableFuture<Throwable> failure;
  private final CountDownLatch stopping = new CountDownLatch(1);
  private final List<Thread> threads = new ArrayList<>();

  /** The failure may be completed from outside too, as by {@link Installation#failure}. */
  public RoleSupervisor(CompletableFuture<Throwable> failure) {
    this.failure = failure;
  }

  /** For a command, whose user is waiting, and is told of a refusal at once. */
  public void start(String name, Callable<Optional<Role>> opener) {
    start(new RoleHealth(name, "", InstantSource.system()), opener, false);
  }

  /** The opener gives nothing while another process plays the role, and is then asked again. */
  public void start(RoleHealth roleHealth, Callable<Optional<Role>> opener) {
    start(roleHealth, opener, true);
  }

  private void start(
      RoleHealth roleHealth, Callable<Optional<Role>> opener, boolean outlivesRefusal) {
    Thread thread = new Thread(() -> run(roleHealth, opener, outlivesRefusal), roleHealth.name());
    thread.setDaemon(true);
    threads.add(thread);
    thread.start();
  }

  /** Returns when the condition holds, and throws if a role dies first. */
  public void await(BooleanSupplier condition) throws InterruptedException {
    // The pause grows, so a short wait ends promptly and a long one costs little.
    for (long pause = 2;
        !failure.isDone();
        pause = Math.min(pause + 1, LONGEST_CHECK_INTERVAL_MS)) {
      if (condition.getAsBoolean()) {
        return;
      }
      Thread.sleep(pause);
    }
    throw new UserError(ErrorMessages.of(failure.join()), failure.join());
  }

  private void run(
      RoleHealth roleHealth, Callable<Optional<Role>> opener, boolean outlivesRefusal) {
    String name = roleHealth.name();
    Optional<Role> role = Optional.empty();
    Duration rest = Duration.ZERO;
    Backoff backoff = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));
    try {
      while (!stopping.await(rest.toMillis(), TimeUnit.MILLISECONDS)) {
        try {
          role = role.isPresent() ? role : opener.call();
          rest = role.isPresent() ? role.get().step().get() : STANDING_BY;
          role.filter(opened -> !opened.standsBy().getAsBoolean())
              .ifPresentOrElse(
                  opened ->
                      opened
                          .trouble()
                          .get()
                          .ifPresentOrElse(roleHealth::troubled, roleHealth::working),
                  roleHealth::standingBy);
          backoff.reset();
        } catch (RuntimeException fault) {
          boolean refused = outlivesRefusal && RetryableFaults.isRefusal(fault);
          if (stopping.getCount() == 0 || !(refused || RetryableFaults.mayPass(fault))) {
            throw fault;
          }
          if (refused) {
            // Its clients may never recover, and another process may be allowed in.
            role.ifPresent(opened -> close(name, opened));
            role = Optional.empty();
          }
          rest = backoff.nextPause();
          LOG.warn(
              "The {} will try again in {} s. {}", name, rest.toSeconds(), ErrorMessages.of(fault));
          roleHealth.failed(ErrorMessages.of(fault));
        }
      }
    } catch (Exception | Error fault) {
      failure.complete(
          new UserError("The %s has stopped. %s".formatted(name, ErrorMessages.of(fault)), fault));
    } finally {
      role.ifPresent(opened -> close(name, opened));
    }
  }

  static void close(String name, Role role) {
    try {
      role.resources().close();
    } catch (Exception e) {
      LOG.warn("The {} did not close cleanly. {}", name, ErrorMessages.of(e));
    }
  }

  /** A role that is still busy after the grace period is left: its open transaction is dropped. */
  @Override
  public void close() {
    stopping.countDown();
    long deadline = System.nanoTime() + GRACE.toNanos();
    for (Thread thread : threads) {
      Uninterruptibles.joinUninterruptibly(thread, Duration.ofNanos(deadline - System.nanoTime()));
    }
  }
}
