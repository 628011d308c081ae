package dev.snowfence.reporting.web;

import static dev.snowfence.reporting.DatabaseFixture.model;
import static dev.snowfence.reporting.DatabaseFixture.nano;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.budgets.Budget;
import dev.snowfence.events.Incident;
import dev.snowfence.events.WarehouseRow;
import dev.snowfence.events.WarehouseState;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.topics.Topics;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;

class PagesTest extends DashboardFixture {
  @Test
  void anEmptyDatabaseSaysWhatToDoOnEveryPageAndStaysMissing() throws Exception {
    budget(100);
    for (String path : page("/").select(".side nav a").eachAttr("href")) {
      String html = body(path);
      Document page = Jsoup.parse(html);
      assertThat(page.select("header .status").text()).isEqualTo("No data yet");
      assertThat(page.select(".note").text()).as(path).contains("snowfence import");
      assertThat(html).as(path).doesNotContain("1969-", "1970-", ">snowfence demo<");
    }
    assertThat(fixture.database.exists()).isFalse();
  }

  @Test
  void pagesOpenOnRecentDaysAndAllIsAClickAway() throws Exception {
    fixture.query("OLD_WH", "2025-06-01T02:00Z", model("ancient"), 5);
    fixture.meter("OLD_WH", "2025-06-01T02:00Z", 6);
    threeQuietWeeks();

    for (String path : List.of("/queries", "/reconcile", "/waste")) {
      assertThat(page(path).select("table").text())
          .as(path)
          .contains("ETL")
          .doesNotContain("OLD_WH");
      String all = page(path).select("a:matchesOwn(^All$)").attr("href");
      assertThat(page(all).select("table").text()).as(all).contains("OLD_WH");
    }
    assertThat(page("/bill").select("input[name=from]").val()).isEqualTo("2026-01-01");
    assertThat(page("/queries?query=q1").select("table").text()).contains("OLD_WH");
  }

  @Test
  void nothingIsBurningOnlyWhileSnowfenceCanSee() throws Exception {
    threeQuietWeeks();
    assertThat(verdict())
        .startsWith("No incident was open when the data ended")
        .contains("2026-03-21 03:00Z, 25 hours ago");

    polledNow("default", "SHOW_WAREHOUSES");
    assertThat(verdict()).startsWith("Nothing is burning");

    now = now.plus(Duration.ofMinutes(16));
    assertThat(verdict()).contains("16 min ago, so this says nothing of the present");

    polledNow("other", "SHOW_WAREHOUSES");
    assertThat(verdict()).startsWith("No incident is open, but one could be missed");
  }

  @Test
  void aFailingSourceIsShownEvenBeforeThereIsUsage() throws Exception {
    polledNow("default", "QUERY_HISTORY");
    try (DatabaseSession session = fixture.database.write()) {
      session.update("UPDATE sources SET problem = 'Grant the role.', problem_since_ms = ?", now);
    }
    assertThat(page("/").select("#sources").text())
        .contains("QUERY_HISTORY failing", "Grant the role.");
  }

  @Test
  void theOverviewSetsTheBurnAgainstTheUsualAndTheMonthAgainstItsBudget() throws Exception {
    threeQuietWeeks();
    aBadNight(model("orders").build());
    polledNow("default", "SHOW_WAREHOUSES");
    WarehouseRow shown =
        WarehouseRow.newBuilder()
            .setState("STARTED")
            .setNanocreditsPerHour(nano(8))
            .setStartedClusters(2)
            .build();
    fixture.store(
        Topics.WAREHOUSES,
        Map.of("ETL", new WarehouseState("default", "ETL", shown, now, null, null, List.of())));
    budget(100);

    assertThat(verdict()).isEqualTo("1 incident is open, 14.00 credits over");
    assertThat(page("/").select(".figures > div").eachText())
        .satisfiesExactly(
            rate -> assertThat(rate).startsWith("Burning now 16.00 credits an hour"),
            day ->
                assertThat(day)
                    .as("with no meter yet, idle time is in neither figure")
                    .isEqualTo("Last 24 hours 16.00 credits Usually 2.00. Warehouses only."),
            month ->
                assertThat(month)
                    .contains("March so far, all spend 79.00", "79% of its budget of 100.00"));
    assertThat(page("/").select("#budgets .badge").text()).isEqualTo("heading over incomplete");

    fixture.meter("ETL", "2026-03-22T02:00Z", 9);
    fixture.stored();
    assertThat(page("/").select(".figures").text()).contains("17.00 credits Usually 3.00.");

    now = now.plus(Duration.ofDays(30));
    assertThat(page("/").text())
        .contains("1 incident was open", "March so far, all spend 80.00")
        .doesNotContain("Burning now");
  }

  @Test
  void aServicesIncidentReadsWellWithNoWarehouse() throws Exception {
    threeQuietWeeks();
    Incident incident =
        incident("pipe1")
            .setWarehouse("")
            .setService("PIPE")
            .setObject("LANDING")
            .setDatabase("SALES")
            .setCulprit("SALES.RAW.LANDING")
            .build();
    fixture.store(Topics.INCIDENTS, Map.of("pipe1", incident));

    assertThat(page("/incidents/pipe1").select("h1").text()).isEqualTo("SALES.RAW.LANDING in PIPE");
    assertThat(page("/incidents/pipe1").select("a").eachText())
        .contains("The bill")
        .doesNotContain("Warehouse");
    assertThat(page("/incidents?database=SALES").text()).contains("SALES.RAW.LANDING");
    assertThat(page("/incidents?service=WAREHOUSE_METERING").text())
        .doesNotContain("SALES.RAW.LANDING");
  }

  @Test
  void aBudgetStandsAsItDidOnAnyDay() throws Exception {
    threeQuietWeeks();
    budget(30);
    budgets.add(
        new Budget(
            List.of("warehouse=ETL"),
            Budget.Period.DAILY,
            BigDecimal.TEN,
            Budget.Unit.MONEY,
            List.of(100)));

    assertThat(body("/api/budgets.csv?to=2026-03-02"))
        .contains("all spend,monthly,2026-03-01,within,6,30,credits,20");
    assertThat(body("/api/budgets.csv?to=2026-03-08")).contains(",near,24,");
    assertThat(body("/api/budgets.csv")).contains(",over,63,");
    assertThat(json("/api/budgets?warehouse=ETL").findValuesAsText("standing"))
        .containsExactly("unpriced");
  }

  @Test
  void anIncidentShowsItsHoursItsEvidenceAndItsTimeline() throws Exception {
    threeQuietWeeks();
    aBadNight(model("orders").build());

    Document page = page("/incidents/abc123");

    assertThat(page.select(".verdict").text()).contains("orders scans its whole table");
    assertThat(page.select(".plot").attr("data-chart"))
        .contains("null,8.0,8.0,null", "null,1.0,1.0,null");
    assertThat(page.select("#timeline .badge").eachText())
        .containsExactly("began", "detected", "opened");
    assertThat(page("/trail").select(".badge").eachText())
        .containsExactly("opened", "detected", "began");
    assertThat(page.select("#queries tbody").text()).contains("q22", "16.00");
    assertThat(get("/incidents/nothing").statusCode()).isEqualTo(404);
  }

  @Test
  void aTableSortsAndPagesByItsLinksAndItsCsvHasEveryPage() throws Exception {
    for (int i = 1; i <= 60; i++) {
      fixture.query("ETL", "2026-03-02T02:00Z", model("m" + i), i);
    }
    fixture.query("BI", "2026-03-02T02:00Z", model("elsewhere"), 99);
    fixture.stored();

    Document page = page("/models?warehouse=ETL");
    for (int clicks = 0; clicks < 2; clicks++) {
      page = follow(page, "th a:contains(28 days)");
    }
    page = follow(page, "a:containsOwn(Next)");

    assertThat(page.select("tbody td:first-child").eachText()).startsWith("m51", "m52").hasSize(10);
    assertThat(page.select("tfoot").text()).contains("1,830.00");
    List<String> csv = body(page.selectFirst("a:containsOwn(CSV)").attr("href")).lines().toList();
    assertThat(csv).hasSize(61);
    assertThat(csv.get(1)).contains(",m1,");
  }

  @Test
  void anyLabelStaysTextAndEveryLinkLeadsSomewhere() throws Exception {
    String label = "<img src=x onerror=alert(1)>\"'&amp;/../?a=b#c %+é";
    threeQuietWeeks();
    aBadNight(model(label).setDag(label).setDagRun(label).setTag(label).build());
    fixture.price("2026-01-01", "3", "USD");
    budget(50);
    Set<String> links = new LinkedHashSet<>();

    for (String path : page("/").select(".side nav a, #open td a").eachAttr("href")) {
      Document page = page(path);
      assertThat(page.select("main img, main script, [onerror], [style]")).as(path).isEmpty();
      links.addAll(
          page.select("main header a, .buttons a, .under a, .tabs a, tbody:first-of-type a")
              .eachAttr("href"));
    }
    for (String link : links) {
      assertThat(link).startsWith("/");
      assertThat(body(link))
          .satisfiesAnyOf(
              text -> assertThat(link).startsWith("/api/"),
              text -> assertThat(text).doesNotContain("<img src=x"));
    }
    Document model = follow(page("/incidents/abc123"), ".buttons a:contains(Model)");
    assertThat(model.select("h1").text()).isEqualTo(label);
    assertThat(model.select(".figures dt").eachText())
        .as("only a warehouse idles")
        .containsExactly("Warehouses, loaded", "Settled", "Estimated", "Queries");
    assertThat(model.select("#queries tbody").text()).contains("q22");
  }

  private void budget(int credits) {
    budgets.add(
        new Budget(
            List.of(),
            Budget.Period.MONTHLY,
            BigDecimal.valueOf(credits),
            Budget.Unit.CREDITS,
            Budget.DEFAULT_THRESHOLDS));
  }

  private String verdict() throws Exception {
    return page("/").select(".verdict").text();
  }
}
