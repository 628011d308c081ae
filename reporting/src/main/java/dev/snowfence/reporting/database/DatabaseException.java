package dev.snowfence.reporting.database;

import static com.google.common.base.Strings.nullToEmpty;

import java.sql.SQLException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The database cannot be used. The message is for the user. */
public final class DatabaseException extends RuntimeException {
  /** SQLSTATEs: a refused sign-in, no such database or right, another's table. */
  private static final Pattern LASTING = Pattern.compile("08004|28...|3D000|42501|42P07");

  DatabaseException(String message) {
    super(message);
  }

  DatabaseException(DatabaseEngine database, Exception cause) {
    super(
        showsDamage(cause)
            ? "The database %s is damaged. Snowfence fills a new one from the topics: at once if it is running, or else at the next run, import or report."
                .formatted(database)
            : "Cannot use the database %s: %s".formatted(database, reason(cause)),
        cause);
  }

  /** The fault as one of this kind. If it shows damage, the sink is asked to look into that. */
  static DatabaseException of(DatabaseEngine database, Exception cause) {
    if (database instanceof Sqlite file && showsDamage(cause)) {
      file.markSuspect();
    }
    return new DatabaseException(database, cause);
  }

  public boolean showsDamage() {
    return showsDamage(getCause());
  }

  private static boolean showsDamage(@Nullable Throwable cause) {
    return cause instanceof SQLException fault && Sqlite.showsDamage(fault);
  }

  /** A failed batch tells only which of its statements failed, and the next exception why. */
  private static @Nullable String reason(Exception fault) {
    return fault instanceof SQLException batch && batch.getNextException() != null
        ? batch.getNextException().getMessage()
        : fault.getMessage();
  }

  /** Whether waiting may help, as in an outage. Otherwise it needs a person. */
  public boolean mayPass() {
    return getCause() instanceof SQLException cause
        && !LASTING.matcher(nullToEmpty(cause.getSQLState())).matches();
  }
}
