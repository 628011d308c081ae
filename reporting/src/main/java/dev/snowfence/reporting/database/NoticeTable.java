package dev.snowfence.reporting.database;

/** The stored notices. Change one in the transaction that changes the tables it speaks of. */
public final class NoticeTable {
  public static final String RESUME =
      " If no Snowfence is running, `snowfence replay` finishes that.";

  private static final String FILLING = "filling";

  private NoticeTable() {}

  /** Replaces any notice on the same subject. */
  public static void put(DatabaseSession session, String subject, String notice) {
    remove(session, subject);
    session.update("INSERT INTO notices VALUES (?, ?)", subject, notice);
  }

  public static void remove(DatabaseSession session, String subject) {
    session.update("DELETE FROM notices WHERE subject = ?", subject);
  }

  public static boolean has(DatabaseSession session, String subject) {
    return session.exists(Sql.of("SELECT 1 FROM notices WHERE subject = ?", subject));
  }

  public static void beginFilling(DatabaseSession session) {
    put(
        session,
        FILLING,
        "The database is being filled from the topics, so the figures are not whole yet." + RESUME);
  }

  public static boolean isFilling(DatabaseSession session) {
    return has(session, FILLING);
  }

  public static void endFilling(DatabaseSession session) {
    remove(session, FILLING);
  }
}
