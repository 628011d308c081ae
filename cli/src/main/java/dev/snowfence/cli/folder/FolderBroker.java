package dev.snowfence.cli.folder;

import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.snowfence.cli.broker.EmbeddedBroker;
import java.io.IOException;
import java.net.BindException;
import java.nio.file.Files;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A data folder's broker. The process that holds the lock runs it. The others are its guests, and
 * when it leaves one of them takes over on the same port, so every client just reconnects.
 */
final class FolderBroker implements AutoCloseable {
  static final String LOCK = "broker";

  private static final Logger LOG = LoggerFactory.getLogger(FolderBroker.class);

  // Below the ports that systems give to outgoing connections, so none takes it in a hand-over.
  private static final int FIRST_PORT = 20_000;
  private static final int LAST_PORT = 32_000;

  private final DataFolder folder;
  private final int port;
  private final CountDownLatch leaving = new CountDownLatch(1);
  private final KeptBroker broker;
  private final Thread keeper;
  private @Nullable ProcessLock lock;

  private FolderBroker(DataFolder folder, int port, Disk disk, Consumer<Throwable> onFailure) {
    this.folder = folder;
    this.port = port;
    broker = new KeptBroker(folder.brokerData(), port, disk);
    keeper = new Thread(() -> keep(onFailure), "broker-keeper");
  }

  /** The caller holds the folder's door, so a guest never reads an earlier owner's address. */
  static FolderBroker join(DataFolder folder, Disk disk, Consumer<Throwable> onFailure)
      throws IOException {
    Optional<ProcessLock> lock = folder.lockIfFree(LOCK);
    if (lock.isEmpty()) {
      FolderBroker guest =
          new FolderBroker(folder, lastPort(folder).orElseThrow(), disk, onFailure);
      guest.keeper.start();
      return guest;
    }
    try {
      FolderBroker owner = new FolderBroker(folder, choosePort(folder), disk, onFailure);
      Files.writeString(folder.brokerAddress(), owner.address() + "\n");
      owner.lock = lock.get();
      owner.broker.tend();
      owner.keeper.start();
      return owner;
    } catch (IOException | RuntimeException e) {
      lock.get().close();
      throw e;
    }
  }

  String address() {
    return EmbeddedBroker.address(port);
  }

  private void keep(Consumer<Throwable> onFailure) {
    try {
      while (!leaving.await(100, TimeUnit.MILLISECONDS)) {
        if (lock != null || takeOver()) {
          broker.tend();
        }
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      onFailure.accept(e);
    }
  }

  private boolean takeOver() throws IOException {
    lock = folder.lockIfFree(LOCK).orElse(null);
    if (lock != null) {
      LOG.info("Taking over the embedded broker from a process that has ended");
    }
    return lock != null;
  }

  private static Optional<Integer> lastPort(DataFolder folder) throws IOException {
    String address =
        Files.exists(folder.brokerAddress())
            ? Files.readString(folder.brokerAddress()).strip()
            : "";
    return Optional.of(HostAndPort.fromString(address))
        .filter(HostAndPort::hasPort)
        .map(HostAndPort::getPort);
  }

  /** The last port if it is free, since the last owner's guests may still be calling it. */
  private static int choosePort(DataFolder folder) throws IOException {
    int port = lastPort(folder).orElseGet(FolderBroker::anyPort);
    for (int attempt = 1; ; attempt++) {
      try {
        return EmbeddedBroker.freePort(port);
      } catch (BindException e) {
        if (attempt == 100) {
          throw e;
        }
        port = anyPort();
      }
    }
  }

  private static int anyPort() {
    return ThreadLocalRandom.current().nextInt(FIRST_PORT, LAST_PORT);
  }

  @Override
  public void close() throws IOException {
    leaving.countDown();
    Uninterruptibles.joinUninterruptibly(keeper);
    broker.close();
    if (lock != null) {
      lock.close();
    }
  }
}
