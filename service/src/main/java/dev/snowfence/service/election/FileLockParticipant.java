package dev.snowfence.service.election;

import dev.snowfence.service.folder.DataFolder;
import dev.snowfence.service.folder.ProcessLock;
import org.jspecify.annotations.Nullable;

/** An election within one data folder. The leader holds one file lock, and a standby another. */
public final class FileLockParticipant implements ElectionParticipant {
  private final DataFolder folder;
  private final String job;
  private @Nullable ProcessLock leader;
  private @Nullable ProcessLock standby;

  public FileLockParticipant(DataFolder folder, String job) {
    this.folder = folder;
    this.job = job;
  }

  @Override
  public boolean isElected(boolean asStandby) {
    if (leader == null && (asStandby || !hasStandby())) {
      leader = lock(job);
    }
    if (leader != null) {
      release(standby);
      standby = null;
    } else if (asStandby && standby == null) {
      standby = lockAsStandby();
    }
    return leader != null;
  }

  @Override
  public boolean hasStandby() {
    ProcessLock free = lockAsStandby();
    release(free);
    return free == null;
  }

  @Override
  public void withdraw() {
    release(leader);
    release(standby);
    leader = null;
    standby = null;
  }

  private @Nullable ProcessLock lockAsStandby() {
    return lock("standby-" + job);
  }

  private @Nullable ProcessLock lock(String name) {
    return folder.lockIfFree(name).orElse(null);
  }

  private static void release(@Nullable ProcessLock lock) {
    if (lock != null) {
      lock.close();
    }
  }
}
