package dev.snowfence.sandbox.warehouse;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Nanocredits that build up over time, at a changing hourly rate and in lumps. */
public final class CreditAccrual {
  private static final BigInteger HOUR_MILLIS = BigInteger.valueOf(3_600_000);

  private record Point(long total, long hourlyRate) {}

  private final NavigableMap<Instant, Point> points = new TreeMap<>();

  static long cost(long hourlyRate, Duration time) {
    return BigInteger.valueOf(hourlyRate)
        .multiply(BigInteger.valueOf(time.toMillis()))
        .divide(HOUR_MILLIS)
        .longValueExact();
  }

  public static BigDecimal credits(long nanocredits) {
    return BigDecimal.valueOf(nanocredits, 9);
  }

  public void setRate(Instant at, long hourlyRate) {
    if (hourlyRate != rate()) {
      points.put(at, new Point(through(at), hourlyRate));
    }
  }

  public void add(Instant at, long lump) {
    points.put(at, new Point(through(at) + lump, rate()));
  }

  /** Differences of one running total, so the parts of a period add up to it exactly. */
  public long between(Instant from, Instant until) {
    return until.isAfter(from)
        ? total(points.lowerEntry(until), until) - total(points.lowerEntry(from), from)
        : 0;
  }

  long through(Instant at) {
    return total(points.floorEntry(at), at);
  }

  private long rate() {
    return points.isEmpty() ? 0 : points.lastEntry().getValue().hourlyRate();
  }

  private static long total(Map.@Nullable Entry<Instant, Point> last, Instant at) {
    return last == null
        ? 0
        : last.getValue().total()
            + cost(last.getValue().hourlyRate(), Duration.between(last.getKey(), at));
  }
}
