package dev.snowfence.cli.history;

import dev.snowfence.cli.options.CommonOptions;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.service.folder.DataFolder;
import dev.snowfence.service.folder.ProcessLock;
import dev.snowfence.service.imports.StatusLine;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.service.signals.Signals;
import dev.snowfence.streams.store.ScratchStore;
import java.io.IOException;
import java.util.function.Consumer;

/** Opens what the commands that go over the stored history need. They take turns in a folder. */
final class HistoryCommandRunner {
  @FunctionalInterface
  interface Work<T> {
    T on(Installation installation, ScratchStore scratch, Consumer<String> status)
        throws IOException, InterruptedException;
  }

  private HistoryCommandRunner() {}

  static <T> T with(CommonOptions common, Work<T> work) throws IOException, InterruptedException {
    Configuration configuration = common.configuration();
    DataFolder folder = common.usedFolder(configuration);
    Signals.interruptThisThread();
    try (ProcessLock unused = folder.awaitTurn("scratch", "audit or replay", common.err());
        Installation installation = common.openInstallation(configuration);
        ScratchStore scratch = new ScratchStore(folder.scratch());
        StatusLine status = new StatusLine(common.err())) {
      return work.on(installation, scratch, status::show);
    }
  }
}
