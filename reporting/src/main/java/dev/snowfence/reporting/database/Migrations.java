package dev.snowfence.reporting.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Brings the tables up to this release. A released migration is never edited: add the next. */
final class Migrations {
  private static final int LATEST = latest();

  private Migrations() {}

  static void apply(DatabaseSession session, DatabaseEngine engine) {
    if (version(session, engine) == LATEST) {
      return;
    }
    session.transaction(
        () -> {
          // Read again under the lock, since another process may have got here first.
          int version = version(session, engine);
          if (version == 0) {
            engine.createSchema(session);
          }
          for (int next = version + 1; next <= LATEST; next++) {
            String script = engine.dialect().translate(script(next));
            Splitter.on(";\n").omitEmptyStrings().split(script).forEach(session::update);
            session.update("INSERT INTO schema_version VALUES (?)", next);
          }
        });
  }

  private static int version(DatabaseSession session, DatabaseEngine engine) {
    if (!engine.hasTables(session)) {
      return 0;
    }
    int version = (int) session.number(Sql.of("SELECT MAX(version) FROM schema_version"));
    if (version > LATEST) {
      throw new DatabaseException(
          ("The database %s was written by a newer Snowfence (its version is %d, and this release"
                  + " knows %d). Upgrade Snowfence. To have it rebuilt from the topics instead, %s.")
              .formatted(engine, version, LATEST, engine.howToDiscard()));
    }
    return version;
  }

  /** The scripts are numbered from 1, without a gap. */
  private static int latest() {
    int version = 0;
    while (Migrations.class.getResource(name(version + 1)) != null) {
      version++;
    }
    return version;
  }

  private static String name(int version) {
    return "migration-" + version + ".sql";
  }

  private static String script(int version) {
    try {
      return Resources.toString(Resources.getResource(Migrations.class, name(version)), UTF_8)
          .replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
