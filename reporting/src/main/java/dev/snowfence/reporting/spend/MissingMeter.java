package dev.snowfence.reporting.spend;

import static com.google.common.collect.ImmutableSortedSet.toImmutableSortedSet;

import com.google.common.collect.ImmutableSortedSet;
import dev.snowfence.reporting.print.Report;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;

/** The days on which some charges have no meter yet. */
public record MissingMeter(ImmutableSortedSet<LocalDate> days) {
  public static MissingMeter of(List<LabelledCharge> charges) {
    return new MissingMeter(
        charges.stream()
            .filter(LabelledCharge::awaitsMeter)
            .map(LabelledCharge::day)
            .collect(toImmutableSortedSet(Comparator.naturalOrder())));
  }

  public static MissingMeter ofShares(List<SpendShare> shares) {
    return new MissingMeter(
        shares.stream()
            .filter(SpendShare::awaitsMeter)
            .map(SpendShare::day)
            .collect(toImmutableSortedSet(Comparator.naturalOrder())));
  }

  /** As the column named meter says it. */
  public static String word(boolean incomplete) {
    return incomplete ? "incomplete" : "complete";
  }

  /** With a note that names the days, if there are any, and says what that does to the report. */
  public Report noted(Report report, String consequence) {
    if (days.isEmpty()) {
      return report;
    }
    String when =
        days.size() == 1
            ? days.first().toString()
            : "%d days from %s to %s".formatted(days.size(), days.first(), days.last());
    return report.withNote(
        "The meter is missing or incomplete for %s. %s".formatted(when, consequence));
  }
}
