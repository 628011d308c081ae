package dev.snowfence.cli.reports;

import dev.snowfence.cli.options.CommonOptions;
import dev.snowfence.reporting.database.DatabaseException;
import dev.snowfence.service.history.Rebuild;
import dev.snowfence.service.imports.StatusLine;
import dev.snowfence.service.roles.Installation;
import java.io.IOException;
import java.util.function.IntSupplier;

/** Lets a command that only reads the database outlive a damaged file, which is only a copy. */
final class DatabaseRepair {
  private DatabaseRepair() {}

  /** Runs the command, and again after the database is filled anew if it met damage. */
  static int around(CommonOptions common, IntSupplier command)
      throws IOException, InterruptedException {
    try {
      return command.getAsInt();
    } catch (DatabaseException e) {
      if (!e.showsDamage()) {
        throw e;
      }
    }

    try (Installation installation = common.openInstallation();
        StatusLine status = new StatusLine(common.err())) {
      new Rebuild(installation, status::show).await();
    }
    return command.getAsInt();
  }
}
