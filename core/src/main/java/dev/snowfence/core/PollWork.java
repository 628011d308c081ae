package dev.snowfence.core;

/**
 * A stage's work on a poll's end, in short pieces. The tables are whole after each piece, so work
 * that is dropped and begun again does just what was left. The stage's engine must be given nothing
 * else until it is finished.
 */
public interface PollWork {
  /** Does the next piece. False once it is finished. */
  boolean advance();

  default void finish() {
    while (advance()) {}
  }
}
