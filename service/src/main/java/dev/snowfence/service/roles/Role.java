package dev.snowfence.service.roles;

import dev.snowfence.service.folder.DataFolder;
import dev.snowfence.service.folder.ProcessLock;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * A part of the service, opened and ready to work.
 *
 * @param step does what is due and returns how long to rest; it may be called again after a fault
 * @param trouble is asked after each step, for a fault that the role is working around by itself
 * @param isImpaired is asked after each step, for whether a standby might do better
 * @param standsBy is asked after each step, for whether the work is left to another process
 */
public record Role(
    Supplier<Duration> step,
    Supplier<Optional<String>> trouble,
    BooleanSupplier isImpaired,
    BooleanSupplier standsBy,
    AutoCloseable resources) {

  public Role(
      Supplier<Duration> step, Supplier<Optional<String>> trouble, AutoCloseable resources) {
    this(step, trouble, () -> trouble.get().isPresent(), () -> false, resources);
  }

  public Role(Supplier<Duration> step, AutoCloseable resources) {
    this(step, Optional::empty, resources);
  }

  /** For a role whose trouble a standby would have too. */
  Role neverImpaired() {
    return new Role(step, trouble, () -> false, standsBy, resources);
  }

  /** Opens the role unless another process is playing it in the folder. */
  static Optional<Role> alone(DataFolder folder, String name, Supplier<Role> opener) {
    Optional<ProcessLock> free = folder.lockIfFree(name);
    if (free.isEmpty()) {
      return Optional.empty();
    }
    ProcessLock lock = free.get();
    try {
      Role role = opener.get();
      return Optional.of(
          new Role(
              role.step,
              role.trouble,
              role.isImpaired,
              role.standsBy,
              () -> {
                try (lock) {
                  role.resources.close();
                }
              }));
    } catch (RuntimeException e) {
      lock.close();
      throw e;
    }
  }
}
