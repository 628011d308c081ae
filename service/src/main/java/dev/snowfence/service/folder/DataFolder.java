package dev.snowfence.service.folder;

import dev.snowfence.errors.ErrorMessages;
import dev.snowfence.errors.UserError;
import dev.snowfence.reporting.database.Database;
import dev.snowfence.reporting.database.Postgres;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;

/**
 * Where Snowfence keeps its data, and the locks through which its processes share the work.
 *
 * @param server takes the place of the folder's own database
 */
public record DataFolder(Path path, Optional<Postgres> server) {
  public static final Path USUAL = Path.of("snowfence-data");

  private static final String DATABASE = "snowfence.db";
  private static final long LOCK_RETRY_MS = 100;

  /** Simulated data never leaves its folder. */
  public Database database() {
    return server.isPresent() && !holdsDemo()
        ? new Database(server.get())
        : new Database(path.resolve(DATABASE));
  }

  public Path streamsState() {
    return path.resolve("streams");
  }

  public Path scratch() {
    return path.resolve("scratch");
  }

  Path brokerData() {
    return path.resolve("kafka");
  }

  public BrokerFiles brokerFiles() {
    return new BrokerFiles(path);
  }

  private Path locks() {
    return path.resolve("locks");
  }

  private Path usageTopicId() {
    return path.resolve("usage-topic.id");
  }

  private Path demoMark() {
    return path.resolve("simulated");
  }

  public boolean holdsDemo() {
    return Files.exists(demoMark());
  }

  public boolean holdsRealData() {
    return !holdsDemo() && data().stream().anyMatch(Files::exists);
  }

  public Optional<ProcessLock> lockIfFree(String name) {
    if (!Files.isDirectory(locks())) {
      create();
    }
    try {
      return ProcessLock.ifFree(locks().toRealPath().resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Asks again and again, since a blocking lock takes two threads' waits for a deadlock. */
  public ProcessLock lock(String name) throws InterruptedException {
    while (true) {
      Optional<ProcessLock> lock = lockIfFree(name);
      if (lock.isPresent()) {
        return lock.get();
      }
      Thread.sleep(LOCK_RETRY_MS);
    }
  }

  /** Takes a lock that may be held for long, and says whom it is waiting for. */
  public ProcessLock awaitTurn(String name, String holder, PrintWriter err)
      throws InterruptedException {
    Optional<ProcessLock> free = lockIfFree(name);
    if (free.isPresent()) {
      return free.get();
    }
    err.println("Waiting for another " + holder + " in " + path + " to finish");
    return lock(name);
  }

  public void create() {
    try {
      checkUnoccupied();
      OwnerOnly.createDirectories(locks());
    } catch (IOException e) {
      throw new UserError(
          "Cannot keep data in %s. Give --data-dir a folder that this user may write to."
              .formatted(path),
          e);
    }
    makePrivate();
  }

  /** Snowfence closes and empties these directories, so it must not adopt somebody's own. */
  private void checkUnoccupied() throws IOException {
    for (Path own : List.of(brokerData(), streamsState(), scratch())) {
      // In this order, since another process may be starting in the folder too.
      if (Files.isDirectory(own) && !OwnerOnly.children(own).isEmpty() && !hasBeenUsed()) {
        throw new UserError(
            "%s holds files that are not Snowfence's, and Snowfence needs that name. Choose another folder with --data-dir."
                .formatted(own));
      }
    }
  }

  private boolean hasBeenUsed() {
    return Stream.of(locks(), usageTopicId(), brokerData().resolve("meta.properties"))
        .anyMatch(Files::exists);
  }

  /**
   * Closes the data to other users, and throws if it is another user's, which would otherwise read
   * as empty. A directory that Snowfence has never used is left as it is.
   */
  public void makePrivate() {
    try {
      if (Files.isDirectory(path) && !Files.notExists(locks())) {
        new FolderPermissions(path, this::isOwn).restrict();
      }
    } catch (IOException e) {
      throw new UserError(
          "The data in %s must be this user's alone. Run Snowfence as its owner, or choose another folder with --data-dir. %s"
              .formatted(path, ErrorMessages.of(e)),
          e);
    }
  }

  private boolean isOwn(Path entry) {
    return data().contains(entry)
        || brokerFiles().includes(entry)
        || List.of(locks(), demoMark(), scratch()).contains(entry)
        || entry.toString().startsWith(path.resolve(DATABASE + "-").toString());
  }

  /**
   * The database and the state hold positions in one set of topics, and mean nothing in another.
   */
  public void belongTo(String usageTopic) throws IOException, InterruptedException {
    try (ProcessLock unused = lock("usage-topic")) {
      checkFilledFrom(usageTopic);
      if (filledFrom().isEmpty()) {
        Files.writeString(usageTopicId(), usageTopic + "\n");
      }
    }
  }

  /** The id is empty if the cluster has no usage topic yet. */
  public void checkFilledFrom(String usageTopic) throws IOException {
    String known = filledFrom();
    if (!known.isEmpty() && !known.equals(usageTopic)) {
      throw new UserError(
          "%s was filled from other Kafka topics than these. Restore the earlier kafka settings, or choose a new folder with --data-dir."
              .formatted(path));
    }
  }

  private String filledFrom() throws IOException {
    return Files.exists(usageTopicId()) ? Files.readString(usageTopicId()).strip() : "";
  }

  /** The caller holds the broker's lock, so no process is using the data. */
  void removeDemo() throws IOException {
    for (Path stored : data()) {
      Utils.delete(stored.toFile());
    }
    Files.delete(demoMark());
  }

  void markAsDemo() throws IOException {
    Files.writeString(
        demoMark(), "The data here is the demo's. The next demo, import or poll replaces it.\n");
  }

  private List<Path> data() {
    return List.of(
        brokerData(),
        streamsState(),
        usageTopicId(),
        path.resolve(DATABASE),
        path.resolve(DATABASE + "-wal"),
        path.resolve(DATABASE + "-shm"));
  }
}
