package dev.snowfence.reporting.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.reporting.DatabaseFixture;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShortHistoryNotesTest {
  @Test
  void theIncidentsReportSaysWhatIsStillBeingLearned(@TempDir Path folder) {
    DatabaseFixture fixture = new DatabaseFixture(folder);
    fixture.meter("ETL", "2026-03-02T00:00Z", 1);

    fixture.meter("ETL", "2026-03-05T00:00Z", 1);
    assertThat(notes(fixture)).contains("has 3 of 14 days", "from the seventh day on");

    fixture.meter("ETL", "2026-03-10T00:00Z", 1);
    assertThat(notes(fixture)).contains("has 8 of 14 days", "limits are still wide");

    fixture.meter("ETL", "2026-03-16T00:00Z", 1);
    assertThat(notes(fixture)).doesNotContain("Still learning");
  }

  @Test
  void itCountsTheMonthEndsSeenSoFar(@TempDir Path folder) {
    DatabaseFixture fixture = new DatabaseFixture(folder);
    fixture.meter("ETL", "2026-03-02T00:00Z", 1);
    fixture.meter("ETL", "2026-03-31T00:00Z", 1);
    assertThat(notes(fixture)).contains("0 of the 2 month ends", "be stopped");
    fixture.meter("ETL", "2026-04-01T00:00Z", 1);
    assertThat(notes(fixture)).contains("1 of the 2 month ends", "still page");
    fixture.meter("ETL", "2026-05-01T00:00Z", 1);
    assertThat(notes(fixture)).doesNotContain("month ends");
  }

  private static String notes(DatabaseFixture fixture) {
    return String.join(" ", fixture.report(ReportName.INCIDENTS, DatabaseFixture.where()).notes());
  }
}
