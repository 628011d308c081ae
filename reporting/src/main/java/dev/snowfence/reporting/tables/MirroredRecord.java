package dev.snowfence.reporting.tables;

import dev.snowfence.topics.RecordKeys;
import org.jspecify.annotations.Nullable;

/** A record of a topic. A null value deletes its key. */
public record MirroredRecord<V>(String key, @Nullable V value, long offset) {
  /** PostgreSQL's index takes 2,704 bytes, and a character up to 3. */
  private static final int LONGEST_KEY = 800;

  /** A key that PostgreSQL could not keep is replaced by its digest. */
  public MirroredRecord {
    key = key.length() > LONGEST_KEY || key.indexOf('\0') >= 0 ? RecordKeys.digest(key) : key;
  }
}
