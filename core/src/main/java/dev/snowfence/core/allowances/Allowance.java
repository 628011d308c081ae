package dev.snowfence.core.allowances;

/**
 * Credits beyond a series' usual spend that something ordinary accounts for.
 *
 * @param expected how many are to be expected
 * @param most how many are still normal
 */
public record Allowance(long expected, long most) {
  public static final Allowance NONE = new Allowance(0, 0);

  /** As wide as the limit on any usual level. */
  private static final double TOLERANCE = 1.4;

  static Allowance about(long credits) {
    return new Allowance(credits, (long) (credits * TOLERANCE));
  }

  /** What is left once some of it has been spent. */
  Allowance less(long spent) {
    return new Allowance(Math.max(0, expected - spent), Math.max(0, most - spent));
  }

  public Allowance plus(Allowance other) {
    return new Allowance(expected + other.expected, most + other.most);
  }

  Allowance orMore(Allowance other) {
    return other.most > most ? other : this;
  }
}
