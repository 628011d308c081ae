package dev.snowfence.core.detection;

import static dev.snowfence.core.TestRows.at;
import static dev.snowfence.core.TestRows.credits;
import static dev.snowfence.events.IncidentKind.DEARER_RUN;
import static dev.snowfence.events.IncidentKind.IDLE;
import static dev.snowfence.events.IncidentKind.MORE_RUNS;
import static dev.snowfence.events.IncidentKind.NEW_WORKLOAD;
import static dev.snowfence.events.IncidentKind.OFF_PATTERN;
import static dev.snowfence.events.IncidentKind.RESIZED;
import static dev.snowfence.events.IncidentKind.RUNAWAY_QUERY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.snowfence.core.TestRows;
import dev.snowfence.core.UsualWeeks;
import dev.snowfence.events.Incident;
import dev.snowfence.events.IncidentHour;
import dev.snowfence.events.IncidentKind;
import dev.snowfence.events.Labels;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.RunNotes;
import dev.snowfence.events.Settings;
import dev.snowfence.events.Tuning;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Each problem is one incident with the same culprit, whether it is watched or imported. */
class SpikesTest {
  private final UsualWeeks weeks = new UsualWeeks(28);

  @Test
  void aModelThatScansItsWholeTableIsNamedWhileItRuns() {
    weeks.nightly("customers", 0, day -> 13);
    dearOnDay25(row -> row.setPartitionsScanned(4000L).setBytesSpilledRemote(9L));

    Incident incident = only("orders", DEARER_RUN);

    assertThat(incident.getDetectedAt()).isBefore(at(25, 4.5));
    assertThat(incident.getLabels().getDagRun()).isEqualTo("run-25");
    assertThat(incident.getObservedNanocredits()).isEqualTo(credits(61));
    assertThat(incident.getExpectedNanocredits()).isEqualTo(credits(9));
    assertThat(incident.getHours())
        .hasSize(8)
        .isSortedAccordingTo(Comparator.comparing(IncidentHour::getHour));
    assertThat(incident.getHours().stream().mapToLong(IncidentHour::getObservedNanocredits).sum())
        .isEqualTo(credits(61));
    assertThat(incident.getHours().stream().mapToLong(IncidentHour::getExpectedNanocredits).sum())
        .isEqualTo(credits(9));
    assertThat(incident.getBurnNanocreditsPerHour()).as("once the run is over").isZero();
    assertThat(incident.getTopQueryIds()).containsExactly("orders-25");
    assertThat(incident.getCause())
        .isEqualTo(
            "a run has cost 61 credits, usually 9: scans 4,000 of 4,000 partitions, usually 12, and spills to remote storage");
  }

  @Test
  void changedCodeAndAFullRefreshAreCauses() {
    dearOnDay25(row -> row.setNotes(new RunNotes(null, "new", true, false)));

    assertThat(only("orders", DEARER_RUN).getCause())
        .endsWith("usually 9: is a full refresh, and its code has changed");
  }

  @Test
  void noCauseIsClaimedWithoutEvidence() {
    dearOnDay25(row -> row);

    assertThat(only("orders", DEARER_RUN).getCause())
        .isEqualTo("a run has cost 61 credits, usually 9");
  }

  @Test
  void aRunawayQueryOfSomeoneNeverSeenBefore() {
    weeks.nightly("orders", 2, day -> 1).run(TestRows.user("ANA"), at(25, 10), 80);

    assertThat(only("ANA", RUNAWAY_QUERY).getDetectedAt()).isBefore(at(25, 11.2));
  }

  @Test
  void aRetryLoop() {
    hourly(TestRows.model("refunds"), 0.1);
    for (int i = 0; i < 300; i++) {
      weeks.add(
          TestRows.query("try" + i, TestRows.model("refunds"), at(25, 3.1 + i / 20.0), 0.1)
              .setStatus(QueryStatus.FAILED)
              .build());
    }

    assertThat(only("refunds", MORE_RUNS).getCause()).contains("usually 16", "queries failed");
  }

  @Test
  void aDynamicTableThatKeepsItsWarehouseAwakeIsBlamedForTheIdleTime() {
    hourly(TestRows.dynamicTable("LAKE.MARTS.VANS"), 0.002);
    for (int minute = 1; minute < 600; minute++) {
      weeks.run(TestRows.dynamicTable("LAKE.MARTS.VANS"), at(25, minute / 60.0), 0.002);
    }
    weeks.meter(hour -> hour >= 25 * 24 && hour < 25 * 24 + 10 ? 8 : 0.15);

    assertThat(only("LAKE.MARTS.VANS", MORE_RUNS).getExcessNanocredits())
        .isGreaterThan(credits(70));
  }

  @Test
  void aCostlyWorkloadNeverSeenBefore() {
    weeks.nightly("orders", 2, day -> 6).nightly("events", 4, day -> day >= 25 ? 70 : 0);

    only("events", NEW_WORKLOAD);
  }

  @Test
  void aWholeDagThatCostsMoreThoughNoModelDoesByMuch() {
    for (int model = 0; model < 10; model++) {
      weeks.nightly("model" + model, model * 0.5, day -> day == 25 ? 3.5 : 1);
    }

    assertThat(only("nightly", DEARER_RUN).getLabels().getDagRun()).isEqualTo("run-25");
  }

  @Test
  void aTagWhoseWorkloadsAllCostALittleMore() {
    for (int day = 0; day < 28; day++) {
      for (int model = 0; model < 10; model++) {
        Labels tagged =
            Labels.newBuilder(TestRows.model("model" + model)).setTag("finance").build();
        weeks.run(tagged, at(day, model * 0.5), day == 25 ? 3.5 : 1);
      }
    }

    assertThat(only("finance", OFF_PATTERN).getTopQueryIds()).isNotEmpty();
  }

  @Test
  void aWarehouseLeftRunning() {
    weeks
        .nightly("orders", 2, day -> 7.5)
        .meter(hour -> hour % 24 == 2 || (hour > 25 * 24 + 2 && hour < 26 * 24) ? 8 : 0);

    assertThat(only("ETL", IDLE).getCause()).startsWith("was left running");
  }

  @Test
  void aResizedWarehouseIsOneIncidentForAllItsModels() {
    for (int hour = 0; hour < 28 * 24; hour++) {
      for (int model = 0; model < 3; model++) {
        QueryRow.Builder row =
            TestRows.query(
                hour + "-" + model, TestRows.model("m" + model), at(0, hour + model / 4.0), 0.4);
        boolean resized = hour / 24 == 25;
        weeks.add(
            (resized ? row.setSize("3X-Large").setNanocreditsPerHour(credits(64)) : row).build());
      }
    }

    assertThat(only("ETL", RESIZED).getCause())
        .isEqualTo("was resized to 3X-Large at 64 credits an hour, usually 8");
  }

  @Test
  void aWeekendAtAWeekdaysPaceOnAWarehouseKnownOnlyByItsMeter() {
    weeks.meter(hour -> hour / 24 % 7 < 5 || hour / 24 == 26 ? 10 : 1);

    assertThat(only("ETL", OFF_PATTERN).getCause()).startsWith("its meter shows");
  }

  @Test
  void anEarlierSpikeDoesNotHideTheNextOnTheSameWeekday() {
    weeks.nightly("orders", 2, day -> day == 18 ? 100 : day == 25 ? 25 : day % 7 == 6 ? 30 : 9);

    assertThat(weeks.watched())
        .extracting(Incident::getStartedAt)
        .containsExactly(at(18, 2), at(25, 2));
  }

  @Test
  void aSecondCulpritIsASecondIncident() {
    weeks
        .nightly("orders", 0, day -> day == 25 ? 40 : 6)
        .nightly("parcels", 6, day -> day == 25 ? 40 : 6);

    assertThat(weeks.watched())
        .extracting(Incident::getCulprit)
        .containsExactly("orders", "parcels");
  }

  @Test
  void ciAndProductionAreJudgedApart() {
    for (int day = 0; day < 28; day++) {
      weeks.run(TestRows.model("orders", "prod"), at(day, 0), 30);
      weeks.run(TestRows.model("orders", "ci"), at(day, 12), day == 25 ? 30 : 1);
    }

    assertThat(only("orders", DEARER_RUN).getLabels().getTarget()).isEqualTo("ci");
  }

  @Test
  void theFloorAndTheSensitivityAreSetPerWorkload() {
    weeks
        .nightly("orders", 0, day -> day == 25 ? 20 : 6)
        .nightly("parcels", 6, day -> day == 26 ? 65 : 50);
    assertThat(weeks.watched()).extracting(Incident::getCulprit).containsExactly("orders");

    weeks.settings =
        Settings.newBuilder()
            .setTunings(
                List.of(
                    new Tuning("etl", "ord*", null, credits(30), null),
                    new Tuning(null, "parcels", 2.0, null, null)))
            .build();
    assertThat(weeks.watched()).extracting(Incident::getCulprit).containsExactly("parcels");
  }

  private void dearOnDay25(UnaryOperator<QueryRow.Builder> change) {
    for (int day = 0; day < 28; day++) {
      QueryRow.Builder row =
          TestRows.query(
                  "orders-" + day, TestRows.nightly("orders", day), at(day, 2), day == 25 ? 61 : 9)
              .setNotes(new RunNotes(null, "old", false, false))
              .setPartitionsScanned(12L)
              .setPartitionsTotal(4000L)
              .setBytesSpilledRemote(0L);
      weeks.add((day == 25 ? change.apply(row) : row).build());
    }
  }

  private void hourly(Labels labels, double credits) {
    for (int hour = 0; hour < 28 * 24; hour++) {
      weeks.run(labels, at(0, hour), credits);
    }
  }

  private Incident only(String culprit, IncidentKind kind) {
    List<Incident> watched = weeks.watched();
    for (List<Incident> incidents : List.of(watched, weeks.imported().incidents())) {
      assertThat(incidents)
          .extracting(Incident::getCulprit, Incident::getKind)
          .containsExactly(tuple(culprit, kind));
    }
    return watched.get(0);
  }
}
