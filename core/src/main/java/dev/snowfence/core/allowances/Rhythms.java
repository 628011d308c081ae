package dev.snowfence.core.allowances;

import static dev.snowfence.core.history.Ranks.lowerMedian;
import static java.util.stream.Collectors.averagingLong;
import static java.util.stream.Collectors.partitioningBy;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/**
 * Allows for work that comes every few weeks, monthly or quarterly. If the days around two of the
 * last three such dates stood out, today may stand out as much.
 */
final class Rhythms {
  private static final List<Integer> SAME_WEEKDAYS = List.of(-14, -7, 7, 14);
  private static final int NOISE_DAYS = 35;

  /** A day stands out by this share of its ordinary level, and this many typical errors. */
  private static final double LEAST_RISE = 0.15;

  private static final double LEAST_ERRORS = 4;

  /** Two spikes may be evenly spaced by chance. Then the days between them have spikes too. */
  private static final int LEAST_CONTRAST = 3;

  private final NavigableMap<Long, Long> byDay;
  private final LongPredicate wasRead;
  private final long today;
  private final long noise;

  Rhythms(NavigableMap<Long, Long> byDay, LongPredicate wasRead, long today) {
    this.byDay = byDay;
    this.wasRead = day -> day < today && wasRead.test(day);
    this.today = today;
    noise =
        lowerMedian(
            LongStream.range(today - NOISE_DAYS, today)
                .filter(this.wasRead)
                .map(day -> Math.abs(on(day) - ordinary(day))));
  }

  /** For a rise that began today and has gone on until another day. */
  Allowance allowance(long until) {
    return LongStream.of(today, until)
        .distinct()
        .boxed()
        .flatMap(day -> Recurrence.through(LocalDate.ofEpochDay(day)).stream())
        .map(this::allowance)
        .reduce(Allowance.NONE, Allowance::orMore);
  }

  private Allowance allowance(Recurrence recurrence) {
    int slack = recurrence.slack();
    long[] sizes =
        recurrence.due().stream().mapToLong(day -> around(day, slack)).sorted().toArray();
    long seenTwice = sizes[sizes.length - 2];
    // One occurrence that went wrong must not set the level.
    long level = Math.min(sizes[sizes.length - 1], seenTwice * 3 / 2);
    if (level == 0 || !standsApart(recurrence, seenTwice)) {
      return Allowance.NONE;
    }
    long spent = LongStream.range(today - 2L * slack, today).map(this::excess).sum();
    return Allowance.about(level).less(new Allowance(spent, spent));
  }

  private boolean standsApart(Recurrence recurrence, long size) {
    int slack = recurrence.slack();
    long first =
        recurrence.due().stream()
            .filter(day -> around(day, slack) * 2 >= size)
            .reduce(today, Math::min);
    Map<Boolean, Double> means =
        LongStream.range(first - slack, today - 2L * slack)
            .boxed()
            .collect(
                partitioningBy(
                    recurrence::isNear, averagingLong(day -> Math.min(excess(day), size))));
    return means.getOrDefault(true, 0.0) >= LEAST_CONTRAST * means.getOrDefault(false, 0.0);
  }

  private long around(long day, int slack) {
    return LongStream.rangeClosed(day - slack, day + slack).map(this::excess).sum();
  }

  /** By how much the day stood out, if it did. */
  private long excess(long day) {
    if (on(day) == 0) {
      return 0;
    }
    long ordinary = ordinary(day);
    long excess = on(day) - ordinary;
    return excess > Math.max(ordinary * LEAST_RISE, LEAST_ERRORS * noise) ? excess : 0;
  }

  /** The lower median, so that work of every second week is no part of it. */
  long ordinary(long day) {
    return lowerMedian(
        SAME_WEEKDAYS.stream().mapToLong(days -> day + days).filter(wasRead).map(this::on));
  }

  private long on(long day) {
    return byDay.getOrDefault(day, 0L);
  }
}
