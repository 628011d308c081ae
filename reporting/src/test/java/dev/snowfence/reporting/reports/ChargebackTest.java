package dev.snowfence.reporting.reports;

import static dev.snowfence.reporting.DatabaseFixture.at;
import static dev.snowfence.reporting.DatabaseFixture.by;
import static dev.snowfence.reporting.DatabaseFixture.lines;
import static dev.snowfence.reporting.DatabaseFixture.model;
import static dev.snowfence.reporting.DatabaseFixture.nano;
import static dev.snowfence.reporting.DatabaseFixture.where;
import static dev.snowfence.reporting.reports.ReportName.COSTS;
import static dev.snowfence.reporting.reports.request.ReportRequest.EVERYTHING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.owners.Owners;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Labels;
import dev.snowfence.reporting.DatabaseFixture;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.reports.request.ReportRequest;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChargebackTest {
  private DatabaseFixture fixture;

  @BeforeEach
  void open(@TempDir Path folder) {
    fixture = new DatabaseFixture(folder);
  }

  @Test
  void aRuleOnTheDagRunPartsTheRunsOfOneModel() {
    fixture.query(
        "ETL", "2026-03-01T01:00Z", model("orders").setDag("shop").setDagRun("manual_1"), 1);
    fixture.query(
        "ETL", "2026-03-01T01:10Z", model("orders").setDag("shop").setDagRun("daily_1"), 2);
    fixture.query("ETL", "2026-03-01T01:20Z", model("orders").setDag("shop"), 4);
    fixture.owners.add(new Owners.Rule(Map.of("dag_run", List.of("manual_*")), "oncall", false));

    assertThat(lines(fixture.report(COSTS, by("owner")), "owner", "credits"))
        .containsExactly("unowned|6", "oncall|1");
    assertThat(
            lines(
                fixture.report(ReportName.MODELS, where("owner=oncall")), "credits_1_day", "runs"))
        .containsExactly("1|1");
    assertThat(lines(fixture.report(ReportName.QUERIES, where("owner=")), "dag_run"))
        .containsExactly("", "daily_1");
    assertThat(
            lines(
                fixture.report(ReportName.QUERIES, where("dag_run=", "dag_run=manual_1")),
                "credits"))
        .containsExactly("4", "1");
  }

  @Test
  void theFirstRuleThatAppliesNamesTheOwnerAndAChangedRuleReachesHistory() {
    fixture.query(
        "ETL", "2026-03-01T01:00Z", model("fin_ledger").setExtra(Map.of("team", "core")), 4);
    fixture.query("ETL", "2026-03-01T02:00Z", model("orders").setExtra(Map.of("team", "core")), 3);
    fixture.query("ETL", "2026-03-01T03:00Z", model("stray"), 1);
    fixture.meter("ETL", "2026-03-01T01:00Z", 16);
    fixture.meter("BI", "2026-03-01T01:00Z", 5);
    fixture.owners.add(new Owners.Rule(Map.of("workload", List.of("FIN_*")), "finance", false));
    fixture.owners.add(new Owners.Rule(Map.of(), "team", true));
    fixture.owners.add(new Owners.Rule(Map.of("warehouse", List.of("bi")), "analysts", false));

    assertThat(lines(fixture.report(COSTS, by("owner")), "owner", "loaded_credits"))
        .containsExactly("finance|8", "core|6", "unowned|2", "analysts|5");
    assertThat(lines(fixture.report(ReportName.MODELS, where("owner=core")), "model"))
        .containsExactly("orders");
    assertThat(lines(fixture.report(ReportName.QUERIES, where("owner=")), "model"))
        .containsExactly("stray");

    fixture.owners.remove(0);
    assertThat(lines(fixture.report(COSTS, where("owner=core")), "loaded_credits"))
        .containsExactly("14");
  }

  @Test
  void aMonthThatBeganBeforeTheDataSaysSo() {
    fixture.query("ETL", "2026-02-26T01:00Z", model("orders"), 1);
    fixture.query("ETL", "2026-03-09T01:00Z", model("orders"), 1);

    assertThat(fixture.report(COSTS, where("owner=", "month=2026-02")).notes())
        .anyMatch(note -> note.contains("starts on 2026-02-26"));
    for (ReportRequest whole :
        List.of(by("owner"), where("owner=", "month=2026-03"), where("owner=", "day=2026-02-26"))) {
      assertThat(fixture.report(COSTS, whole).notes())
          .noneMatch(note -> note.contains("starts on"));
    }
  }

  @Test
  void billedCloudServicesGoToThoseWhoUsedThem() {
    fixture.owners.add(new Owners.Rule(Map.of(), "model", true));
    fixture.cloudPerQuery = nano(1);
    fixture.query("ETL", "2026-03-01T01:00Z", model("heavy"), 90);
    fixture.cloudPerQuery = nano(9);
    fixture.query("ETL", "2026-03-01T01:00Z", model("chatty"), 10);
    fixture.query("", "2026-03-01T01:00Z", model("crawler"), 0);
    fixture.meter("ETL", at("2026-03-01T01:00Z"), nano(100), nano(10));
    fixture.meter("CLOUD_SERVICES_ONLY", at("2026-03-01T01:00Z"), 0, nano(10));
    fixture.price("2026-01-01", "2", "USD");

    assertThat(
            lines(
                fixture.report(COSTS, by("owner")),
                "owner",
                "billed_cloud_credits",
                "billed_cloud_cost"))
        .containsExactly("heavy|0.5|1", "chatty|4.5|9", "crawler|5|10");
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
  void ownersAddUpToTheMeterAndTheBillToTheLastDecimalUnderAnyRules(long seed) {
    Random random = new Random(seed);
    long metered = 0;
    for (int hour = 0; hour < 120; hour += 1 + random.nextInt(6)) {
      Instant time = at("2026-02-26T00:00Z").plus(Duration.ofHours(hour));
      fixture.account = pick(random, "eu", "us");
      for (int i = random.nextInt(4); i > 0; i--) {
        fixture.cloudPerQuery = random.nextInt(2) * random.nextLong(1_000);
        Labels labels =
            model(pick(random, "a1", "a2", "b1"))
                .setUser(pick(random, "ANA", "BO", null))
                .setExtra(Map.of("team", pick(random, "x", "y", "")))
                .build();
        fixture.query(
            pick(random, "A", "B", ""),
            time,
            labels,
            null,
            random.nextInt(2) * (long) random.nextInt(1 << 30),
            random.nextInt(7));
      }
      long compute = random.nextInt(1 << 30);
      fixture.meter(pick(random, "A", "B", "C"), time, compute, random.nextInt(1 << 29));
      metered += compute;
    }
    long billed = sum(fixture.report(ReportName.BILL, EVERYTHING), "billed_credits");
    assertThat(billed).isGreaterThan(metered);

    for (int trial = 0; trial < 5; trial++) {
      fixture.owners.clear();
      for (int i = random.nextInt(5); i > 0; i--) {
        String label = pick(random, "model", "user", "team", "warehouse", "account");
        Map<String, List<String>> when =
            Map.of(label, List.of(pick(random, "a*", "*1", "*", "", "x", "b*", "eu")));
        fixture.owners.add(
            random.nextBoolean()
                ? new Owners.Rule(when, "o" + i, false)
                : new Owners.Rule(when, pick(random, "team", "user"), true));
      }
      Report report = fixture.report(COSTS, by("owner", "month"));
      long oneByOne = 0;
      for (String owner : Set.copyOf(lines(report, "owner"))) {
        Report own = fixture.report(COSTS, where("owner=" + owner));
        oneByOne += sum(own, "loaded_credits") + sum(own, "billed_cloud_credits");
      }

      assertThat(sum(report, "loaded_credits")).as("seed %d", seed).isEqualTo(metered);
      assertThat(sum(report, "billed_cloud_credits"))
          .as("seed %d", seed)
          .isEqualTo(billed - metered);
      assertThat(oneByOne).as("seed %d", seed).isEqualTo(billed);
    }
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static long sum(Report report, String column) {
    return lines(report, column).stream().map(BigDecimal::new).mapToLong(Credits::toNano).sum();
  }
}
