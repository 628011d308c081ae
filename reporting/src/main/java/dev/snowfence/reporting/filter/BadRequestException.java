package dev.snowfence.reporting.filter;

/** The user asked for something that cannot be done. The message says what to change. */
public final class BadRequestException extends IllegalArgumentException {
  public BadRequestException(String message) {
    super(message);
  }
}
