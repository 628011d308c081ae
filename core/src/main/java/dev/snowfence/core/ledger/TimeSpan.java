package dev.snowfence.core.ledger;

import dev.snowfence.core.store.EpochHours;
import dev.snowfence.events.QueryRow;
import java.math.BigDecimal;
import java.math.MathContext;

/** A stretch of time in epoch milliseconds, which includes its start and not its end. */
public record TimeSpan(long from, long to) {
  private static final long MINUTE = 60_000;

  /** More digits of a rate would only show the rounding of the estimates. */
  private static final MathContext RATE_PRECISION = new MathContext(6);

  public static TimeSpan ofHour(long hour) {
    return new TimeSpan(hour * EpochHours.MILLIS, (hour + 1) * EpochHours.MILLIS);
  }

  /** When the query executed. */
  public static TimeSpan of(QueryRow row) {
    long end = row.getEndedAt().toEpochMilli();
    return new TimeSpan(end - row.getExecutionMs(), end);
  }

  /** The hourly rate of an amount that is spent over this span. 0 for an instant. */
  public long perHour(long amount) {
    return millis() == 0
        ? 0
        : BigDecimal.valueOf(amount)
            .multiply(BigDecimal.valueOf(EpochHours.MILLIS))
            .divide(BigDecimal.valueOf(millis()), RATE_PRECISION)
            .longValue();
  }

  /** The part of an amount, spent evenly over this span, that falls in a window. */
  public long share(long amount, TimeSpan window) {
    return millis() == 0 ? 0 : Math.round((double) amount * within(window).millis() / millis());
  }

  public long millis() {
    return to - from;
  }

  public long firstHour() {
    return EpochHours.of(from);
  }

  /** An instant lies in one hour, as any other span does. */
  public long lastHour() {
    return EpochHours.of(Math.max(from, to - 1));
  }

  /** The part within an hour; an instant at the hour's nearer edge if there is none. */
  public TimeSpan within(long hour) {
    return within(ofHour(hour));
  }

  public TimeSpan within(TimeSpan whole) {
    return new TimeSpan(whole.clamp(from), whole.clamp(to));
  }

  /** One bit for each minute of the hour that this touches, and always at least one. */
  long minutesIn(long hour) {
    TimeSpan part = within(hour);
    long start = hour * EpochHours.MILLIS;
    long first = Math.min(59, (part.from - start) / MINUTE);
    long last = Math.max(first, (part.to - 1 - start) / MINUTE);
    return ((1L << (last - first + 1)) - 1) << first;
  }

  private long clamp(long time) {
    return Math.max(from, Math.min(to, time));
  }
}
