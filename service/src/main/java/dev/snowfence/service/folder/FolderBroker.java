package dev.snowfence.service.folder;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.snowfence.errors.UserError;
import dev.snowfence.service.broker.BrokerLogin;
import dev.snowfence.service.broker.EmbeddedBroker;
import java.io.IOException;
import java.net.BindException;
import java.util.Map;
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
public final class FolderBroker implements AutoCloseable {
  static final String LOCK = "broker";

  private static final Logger LOG = LoggerFactory.getLogger(FolderBroker.class);

  // Below the ports that systems give to outgoing connections, so none takes it in a hand-over.
  private static final int FIRST_PORT = 20_000;
  private static final int LAST_PORT = 32_000;

  private final DataFolder folder;
  private final int port;
  private final BrokerLogin login;
  private final CountDownLatch leaving = new CountDownLatch(1);
  private final DiskGuardedBroker broker;
  private final Thread supervisor;
  private @Nullable ProcessLock lock;

  private FolderBroker(
      DataFolder folder,
      int port,
      BrokerLogin login,
      DiskSpace disk,
      Consumer<Throwable> onFailure) {
    this.folder = folder;
    this.port = port;
    this.login = login;
    broker = new DiskGuardedBroker(folder.brokerData(), port, login, disk);
    supervisor = new Thread(() -> supervise(onFailure), "broker-keeper");
  }

  /**
   * The caller holds the folder's entry lock, so a guest never reads an earlier owner's address.
   */
  public static FolderBroker join(DataFolder folder, DiskSpace disk, Consumer<Throwable> onFailure)
      throws IOException {
    BrokerFiles files = folder.brokerFiles();
    Optional<ProcessLock> lock = folder.lockIfFree(LOCK);
    if (lock.isEmpty()) {
      BrokerLogin login = files.login().orElseThrow(() -> noPassword(folder));
      FolderBroker guest =
          new FolderBroker(folder, files.port().orElseThrow(), login, disk, onFailure);
      guest.supervisor.start();
      return guest;
    }
    try {
      // The last owner's guests and the user's consumers still hold its password.
      BrokerLogin login = files.login().orElseGet(BrokerLogin::random);
      FolderBroker owner = new FolderBroker(folder, choosePort(files), login, disk, onFailure);
      files.write(owner.address(), login);
      owner.lock = lock.get();
      owner.broker.startOrStop();
      owner.supervisor.start();
      return owner;
    } catch (IOException | RuntimeException e) {
      lock.get().close();
      throw e;
    }
  }

  private static UserError noPassword(DataFolder folder) {
    return new UserError(
        "Another process runs the broker of %s, and its password is not there. Stop that process, which may be an older Snowfence, and start it again."
            .formatted(folder.path()));
  }

  public Map<String, String> signIn() {
    return login.clientSettings();
  }

  public String address() {
    return EmbeddedBroker.address(port);
  }

  private void supervise(Consumer<Throwable> onFailure) {
    try {
      while (!leaving.await(100, TimeUnit.MILLISECONDS)) {
        if (lock != null || takeOver()) {
          broker.startOrStop();
        }
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      onFailure.accept(e);
    }
  }

  private boolean takeOver() {
    lock = folder.lockIfFree(LOCK).orElse(null);
    if (lock != null) {
      LOG.info("Taking over the embedded broker from a process that has ended");
    }
    return lock != null;
  }

  /** The last port if it is free, since the last owner's guests may still be calling it. */
  private static int choosePort(BrokerFiles files) throws IOException {
    int port = files.port().orElseGet(FolderBroker::anyPort);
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
    Uninterruptibles.joinUninterruptibly(supervisor);
    broker.close();
    if (lock != null) {
      lock.close();
    }
  }
}
