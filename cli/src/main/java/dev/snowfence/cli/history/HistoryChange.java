package dev.snowfence.cli.history;

import dev.snowfence.cli.options.CommonOptions;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.service.folder.ProcessLock;
import dev.snowfence.service.history.Rebuild;
import dev.snowfence.service.history.StoredImports;
import dev.snowfence.service.imports.StatusLine;
import dev.snowfence.service.roles.ChargebackRole;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.service.signals.Signals;
import java.io.IOException;

/** Work that takes history back or moves it. It takes turns with the folder's imports. */
@FunctionalInterface
interface HistoryChange {
  void apply(Installation installation, Rebuild rebuild) throws IOException, InterruptedException;

  /** The change starts from a database that is up to date. */
  static void run(CommonOptions common, HistoryChange change)
      throws IOException, InterruptedException {
    Configuration configuration = common.configuration();
    Signals.interruptThisThread();
    try (ProcessLock unused =
            common.usedFolder(configuration).awaitTurn("import", "import", common.err());
        Installation installation = common.openInstallation(configuration);
        StatusLine status = new StatusLine(common.err())) {
      StoredImports.writer(installation).close();
      Rebuild rebuild = new Rebuild(installation, status::show);
      rebuild.await();
      change.apply(installation, rebuild);
      ChargebackRole.publisher(configuration, installation).publish();
      rebuild.await();
    }
  }
}
