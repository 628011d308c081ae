package dev.snowfence.core.allowances;

/**
 * Credits beyond a series' usual spend that something ordinary accounts for.
 *
 * @param expected how many are to be expected
 * @param most how many are still normal
 */
public record Allowance(long expected, long most) {
  public static final Allowance NONE = new Allowance(0, 0);

  /** How far above any usual level spend may go. */
  public static final double TOLERANCE = 1.4;

  static Allowance about(long credits) {
    return new Allowance(credits, (long) (credits * TOLERANCE));
  }

  Allowance less(Allowance other) {
    return new Allowance(Math.max(0, expected - other.expected), Math.max(0, most - other.most));
  }

  public Allowance plus(Allowance other) {
    return new Allowance(expected + other.expected, most + other.most);
  }

  Allowance orMore(Allowance other) {
    return other.most > most ? other : this;
  }
}
