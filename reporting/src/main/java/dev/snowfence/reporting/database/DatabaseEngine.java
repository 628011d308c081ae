package dev.snowfence.reporting.database;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.function.Consumer;

/** All that differs between the kinds of database. Its text names the database to the user. */
sealed interface DatabaseEngine permits Sqlite, Postgres {
  /** A connection that commits each statement, or nothing if there is no database to read yet. */
  Optional<Connection> connectToRead() throws SQLException;

  Connection connectToWrite() throws SQLException, IOException;

  /** From here on, the connection sees no other's changes. */
  void beginSnapshot(Connection connection) throws SQLException;

  /**
   * Starts a transaction that takes the write lock at once, so that what it has read still holds
   * when it writes.
   */
  void beginWriting(DatabaseSession session);

  /** Visits each row in the quickest way that the driver has. */
  void scan(PreparedStatement query, Consumer<ResultCursor> visitor) throws SQLException;

  boolean hasTables(DatabaseSession session);

  /** Comes before the first migration, in its transaction. */
  void createSchema(DatabaseSession session);

  SqlDialect dialect();

  /** Changes when the database is deleted or replaced, if a connection would not notice that. */
  Optional<Object> identity() throws IOException;

  /** Completes the sentence "To have it rebuilt, ...". */
  String howToDiscard();

  /** Runs the SQL on a new connection, and closes the connection if that fails. */
  static Connection prepare(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }
}
