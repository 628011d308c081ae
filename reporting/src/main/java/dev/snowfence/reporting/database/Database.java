package dev.snowfence.reporting.database;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Function;

/**
 * Where the reports' tables live. SQL that is run here must mean the same to SQLite and to
 * PostgreSQL. Making one touches nothing.
 */
public final class Database {
  private final DatabaseEngine engine;

  /** A SQLite file. */
  public Database(Path file) {
    engine = new Sqlite(file.toAbsolutePath());
  }

  public Database(Postgres server) {
    engine = server;
  }

  public boolean exists() {
    try (Connection connection = engine.connectToRead().orElse(null)) {
      return connection != null;
    } catch (SQLException e) {
      throw DatabaseException.of(engine, e);
    }
  }

  /** Reads one consistent snapshot. A missing database reads as an empty one, and stays missing. */
  public <T> T read(Function<DatabaseSession, T> reading) {
    try (DatabaseSession session = openToRead()) {
      session.beginSnapshot();
      return reading.apply(session);
    }
  }

  /**
   * As {@link #read}, but a damaged file gives {@code ifDamaged}, since the sink will replace it.
   */
  public <T> T readOr(T ifDamaged, Function<DatabaseSession, T> reading) {
    try {
      return read(reading);
    } catch (DatabaseException e) {
      if (e.showsDamage()) {
        return ifDamaged;
      }
      throw e;
    }
  }

  private DatabaseSession openToRead() {
    try {
      Optional<Connection> connection = engine.connectToRead();
      return connection.isPresent()
          ? migrated(engine, connection.get())
          : migrated(new Sqlite(Path.of(":memory:")), Sqlite.inMemory());
    } catch (SQLException e) {
      throw DatabaseException.of(engine, e);
    }
  }

  /** Opens the database for writing, and creates it if need be. */
  public DatabaseSession write() {
    try {
      return migrated(engine, engine.connectToWrite());
    } catch (SQLException | IOException e) {
      throw DatabaseException.of(engine, e);
    }
  }

  private static DatabaseSession migrated(DatabaseEngine engine, Connection connection) {
    DatabaseSession session = new DatabaseSession(engine, connection);
    try {
      Migrations.apply(session, engine);
      return session;
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  /** Throws if the database cannot be read, or belongs to another usage topic than this id's. */
  public void checkFilledFrom(String usageTopic) {
    var unused = readOr(false, session -> isFilledFrom(session, usageTopic));
  }

  /** Ties a new database to the usage topic of this id, and refuses one that is another's. */
  public void belongTo(DatabaseSession writer, String usageTopic) {
    if (!isFilledFrom(writer, usageTopic)) {
      writer.update("INSERT INTO filled_from VALUES (?)", usageTopic);
    }
  }

  private boolean isFilledFrom(DatabaseSession session, String usageTopic) {
    Optional<String> known =
        session.list(Sql.of("SELECT * FROM filled_from"), row -> row.getString(1)).stream()
            .findAny();
    if (known.isPresent() && !known.get().equals(usageTopic)) {
      throw new DatabaseException(
          "The database %s was filled from other Kafka topics than these, and is left as it is. Use the kafka settings and data folder that filled it. To fill it from these topics instead, %s."
              .formatted(engine, engine.howToDiscard()));
    }
    return known.isPresent();
  }

  /** Throws if a server would not let the tables be made. */
  public void checkRightToCreate() {
    if (engine instanceof Postgres server) {
      try (DatabaseSession session = new DatabaseSession(server, server.connectToWrite())) {
        server.checkRightToCreate(session);
      } catch (SQLException e) {
        throw new DatabaseException(server, e);
      }
    }
  }

  /** Reads every page of a file, and returns the first thing that is wrong. */
  public Optional<String> damage() {
    return engine instanceof Sqlite ? read(Sqlite::damage) : Optional.empty();
  }

  /** Whether the sink has been asked to check the file, as by a reader that met damage. */
  public boolean isSuspect() {
    return engine instanceof Sqlite file && file.isSuspect();
  }

  public void markSuspect() {
    if (engine instanceof Sqlite file) {
      file.markSuspect();
    }
  }

  /** For the folder's one sink, which then fills the new file. It reads every page. */
  public void replaceIfDamaged() {
    if (engine instanceof Sqlite file) {
      try {
        if (readOr(true, session -> Sqlite.damage(session).isPresent())) {
          new SqliteRecovery(file).replace();
        }
        file.clearSuspicion();
      } catch (IOException e) {
        throw DatabaseException.of(engine, e);
      }
    }
  }

  @Override
  public String toString() {
    return engine.toString();
  }
}
