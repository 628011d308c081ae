package dev.snowfence.reporting.tables;

import dev.snowfence.events.ImportState;
import dev.snowfence.events.ImportStatus;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Keeps the imports whose figures may be incomplete, for reports to say so. */
public final class ImportTables {
  private static final TableMapping<ImportStatus> UNFINISHED =
      new TableMapping<ImportStatus>("unfinished_imports", "id")
          .with("id", ImportStatus::getId)
          .with("account", ImportStatus::getAccount)
          .with("started_at_ms", ImportStatus::getStartedAt);

  private ImportTables() {}

  static void apply(DatabaseSession session, List<MirroredRecord<ImportStatus>> changes) {
    CompactedBatch<ImportStatus> latest = CompactedBatch.of(changes);
    UNFINISHED.delete(session, changes.stream().map(MirroredRecord::key).toList());
    UNFINISHED.upsert(
        session,
        latest.values().values().stream()
            .filter(status -> status.getState() != ImportState.FINISHED)
            .toList());
  }

  /** A sentence for each unfinished import, with what to do. */
  public static List<String> notices(DatabaseSession session) {
    return session.list(
        Sql.of("SELECT * FROM unfinished_imports ORDER BY started_at_ms"),
        row ->
            ("The import into account %s that began at %s has not finished, so these figures may lack some of its rows."
                    + " If it has stopped, run it again, or take it back with: snowfence imports remove %s")
                .formatted(
                    row.getString("account"),
                    DatabaseSession.time(row, "started_at_ms").truncatedTo(ChronoUnit.SECONDS),
                    row.getString("id")));
  }
}
