package dev.snowfence.reporting.findings;

import static dev.snowfence.reporting.DatabaseFixture.at;
import static dev.snowfence.reporting.DatabaseFixture.by;
import static dev.snowfence.reporting.DatabaseFixture.lines;
import static dev.snowfence.reporting.DatabaseFixture.nano;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.budgets.Budget;
import dev.snowfence.core.budgets.Budget.Unit;
import dev.snowfence.core.owners.Owners;
import dev.snowfence.events.Alert;
import dev.snowfence.events.BillingRow;
import dev.snowfence.events.Origin;
import dev.snowfence.events.Price;
import dev.snowfence.events.PriceUnit;
import dev.snowfence.events.ServiceHourRow;
import dev.snowfence.events.StorageRow;
import dev.snowfence.events.Writer;
import dev.snowfence.reporting.DatabaseFixture;
import dev.snowfence.reporting.reports.ReportName;
import dev.snowfence.reporting.reports.Reports;
import dev.snowfence.reporting.reports.request.ReportRequest;
import dev.snowfence.topics.Topics;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Up to 20 April, a day costs 30 in a warehouse, 6 in clustering and 4 in storage. */
class WholeBillBudgetTest {
  private static final Instant NOW = at("2026-04-21T00:30Z");
  private static final Origin ORIGIN = new Origin(Writer.IMPORT, "i", 0, NOW, false, false);

  private final List<Budget> budgets = new ArrayList<>();
  private DatabaseFixture fixture;

  @BeforeEach
  void spend(@TempDir Path folder) {
    fixture = new DatabaseFixture(folder);
    fixture.price("2020-01-01", "3", "USD");
    Map<String, BillingRow> rows = new HashMap<>();
    for (int day = 1; day <= 20; day++) {
      fixture.meter("ETL", hour(day), nano(10));
      rows.put("c" + day, service("AUTO_CLUSTERING", day, 2, "ORDERS"));
      fixture.metadata(
          ORIGIN.getObservedAt(), new StorageRow(LocalDate.of(2026, 4, day), 6L << 40, 0L));
    }
    rows.put("spike", service("AI_FUNCTIONS", 18, 150, null));
    fixture.store(Topics.BILLING, rows);
  }

  private static Instant hour(int day) {
    return at("2026-04-%02dT02:00Z".formatted(day));
  }

  private BillingRow service(String name, int day, int credits, String object) {
    return row(
        ServiceHourRow.newBuilder()
            .setService(name)
            .setHour(hour(day))
            .setComputeNanocredits(nano(credits))
            .setObject(object)
            .setDatabase(object == null ? null : "SALES")
            .build());
  }

  private BillingRow row(Object row) {
    return new BillingRow(fixture.account, ORIGIN, row);
  }

  private void priceEverything() {
    fixture.prices.add(new Price(LocalDate.EPOCH, "2", "USD", PriceUnit.AI_CREDIT));
    fixture.prices.add(new Price(LocalDate.EPOCH, "20", "USD", PriceUnit.TERABYTE_MONTH));
  }

  private void budget(long limit, Unit unit, String... where) {
    budgets.add(
        new Budget(
            List.of(where), Budget.Period.MONTHLY, BigDecimal.valueOf(limit), unit, List.of(100)));
  }

  private FindingSettings settings() {
    return new FindingSettings(budgets, nano(10), Duration.ofHours(1), Map.of(), Optional.empty());
  }

  private List<Alert> alerts() {
    return new Findings(fixture.stored(), fixture.terms(), settings(), () -> NOW).current();
  }

  private List<String> report(ReportName name, ReportRequest request, String... columns) {
    Reports reports =
        new Reports(fixture.stored(), fixture.terms(), settings(), List.of(), () -> NOW);
    return lines(reports.run(name, request), columns);
  }

  @Test
  void aBudgetInMoneyCountsStorageAndAiButDoesNotRepeatTheSpike() {
    priceEverything();
    budget(1300, Unit.MONEY);

    assertThat(alerts())
        .extracting(Alert::getSummary)
        .containsExactly(
            "Spend in all is 1,100.00 USD in 2026-04, 84% of the monthly budget of 1,300.00 USD. At this pace it will run out on 2026-04-25, and end at about 1,500.00 USD.");
    assertThat(report(ReportName.BUDGETS, by(), "runs_out", "forecast"))
        .containsExactly("2026-04-25|1500");
    assertThat(report(ReportName.FORECAST, by("account"), "forecast_credits", "forecast_cost"))
        .containsExactly("510|1500");
    assertThat(report(ReportName.FORECAST, by(), "service", "forecast_cost"))
        .containsExactly(
            "WAREHOUSE_METERING|900", "AI_FUNCTIONS|300", "AUTO_CLUSTERING|180", "STORAGE|120");
  }

  @Test
  void aBudgetCanNameAServiceAnObjectOrADatabase() {
    budget(1000, Unit.CREDITS);
    budget(100, Unit.CREDITS, "service=ai_*");
    budget(30, Unit.CREDITS, "object=orders");
    budget(50, Unit.CREDITS, "database=SALES");
    budget(1, Unit.CREDITS, "service=STORAGE");

    assertThat(report(ReportName.BUDGETS, by(), "scope", "standing", "spent", "runs_out"))
        .containsExactlyInAnyOrder(
            "all spend|within|390|",
            "service=ai_*|over|150|2026-04-18",
            "object=orders|over|40|2026-04-15",
            "database=SALES|heading_over|40|2026-04-25",
            "service=STORAGE|unmatched|0|");
  }

  @Test
  void aBudgetOnStorageGoesToItsOwner() {
    priceEverything();
    fixture.owners.add(new Owners.Rule(Map.of("service", List.of("STORAGE")), "platform", false));
    budget(50, Unit.MONEY, "service=STORAGE");

    assertThat(alerts()).extracting(Alert::getOwner).containsExactly("platform");
  }

  @Test
  void whatHasNoPriceIsNamedAndTheRestStillCounts() {
    budget(5000, Unit.MONEY);
    budget(700, Unit.MONEY);

    assertThat(alerts())
        .allSatisfy(
            alert -> assertThat(alert.getSummary()).contains("leaves out AI_FUNCTIONS, STORAGE"))
        .extracting(alert -> alert.getFinding().getKind())
        .containsExactly("budget_unpriced", "budget");
  }
}
