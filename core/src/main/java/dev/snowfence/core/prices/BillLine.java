package dev.snowfence.core.prices;

import com.google.common.math.LongMath;
import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Source;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;

/**
 * What one service cost an account on one UTC day, in nanocredits.
 *
 * @param source the view that the figures rest on
 * @param settled whether that view is known to have been read after the day's last revision was due
 */
public record BillLine(
    String account,
    LocalDate day,
    String service,
    long compute,
    long used,
    long billed,
    Source source,
    boolean settled) {
  public static final String WAREHOUSES = ServiceNames.WAREHOUSES;

  /** The slowest figures, Snowpipe Streaming's, take this long. */
  private static final Duration SETTLING = Duration.ofHours(12);

  private static final int CLOUD_ALLOWANCE_DIVISOR = 10;
  private static final long TRACE = Credits.ONE / 1_000_000;

  /** Snowflake forgives the warehouses' cloud services up to a tenth of their day's compute. */
  public static long forgivenCloud(String service, long compute, long cloud) {
    long allowance = LongMath.divide(compute, CLOUD_ALLOWANCE_DIVISOR, RoundingMode.HALF_EVEN);
    return service.equals(WAREHOUSES) ? Math.min(cloud, allowance) : 0;
  }

  public static boolean hasSettled(LocalDate day, long seenAtMs) {
    return seenAtMs
        >= EpochHours.start(EpochHours.of(day.plusDays(1))).plus(SETTLING).toEpochMilli();
  }

  /**
   * Of two views' lines for one day and service. Figures only grow as they settle, so until
   * Snowflake's own has, the largest is the latest.
   */
  public static BillLine latest(BillLine known, BillLine rival) {
    boolean isFinal = known.settled && known.source == Source.METERING_DAILY_HISTORY;
    return isFinal || !rival.exceeds(known) ? known : rival;
  }

  /** Hours are rounded one by one, so their sum may pass the day's own figure by a trace. */
  private boolean exceeds(BillLine known) {
    long margin = used - known.used;
    return margin > TRACE || (margin >= -TRACE && settled && !known.settled);
  }

  /** The warehouses' cloud services that were not forgiven. Another service's stay in its line. */
  public long billedCloud() {
    return service.equals(WAREHOUSES) ? Math.max(0, billed - compute) : 0;
  }
}
