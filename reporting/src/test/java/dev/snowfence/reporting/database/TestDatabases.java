package dev.snowfence.reporting.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import dev.snowfence.topics.RecordKeys;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Gives each temporary folder a database: a SQLite file, or a schema on a real PostgreSQL when the
 * full profile runs the tests a second time.
 */
public final class TestDatabases {
  private static final boolean ON_POSTGRES = Boolean.getBoolean("snowfence.test.postgres");
  private static final String FILE = "reports.db";
  private static final Supplier<Postgres> SERVER = Suppliers.memoize(TestDatabases::start);
  private static final Supplier<byte[]> EMPTY_FILE = Suppliers.memoize(TestDatabases::emptyFile);

  private TestDatabases() {}

  public static Database in(Path folder) {
    return ON_POSTGRES ? new Database(schemaFor(folder)) : new Database(folder.resolve(FILE));
  }

  /** Spares a SQLite file that is about to be created its migrations, which outlast most tests. */
  public static void createIfMissing(Path folder) {
    Path file = folder.resolve(FILE);
    if (!ON_POSTGRES && !Files.exists(file)) {
      try {
        Files.createDirectories(folder);
        Files.write(file, EMPTY_FILE.get());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static byte[] emptyFile() {
    try {
      Path file = Files.createTempFile("snowfence", ".db");
      new Database(file).write().close();
      byte[] bytes = Files.readAllBytes(file);
      Files.delete(file);
      return bytes;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static DatabaseEngine engineIn(Path folder) {
    return ON_POSTGRES ? schemaFor(folder) : new Sqlite(folder.resolve(FILE));
  }

  /** Always on PostgreSQL, so for tests tagged "programs". */
  public static Postgres schemaFor(Path folder) {
    Postgres server = SERVER.get();
    return new Postgres(
        server.url(), server.user(), server.password(), "t" + RecordKeys.digest(folder));
  }

  /** The configuration for {@link #schemaFor}. */
  public static String postgresSection(Path folder) throws IOException {
    Postgres server = schemaFor(folder);
    Path password = Files.writeString(folder.resolve("password"), server.password().get().get());
    return "database: {url: '%s', user: %s, password: {file: '%s'}, schema: %s}"
        .formatted(server.url(), server.user(), password, server.schema());
  }

  /** The configuration for the engine that is under test. */
  public static String section(Path folder) throws IOException {
    return ON_POSTGRES ? postgresSection(folder) : "";
  }

  public static void delete(Path folder) throws IOException {
    if (ON_POSTGRES) {
      administer("DROP SCHEMA " + schemaFor(folder).schema() + " CASCADE");
    } else {
      Files.delete(folder.resolve(FILE));
    }
  }

  /** Ends every session, as a restart of the server would. A file has none to end. */
  public static void disconnect() {
    if (ON_POSTGRES) {
      administer(
          "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity"
              + " WHERE application_name = 'snowfence' AND pid <> pg_backend_pid()");
    }
  }

  public static void administer(String sql) {
    try (Connection connection = SERVER.get().connectToWrite();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * The server is removed when its command's input ends, which it does with this process at the
   * latest. It sorts text as English does, which SQLite does not.
   */
  private static Postgres start() {
    ProcessBuilder command =
        new ProcessBuilder(
            "pg_virtualenv",
            "-t",
            "-i",
            "--encoding=UTF8 --locale=C.UTF-8 --locale-provider=icu --icu-locale=en-US",
            "-o",
            "listen_addresses=localhost",
            "sh",
            "-c",
            "echo READY $PGPORT $PGUSER $PGPASSWORD; cat");
    command.environment().keySet().removeIf(name -> name.startsWith("PG"));
    try {
      // Servers that start at once would all choose the first free port from 5432.
      try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        command.environment().put("PGPORT", Integer.toString(free.getLocalPort()));
      }
      Process server = command.redirectErrorStream(true).start();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server)));
      StringBuilder log = new StringBuilder();
      String line;
      while ((line = server.inputReader(UTF_8).readLine()) != null) {
        List<String> words = Splitter.on(' ').splitToList(line);
        if (words.get(0).equals("READY")) {
          String url = "jdbc:postgresql://127.0.0.1:%s/postgres".formatted(words.get(1));
          return new Postgres(url, words.get(2), Optional.of(() -> words.get(3)), "public");
        }
        log.append('\n').append(line);
      }
      throw new IllegalStateException("PostgreSQL did not start:" + log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void stop(Process server) {
    try {
      server.getOutputStream().close();
      server.waitFor();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
