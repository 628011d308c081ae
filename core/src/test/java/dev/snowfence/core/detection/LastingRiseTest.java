package dev.snowfence.core.detection;

import static dev.snowfence.core.TestRows.at;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.snowfence.core.TestRows;
import dev.snowfence.core.UsualWeeks;
import dev.snowfence.events.Incident;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Waste that passes no single limit, and adds up. */
class LastingRiseTest {
  private final Random random = new Random(1);

  @Test
  void aSmallModelThatBecomesNineTimesAsDear() {
    Incident incident = only(new UsualWeeks(33).nightly("zones", 2, day -> day < 30 ? 0.5 : 4.5));

    assertThat(incident.getStartedAt()).isEqualTo(at(30, 2));
    assertThat(incident.getDetectedAt()).isBefore(at(31, 4));
    assertThat(incident.getCause())
        .isEqualTo("3 runs have cost up to 4.5 credits each, usually 0.5");
  }

  @Test
  void aNightlyModelThatStaysAThirdDearer() {
    Incident incident =
        only(new UsualWeeks(37).nightly("orders", 2, day -> about(day < 30 ? 30 : 40, 0.05)));

    assertThat(incident.getDetectedAt()).isBefore(at(34, 0));
  }

  @Test
  void halfACreditADayIsAnIncidentOnceItAddsUpToTheFloor() {
    Incident incident = only(new UsualWeeks(43).nightly("zones", 2, day -> day < 30 ? 0.1 : 0.65));

    assertThat(incident.getDetectedAt()).isBetween(at(39, 0), at(40, 0));
  }

  @ParameterizedTest
  @ValueSource(ints = {7, 30})
  void aWeeklyOrMonthlyJobThatStartsToRunEveryDayIsOneIncident(int period) {
    UsualWeeks weeks =
        new UsualWeeks(105)
            .nightly("statements", 2, day -> day % period == 0 || day >= 78 ? 25 : 0);

    assertThat(weeks.imported().incidents())
        .singleElement()
        .satisfies(
            incident -> assertThat(incident.getDetectedAt()).isBetween(at(78, 0), at(81, 0)));
  }

  @Test
  void oneOfAnUntaggedUsersStatementsIsNamedByItsPattern() {
    UsualWeeks weeks = new UsualWeeks(31);
    for (int day = 0; day < 31; day++) {
      for (int statement = 0; statement < 6; statement++) {
        double cost = statement == 0 ? 20 : statement == 3 && day == 30 ? 14 : 3;
        weeks.add(
            TestRows.query(
                    day + "-" + statement, TestRows.user("LOADER"), at(day, 3 * statement), cost)
                .setQueryHash("hash" + statement)
                .build());
      }
    }
    Incident incident = only(weeks);

    assertThat(incident.getCulprit()).isEqualTo("LOADER");
    assertThat(incident.getPattern()).isEqualTo("hash3");
    assertThat(incident.getTopQueryIds()).containsExactly("30-3");
    assertThat(incident.getCause())
        .isEqualTo("a run has cost 14 credits, usually 3; its statement has the pattern hash3");
  }

  @Test
  void oneDearNightBelowItsLimitAndSomeSlightlyRaisedOnesAreNoRise() {
    UsualWeeks weeks =
        new UsualWeeks(34).nightly("orders", 2, day -> day < 30 ? 4 : day == 30 ? 8.9 : 5.4);
    assertThat(weeks.imported().incidents()).isEmpty();
  }

  @Test
  void aRiseThatComesBackInEachDaysOfficeHoursStopsOpeningIncidents() {
    UsualWeeks weeks =
        new UsualWeeks(35)
            .meter(hour -> hour % 24 < 8 || hour % 24 >= 18 ? 1 : hour < 28 * 24 ? 20 : 32);

    assertThat(weeks.imported().incidents())
        .extracting(Incident::getStartedAt)
        .containsExactly(at(28, 8), at(29, 8));
  }

  @Test
  void aYearOfNoiseAddsUpToNothing() {
    UsualWeeks weeks = new UsualWeeks(365);
    for (int model = 0; model < 3; model++) {
      weeks.nightly("model" + model, 4 * model, day -> about(20, 0.08));
    }
    assertThat(weeks.imported().incidents()).isEmpty();
  }

  private double about(double credits, double deviation) {
    return credits * (1 + deviation * random.nextGaussian());
  }

  private static Incident only(UsualWeeks weeks) {
    assertThat(weeks.imported().incidents()).hasSize(1);
    return Iterables.getOnlyElement(weeks.watchedFrom(29).incidents());
  }
}
