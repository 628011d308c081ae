package dev.snowfence.reporting.spend;

import dev.snowfence.core.history.Ranks;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.UtcDays;
import java.time.LocalDate;
import java.util.stream.LongStream;

/**
 * Where some stored hours begin. An export may start part way through a day, and does not say so.
 * The first day is taken to be cut short if it begins later than the days after it usually do.
 */
public record HistoryStart(LocalDate firstDay, boolean isPartial) {
  private static final int DAYS_COMPARED = 28;

  public static HistoryStart read(DatabaseSession session) {
    return read(session, Sql.ALWAYS);
  }

  /** Of the rows of warehouse_hours that meet a condition. With none, it is in 1970. */
  public static HistoryStart read(DatabaseSession session, Sql condition) {
    long firstMs = firstFrom(session, condition, 0);
    LongStream.Builder starts = LongStream.builder();
    long hourMs = firstMs;
    while (hourMs > 0 && hourMs < firstMs + DAYS_COMPARED * UtcDays.DAY_MS) {
      starts.add(hourMs % UtcDays.DAY_MS);
      hourMs = firstFrom(session, condition, UtcDays.end(UtcDays.of(hourMs)));
    }
    return new HistoryStart(
        UtcDays.of(firstMs), firstMs % UtcDays.DAY_MS > Ranks.lowerMedian(starts.build()));
  }

  /** 0 if there is none. One look in the index for each day is far quicker than GROUP BY. */
  private static long firstFrom(DatabaseSession session, Sql condition, long fromMs) {
    return session.number(
        Sql.of("SELECT MIN(hour_ms) FROM warehouse_hours WHERE hour_ms >= ? AND", fromMs)
            .then(condition));
  }

  public LocalDate firstWholeDay() {
    return firstDay.plusDays(isPartial ? 1 : 0);
  }

  public boolean cutsShort(LocalDate day) {
    return isPartial && day.equals(firstDay);
  }
}
