package dev.snowfence.secrets;

/**
 * A secret is missing or malformed, which concerns only the roles that use it. The message never
 * repeats it, and there is no cause.
 */
public final class BadSecretException extends Exception {

  public BadSecretException(String message) {
    super(message);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
