package dev.snowfence.reporting.tables;

import dev.snowfence.events.ExpiredAccount;
import dev.snowfence.events.PollSettled;
import dev.snowfence.events.Replay;
import dev.snowfence.events.ReplayPhase;
import dev.snowfence.events.Retraction;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.NoticeTable;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.topics.Retractions;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Follows the generations of the topology. When one is finished, the tables are filled again. */
public final class GenerationTables {
  // The subjects of notices.
  private static final String DERIVING = "generation";
  private static final String RENAMING = "rename";

  private GenerationTables() {}

  static void apply(DatabaseSession session, List<MirroredRecord<Replay>> changes) {
    for (LogRecord<Replay> step : LogRecord.of(changes)) {
      Replay replay = step.value();
      session.update("UPDATE generation SET rules_version = ?", replay.getRulesVersion());
      noteRenames(session, replay.getUnfinishedRenames());
      if (replay.getPhase() != ReplayPhase.FINISHED) {
        NoticeTable.put(
            session,
            DERIVING,
            "The figures are being worked out again, so they are not whole yet."
                + NoticeTable.RESUME);
        continue;
      }

      NoticeTable.remove(session, DERIVING);
      session.update("UPDATE generation SET generation = ?", replay.getGeneration());
      session.update("DELETE FROM expired_detail");
      for (ExpiredAccount expired : replay.getExpired()) {
        session.update(
            "INSERT INTO expired_detail VALUES (?, ?)",
            expired.getAccount(),
            expired.getHorizon().atStartOfDay(ZoneOffset.UTC).toInstant());
      }
      forgetSources(session, replay.getRetractions());
      session.update("DELETE FROM retracted_polls");
      session.batch(
          "INSERT INTO retracted_polls VALUES (?, ?, ?)",
          replay.getRetractions().stream()
              .<List<?>>map(
                  one -> Arrays.asList(one.getAccount(), one.getPoll(), one.getPollsEnd()))
              .toList());
    }
  }

  private static void noteRenames(DatabaseSession session, Map<String, String> renames) {
    NoticeTable.remove(session, RENAMING);
    renames.forEach(
        (from, to) ->
            NoticeTable.put(
                session,
                RENAMING,
                "Account %1$s is being renamed, so its work may count twice. If that has stopped, finish it with: snowfence accounts rename %1$s %2$s"
                    .formatted(from, to)));
  }

  /** Those of each account that is newly taken back. An older retraction's may be in use again. */
  private static void forgetSources(DatabaseSession session, List<Retraction> retractions) {
    for (Retraction retraction : retractions) {
      if (retraction.getPoll() == null) {
        session.update(
            """
            DELETE FROM sources WHERE account = ? AND NOT EXISTS (
              SELECT 1 FROM retracted_polls
              WHERE account = sources.account AND poll IS NULL AND polls_end >= ?)""",
            retraction.getAccount(),
            retraction.getPollsEnd());
      }
    }
  }

  /** The last finished generation that the database knows of. */
  public static long finished(DatabaseSession session) {
    return session.number(Sql.of("SELECT generation FROM generation"));
  }

  /** Applies the polls that were not taken back. */
  static void applyPolls(DatabaseSession session, List<MirroredRecord<PollSettled>> changes) {
    Retractions retractions =
        new Retractions(
            session.list(
                Sql.of("SELECT account, poll, polls_end FROM retracted_polls"),
                row ->
                    new Retraction(
                        row.getString(1), row.getString(2), List.of(), row.getLong(3), null)));
    List<MirroredRecord<PollSettled>> kept =
        changes.stream()
            .filter(
                change ->
                    change.value() == null || !retractions.cover(change.offset(), change.value()))
            .toList();
    if (!kept.isEmpty()) {
      PollTables.apply(session, kept);
    }
  }

  /** Whether no generation is being derived, and the tables are not being filled. */
  public static boolean areWhole(DatabaseSession session) {
    return !NoticeTable.has(session, DERIVING) && !NoticeTable.isFilling(session);
  }
}
