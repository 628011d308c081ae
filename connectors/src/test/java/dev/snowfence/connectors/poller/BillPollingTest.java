package dev.snowfence.connectors.poller;

import static dev.snowfence.connectors.snowflake.SandboxExtension.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.credits.Credits;
import dev.snowfence.events.DatabaseStorageRow;
import dev.snowfence.events.InvoiceRow;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.RateRow;
import dev.snowfence.events.ServiceDayRow;
import dev.snowfence.events.ServiceHourRow;
import dev.snowfence.events.StorageRow;
import dev.snowfence.events.TransferRow;
import java.math.BigDecimal;
import java.time.LocalDate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BillPollingTest extends PollerFixture {
  private static final String GRANT =
      "GRANT DATABASE ROLE SNOWFLAKE.ORGANIZATION_BILLING_VIEWER TO SNOWFENCE_READER";

  @BeforeEach
  void startToday() {
    backfillDays = 0;
  }

  @Test
  void servicesComeByObjectAndHourAndADayIsSentAgainAsItGrows() {
    sandbox.arrange(it -> it.bill().useService("PIPE", "ORDERS", at("1h"), BigDecimal.ONE));
    sandbox.arrange(it -> it.bill().useService("PIPE", "CARTS", at("1h"), BigDecimal.ONE));
    sandbox.arrange(it -> it.bill().useService("PIPE", "CARTS", at("22h"), BigDecimal.TEN));

    pollAt("6h");
    pollAt("30h");
    pollAt("60h");

    assertThat(facts(ServiceHourRow.class))
        .extracting(
            row ->
                row.getSource()
                    + " "
                    + row.getObject()
                    + " "
                    + row.getComputeNanocredits() / Credits.ONE)
        .containsExactlyInAnyOrder(
            "METERING_HISTORY ORDERS 1",
            "METERING_HISTORY CARTS 1",
            "METERING_HISTORY CARTS 10",
            "PIPE_USAGE_HISTORY ORDERS 1",
            "PIPE_USAGE_HISTORY CARTS 1",
            "PIPE_USAGE_HISTORY CARTS 10");
    assertThat(facts(ServiceDayRow.class))
        .filteredOn(day -> day.getService().equals("PIPE"))
        .extracting(day -> day.getDay() + " " + day.getBilledNanocredits() / Credits.ONE)
        .containsExactly("2026-06-29 2", "2026-06-29 12");
  }

  @Test
  void theBillIsReadEverySixHoursAndAClosedRateSheetIsTriedDailyWithoutComplaint() {
    pollAt("0s");
    int first = account.statementsWith("METERING_DAILY_HISTORY").size();
    for (int hour = 1; hour < 24; hour++) {
      pollAt(hour + "h");
    }

    assertThat(account.statementsWith("METERING_DAILY_HISTORY")).hasSize(first + 3);
    assertThat(account.statementsWith("RATE_SHEET_DAILY")).hasSize(1);
    assertThat(facts(PollEnd.class)).allMatch(end -> end.getProblems().isEmpty());
  }

  @Test
  void storageTransferAndThisAccountsOwnChargesArePolled() {
    LocalDate day = LocalDate.of(2026, 6, 29);
    sandbox.admin(GRANT);
    pollAt("0s");
    sandbox.arrange(it -> it.bill().useService("PIPE", "ORDERS", at("1h"), BigDecimal.TEN));
    sandbox.arrange(it -> it.bill().invoice().store("SALES", day, 30L << 40));
    sandbox.arrange(it -> it.bill().invoice().transfer("eu-west-1", at("2h"), 1L << 40));

    for (int days = 1; days <= 5; days++) {
      pollAt(24 * days + "h");
    }

    assertThat(facts(StorageRow.class)).containsExactly(new StorageRow(day, 30L << 40, 0L));
    assertThat(facts(DatabaseStorageRow.class))
        .containsExactly(new DatabaseStorageRow(day, "1", "SALES", 30L << 40));
    assertThat(facts(TransferRow.class))
        .containsExactly(
            new TransferRow(at("2h"), "COPY", "aws:us-west-2", "aws:eu-west-1", 1L << 40));
    assertThat(facts(InvoiceRow.class))
        .filteredOn(row -> !row.getService().matches("WAREHOUSE_METERING|CLOUD_SERVICES"))
        .extracting(row -> row.getAccountName() + " " + row.getService() + " " + row.getAmount())
        .containsExactlyInAnyOrder(
            "SANDBOX SNOWPIPE 30", "SANDBOX STORAGE 23", "SANDBOX DATA_TRANSFER 20");
  }

  @Test
  void onceGrantedTheRateSheetGivesThisAccountsRatesAlone() {
    account.run("ETL", "1h", "10m");
    pollAt("2h");
    sandbox.admin(GRANT);

    pollAt("26h");

    assertThat(facts(RateRow.class))
        .containsExactly(
            new RateRow(
                LocalDate.of(2026, 6, 29), "SANDBOX", "WAREHOUSE_METERING", "compute", "3", "USD"));
  }
}
