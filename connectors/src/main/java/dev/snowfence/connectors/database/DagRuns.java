package dev.snowfence.connectors.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;

/** The large tables know a DAG run by a hash of its name. */
public final class DagRuns {
  public static final long NONE = 0;

  private DagRuns() {}

  /** Of the name as it is stored, which is what a user can ask for. */
  public static long id(String name) {
    return name.isEmpty()
        ? NONE
        : Hashing.sha256().hashString(Session.storable(name), UTF_8).asLong();
  }
}
