package dev.snowfence.reporting.savings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.credits.Credits;
import dev.snowfence.events.AutoSuspendSetting;
import dev.snowfence.events.WarehouseState;
import dev.snowfence.reporting.DatabaseFixture;
import dev.snowfence.reporting.reports.ReportName;
import dev.snowfence.topics.Topics;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs of half a minute on X-Small warehouses, whose meter is worked out here. */
class FollowedAdviceTest {
  private static final Instant START = DatabaseFixture.at("2026-03-02T00:00Z");
  private static final int DAYS = 20;

  private DatabaseFixture fixture;

  @BeforeEach
  void open(@TempDir Path folder) {
    fixture = new DatabaseFixture(folder);
    fixture.size = "X-Small";
    fixture.nanocreditsPerHour = Credits.ONE;
    hourly("OTHER", "other", 0, DAYS + 1, 90);
  }

  /** A run each hour, which is billed for so many seconds. */
  private void hourly(String warehouse, String model, int fromDay, int toDay, int billedSeconds) {
    every(1, warehouse, model, fromDay, toDay, billedSeconds);
  }

  private void every(
      int hours, String warehouse, String model, int fromDay, int toDay, int billedSeconds) {
    for (int hour = 24 * fromDay; hour < 24 * toDay; hour += hours) {
      Instant at = START.plus(Duration.ofHours(hour));
      fixture.query(warehouse, at, DatabaseFixture.model(model).build(), null, Credits.ONE / 120);
      fixture.meter(warehouse, at, Credits.ONE / 3600 * billedSeconds);
    }
  }

  private void shown(String warehouse, AutoSuspendSetting... history) {
    fixture.store(
        Topics.WAREHOUSES,
        Map.of(
            warehouse,
            new WarehouseState("default", warehouse, null, null, null, null, List.of(history))));
  }

  private static AutoSuspendSetting since(int day, long seconds) {
    return new AutoSuspendSetting(START.plus(Duration.ofDays(day)), seconds);
  }

  private List<String> rows(String... where) {
    return DatabaseFixture.lines(
            fixture.report(ReportName.SAVINGS, DatabaseFixture.where(where)),
            "kind",
            "subject",
            "saved_credits")
        .stream()
        .map(row -> row.replaceAll("[^|]+$", "") + rounded(row.substring(row.lastIndexOf('|') + 1)))
        .toList();
  }

  private static String rounded(String credits) {
    return credits.isEmpty() ? "" : String.format(Locale.ROOT, "%.1f", Double.valueOf(credits));
  }

  @Test
  void aShorterAutoSuspendIsInferredFromTheMeterAndCountedForTheDaysAsked() {
    hourly("BI", "a", 0, 10, 630);
    hourly("BI", "a", 10, DAYS, 90);

    assertThat(rows()).containsExactly("auto_suspend|BI|36.0");
    assertThat(rows("day=2026-03-15")).containsExactly("auto_suspend|BI|3.6");
    assertThat(rows("day=2026-03-05")).isEmpty();
    assertThat(rows("warehouse=OTHER")).isEmpty();
  }

  @Test
  void aLongerOneIsALossThatEndsWhenItIsPutBack() {
    hourly("BI", "a", 0, 7, 90);
    hourly("BI", "a", 7, 13, 630);
    hourly("BI", "a", 13, DAYS, 90);

    assertThat(rows()).containsExactly("auto_suspend|BI|-21.6");
  }

  @Test
  void whatEarlySuspensionSavesIsLeftToItsOwnRows() {
    shown("BI", since(0, 600), since(10, 300));
    hourly("BI", "a", 0, 10, 630);
    hourly("BI", "a", 10, DAYS, 60);
    shown("ETL", since(0, 600));
    hourly("ETL", "b", 0, 10, 630);
    hourly("ETL", "b", 10, DAYS, 60);

    assertThat(rows()).containsExactly("auto_suspend|BI|20.0");
  }

  @Test
  void idleTimeThatWasNeverBilledIsNotSaved() {
    shown("BI", since(0, 3000), since(10, 60));
    hourly("BI", "a", 0, 10, 60);
    hourly("BI", "a", 10, DAYS, 60);

    assertThat(rows()).isEmpty();
  }

  @Test
  void twoChangesShareTheCreditsThatEitherWouldSave() {
    hourly("BI", "a", 0, 6, 630);
    hourly("BI", "a", 6, 12, 90);
    every(4, "BI", "a", 12, DAYS, 90);

    // In all, 14 days at 630 s an hour cost 58.8, and these cost 3.6 + 1.2.
    assertThat(rows()).containsExactly("auto_suspend|BI|50.4", "spaced|a|3.6");
  }

  @Test
  void aRenameAnOutageAndTheEndOfABackfillAreNoSavings() {
    hourly("B", "old_name", 0, 12, 630);
    hourly("B", "new_name", 12, DAYS, 630);
    hourly("C", "broken", 0, 15, 630);
    hourly("C", "broken", 18, DAYS, 630);
    hourly("D", "backfill", 0, 1, 630);
    hourly("D", "backfill", 7, 7 + 9, 630);

    assertThat(rows()).isEmpty();
  }

  @Test
  void aModelThatIsNoLongerBuiltSavesItsRunsAndTheirIdleTime() {
    hourly("A", "dropped", 0, 10, 630);

    assertThat(rows()).containsExactly("retired|dropped|42.0");
  }

  @Test
  void aMeterThatTheReplayCannotExplainGivesNoFigure() {
    shown("BI", since(0, 600), since(10, 60));
    hourly("BI", "a", 0, DAYS, 630);

    assertThat(rows()).containsExactly("auto_suspend|BI|");
  }
}
