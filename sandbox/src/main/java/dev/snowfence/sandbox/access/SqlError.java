package dev.snowfence.sandbox.access;

import java.time.Duration;

/** An error as Snowflake reports it: a six-digit code, an SQL state and a message. */
public final class SqlError extends RuntimeException {
  private final String code;
  private final String state;

  public SqlError(String code, String state, String message) {
    super(message, null, false, false);
    this.code = code;
    this.state = state;
  }

  public String code() {
    return code;
  }

  public String state() {
    return state;
  }

  public static SqlError canceled() {
    return new SqlError("000604", "57014", "SQL execution canceled");
  }

  public static SqlError timedOut(Duration limit) {
    return new SqlError(
        "000630",
        "57014",
        "Statement reached its statement or warehouse timeout of %d second(s) and was canceled."
            .formatted(limit.toSeconds()));
  }

  public static SqlError internal(String detail) {
    return new SqlError("000603", "XX000", "SQL execution internal error:\n" + detail);
  }

  public static SqlError syntax(String detail) {
    return compilation("001003", "42000", detail);
  }

  public static SqlError invalidValue(String value, String parameter) {
    return compilation(
        "001008", "22023", "invalid value [%s] for parameter '%s'".formatted(value, parameter));
  }

  public static SqlError missing(Securable object) {
    return compilation("002003", "02000", object + " does not exist or not authorized.");
  }

  public static SqlError forbidden(Securable object) {
    return new SqlError(
        "003001",
        "42501",
        "SQL access control error:\nInsufficient privileges to operate on %s '%s'"
            .formatted(object.kind().noun(), object.name()));
  }

  public static SqlError compilation(String code, String state, String detail) {
    return new SqlError(code, state, "SQL compilation error:\n" + detail);
  }
}
