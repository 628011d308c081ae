package dev.snowfence.service.folder;

import com.google.common.math.LongMath;
import dev.snowfence.errors.OutageException;
import java.io.File;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Whether the data folder's disk has room to work in. Any thread may ask. */
public final class DiskSpace {
  private static final long MEGABYTE = 1_000_000;

  /** Enough for the writes that are under way, and for the broker to stop cleanly. */
  private static final long RESERVE = 100 * MEGABYTE;

  /** The reserve takes no more than one in so many bytes of a small disk. */
  private static final int SHARE = 20;

  private final Path folder;

  /** At first too, since the process that keeps the broker may have seen it so. */
  private boolean isShort = true;

  public DiskSpace(Path folder) {
    this.folder = folder;
  }

  /** Throws an {@link OutageException} while there is a shortage. */
  public void checkRoom() {
    shortage()
        .ifPresent(
            why -> {
              throw new OutageException(why, null);
            });
  }

  Optional<String> shortage() {
    File nearest = nearestExisting(folder).toFile();
    return shortage(nearest.getUsableSpace(), nearest.getTotalSpace());
  }

  /** The path itself, or else the directory in which it would be created. */
  public static Path nearestExisting(Path path) {
    Path parent = path.toAbsolutePath().getParent();
    return Files.exists(path) || parent == null ? path.toAbsolutePath() : nearestExisting(parent);
  }

  /**
   * A shortage ends only at twice the reserve, so that work does not stop and start at the line.
   */
  synchronized Optional<String> shortage(long free, long total) {
    long reserve = Math.min(RESERVE, total / SHARE);
    isShort = free < (isShort ? 2 * reserve : reserve);
    return isShort
        ? Optional.of(
            "The disk that holds %s is full: %d MB are free. Make room for %d MB or more."
                .formatted(
                    folder,
                    free / MEGABYTE,
                    LongMath.divide(2 * reserve, MEGABYTE, RoundingMode.UP)))
        : Optional.empty();
  }
}
