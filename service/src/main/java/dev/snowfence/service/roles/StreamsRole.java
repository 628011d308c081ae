package dev.snowfence.service.roles;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import dev.snowfence.events.Replay;
import dev.snowfence.events.ReplayPhase;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.streams.StreamsApp;
import dev.snowfence.streams.replay.Generations;
import dev.snowfence.streams.store.ScratchStore;
import dev.snowfence.streams.topology.StoredProgress;
import dev.snowfence.streams.topology.TopologyMode;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The topology, which follows the generations and completes them. Its state is in the data folder,
 * so one process there runs it at a time.
 */
public final class StreamsRole {
  private static final Logger LOG = LoggerFactory.getLogger(StreamsRole.class);
  private static final Duration REST = Duration.ofMillis(200);

  /** Two restores this close together show a fault that no restore mends. */
  private static final Duration BETWEEN_RESTORES = Duration.ofMinutes(10);

  /** Longer than a group lists a member that has stopped. */
  private static final Duration USUAL_WAIT = Duration.ofSeconds(30);

  private final Installation installation;
  private final TopologyMode mode;
  private final TopicReader<Replay> replays;
  private final Generations generations;
  private final AtomicReference<@Nullable Throwable> fault = new AtomicReference<>();
  private final Stopwatch waiting = Stopwatch.createUnstarted();
  private @Nullable StreamsApp app;
  private @Nullable Replay running;
  private boolean unread;
  private Instant restored = Instant.EPOCH;

  private StreamsRole(Installation installation, TopologyMode mode) {
    this.installation = installation;
    this.mode = mode;
    replays = installation.cluster().reader(Topics.REPLAYS);
    generations = new Generations(installation);
  }

  public static Optional<Role> open(Installation installation) {
    return open(installation, TopologyMode.SERVICE);
  }

  public static Optional<Role> open(Installation installation, TopologyMode mode) {
    return Role.alone(
        installation.folder(),
        "streams",
        () -> {
          StreamsRole streams = new StreamsRole(installation, mode);
          return new Role(
              streams::step,
              Optional::empty,
              () -> false,
              streams.waiting::isRunning,
              streams::close);
        });
  }

  /** For a short command, which would only take partitions from a service and give them back. */
  public static Optional<Role> openUnlessServed(Installation installation) {
    if (!installation.isEmbedded()) {
      try (Generations generations = new Generations(installation)) {
        if (generations.isServedElsewhere()) {
          return Optional.empty();
        }
      }
    }
    return open(installation);
  }

  private Duration step() {
    try {
      follow();
      recover();
      if (app == null) {
        generations.prepare().ifPresentOrElse(this::start, this::keepWaiting);
      }
      if (running != null) {
        generations.storage().markInUse(running.getGeneration());
      }
      if (running != null && running.getPhase() == ReplayPhase.DERIVING) {
        generations.finishIfDerived(running);
      }
      return app == null && waiting.elapsed().compareTo(REST) < 0 ? Duration.ZERO : REST;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Stops when a later generation is requested, which waits for that. */
  private void follow() {
    replays.poll(Duration.ZERO, TopicReader.values(replay -> unread = true, () -> unread = true));
    if (unread && running != null) {
      Replay current = generations.current();
      if (current.getGeneration() == running.getGeneration()) {
        running = current;
      } else {
        stop();
      }
    }
    unread = false;
  }

  /** Local files are a copy of the changelogs, so damaged ones are dropped and restored. */
  private void recover() throws IOException {
    Throwable died = fault.getAndSet(null);
    if (died == null) {
      return;
    }
    stop();

    if (StreamsApp.isOfLocalState(died) && Instant.now().isAfter(restored.plus(BETWEEN_RESTORES))) {
      LOG.warn(
          "The topology's files in {} are damaged, so they are restored from Kafka.",
          installation.folder().streamsState());
      LOG.debug("The fault was", died);
      ScratchStore.remove(generations.storage().folder(generations.current().getGeneration()));
      restored = Instant.now();
    } else {
      Throwables.throwIfUnchecked(died);
      throw new KafkaException(died);
    }
  }

  private void start(StoredProgress storedProgress) {
    waiting.reset();
    // A failure in the middle of a transaction would cost the topology its local state.
    installation.cluster().framing().registerAll();

    try {
      app =
          StreamsApp.start(
              installation.cluster().clientSettings(),
              installation.cluster().prefix(),
              installation.cluster().framing(),
              installation.folder().streamsState(),
              storedProgress,
              mode,
              fault::set);
      running = storedProgress.replay();
    } catch (RuntimeException e) {
      if (!StreamsApp.isOfLocalState(e)) {
        throw e;
      }
      fault.set(e);
    }
  }

  /**
   * It stands by rather than fails, since a rolling upgrade stops the old once the new is ready.
   */
  private void keepWaiting() {
    if (!waiting.isRunning()) {
      waiting.start();
    } else if (waiting.elapsed().compareTo(USUAL_WAIT) > 0) {
      LOG.warn(
          "A rebuild waits for another instance to stop its topology. If that is an older release, upgrade or stop it.");
      waiting.reset().start();
    }
  }

  private void stop() {
    if (app != null) {
      app.close();
      app = null;
      running = null;
      fault.set(null);
    }
  }

  private void close() {
    try (replays;
        generations) {
      stop();
    }
  }
}
