package dev.snowfence.core.rows;

/** A row that cannot be counted. The reason never quotes query text or a tag. */
public final class BadRowException extends RuntimeException {
  private final ViewColumn column;
  private final String reason;

  public BadRowException(ViewColumn column, String reason) {
    // No stack trace: the fault is in the data, and a bad file can hold a million such rows.
    super(column + " " + reason, null, false, false);
    this.column = column;
    this.reason = reason;
  }

  public ViewColumn column() {
    return column;
  }

  /** Continues a sentence that begins with the column's name. */
  public String reason() {
    return reason;
  }
}
