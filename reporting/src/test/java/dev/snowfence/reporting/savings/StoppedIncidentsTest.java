package dev.snowfence.reporting.savings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.credits.Credits;
import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.Incident;
import dev.snowfence.events.IncidentKind;
import dev.snowfence.events.IncidentState;
import dev.snowfence.events.Outcome;
import dev.snowfence.events.Severity;
import dev.snowfence.reporting.DatabaseFixture;
import dev.snowfence.reporting.reports.ReportName;
import dev.snowfence.reporting.reports.request.ReportRequest;
import dev.snowfence.topics.Topics;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoppedIncidentsTest {
  private static final Instant START = DatabaseFixture.at("2026-03-02T00:00Z");

  private DatabaseFixture fixture;

  @BeforeEach
  void open(@TempDir Path folder) {
    fixture = new DatabaseFixture(folder);
  }

  private static Instant at(int minute) {
    return START.plus(Duration.ofMinutes(minute));
  }

  /** It wasted 12 credits between these minutes. */
  private static Incident.Builder incident(int from, int to) {
    return Incident.newBuilder()
        .setId("i" + from)
        .setAccount("default")
        .setWarehouse("ETL")
        .setCulprit("orders")
        .setLabels(DatabaseFixture.NO_LABELS)
        .setKind(IncidentKind.IDLE)
        .setState(IncidentState.RESOLVED)
        .setSeverity(Severity.CRITICAL)
        .setStartedAt(at(from))
        .setDetectedAt(at(from))
        .setEvidenceAt(at(to))
        .setObservedNanocredits(12 * Credits.ONE)
        .setExpectedNanocredits(0)
        .setExcessNanocredits(12 * Credits.ONE)
        .setEstimatedNanocredits(0)
        .setBurnNanocreditsPerHour(0)
        .setCause("");
  }

  private static ActionRecord.Builder done(int minute) {
    return ActionRecord.newBuilder()
        .setCommandId("c" + minute)
        .setIncidentId("i0")
        .setAccount("default")
        .setWarehouse("ETL")
        .setAction(Action.CANCEL_QUERIES)
        .setTarget("ETL")
        .setAt(at(minute))
        .setActor("ACTUATOR")
        .setOutcome(Outcome.DONE)
        .setReason("Cancelled 1 of 1 running query.")
        .setStatements(List.of("SELECT 1"));
  }

  private List<String> rows(Incident.Builder incident, ActionRecord.Builder... actions) {
    fixture.store(Topics.INCIDENTS, Map.of(incident.getId(), incident.build()));
    for (ActionRecord.Builder action : actions) {
      fixture.store(Topics.ACTIONS, Map.of("", action.build()));
    }
    return DatabaseFixture.lines(
            fixture.report(ReportName.SAVINGS, ReportRequest.EVERYTHING),
            "saved_credits",
            "saved_cost")
        .stream()
        .map(row -> row.replaceAll("\\.0+\\b", ""))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({"20, 20, 12|36", "180, 180, 4|12", "20, 30, 4|12", "20, 40, |"})
  void wasteGoesOnForAsLongAgainAndAnHourAtMost(int acted, int ended, String saved) {
    fixture.price("2026-01-01", "3", "USD");

    assertThat(rows(incident(0, ended), done(acted))).containsExactly(saved);
  }

  @Test
  void onlyWhatWasCarriedOutCounts() {
    assertThat(
            rows(
                incident(0, 20),
                done(20).setOutcome(Outcome.DRY_RUN),
                done(21).setOutcome(Outcome.FAILED),
                done(22).setStatements(List.of()),
                done(23)
                    .setReason("Cancelled 0 of 1 running query. The rest had finished already.")))
        .isEmpty();
  }

  @Test
  void anEscalationCountsOnceAndOnlyUntilItIsUndone() {
    assertThat(
            rows(
                incident(0, 20),
                done(10),
                done(20).setAction(Action.HOLD_WAREHOUSE),
                done(25).setAction(Action.UNDO).setUndoes("c20")))
        .containsExactly("3|");
  }

  @Test
  void wasteThatGoesOnOrComesBackHasNoFigure() {
    assertThat(rows(incident(0, 20).setBurnNanocreditsPerHour(1), done(20))).containsExactly("|");
    assertThat(rows(incident(0, 20))).containsExactly("12|");
    assertThat(rows(incident(50, 70))).containsExactly("|");
  }

  @Test
  void aiCreditsHaveTheirOwnRowAndNeverAWarehousesPrice() {
    fixture.price("2026-01-01", "3", "USD");

    assertThat(
            rows(
                incident(0, 20).setService("AI_FUNCTIONS").setExcessAiNanocredits(11 * Credits.ONE),
                done(20)))
        .containsExactly("1|3", "11|");
  }
}
