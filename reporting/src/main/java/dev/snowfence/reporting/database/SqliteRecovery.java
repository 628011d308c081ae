package dev.snowfence.reporting.database;

import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replaces a damaged SQLite file. The topics can fill a new one, but for the alerts, actions and
 * polls that they have lost. So those tables are copied as far as they can be read, and the file is
 * set aside.
 */
record SqliteRecovery(Sqlite damaged) {
  private static final Logger LOG = LoggerFactory.getLogger(SqliteRecovery.class);

  /** Each table, with the first column of its primary key. */
  private static final ImmutableMap<String, String> KEPT =
      ImmutableMap.of(
          "alerts", "step", "actions", "step", "suspensions", "step", "sources", "account");

  void replace() throws IOException {
    Sqlite fresh = new Sqlite(damaged.beside("-new"));
    Files.deleteIfExists(fresh.file());
    try (DatabaseSession session = new Database(fresh.file()).write()) {
      session.transaction(
          () -> {
            NoticeTable.beginFilling(session);
            KEPT.forEach((table, key) -> copy(table, key, session));
          });
    }

    Path aside = damaged.beside("-damaged-" + System.currentTimeMillis());
    if (Files.exists(damaged.beside("-wal"))) {
      Files.move(damaged.beside("-wal"), Path.of(aside + "-wal"));
    }
    Files.deleteIfExists(damaged.beside("-shm"));
    Files.move(damaged.file(), aside);
    // A reader in between finds no database, and makes none.
    Files.move(fresh.file(), damaged.file(), StandardCopyOption.REPLACE_EXISTING);
    LOG.warn(
        "The database {} was damaged, and is filled again from the topics. The damaged file is kept as {}, which you may delete.",
        damaged,
        aside.getFileName());
  }

  /** From both ends, so that one bad page costs only its own rows. */
  private void copy(String table, String key, DatabaseSession target) {
    for (String order : List.of("ASC", "DESC")) {
      try (Connection source = damaged.connectToRead().orElseThrow();
          Statement query = source.createStatement();
          ResultSet rows =
              query.executeQuery("SELECT * FROM %s ORDER BY %s %s".formatted(table, key, order))) {
        while (rows.next()) {
          insert(table, rows, target);
        }
      } catch (SQLException e) {
        LOG.debug("Could not read all of the table {}", table, e);
      }
    }
  }

  private static void insert(String table, ResultSet row, DatabaseSession target)
      throws SQLException {
    List<String> columns = new ArrayList<>();
    List<@Nullable Object> values = new ArrayList<>();
    for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
      columns.add(row.getMetaData().getColumnName(column));
      values.add(row.getObject(column));
    }
    target.batch(
        "INSERT OR IGNORE INTO %s (%s) VALUES (%s)"
            .formatted(table, String.join(", ", columns), Sql.marks(columns.size())),
        List.of(values));
  }
}
