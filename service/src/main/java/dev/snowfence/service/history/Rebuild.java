package dev.snowfence.service.history;

import com.google.common.base.Stopwatch;
import com.google.common.base.Suppliers;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.snowfence.events.ReplayPhase;
import dev.snowfence.events.Retraction;
import dev.snowfence.kafka.TopicScanner;
import dev.snowfence.reporting.sink.SinkProgress;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.service.roles.RoleSupervisor;
import dev.snowfence.service.roles.SinkRole;
import dev.snowfence.service.roles.StreamsRole;
import dev.snowfence.streams.replay.Generations;
import dev.snowfence.streams.topology.TopologyMode;
import dev.snowfence.topics.Topics;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Has everything derived from usage again, and waits until the reports are whole. It stands by to
 * run the topology and the sink, so it works beside a service and without one.
 */
public record Rebuild(Installation installation, Consumer<String> status) {
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(100);

  private static final Duration NOTICEABLE = Duration.ofSeconds(3);

  /** A service that changes its generation belongs to no group for a moment. */
  private static final Duration CHANGING = Duration.ofSeconds(10);

  /** Of all that usage holds now of the account, or of one of its polls or imports. */
  public Retraction retraction(String account, @Nullable String poll) {
    try (TopicScanner scanner = new TopicScanner(installation.cluster())) {
      return new Retraction(
          account, poll, scanner.ends(Topics.USAGE), scanner.ends(Topics.POLLS).get(0), null);
    }
  }

  /** Returns how many stale keys were deleted. It refuses if usage has lost records. */
  @CanIgnoreReturnValue
  public long run(List<Retraction> retractions) throws InterruptedException {
    return run(retractions, false);
  }

  /** Gives up whatever came of records that usage has lost. */
  public long runAcceptingLoss() throws InterruptedException {
    return run(List.of(), true);
  }

  private long run(List<Retraction> retractions, boolean acceptLoss) throws InterruptedException {
    try (Generations generations = new Generations(installation)) {
      installation.folder().database().checkFilledFrom(installation.usage().id());
      status.accept("Checking usage");
      generations.request(retractions, acceptLoss);
      // So that a running sink checks the file for damage too.
      installation.folder().database().markSuspect();
      await();
      return generations.current().getStaleKeys();
    }
  }

  /** Finishes any rebuild that is due or under way, and sends no alert or command. */
  public void await() throws InterruptedException {
    standBy(this::await);
  }

  /** Returns once the condition holds, with the topology at work meanwhile. */
  public void awaitTopology(BooleanSupplier condition) throws InterruptedException {
    standBy(supervisor -> supervisor.await(condition));
  }

  private interface Wait {
    void under(RoleSupervisor supervisor) throws InterruptedException;
  }

  private void standBy(Wait wait) throws InterruptedException {
    try (Generations generations = new Generations(installation);
        RoleSupervisor supervisor = new RoleSupervisor(installation.failure())) {
      Stopwatch sinceServed = Stopwatch.createUnstarted();
      supervisor.start(
          "topology",
          () -> {
            if (generations.isServedElsewhere()) {
              sinceServed.reset().start();
            }
            return sinceServed.isRunning() && sinceServed.elapsed().compareTo(CHANGING) < 0
                ? Optional.empty()
                : StreamsRole.open(installation, TopologyMode.REPLAY);
          });
      supervisor.start("sink", () -> SinkRole.open(installation));
      wait.under(supervisor);
    }
  }

  /** The same, for a caller whose supervisor stands by to run the topology and the sink. */
  public void await(RoleSupervisor supervisor) throws InterruptedException {
    try (Generations generations = new Generations(installation);
        SinkProgress sink = installation.sinkProgress()) {
      generations.checkUsageEnds();
      Stopwatch waited = Stopwatch.createStarted();
      Consumer<String> ifLong =
          doing -> {
            if (waited.elapsed().compareTo(NOTICEABLE) > 0) {
              status.accept(doing);
            }
          };
      supervisor.await(
          Suppliers.memoizeWithExpiration(() -> isFinished(generations, ifLong), CHECK_INTERVAL)
              ::get);

      BooleanSupplier filled = sink.caughtUp();
      supervisor.await(
          () -> {
            ifLong.accept("Filling the database");
            return filled.getAsBoolean();
          });
    }
  }

  private static boolean isFinished(Generations generations, Consumer<String> status) {
    if (generations.isFinished()) {
      return true;
    }
    if (generations.current().getPhase() == ReplayPhase.DERIVING) {
      status.accept(
          "Deriving costs and incidents again, %.0f%%".formatted(100 * generations.derivedShare()));
    } else {
      status.accept("Waiting for the topology. If an older Snowfence is running, stop it");
    }
    return false;
  }
}
