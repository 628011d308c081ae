package dev.snowfence.core.incidents;

import static dev.snowfence.core.TestRows.at;
import static dev.snowfence.events.AlertEvent.ESCALATED;
import static dev.snowfence.events.AlertEvent.OPENED;
import static dev.snowfence.events.AlertEvent.RESOLVED;
import static dev.snowfence.events.AlertEvent.UPDATED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.CoreFixture;
import dev.snowfence.core.TestRows;
import dev.snowfence.core.UsualWeeks;
import dev.snowfence.events.Alert;
import dev.snowfence.events.Incident;
import dev.snowfence.events.IncidentState;
import dev.snowfence.events.MeterRow;
import dev.snowfence.events.Price;
import dev.snowfence.events.PriceUnit;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.Settings;
import dev.snowfence.events.Source;
import dev.snowfence.events.Writer;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class IncidentTrackerTest {
  private final CoreFixture pipeline = new UsualWeeks(21).nightly("orders", 2, day -> 9).imported();

  /** It ends at 06:00. */
  private final QueryRow spike =
      TestRows.query("spike", TestRows.nightly("orders", 21), at(21, 2), 32).build();

  @Test
  void anIncidentIsOpenedUpdatedEscalatedAndResolvedByItsNextNormalRun() {
    UsualWeeks weeks = new UsualWeeks(25).nightly("orders", 2, day -> day == 21 ? 70 : 9);
    weeks.settings =
        Settings.newBuilder()
            .setPrices(List.of(new Price(LocalDate.EPOCH, "2.50", "USD", PriceUnit.CREDIT)))
            .build();
    CoreFixture watched = new CoreFixture();

    weeks.backtest(true).reveal(watched::accept);

    assertThat(watched.alerts)
        .extracting(Alert::getEvent)
        .containsExactly(OPENED, UPDATED, UPDATED, ESCALATED, UPDATED, RESOLVED);
    assertThat(watched.alerts)
        .extracting(alert -> alert.getIncident().getBurnNanocreditsPerHour() / 1e9)
        .containsExactly(8.0, 8.0, 8.0, 8.0, 0.0, 0.0);
    Alert last = watched.alerts.get(5);
    assertThat(last.getAt()).isAfter(at(22, 3));
    assertThat(last.getSummary())
        .isEqualTo(
            "orders on ETL is resolved, 61 credits (152.50 USD) over: its next run was normal");
  }

  @Test
  void aScheduledIncidentOutlastsQuietTimeUntilTwoRunsAreMissed() {
    pipeline.poll(Writer.POLLER, at(21, 7), spike);

    pipeline.poll(Writer.POLLER, at(23, 0));
    assertThat(only().getState()).isEqualTo(IncidentState.OPEN);

    pipeline.poll(Writer.POLLER, at(24, 0));
    assertThat(only().getResolution()).isEqualTo("it has missed two runs");
  }

  @Test
  void aSourceThatIsNotReadResolvesNothing() {
    pipeline.poll(Writer.POLLER, at(21, 7), spike);

    pipeline.end(CoreFixture.origin(Writer.POLLER, at(30, 0), false));

    assertThat(only().getState()).isEqualTo(IncidentState.OPEN);
  }

  @Test
  void aQueryThatRunsOnThroughAnOutageStaysOneOpenIncident() {
    QueryRow.Builder runaway =
        TestRows.query("runaway", TestRows.user("ANA"), at(21, 8), 24)
            .setStatus(QueryStatus.RUNNING);
    pipeline.live(at(21, 11), runaway.build());

    pipeline.poll(Writer.BACKFILL, at(22, 4));
    pipeline.poll(Writer.POLLER, at(22, 4));
    pipeline.live(at(22, 4), runaway.setEndedAt(at(22, 4)).setExecutionMs(20 * 3_600_000L).build());

    assertThat(only().getState()).isEqualTo(IncidentState.OPEN);
    assertThat(pipeline.alerts).extracting(Alert::getEvent).containsExactly(OPENED, ESCALATED);
  }

  @Test
  void aLastingChangeBecomesTheNewNormalAfterAWeek() {
    assertThat(new UsualWeeks(45).nightly("orders", 2, day -> day < 21 ? 9 : 30).watched())
        .singleElement()
        .satisfies(
            incident -> {
              assertThat(incident.getResolution()).contains("new normal");
              assertThat(incident.getResolvedAt()).isBetween(at(28, 0), at(29, 0));
            });
  }

  @ParameterizedTest
  @EnumSource(names = {"IMPORT", "BACKFILL"})
  void historyNeverPagesOrActsEvenWhenAPollFollows(Writer writer) {
    pipeline.poll(writer, at(21, 6.1), spike);
    pipeline.poll(Writer.POLLER, at(21, 6.2));

    assertThat(only().getCulprit()).isEqualTo("orders");
    assertThat(pipeline.alerts).isEmpty();
    assertThat(pipeline.commands).isEmpty();
  }

  @Test
  void theViewsAloneWarrantNoCommandAndTheAlertSaysSo() {
    pipeline.poll(Writer.POLLER, at(21, 7), spike);
    pipeline.poll(Writer.POLLER, at(21, 7.5));

    assertThat(pipeline.commands).isEmpty();
    assertThat(pipeline.alerts.get(0).getSummary())
        .endsWith("; no command is sent while it cannot be seen running");
  }

  @Test
  void aPollMayAlertUntilTheViewsDelayAndTwoIntervalsHavePassed() {
    pipeline.poll(Writer.POLLER, at(21, 8.75), spike);

    assertThat(pipeline.alerts).extracting(Alert::getEvent).containsExactly(OPENED);
    assertThat(pipeline.commands).isEmpty();
  }

  @Test
  void aMomentLaterItMayNot() {
    pipeline.poll(Writer.POLLER, at(21, 8.75).plusMillis(1), spike);

    assertThat(only().getCulprit()).isEqualTo("orders");
    assertThat(pipeline.alerts).isEmpty();
  }

  @Test
  void anIncidentThatAttributionDisprovesIsResolvedIfItWasToldOf() {
    pipeline.poll(Writer.POLLER, at(21, 7), spike);

    pipeline.poll(Writer.POLLER, at(21, 14), TestRows.attribution(spike, 9).build());

    assertThat(only().getResolution()).isEqualTo("revised rows show no excess");
    assertThat(pipeline.alerts).extracting(Alert::getEvent).containsExactly(OPENED, RESOLVED);
  }

  @Test
  void importingTheMeterFirstAndTheQueriesLaterLeavesOneNamedIncident() {
    CoreFixture later =
        new UsualWeeks(24)
            .meter(
                hour ->
                    hour % 24 == 2 || (hour / 24 == 21 && hour % 24 > 2 && hour % 24 < 8) ? 8 : 0)
            .imported();
    assertThat(later.incidents()).extracting(Incident::getCulprit).containsExactly("ETL");

    new UsualWeeks(24)
        .nightly("orders", 2, day -> day == 21 ? 48 : 8)
        .events(Writer.IMPORT)
        .forEach(later::accept);

    assertThat(later.incidents()).extracting(Incident::getCulprit).containsExactly("orders");
  }

  @Test
  void withTheViewsAloneALongQueryIsTracedAndNotTakenForIdleTime() {
    UsualWeeks weeks =
        new UsualWeeks(24)
            .nightly("orders", 2, day -> day == 21 ? 96 : 8)
            .meter(
                hour ->
                    hour % 24 == 2 || (hour / 24 == 21 && hour % 24 > 2 && hour % 24 < 14) ? 8 : 0);

    assertThat(weeks.backtest(false).run())
        .singleElement()
        .satisfies(
            result -> {
              assertThat(result.incident().getCause()).startsWith("traced to orders");
              assertThat(result.incident().getExcessNanocredits()).isEqualTo(TestRows.credits(88));
            });
  }

  @Test
  void aRowDatedInTheFutureRaisesNothingAndHidesNothing() {
    QueryRow future =
        TestRows.query("future", TestRows.nightly("orders", 28), at(28, 2), 90).build();
    pipeline.send(
        CoreFixture.origin(Writer.POLLER, at(21, 1), false),
        Source.QUERY_HISTORY,
        future,
        new MeterRow(at(400, 0), TestRows.credits(900), 0L, null));
    assertThat(pipeline.incidents()).isEmpty();

    pipeline.poll(Writer.POLLER, at(21, 7), spike);

    assertThat(only().getExpectedNanocredits()).isEqualTo(TestRows.credits(9));
  }

  private Incident only() {
    assertThat(pipeline.incidents()).hasSize(1);
    return pipeline.incidents().get(0);
  }
}
