package dev.snowfence.reporting.findings;

import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.filter.StoredHourRange;
import dev.snowfence.reporting.filter.UtcDays;
import java.time.Duration;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says what an account's history is too short to show, since no incident then means little. */
public final class ShortHistoryNotes {
  private static final int WEEK = 7;

  /** Work with a rhythm is known once it has come this often. */
  private static final int OCCURRENCES = 2;

  private ShortHistoryNotes() {}

  public static List<String> notes(DatabaseSession session) {
    return StoredHourRange.read(session).stream().flatMap(each -> notes(each).stream()).toList();
  }

  /** Only those that mean that an incident could be missed. */
  public static List<String> ofMissedSpikes(DatabaseSession session) {
    return StoredHourRange.read(session).stream().flatMap(each -> weeks(each).stream()).toList();
  }

  public static List<String> notes(StoredHourRange history) {
    return Stream.of(weeks(history), months(history)).flatMap(Optional::stream).toList();
  }

  /** Quarters take half a year to learn, so they are named only to someone who arms a warehouse. */
  public static List<String> beforeArming(StoredHourRange history) {
    long quarterEnds = monthEnds(history).filter(month -> month.getMonthValue() % 3 == 0).count();
    List<String> notes = new ArrayList<>(notes(history));
    if (quarterEnds < OCCURRENCES) {
      notes.add(unknownRhythm(history, quarterEnds, "quarter"));
    }
    return notes;
  }

  private static Optional<String> weeks(StoredHourRange history) {
    long days = Duration.ofMillis(history.lastMs() - history.firstMs()).toDays();
    if (days >= 2 * WEEK) {
      return Optional.empty();
    }
    String lacking =
        days < WEEK
            ? "Spikes are judged from the seventh day on"
            : "Weekly patterns rest on a single week, so limits are still wide";
    return Optional.of(
        "Still learning account %s, which has %d of 14 days of history. %s. Import or backfill more to hasten it."
            .formatted(history.account(), days, lacking));
  }

  private static Optional<String> months(StoredHourRange history) {
    long seen = monthEnds(history).count();
    return seen < OCCURRENCES
        ? Optional.of(unknownRhythm(history, seen, "month"))
        : Optional.empty();
  }

  private static String unknownRhythm(StoredHourRange history, long seen, String period) {
    return "Account %1$s has seen %2$d of the %3$d %4$s ends that show a rhythm, so %4$sly work may %5$s. Announce it with: snowfence expect work"
        .formatted(
            history.account(),
            seen,
            OCCURRENCES,
            period,
            seen == 0 ? "page, and be stopped where a warehouse is armed" : "still page");
  }

  /** The months whose last day, and the day after, have both been seen. */
  private static Stream<YearMonth> monthEnds(StoredHourRange history) {
    LocalDate last = UtcDays.of(history.lastMs());
    return Stream.iterate(
        YearMonth.from(UtcDays.of(history.firstMs())),
        month -> month.atEndOfMonth().isBefore(last),
        month -> month.plusMonths(1));
  }
}
