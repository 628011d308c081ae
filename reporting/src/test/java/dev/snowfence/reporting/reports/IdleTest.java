package dev.snowfence.reporting.reports;

import static dev.snowfence.reporting.DatabaseFixture.at;
import static dev.snowfence.reporting.DatabaseFixture.by;
import static dev.snowfence.reporting.DatabaseFixture.lines;
import static dev.snowfence.reporting.DatabaseFixture.nano;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.events.Labels;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.reporting.DatabaseFixture;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.reports.request.ReportRequest;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Idle credits and their causes. A warehouse costs 60 credits an hour, so a minute is a credit. */
class IdleTest {
  private static final Instant START = at("2026-03-02T00:00Z");
  private static final int DAY = 24 * 60;
  private static final String IDLE = "caused_idle_credits";
  private static final String LOADED = "loaded_credits";

  private DatabaseFixture fixture;

  @BeforeEach
  void open(@TempDir Path folder) {
    fixture = new DatabaseFixture(folder);
    fixture.size = "Large";
    fixture.nanocreditsPerHour = nano(60);
  }

  @Test
  void eachQueryIsChargedTheTimeUntilTheNextOrUntilTheWarehouseSuspends() {
    run("ANA", 10, 1);
    run("BOB", 15, 1);
    run("CY", 54, 1);
    run("DEE", 90, 2);
    meter(0, 1 + 4 + 1 + 10 + 1 + 5);
    meter(1, 5 + 2 + 10);

    assertThat(lines(costs(by("user")), "user", IDLE))
        .containsExactlyInAnyOrder("ANA|4", "BOB|10", "CY|10", "DEE|10");
    assertThat(lines(costs(by("query")), "query", IDLE))
        .containsExactlyInAnyOrder("q1|4", "q2|10", "q3|10", "q4|10");
    assertThat(lines(costs(DatabaseFixture.where("user=CY", "hour=2026-03-02T01:00Z")), IDLE))
        .containsExactly("5");
    assertThat(lines(costs(DatabaseFixture.where("query=q3")), IDLE)).containsExactly("10");
  }

  @Test
  void aStatementTooShortForCreditsKeepsAWarehouseAwakeButOneWithNoComputeDoesNot() {
    run("ANA", 0, 20);
    ping("SYNC", 10);
    ping("SYNC", 20);
    fixture.size = null;
    ping("SHOW", 30);
    meter(0, 60);

    assertThat(lines(costs(by("user")), "user", IDLE, LOADED))
        .containsExactly("ANA|0|60", "SYNC|40|0", "SHOW|0|0");
  }

  @Test
  void gapsThatSnowflakeAttributedAreNotIdleAgain() {
    fixture.lastHourRunTime = Duration.ofSeconds(30);
    for (int minute = 0; minute < 10; minute++) {
      fixture.query("ML", time(minute), user("BI"), null, nano(1));
    }
    fixture.query("ML", time(10), user("ANA"), null, nano(1));
    meter(0, 11 + 5);

    assertThat(lines(costs(by("user")), "user", IDLE)).containsExactly("BI|0", "ANA|5");
  }

  @Test
  void daysWithNoQueryGoToWhatLeftTheWarehouseRunningWhateverRangeIsAsked() {
    run("ANA", 0, 10);
    run("TRAINER", 10, 50);
    meterHours(0, 10 * 24);
    run("ANA", 10 * DAY, 1);
    LocalDate fifth = LocalDate.parse("2026-03-06");

    assertThat(lines(costs(by("user")), "user", IDLE, LOADED))
        .containsExactly("TRAINER|14340|14160", "ANA|0|240");
    for (String by : List.of("user", "query")) {
      ReportRequest oneDay = new ReportRequest(List.of("user", by), fifth, fifth, List.of(), 1);
      assertThat(lines(costs(oneDay), "user", IDLE, LOADED)).containsExactly("TRAINER|1440|1440");
    }
    assertThat(
            lines(
                costs(DatabaseFixture.where("query=q2", "day=2026-03-04", "day=2026-03-08")),
                LOADED))
        .containsExactly("2880");
  }

  @Test
  void daysThatTheQueryHistoryDoesNotHoldGoToNobody() {
    meter(0, 1);
    run("ANA", DAY, 1);
    meter(24, 3);
    meter(2 * 24 + 9, 10); // A resume, on a day with no query in the account.
    run("ANA", 3 * DAY + 23 * 60, 60);
    meterHours(4 * 24 - 1, 4 * 24 + 1);
    fixture.meter("BI", time(4 * DAY + 600), nano(2)); // A resume, after the last stored query.

    assertThat(lines(costs(by("day", "user")), "user", IDLE, LOADED))
        .containsExactly("|1|1", "ANA|2|3", "|10|10", "ANA|0|60", "|62|62");
  }

  @Test
  void anAccountsOnlyWarehouseLeftRunningToTheEndIsChargedUnlessItsMeterShowsQueries() {
    run("TRAINER", 0, 60);
    meterHours(0, 3 * 24);
    assertThat(lines(costs(by("user")), "user", IDLE, LOADED)).containsExactly("TRAINER|4260|4320");

    fixture.meter("ML", time(2 * DAY), nano(60), nano(0.01));
    assertThat(lines(costs(by("user")), "user", IDLE, LOADED))
        .containsExactlyInAnyOrder("TRAINER|1380|1440", "|2880|2880");
  }

  @Test
  void theLastQueryOfAWarehouseThatIsAlwaysBusyIsNotChargedForDaysBeyondTheHistory() {
    for (int hour = 0; hour < 24; hour++) {
      run("APP", hour * 60, 60);
    }
    meterHours(0, 2 * 24);

    assertThat(lines(costs(by("user")), "user", IDLE, LOADED))
        .containsExactlyInAnyOrder("APP|0|1440", "|1440|1440");
  }

  @Test
  void causedIdleAndLoadedCreditsAddUpHoweverTheyAreAskedFor() {
    Random random = new Random(1);
    for (int i = 0; i < 200; i++) {
      int minute = (i % 3 * 2) * DAY + random.nextInt(DAY - 10);
      fixture.lastHourRunTime = Duration.ofMillis(random.nextInt(60_000));
      fixture.query(
          "ML",
          time(minute),
          user("U" + i % 7),
          null,
          i % 3 == 1 ? 0 : random.nextInt(1_000_000_000));
    }
    for (int hour = 0; hour < 5 * 24; hour++) {
      fixture.meter("ML", time(hour * 60), 1 + random.nextInt(2_000_000_000));
    }
    for (String from : List.of("2026-03-02", "2026-03-03", "2026-03-05")) {
      LocalDate first = LocalDate.parse(from);
      Report days =
          fixture.report(
              ReportName.RECONCILE, new ReportRequest(List.of(), first, null, List.of(), null));
      for (String by : List.of("warehouse", "user", "owner", "hour", "query")) {
        Report costs = costs(new ReportRequest(List.of(by), first, null, List.of(), null));
        assertThat(sum(costs, IDLE)).as(by).isEqualByComparingTo(sum(days, "idle_credits"));
        assertThat(sum(costs, LOADED)).as(by).isEqualByComparingTo(sum(days, "metered_credits"));
      }
      Report users = costs(new ReportRequest(List.of("user"), first, null, List.of(), null));
      Report one = costs(new ReportRequest(List.of("user"), first, null, List.of("user=U3"), null));
      assertThat(lines(users, "user", IDLE, LOADED)).containsAll(lines(one, "user", IDLE, LOADED));
    }
    assertThat(lines(costs(by("query")), "query")).hasSizeLessThan(202);
    ReportRequest top = new ReportRequest(List.of("query"), null, null, List.of(), 5);
    assertThat(lines(costs(top), "query", IDLE))
        .isEqualTo(lines(costs(by("query")), "query", IDLE).subList(0, 5));
  }

  @Test
  void aWeekThatRoseByIdleTimeHasRisenAndNamesTheCause() {
    for (int day = 0; day < 15; day++) {
      run("APP", day * DAY, day < 7 ? 8 : 4);
      meter(day * 24, day < 7 ? 8 : 4);
    }
    ping("SYNC", 9 * DAY + 60);
    meterHours(9 * 24 + 1, 9 * 24 + 3);

    assertThat(
            lines(
                fixture.report(ReportName.MOVERS, ReportRequest.EVERYTHING),
                "workload_name",
                "change_credits",
                "dearer_runs",
                "new_or_ended",
                "more_idle"))
        .containsExactly("SYNC|120|0|0|120", "APP|-28|-28|0|0");
  }

  @Test
  void aDayWhoseMeterHasNotAllComeIsMarkedAndEstimated() {
    run("ANA", 0, 10);
    meter(0, 12);
    run("ANA", DAY, 10);
    meter(24, 15);
    run("BOB", DAY + 120, 5);
    assertThat(lines(costs(by("day", "user")), "user", LOADED, "meter", "estimated_loaded_credits"))
        .containsExactly("ANA|12|complete|12", "ANA|10|incomplete|15", "BOB|5|incomplete|5");

    run("BOB", 2 * DAY, 7);
    for (String by : List.of("owner", "query")) {
      Report lastDay =
          costs(new ReportRequest(List.of(by), null, null, List.of("day=2026-03-04"), null));
      assertThat(lines(lastDay, LOADED, "meter", "estimated_loaded_credits"))
          .containsExactly("0|incomplete|7");
      assertThat(lastDay.notes()).singleElement().asString().contains("incomplete for 2026-03-04");
    }
  }

  private static BigDecimal sum(Report report, String column) {
    return lines(report, column).stream()
        .map(BigDecimal::new)
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  private Report costs(ReportRequest request) {
    return fixture.report(ReportName.COSTS, request);
  }

  private void run(String user, int minute, int minutes) {
    fixture.lastHourRunTime = Duration.ofMinutes(minutes);
    fixture.query("ML", time(minute), user(user), null, nano(minutes));
  }

  private void ping(String user, int minute) {
    fixture.lastHourRunTime = Duration.ofMillis(60);
    fixture.query("ML", time(minute), user(user), null, 0);
  }

  private void meter(int hour, int credits) {
    fixture.meter("ML", time(hour * 60), nano(credits));
  }

  private void meterHours(int from, int to) {
    for (int hour = from; hour < to; hour++) {
      meter(hour, 60);
    }
  }

  private static Instant time(int minute) {
    return START.plus(Duration.ofMinutes(minute));
  }

  private static Labels user(String name) {
    return Labels.newBuilder()
        .setWorkloadKind(WorkloadKind.USER)
        .setWorkload("user:" + name)
        .setWorkloadName(name)
        .setUser(name)
        .build();
  }
}
