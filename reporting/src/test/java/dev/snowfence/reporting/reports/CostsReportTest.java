package dev.snowfence.reporting.reports;

import static dev.snowfence.reporting.DatabaseFixture.NO_LABELS;
import static dev.snowfence.reporting.DatabaseFixture.at;
import static dev.snowfence.reporting.DatabaseFixture.by;
import static dev.snowfence.reporting.DatabaseFixture.lines;
import static dev.snowfence.reporting.DatabaseFixture.model;
import static dev.snowfence.reporting.DatabaseFixture.nano;
import static dev.snowfence.reporting.DatabaseFixture.where;
import static dev.snowfence.reporting.reports.ReportName.COSTS;
import static dev.snowfence.reporting.reports.ReportName.QUERIES;
import static dev.snowfence.reporting.reports.ReportName.RECONCILE;
import static dev.snowfence.reporting.reports.request.ReportRequest.EVERYTHING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.events.Labels;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.reporting.DatabaseFixture;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.reports.request.ReportRequest;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CostsReportTest {
  private DatabaseFixture fixture;

  @BeforeEach
  void open(@TempDir Path folder) {
    fixture = new DatabaseFixture(folder);
  }

  @Test
  void theDaysMeterIsSpreadOverItsQueriesAndAnIdleDayGoesToNoLabels() {
    fixture.query("ETL", "2026-03-01T01:00Z", model("light"), 1);
    fixture.query("ETL", "2026-03-01T09:00Z", model("heavy"), 3);
    fixture.meter("ETL", "2026-03-01T01:00Z", 8);
    fixture.meter("ETL", "2026-03-02T05:00Z", 0.5);

    Report report = fixture.report(COSTS, by("model"));

    assertThat(lines(report, "project", "model", "queries", "credits", "loaded_credits", "cost"))
        .containsExactly("shop|heavy|1|3|6|", "shop|light|1|1|2|", "||0|0|0.5|");
    assertThat(lines(fixture.report(COSTS, where("model=")), "loaded_credits"))
        .containsExactly("0.5");
    assertThat(lines(fixture.report(COSTS, where("workload=light")), "loaded_credits"))
        .containsExactly("2");
  }

  @Test
  void eachDayHasItsOwnPriceAndARowThatCannotBePricedWholeHasNoCost() {
    fixture.price("2026-03-02", "2", "USD");
    fixture.price("2026-03-03", "2.5", "USD");
    fixture.price("2026-04-01", "3", "EUR");
    fixture.query("EARLY", "2026-03-01T01:00Z", model("a"), 9);
    fixture.query("EARLY", "2026-03-02T01:00Z", model("a"), 9);
    fixture.query("MIXED", "2026-03-31T01:00Z", model("a"), 5);
    fixture.query("MIXED", "2026-04-01T01:00Z", model("a"), 5);
    fixture.query("ETL", at("2026-03-02T23:30Z"), NO_LABELS, null, nano(1), nano(2));
    fixture.meter("ETL", "2026-03-03T00:00Z", 4);

    assertThat(lines(fixture.report(COSTS, EVERYTHING), "warehouse", "cost", "loaded_cost"))
        .containsExactly("EARLY||", "MIXED||", "ETL|7|10");
    assertThat(lines(fixture.report(QUERIES, where("day=2026-03-03")), "query", "credits", "cost"))
        .containsExactly("q5|3|7");
  }

  @Test
  void theTopDaysAreTheDearestShownInTimeOrder() {
    fixture.query("ETL", "2026-03-01T01:00Z", model("a"), 5);
    fixture.query("ETL", "2026-03-02T01:00Z", model("a"), 1);
    fixture.query("ETL", "2026-03-03T23:00Z", model("a"), 9);
    fixture.query("ETL", "2026-03-04T00:00Z", model("a"), 99);

    Report report =
        fixture.report(
            COSTS, new ReportRequest(List.of("day"), null, LocalDate.of(2026, 3, 3), List.of(), 2));

    assertThat(lines(report, "day", "credits")).containsExactly("2026-03-01|5", "2026-03-03|9");
    assertThat(report.notes()).first().asString().startsWith("Only the top 2");
  }

  @Test
  void twoAccountsWarehousesOfOneNameStayApart() {
    fixture.account = "eu";
    fixture.query("ETL", "2026-03-01T01:00Z", model("a"), 5);
    fixture.account = "us";
    fixture.meter("ETL", "2026-03-01T01:00Z", 3);

    assertThat(
            lines(
                fixture.report(RECONCILE, EVERYTHING),
                "account",
                "day",
                "idle_credits",
                "unmetered_credits"))
        .containsExactly("eu|2026-03-01|0|5", "us|2026-03-01|3|0");
    assertThat(
            lines(fixture.report(COSTS, by("warehouse")), "account", "credits", "loaded_credits"))
        .containsExactly("eu|5|0", "us|0|3");
  }

  @Test
  void theLabelledShareLeavesOutUsersAndOtherDays() {
    fixture.query("ETL", "2026-03-01T01:00Z", model("a"), 3);
    fixture.query(
        "ETL", "2026-03-01T02:00Z", Labels.newBuilder().setWorkloadKind(WorkloadKind.USER), 1);
    fixture.query("ETL", "2026-03-02T01:00Z", model("a"), 50);
    LocalDate day = LocalDate.of(2026, 3, 1);

    assertThat(Reports.labelledShare(fixture.stored(), "default", day, day)).hasValue(0.75);
    assertThat(Reports.labelledShare(fixture.stored(), "other", day, day)).isEmpty();
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void loadedCreditsAddUpToTheMeterAndNoGroupingOrFilterMovesThem(long seed) {
    Random random = new Random(seed);
    long metered = randomWeek(random);
    List<String> words = Arrays.stream(Dimension.values()).map(Dimension::word).toList();

    for (int round = 0; round < 8; round++) {
      List<String> shuffled = new ArrayList<>(words);
      Collections.shuffle(shuffled, random);
      List<String> fine = shuffled.subList(0, 2 + random.nextInt(3));
      String coarse = round == 0 ? "hour" : round == 1 ? "query" : fine.get(0);
      Map<String, Long> expected = loadedBy(coarse, by(coarse));
      List<String> finer = new ArrayList<>(fine);
      finer.add(coarse);

      assertThat(expected.values().stream().mapToLong(n -> n).sum()).isEqualTo(metered);
      assertThat(loadedBy(coarse, by(finer.toArray(String[]::new)))).isEqualTo(expected);
      String value = List.copyOf(expected.keySet()).get(random.nextInt(expected.size()));
      ReportRequest filtered =
          new ReportRequest(finer, null, null, List.of(coarse + "=" + value), null);
      assertThat(loadedBy(coarse, filtered)).isEqualTo(Map.of(value, expected.get(value)));
    }
    assertThat(
            fixture
                .report(COSTS, new ReportRequest(List.of("query"), null, null, List.of(), 7))
                .rows())
        .isEqualTo(fixture.report(COSTS, by("query")).rows().subList(0, 7));
  }

  private long randomWeek(Random random) {
    Instant start = at("2026-02-26T00:00Z");
    long metered = 0;
    for (String account : List.of("eu", "us")) {
      fixture.account = account;
      for (String warehouse : List.of("ETL", "")) {
        for (int hour = 0; hour < 7 * 24; hour += 1 + random.nextInt(9)) {
          long credits = random.nextLong(nano(40));
          fixture.meter(warehouse, start.plus(Duration.ofHours(hour)), credits);
          metered += credits;
        }
        for (int query = 0; query < 80; query++) {
          Labels labels =
              random.nextInt(4) == 0
                  ? NO_LABELS
                  : model("m" + random.nextInt(3)).setDagRun("run" + random.nextInt(2)).build();
          long[] parts = random.longs(1 + random.nextInt(2), 0, nano(3)).toArray();
          Instant time = start.plus(Duration.ofHours(random.nextInt(5) * 24L + 22));
          fixture.query(warehouse, time, labels, null, query % 9 == 0 ? new long[1] : parts);
        }
      }
    }
    return metered;
  }

  private Map<String, Long> loadedBy(String dimension, ReportRequest request) {
    Map<String, Long> sums = new HashMap<>();
    for (String line : lines(fixture.report(COSTS, request), dimension, "loaded_credits")) {
      int bar = line.indexOf('|');
      long loaded = new BigDecimal(line.substring(bar + 1)).movePointRight(9).longValueExact();
      sums.merge(line.substring(0, bar), loaded, Long::sum);
    }
    return sums;
  }
}
