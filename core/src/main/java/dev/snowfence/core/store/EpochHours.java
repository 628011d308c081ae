package dev.snowfence.core.store;

import java.time.Instant;
import java.time.LocalDate;

/** The core counts UTC hours and days from the epoch. */
public final class EpochHours {
  public static final long MILLIS = 3_600_000;
  public static final int A_DAY = 24;
  public static final int A_WEEK = 7 * A_DAY;

  private EpochHours() {}

  public static long of(long epochMillis) {
    return Math.floorDiv(epochMillis, MILLIS);
  }

  public static long of(Instant time) {
    return of(time.toEpochMilli());
  }

  public static long of(LocalDate day) {
    return day.toEpochDay() * A_DAY;
  }

  public static Instant start(long hour) {
    return Instant.ofEpochMilli(hour * MILLIS);
  }

  public static long day(long hour) {
    return Math.floorDiv(hour, A_DAY);
  }

  /** For a set of one day's hours in a number. */
  public static int bitOf(long hour) {
    return 1 << Math.floorMod(hour, A_DAY);
  }

  /** Nine digits that sort as the hour or day does, before 1970 too. */
  public static String sortable(long period) {
    return Long.toString(period + 500_000_000);
  }
}
