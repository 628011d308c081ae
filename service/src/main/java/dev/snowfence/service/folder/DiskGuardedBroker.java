package dev.snowfence.service.folder;

import dev.snowfence.service.broker.BrokerLogin;
import dev.snowfence.service.broker.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.utils.internals.Exit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The broker, run only while its disk has room. Everything else that writes there feeds on Kafka,
 * so it all waits, as in any outage.
 *
 * <p>A disk can also fill between two looks. Kafka answers a failed write by refusing all others
 * and halting the process. The halt is turned down, and the broker is restarted as after a crash.
 */
final class DiskGuardedBroker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(FolderBroker.class);

  private final Path directory;
  private final int port;
  private final BrokerLogin login;
  private final DiskSpace disk;
  private @Nullable EmbeddedBroker broker;
  private volatile boolean crashed;

  DiskGuardedBroker(Path directory, int port, BrokerLogin login, DiskSpace disk) {
    this.directory = directory;
    this.port = port;
    this.login = login;
    this.disk = disk;
  }

  /** Starts or stops the broker, as the disk calls for. To be called often. */
  void startOrStop() throws IOException {
    Optional<String> shortage = disk.shortage();
    if (broker == null && shortage.isEmpty()) {
      start();
    } else if (broker != null && (crashed || shortage.isPresent())) {
      LOG.warn(
          "The embedded broker is stopping, and will start again by itself. {}",
          shortage.orElse("It has failed."));
      close();
    }
  }

  /** A broker that fails as it starts, with room on its disk, does end the process. */
  private void start() throws IOException {
    Exit.resetHaltProcedure();
    Exit.resetExitProcedure();
    crashed = false;
    broker =
        EmbeddedBroker.start(OwnerOnly.createDirectories(directory), port, login.brokerSettings());
    Exit.setHaltProcedure(this::refuseExit);
    Exit.setExitProcedure(this::refuseExit);
  }

  private void refuseExit(int status, @Nullable String message) {
    crashed = true;
    throw new KafkaException("The broker has failed, with status " + status + ": " + message);
  }

  @Override
  public void close() throws IOException {
    EmbeddedBroker stopping = broker;
    broker = null;
    if (stopping != null) {
      try {
        stopping.close();
      } finally {
        if (crashed) {
          EmbeddedBroker.markUncleanShutdown(directory);
        }
      }
    }
  }
}
