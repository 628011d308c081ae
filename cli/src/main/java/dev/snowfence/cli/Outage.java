package dev.snowfence.cli;

import org.jspecify.annotations.Nullable;

/** Something is missing for now. A command ends with the message, while the service waits. */
public final class Outage extends RuntimeException {
  public Outage(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
