package dev.snowfence.connectors.exports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.snowfence.credits.Credits;
import dev.snowfence.events.InvoiceRow;
import dev.snowfence.events.MeterRow;
import dev.snowfence.events.RateRow;
import dev.snowfence.events.ServiceDayRow;
import dev.snowfence.events.ServiceHourRow;
import dev.snowfence.events.StorageRow;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BillExportsTest {
  private static final long ONE = Credits.ONE;
  private static final Instant NOON = Instant.parse("2026-03-13T12:00:00Z");
  private static final LocalDate DAY = LocalDate.of(2026, 3, 13);
  private static final String HOURLY =
      "SERVICE_TYPE,ENTITY_ID,NAME,START_TIME,CREDITS_USED_COMPUTE,CREDITS_USED\n";
  private Folder folder;

  @BeforeEach
  void open(@TempDir Path path) {
    folder = new Folder(path);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-03-13",
        "13.03.2026",
        "3/13/26",
        "13-Mar-26",
        "2026-03-13 00:00:00.000 -0700"
      })
  void aBilledDayIsTheSameHoweverItsDateIsWrittenAndNeedsNoTimeZone(String date)
      throws IOException {
    folder.with(
        "daily.csv",
        "SERVICE_TYPE,USAGE_DATE,CREDITS_USED_COMPUTE,CREDITS_USED_CLOUD_SERVICES,CREDITS_ADJUSTMENT_CLOUD_SERVICES,CREDITS_BILLED\n"
            + "WAREHOUSE_METERING,"
            + date
            + ",100,20,-10,110\n");

    assertThat(folder.read().facts())
        .containsExactly(
            new ServiceDayRow("WAREHOUSE_METERING", DAY, 100 * ONE, 120 * ONE, 110 * ONE));
  }

  @Test
  void aServicesEntitiesCountOnceOverFilesThatOverlapAndNeverTakenForWarehouses()
      throws IOException {
    folder
        .with(
            "1.csv",
            HOURLY
                + """
            PIPE,1,ORDERS,2026-03-13T12:00Z,1,1
            PIPE,2,CARTS,2026-03-13T12:00Z,1,1
            AI_SERVICES,,,2026-03-13T12:00Z,2,2
            AI_SERVICES,,,2026-03-13T12:00Z,3,3
            AI_SERVICES,,,2026-03-13T12:00Z,3,3
            WAREHOUSE_METERING,7,ETL,2026-03-13T12:00Z,8,9
            """)
        .with(
            "2.csv",
            HOURLY
                + """
            PIPE,2,CARTS_RENAMED,2026-03-13T12:00Z,4,4
            PIPE,3,USERS,2026-03-13T12:00Z,1,1
            AI_SERVICES,,,2026-03-13T12:00Z,2,2
            """);

    assertThat(folder.read().facts())
        .map(ServiceHourRow.class::cast)
        .extracting(
            ServiceHourRow::getService,
            ServiceHourRow::getObject,
            row -> row.getComputeNanocredits() / ONE)
        .containsExactlyInAnyOrder(
            tuple("PIPE", "ORDERS", 1L),
            tuple("PIPE", "CARTS_RENAMED", 4L),
            tuple("PIPE", "USERS", 1L),
            tuple("AI_SERVICES", null, 5L),
            tuple("WAREHOUSE_METERING", "ETL", 8L));
  }

  @Test
  void anObjectsOperationsAreSummedByHourAndItsViewIsKnownByItsColumns() throws IOException {
    String table = "TABLE_NAME,DATABASE_NAME,SCHEMA_NAME,START_TIME,CREDITS_USED";
    folder
        .with("1.csv", table + "\nDAILY,SALES,MARTS,2026-03-13T12:00Z,3\n")
        .with("2.csv", table + ",NUM_BYTES_RECLUSTERED\nEVENTS,SALES,RAW,2026-03-13T12:00Z,4,9\n")
        .with(
            "3.csv",
            "BASE_"
                + table
                + "\nLOGS,SALES,RAW,2026-03-13T12:05Z,1\nLOGS,SALES,RAW,2026-03-13T12:40Z,1\n");

    assertThat(folder.read().facts())
        .map(ServiceHourRow.class::cast)
        .extracting(
            ServiceHourRow::getService,
            ServiceHourRow::getObject,
            row -> row.getComputeNanocredits() / ONE)
        .containsExactlyInAnyOrder(
            tuple("MATERIALIZED_VIEW", "DAILY", 3L),
            tuple("AUTO_CLUSTERING", "EVENTS", 4L),
            tuple("SEARCH_OPTIMIZATION", "LOGS", 2L));
  }

  @Test
  void aWarehouseThatWasDroppedAndMadeAgainHasTheSumOfItsTwoRows() throws IOException {
    String header = "WAREHOUSE_ID," + Folder.METER;
    folder
        .with("1.csv", header + "1,ETL,2026-03-13T12:00Z,2\n2,ETL,2026-03-13T12:00Z,1\n")
        .with("2.csv", header + "2,ETL,2026-03-13T12:00Z,2\n1,ETL,2026-03-13T12:00Z,2\n");

    assertThat(folder.read().facts()).containsExactly(new MeterRow(NOON, 4 * ONE, 0L, "2"));
  }

  @Test
  void onlyRatesThatPriceACreditAreKept() throws IOException {
    folder.with(
        "rates.csv",
        """
        DATE,ACCOUNT_NAME,USAGE_TYPE,CURRENCY,EFFECTIVE_RATE,SERVICE_TYPE,RATING_TYPE,BILLING_TYPE,IS_ADJUSTMENT
        2026-03-13,PROD,overage-compute,EUR,3.90,WAREHOUSE_METERING,compute,consumption,FALSE
        2026-03-13,PROD,storage,EUR,23.00,STORAGE,storage,consumption,FALSE
        2026-03-13,PROD,compute,EUR,-1.00,WAREHOUSE_METERING,compute,support_credit,FALSE
        2026-03-13,PROD,adj for incl cloud services,EUR,3.90,CLOUD_SERVICES,compute,consumption,true
        """);

    Folder.Result result = folder.read();

    assertThat(result.facts())
        .containsExactly(
            new RateRow(DAY, "PROD", "WAREHOUSE_METERING", "overage-compute", "3.9", "EUR"));
    assertThat(result.rejections()).isEmpty();
  }

  @Test
  void aMissingColumnIsNamedForTheViewThatTheFileIsFrom() throws IOException {
    folder.with("hourly.csv", "ENTITY_ID,NAME,START_TIME,CREDITS_USED_COMPUTE,CREDITS_USED\n");

    assertThatThrownBy(folder::read)
        .hasMessageContaining("of METERING_HISTORY, but lacks SERVICE_TYPE");
  }

  @Test
  void aNameThatIsOnlyAServicesOrAnIndexsNamesNoObject() throws IOException {
    folder
        .with(
            "1.csv",
            HOURLY
                + """
            SERVERLESS_TASK,1,TASK,2026-03-13T12:00Z,1,1
            SEARCH_OPTIMIZATION,2,SEARCH OPTIMIZATION ON: 77,2026-03-13T12:00Z,1,1
            AUTO_CLUSTERING,3,TASK,2026-03-13T12:00Z,1,1
            """)
        .with(
            "2.csv",
            "TABLE_NAME,START_TIME,CREDITS_USED\nSEARCH OPTIMIZATION ON TABLE_ID: 77,2026-03-13T12:00Z,1\n")
        .with(
            "3.csv", "ACCOUNT_NAME,PIPE_NAME,START_TIME,CREDITS_USED\nDEV,P,2026-03-13T12:00Z,1\n");

    assertThat(folder.read().facts())
        .map(ServiceHourRow.class::cast)
        .map(row -> row.getService() + " " + row.getObject())
        .containsExactlyInAnyOrder(
            "SERVERLESS_TASK null", "SEARCH_OPTIMIZATION null", "AUTO_CLUSTERING TASK");
  }

  @Test
  void aDayWithNoTableBytesIsRejectedButOneWithNoStageBytesIsRead() throws IOException {
    Folder.Result result =
        folder
            .with(
                "storage.csv",
                """
                USAGE_DATE,STORAGE_BYTES,STAGE_BYTES,FAILSAFE_BYTES
                2026-03-13,700,,
                2026-03-14,,5,5
                """)
            .read();

    assertThat(result.facts()).containsExactly(new StorageRow(DAY, 700L, 0L));
    assertThat(result.rejections()).singleElement().asString().contains("STORAGE_BYTES");
  }

  @Test
  void aChargesPartsAreSummedWithinAFileAndNotAcrossFilesThatOverlap() throws IOException {
    String export =
        """
        USAGE_DATE,ACCOUNT_NAME,SERVICE_TYPE,USAGE_TYPE,RATING_TYPE,BILLING_TYPE,IS_ADJUSTMENT,BALANCE_SOURCE,CURRENCY,USAGE,USAGE_IN_CURRENCY
        2026-03-13,PROD,snowpipe,snowpipe,compute,consumption,false,capacity,USD,1,3.00
        2026-03-13,PROD,snowpipe,snowpipe,compute,consumption,false,rollover,USD,1,3.00
        2026-03-13,PROD,snowpipe,snowpipe,compute,consumption,false,rollover,USD,1,3.00
        2026-03-13,PROD,compute,adj for incl cloud services,compute,consumption,true,capacity,USD,-2,-6.00
        """;
    InvoiceRow pipe =
        new InvoiceRow(DAY, "PROD", "SNOWPIPE", "CONSUMPTION", "COMPUTE", false, "2", "6", "USD");
    InvoiceRow forgiven =
        new InvoiceRow(
            DAY, "PROD", "CLOUD_SERVICES", "CONSUMPTION", "COMPUTE", true, "-2", "-6", "USD");

    assertThat(folder.with("1.csv", export).with("2.csv", export).read().facts())
        .containsOnly(pipe, forgiven);
  }
}
