package dev.snowfence.reporting.reports;

import static dev.snowfence.reporting.DatabaseFixture.at;
import static dev.snowfence.reporting.DatabaseFixture.by;
import static dev.snowfence.reporting.DatabaseFixture.lines;
import static dev.snowfence.reporting.DatabaseFixture.model;
import static dev.snowfence.reporting.DatabaseFixture.nano;
import static dev.snowfence.reporting.reports.ReportName.BILL;
import static dev.snowfence.reporting.reports.ReportName.COSTS;
import static dev.snowfence.reporting.reports.request.ReportRequest.EVERYTHING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.events.RateRow;
import dev.snowfence.events.ServiceDayRow;
import dev.snowfence.events.ServiceHourRow;
import dev.snowfence.reporting.DatabaseFixture;
import dev.snowfence.reporting.print.Report;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BillReportTest {
  private static final String WAREHOUSES = "WAREHOUSE_METERING";
  private DatabaseFixture fixture;
  private Instant importedAt = at("2026-04-01T00:00Z");

  @BeforeEach
  void open(@TempDir Path folder) {
    fixture = new DatabaseFixture(folder);
  }

  @Test
  void cloudServicesAreForgivenUpToATenthOfEachAccountsComputeThatDay() {
    fixture.meter("ETL", at("2026-03-01T01:00Z"), nano(100), nano(1));
    fixture.meter("CLOUD_SERVICES_ONLY", at("2026-03-01T23:00Z"), 0, nano(19));
    fixture.meter("ETL", at("2026-03-02T13:00Z"), nano(100), nano(4));
    fixture.account = "other";
    fixture.meter("ETL", at("2026-03-02T00:00Z"), nano(10), nano(4));

    Report bill = fixture.report(BILL, EVERYTHING);

    assertThat(
            lines(
                bill,
                "day",
                "account",
                "used_credits",
                "adjustment_credits",
                "billed_credits",
                "cost",
                "state"))
        .containsExactly(
            "2026-03-01|default|120|-10|110||settled",
            "2026-03-02|default|104|-4|100||settling",
            "2026-03-02|other|14|-1|13||settling");
    assertThat(bill.notes()).anyMatch(note -> note.contains("storage"));
  }

  @Test
  void aFirstDayThatTheExportCutShortIsPartial() {
    for (int hour = 7; hour < 4 * 24; hour++) {
      fixture.meter("ETL", at("2026-03-01T00:00Z").plusSeconds(hour * 3600L), nano(1));
    }

    assertThat(lines(fixture.report(BILL, EVERYTHING), "billed_credits", "state"))
        .containsExactly("17|partial", "24|settled", "24|settled", "24|settling");
  }

  @Test
  void snowflakesOwnDayWinsOnceSettledAndNoWarehouseCountsTwice() {
    for (String day : List.of("2026-03-01", "2026-03-03")) {
      fixture.meter("ETL", day + "T01:00Z", 10);
      store(
          ServiceHourRow.newBuilder()
              .setService(WAREHOUSES)
              .setHour(at(day + "T01:00Z"))
              .setComputeNanocredits(nano(10))
              .setCloudNanocredits(0L)
              .build());
      store(new ServiceDayRow(WAREHOUSES, LocalDate.parse(day), nano(9), nano(9), nano(9)));
    }
    store(new ServiceDayRow("TELEPATHY", LocalDate.parse("2026-03-01"), nano(2), nano(2), nano(2)));
    store(
        ServiceHourRow.newBuilder()
            .setService("PIPE")
            .setHour(at("2026-03-03T01:00Z"))
            .setComputeNanocredits(nano(1))
            .setCloudNanocredits(nano(1))
            .build());

    assertThat(lines(fixture.report(BILL, EVERYTHING), "day", "service", "billed_credits", "state"))
        .containsExactly(
            "2026-03-01|WAREHOUSE_METERING|9|settled",
            "2026-03-01|TELEPATHY|2|settled",
            "2026-03-03|WAREHOUSE_METERING|10|settling",
            "2026-03-03|PIPE|2|settling");
  }

  @Test
  void theRateSheetPricesEachServiceWithOverageUntilAConfiguredPriceStarts() {
    for (int day = 1; day <= 4; day++) {
      fixture.meter("ETL", "2026-03-0" + day + "T01:00Z", 10);
    }
    store(
        ServiceHourRow.newBuilder()
            .setService("PIPE")
            .setHour(at("2026-03-01T01:00Z"))
            .setComputeNanocredits(nano(2))
            .setCloudNanocredits(0L)
            .build());
    store(
        ServiceHourRow.newBuilder()
            .setService("TELEPATHY")
            .setHour(at("2026-03-01T01:00Z"))
            .setComputeNanocredits(nano(1))
            .setCloudNanocredits(0L)
            .build());
    rate("2026-03-01", "PROD", "COMPUTE", "compute", "2");
    rate("2026-03-01", "PROD", "SNOWPIPE", "snowpipe", "1.5");
    rate("2026-03-03", "PROD", WAREHOUSES, "compute", "2");
    rate("2026-03-03", "PROD", WAREHOUSES, "overage-compute", "3");
    fixture.price("2026-03-04", "5", "EUR");

    assertThat(lines(fixture.report(BILL, EVERYTHING), "service", "cost", "currency", "priced_by"))
        .containsExactly(
            "WAREHOUSE_METERING|20|USD|rate_sheet",
            "PIPE|3|USD|rate_sheet",
            "TELEPATHY|||",
            "WAREHOUSE_METERING|20|USD|rate_sheet",
            "WAREHOUSE_METERING|30|USD|overage",
            "WAREHOUSE_METERING|50|EUR|configured");
    assertThat(lines(fixture.report(COSTS, by("day")), "loaded_cost"))
        .containsExactly("20", "20", "30", "50");
    assertThat(lines(fixture.report(COSTS, by("month")), "loaded_credits", "loaded_cost"))
        .containsExactly("40|");
  }

  @Test
  void aSheetOfSeveralAccountsGivesNoPriceUntilOneIsKnownToBeOurs() {
    fixture.query("ETL", "2026-03-01T01:00Z", model("orders"), 1);
    fixture.meter("ETL", "2026-03-01T01:00Z", 10);
    rate("2026-03-01", "PROD", WAREHOUSES, "overage-compute", "3");
    rate("2026-03-01", "DEV", WAREHOUSES, "compute", "4");

    Report ambiguous = fixture.report(BILL, EVERYTHING);
    importedAt = importedAt.plusSeconds(60);
    rate("2026-03-01", "PROD", WAREHOUSES, "compute", "2");

    assertThat(lines(ambiguous, "cost")).containsExactly("");
    assertThat(ambiguous.notes()).anyMatch(note -> note.contains("several accounts"));
    assertThat(lines(fixture.report(BILL, EVERYTHING), "cost")).containsExactly("20");
    assertThat(lines(fixture.report(ReportName.QUERIES, EVERYTHING), "cost")).containsExactly("2");
  }

  private void rate(String day, String account, String service, String usage, String price) {
    store(new RateRow(LocalDate.parse(day), account, service, usage, price, "USD"));
  }

  private void store(Object row) {
    fixture.bill(importedAt, row);
  }
}
