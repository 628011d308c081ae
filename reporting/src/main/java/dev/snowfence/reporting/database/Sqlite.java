package dev.snowfence.reporting.database;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.snowfence.columns.HexForm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;
import org.sqlite.core.CoreStatement;

/** A file that many processes read while one writes. */
record Sqlite(Path file) implements DatabaseEngine {
  private static final int LOCK_WAIT_MS = 60_000;
  private static final Duration RETRY_PAUSE = Duration.ofMillis(10);
  private static final int READER_CACHE_KIB = 16 * 1024;

  /** Holds what a transaction changes, so that no page is written twice. */
  private static final int WRITER_CACHE_KIB = 96 * 1024;

  /** They sort what does not fit in a reader's cache, while its own thread reads on. */
  private static final int SORT_THREADS = 2;

  private static final int PAGE_BYTES = 16 * 1024;

  private static final String SUSPECT = "-suspect";

  static Connection inMemory() throws SQLException {
    return config().createConnection("jdbc:sqlite::memory:");
  }

  @Override
  public Optional<Connection> connectToRead() throws SQLException {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    SQLiteConfig config = config();
    config.resetOpenMode(SQLiteOpenMode.CREATE);
    config.setPragma(SQLiteConfig.Pragma.LIMIT_WORKER_THREADS, Integer.toString(SORT_THREADS));
    return Optional.of(connect(config));
  }

  @Override
  public Connection connectToWrite() throws SQLException, IOException {
    SQLiteConfig config = config();
    // A power cut may then lose the last batches, but their offsets go with them.
    config.setSynchronous(SQLiteConfig.SynchronousMode.NORMAL);
    config.setCacheSize(-WRITER_CACHE_KIB);
    Files.createDirectories(requireNonNull(file.getParent()));
    return connect(config);
  }

  private static SQLiteConfig config() {
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout(LOCK_WAIT_MS);
    config.setCacheSize(-READER_CACHE_KIB);
    config.setOpenMode(SQLiteOpenMode.NOMUTEX); // A session is for one thread.
    config.setPageSize(PAGE_BYTES);
    config.setGetGeneratedKeys(false);
    // An owner's label sets are listed in a statement, and may pass the driver's megabyte.
    config.setPragma(SQLiteConfig.Pragma.LIMIT_SQL_LENGTH, Integer.toString(Integer.MAX_VALUE));
    return config;
  }

  /** SQLite does not wait for its lock when two connections turn a new file to WAL at once. */
  private Connection connect(SQLiteConfig config) throws SQLException {
    Stopwatch waited = Stopwatch.createStarted();
    while (true) {
      try {
        return DatabaseEngine.prepare(
            config.createConnection("jdbc:sqlite:" + file.toUri()), "PRAGMA journal_mode = WAL");
      } catch (SQLException e) {
        if (e.getErrorCode() != SQLiteErrorCode.SQLITE_BUSY.code
            || waited.elapsed().toMillis() > LOCK_WAIT_MS) {
          throw e;
        }
        Uninterruptibles.sleepUninterruptibly(RETRY_PAUSE);
      }
    }
  }

  @Override
  public void beginSnapshot(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
  }

  @Override
  public void beginWriting(DatabaseSession session) {
    session.update("BEGIN IMMEDIATE");
  }

  /** The driver's result set takes two locks for each cell, which triples the time of a scan. */
  @Override
  public void scan(PreparedStatement query, Consumer<ResultCursor> visitor) throws SQLException {
    try (ResultSet rows = query.executeQuery()) {
      if (!rows.next()) {
        return;
      }
      query
          .unwrap(CoreStatement.class)
          .pointer
          .<SQLException>safeRunConsume(
              (db, statement) -> {
                ResultCursor cells =
                    new ResultCursor(
                        this,
                        column -> db.column_long(statement, column - 1),
                        column -> db.column_blob(statement, column - 1));
                do {
                  visitor.accept(cells);
                } while (rows.next());
              });
    }
  }

  @Override
  public boolean hasTables(DatabaseSession session) {
    return session.exists(Sql.of("SELECT 1 FROM sqlite_master WHERE name = 'schema_version'"));
  }

  @Override
  public void createSchema(DatabaseSession session) {}

  /** Under the name INTEGER, a primary key also orders its table. SQLite has no decimal type. */
  @Override
  public SqlDialect dialect() {
    String digit = "[0-9a-f]";

    String packing = "CASE WHEN $1 GLOB '%s' THEN unhex($1, '-') ELSE $1 END";
    String unpacking = "CASE WHEN typeof($1) = 'blob' THEN lower(%s) ELSE $1 END";
    return new SqlDialect(
        "SQLITE",
        ImmutableMap.<String, String>builder()
            .put("INT64", "INTEGER")
            .put("PACKED", "BLOB")
            .put("IN_KEY_ORDER", "WITHOUT ROWID")
            .put("OR REPLACE", "")
            .put("CREDITS()", "$1 / 1e9")
            .put("TIME_AT()", "strftime('%Y-%m-%d %H:%M:%f', $1 / 1000.0, 'unixepoch')")
            .put("DAY_AT()", "date($1 / 1000, 'unixepoch')")
            .put("PACK_UUID()", packing.formatted(HexForm.UUID.zeros().replace("0", digit)))
            .put("PACK_HASH()", packing.formatted(HexForm.HASH.zeros().replace("0", digit)))
            .put(
                "UUID_TEXT()",
                unpacking.formatted(
                    "printf('%.8s-%.4s-%.4s-%.4s-%s', hex($1), substr(hex($1), 9), substr(hex($1), 13), substr(hex($1), 17), substr(hex($1), 21))"))
            .put("HASH_TEXT()", unpacking.formatted("hex($1)"))
            .buildOrThrow());
  }

  @Override
  public Optional<Object> identity() throws IOException {
    try {
      return Optional.ofNullable(Files.readAttributes(file, BasicFileAttributes.class).fileKey());
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  @Override
  public String howToDiscard() {
    return "delete the file";
  }

  /** Reads every page, and returns the first thing that is wrong. */
  static Optional<String> damage(DatabaseSession session) {
    return session.list(Sql.of("PRAGMA quick_check(1)"), row -> row.getString(1)).stream()
        .filter(result -> !result.equals("ok"))
        .findFirst();
  }

  static boolean showsDamage(SQLException fault) {
    return fault.getErrorCode() == SQLiteErrorCode.SQLITE_CORRUPT.code
        || fault.getErrorCode() == SQLiteErrorCode.SQLITE_NOTADB.code
        || String.valueOf(fault.getMessage()).contains("unsupported file format");
  }

  /** The path of a file that belongs with this one. */
  Path beside(String suffix) {
    return Path.of(file + suffix);
  }

  boolean isSuspect() {
    return Files.exists(beside(SUSPECT));
  }

  void markSuspect() {
    try {
      if (Files.exists(file)) {
        Files.write(beside(SUSPECT), new byte[0]);
      }
    } catch (IOException e) {
      // A reader may have no right to write here. The sink checks the file at its next start.
    }
  }

  void clearSuspicion() throws IOException {
    Files.deleteIfExists(beside(SUSPECT));
  }

  @Override
  public String toString() {
    return file.toString();
  }
}
