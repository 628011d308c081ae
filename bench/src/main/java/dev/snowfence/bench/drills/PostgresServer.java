package dev.snowfence.bench.drills;

import static com.google.common.base.Preconditions.checkState;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A PostgreSQL of its own on loopback, from Debian's {@code pg_virtualenv}.
 *
 * @param section the configuration's section for it, for a file in the drill's folder
 */
public record PostgresServer(Process server, String section) {
  /** It takes a verb from each line of its input, and removes the server when that ends. */
  private static final String COMMAND =
      """
      printf %s "$PGPASSWORD" >postgres.password
      echo "database: {url: 'postgresql://127.0.0.1:$PGPORT/postgres', user: $PGUSER, password: {file: postgres.password}}" >postgres.next
      mv postgres.next postgres.yaml
      while read -r verb; do pg_ctlcluster "$PGVERSION" regress "$verb"; done""";

  public static PostgresServer start(Drill drill) throws Exception {
    Path log = drill.path("postgres.log");
    ProcessBuilder command =
        new ProcessBuilder(
                "pg_virtualenv",
                "-t",
                "-i",
                "--encoding=UTF8 --locale=C.UTF-8",
                "-o",
                "listen_addresses=localhost",
                "sh",
                "-c",
                COMMAND)
            .directory(drill.path("").toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    command.environment().keySet().removeIf(name -> name.startsWith("PG"));
    Process server = command.start();
    drill.closeAtEnd(() -> stop(server));
    Path section = drill.path("postgres.yaml");
    drill.await("PostgreSQL is up", () -> Files.exists(section) || !server.isAlive());
    checkState(server.isAlive(), "PostgreSQL did not start. See %s", log);
    return new PostgresServer(server, Files.readString(section));
  }

  /** Asks it to {@code stop} or to {@code start}, and does not wait. */
  public void control(String verb) throws IOException {
    server.outputWriter().append(verb).append('\n').flush();
  }

  private static void stop(Process server) throws IOException {
    server.getOutputStream().close();
    server.onExit().join();
  }
}
