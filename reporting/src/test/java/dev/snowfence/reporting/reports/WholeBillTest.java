package dev.snowfence.reporting.reports;

import static dev.snowfence.reporting.DatabaseFixture.at;
import static dev.snowfence.reporting.DatabaseFixture.by;
import static dev.snowfence.reporting.DatabaseFixture.lines;
import static dev.snowfence.reporting.DatabaseFixture.model;
import static dev.snowfence.reporting.DatabaseFixture.nano;
import static dev.snowfence.reporting.DatabaseFixture.where;
import static dev.snowfence.reporting.reports.ReportName.BILL;
import static dev.snowfence.reporting.reports.ReportName.CHARGEBACK;
import static dev.snowfence.reporting.reports.request.ReportRequest.EVERYTHING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.snowfence.core.owners.Owners;
import dev.snowfence.core.prices.PriceList;
import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.events.DatabaseStorageRow;
import dev.snowfence.events.InvoiceRow;
import dev.snowfence.events.Labels;
import dev.snowfence.events.Price;
import dev.snowfence.events.PriceUnit;
import dev.snowfence.events.ServiceDayRow;
import dev.snowfence.events.ServiceHourRow;
import dev.snowfence.events.StorageRow;
import dev.snowfence.events.TransferRow;
import dev.snowfence.reporting.DatabaseFixture;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.print.OutputFormat;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.reports.request.ReportRequest;
import dev.snowfence.reporting.spend.AllSpend;
import dev.snowfence.reporting.spend.SpendShare;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WholeBillTest {
  private static final LocalDate FIRST = LocalDate.of(2026, 9, 1);
  private static final Instant IMPORTED = at("2026-11-01T00:00Z");
  private static final long TERABYTE = 1L << 40;
  private static final String WAREHOUSES = ServiceNames.WAREHOUSES;

  @TempDir Path folder;
  private DatabaseFixture fixture;

  @BeforeEach
  void open() {
    fixture = new DatabaseFixture(folder);
  }

  @Test
  void snowflakesAmountsWinUnderEitherSpellingAndLaterDaysAreEstimatedAtItsRate() {
    fixture.meter("ETL", time(0), nano(20), nano(3));
    fixture.meter("ETL", time(9), nano(10), 0);
    fixture.meter("ETL", time(10), nano(5), 0);
    store(
        hour("PIPE", 0, null, 1),
        hour("TELEPATHY", 0, null, 7),
        charge(0, "PROD", WAREHOUSES, "20", "54"),
        charge(0, "PROD", "CLOUD_SERVICES", "3", "8.1"),
        charge(0, "PROD", "CLOUD_SERVICES", "-2", "-5.4"),
        charge(0, "PROD", "SNOWPIPE", "1", "2.7"),
        charge(9, "PROD", WAREHOUSES, "4", "10.8"),
        new InvoiceRow(
            FIRST, "PROD", WAREHOUSES, "SUPPORT_CREDIT", "COMPUTE", false, "-5", "-9", "USD"),
        new InvoiceRow(FIRST, "", "", "PRIORITY_SUPPORT", "OTHER", false, "0", "500", "USD"));

    Report bill = fixture.report(BILL, EVERYTHING);

    assertThat(lines(bill, "day", "service", "billed_credits", "cost", "priced_by"))
        .containsExactly(
            "2026-09-01|WAREHOUSE_METERING|21|56.7|invoice",
            "2026-09-01|PIPE|1|2.7|invoice",
            "2026-09-01|SUPPORT_CREDIT|0|-9|invoice",
            "2026-09-10|WAREHOUSE_METERING|10|27|last_invoice",
            "2026-09-11|WAREHOUSE_METERING|5|13.5|last_invoice");
    assertThat(bill.notes())
        .anyMatch(note -> note.contains("PRIORITY_SUPPORT 500.00 USD"))
        .anyMatch(note -> note.contains("no row for TELEPATHY"));
  }

  @Test
  void anExportOfTheOrganizationCountsOnlyForTheAccountOfTheSameName() {
    for (String account : List.of("prod", "elsewhere")) {
      fixture.account = account;
      store(
          charge(0, "PROD", WAREHOUSES, "1", "3"),
          charge(0, "DEV", WAREHOUSES, "9", "27"),
          charge(1, "DEV", WAREHOUSES, "9", "27"));
    }

    Report bill = fixture.report(BILL, EVERYTHING);

    assertThat(lines(bill, "account", "cost")).containsExactly("prod|3");
    assertThat(bill.notes()).anyMatch(note -> note.contains("lists several accounts"));
  }

  @Test
  void aTotalGivesThePricedPartAndNamesTheRest() {
    fixture.price("2026-01-01", "3", "USD");
    fixture.prices.add(new Price(FIRST, "23", "USD", PriceUnit.TERABYTE_MONTH));
    store(hour("AI_FUNCTIONS", 0, null, 5), hour("AI_SERVICES", 0, null, 1), transfer(0, TERABYTE));
    for (int day = 0; day < 30; day++) {
      store(new StorageRow(FIRST.plusDays(day), 6 * TERABYTE, TERABYTE / 2));
    }

    Report bill = fixture.report(BILL, EVERYTHING);

    assertThat(printedTotal(bill)).contains("152.50 USD");
    assertThat(bill.notes())
        .anyMatch(
            note -> note.contains("leaves out AI_FUNCTIONS") && note.contains("per_ai_credit"))
        .anyMatch(note -> note.contains("leaves out DATA_TRANSFER"));
    assertThat(lines(fixture.report(CHARGEBACK, EVERYTHING), "owner", "cost", "basis", "unpriced"))
        .containsExactly("unowned|152.5|estimate|AI_FUNCTIONS DATA_TRANSFER");
    assertThat(lines(fixture.report(BILL, where("day=2026-09-02")), "cost"))
        .containsExactly("4.99");
  }

  @Test
  void aiCreditsThatTheHourlyViewNamesOtherwiseCountOnce() {
    store(
        hour("AI_SERVICES", 0, null, 7),
        new ServiceDayRow("AI_FUNCTIONS", FIRST, nano(5), nano(5), nano(5)));

    assertThat(lines(fixture.report(BILL, EVERYTHING), "service", "billed_credits"))
        .containsExactly("AI_FUNCTIONS|5", "AI_SERVICES|2");
  }

  @Test
  void servicesGoToTheQueriesThatUsedThemAndTheRestStaysWithTheService() {
    fixture.aiPerQuery = nano(4);
    fixture.accelerationPerQuery = nano(2);
    fixture.query(
        "ETL", time(0), model("orders").setExtra(Map.of("team", "x")).build(), null, nano(1));
    fixture.meter("ETL", time(0), nano(3));
    store(hour("AI_FUNCTIONS", 0, null, 5), hour("QUERY_ACCELERATION", 0, null, 2));
    fixture.owners.add(
        new Owners.Rule(
            Map.of("service", List.of("AI_*"), "team", List.of("x")), "research", false));

    assertThat(
            lines(
                fixture.report(CHARGEBACK, by("service", "team", "owner")),
                "service",
                "team",
                "owner",
                "billed_credits"))
        .containsExactly(
            "AI_FUNCTIONS|x|research|4",
            "WAREHOUSE_METERING|x|unowned|3",
            "QUERY_ACCELERATION|x|unowned|2",
            "AI_FUNCTIONS||unowned|1");
    assertThat(lines(fixture.report(CHARGEBACK, where("team=")), "billed_credits"))
        .containsExactly("1");
    assertThatThrownBy(() -> fixture.report(CHARGEBACK, by("taem")))
        .hasMessageContaining("'taem' is not a dimension")
        .hasMessageContaining("team");
  }

  @Test
  void spendSoFarAddsWhatIsNotMeteredYet() {
    fixture.price("2026-01-01", "3", "USD");
    fixture.query("ETL", time(0), model("orders").build(), null, nano(1));
    fixture.meter("ETL", time(0), nano(2));
    fixture.query("ETL", time(1), model("orders").build(), null, nano(5));
    store(hour("PIPE", 1, "SALES", 1));

    List<SpendShare> shares =
        fixture
            .stored()
            .read(
                session ->
                    AllSpend.soFar(
                        session, PriceList.of(fixture.prices), Set.of(), SpendFilter.NONE));

    assertThat(fixture.report(CHARGEBACK, EVERYTHING).notes())
        .anyMatch(note -> note.contains("missing or incomplete for 2026-09-02"));
    assertThat(shares)
        .extracting(
            share ->
                share.service()
                    + " "
                    + share.cost().amount().intValueExact()
                    + " "
                    + share.awaitsMeter())
        .containsExactlyInAnyOrder(
            "WAREHOUSE_METERING 6 false", "PIPE 3 false", "WAREHOUSE_METERING 15 true");
  }

  @Test
  void aiCreditsThatAnUnsettledInvoiceNamesOtherwiseCountOnce() {
    fixture.meter("ETL", time(0), nano(20), 0);
    store(
        hour("AI_SERVICES", 0, null, 7),
        hour("CORTEX_CODE_CLI", 0, null, 3),
        charge(0, "PROD", WAREHOUSES, "10", "30"),
        charge(0, "PROD", "AI_SERVICES", "2", "6"),
        charge(0, "PROD", "AI_FUNCTIONS", "5", "10"),
        charge(0, "PROD", "SNOWFLAKE_COCO_CLI", "3", "6"));

    assertThat(lines(fixture.report(BILL, EVERYTHING), "service", "billed_credits", "cost"))
        .containsExactlyInAnyOrder(
            "WAREHOUSE_METERING|20|60",
            "AI_SERVICES|2|6",
            "AI_FUNCTIONS|5|10",
            "SNOWFLAKE_COCO_CLI|3|6");
  }

  @Test
  void warehousesStayOnADayThatTheInvoiceHasReachedOnlyForOtherServices() {
    fixture.meter("ETL", time(0), nano(20), 0);
    store(charge(0, "PROD", "SNOWPIPE", "30", "90"));

    assertThat(lines(fixture.report(BILL, EVERYTHING), "service", "billed_credits"))
        .containsExactlyInAnyOrder("WAREHOUSE_METERING|20", "PIPE|30");
  }

  @Test
  void aRefundAndASecondCurrencyReachTheChargebackWhole() {
    fixture.price("2026-01-01", "3", "EUR");
    fixture.query("ETL", time(0), model("orders").build(), null, nano(1));
    fixture.meter("ETL", time(0), nano(20), 0);
    fixture.meter("ETL", time(20), nano(1), 0);
    store(charge(0, "PROD", WAREHOUSES, "-2", "-6"), charge(9, "PROD", "SNOWPIPE", "1", "2.5"));

    assertThat(lines(fixture.report(CHARGEBACK, EVERYTHING), "billed_credits", "cost", "currency"))
        .containsExactlyInAnyOrder("-1|-3.5|USD", "1|3|EUR");
  }

  @ParameterizedTest
  @CsvSource({
    "AI_FUNCTIONS, 2",
    "AI_INFERENCE_TOOLS, 2",
    "AI_SENSITIVE_DATA_CLASSIFICATION, 2",
    "BATCH_CORTEX_SEARCH, 2",
    "CORTEX_SEARCH, 2",
    "SNOWFLAKE_COCO_CLI, 2",
    "SNOWFLAKE_COWORK, 2",
    "AI_SERVICES, 3",
    "SENSITIVE_DATA_CLASSIFICATION, 3",
    "SNOWFLAKE_APP_RUNTIME, 3"
  })
  void aServiceIsPricedInTheUnitThatSnowflakeListsForIt(String service, String cost) {
    fixture.price("2026-01-01", "3", "USD");
    fixture.prices.add(new Price(FIRST, "2", "USD", PriceUnit.AI_CREDIT));
    store(hour(service, 0, null, 1));

    assertThat(lines(fixture.report(BILL, EVERYTHING), "cost")).containsExactly(cost);
  }

  @Test
  void anExtraLabelCalledServiceStillNamesOwners() {
    fixture.query(
        "ETL", time(0), model("orders").setExtra(Map.of("service", "shop")).build(), null, nano(1));
    fixture.meter("ETL", time(0), nano(3));
    store(hour("PIPE", 0, null, 2));
    fixture.owners.add(new Owners.Rule(Map.of(), Owners.nameOfExtra("service"), true));

    assertThat(
            lines(
                fixture.report(CHARGEBACK, by("service", "extra.service", "owner")),
                "service",
                "extra.service",
                "owner"))
        .containsExactly("WAREHOUSE_METERING|shop|shop", "PIPE||unowned");
  }

  @Test
  void aSuddenRiseNamesItsDatabaseOrRouteButGrowthARenameAndMonthlyWorkDoNot() {
    List<Object> rows = new ArrayList<>();
    for (int day = 0; day < 40; day++) {
      LocalDate date = FIRST.plusDays(day);
      rows.add(
          new DatabaseStorageRow(
              date, "1", "SALES", day < 20 ? TERABYTE : day == 20 ? 3 * TERABYTE : 5 * TERABYTE));
      rows.add(new DatabaseStorageRow(date, "2", day < 30 ? "OLD" : "NEW", 9 * TERABYTE));
      rows.add(new DatabaseStorageRow(date, "3", "LOGS", 20 * TERABYTE + day * TERABYTE / 2));
    }
    rows.addAll(
        List.of(
            transfer(2, 2 * TERABYTE), transfer(32, 3 * TERABYTE), transfer(38, 20 * TERABYTE)));
    store(rows.toArray());

    assertThat(lines(fixture.report(ReportName.FINDINGS, EVERYTHING), "kind", "detail"))
        .containsExactlyInAnyOrder(
            "storage_rise|The database SALES of account default held 5.5 TB on 2026-09-22, against at most 1.1 TB on a day of the weeks before.",
            "transfer_rise|The route COPY from aws:us-west-2 to aws:eu-west-1 of account default carried 22.0 TB on 2026-10-09, against at most 3.3 TB on a day of the weeks before.");
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void chargebackAddsUpToTheBillForAnyRulesOverlapOfViewsAndOrderOfRows(long seed)
      throws IOException {
    fillAtRandom(new Random(seed), new Random(1));
    DatabaseFixture first = fixture;
    fixture = new DatabaseFixture(Files.createDirectory(folder.resolve("shuffled")));
    fillAtRandom(new Random(seed), new Random(2));
    Report bill = fixture.report(BILL, EVERYTHING);
    assertThat(sums(bill, "account", "service")).hasSizeGreaterThan(8);

    Random random = new Random(seed);
    for (int trial = 0; trial < 3; trial++) {
      fixture.owners.clear();
      for (int i = random.nextInt(6); i > 0; i--) {
        String label = pick(random, "model", "team", "warehouse", "service", "object", "database");
        Map<String, List<String>> when =
            Map.of(label, List.of(pick(random, "a*", "*1", "*", "", "x", "s*")));
        boolean fromLabel = random.nextBoolean();
        fixture.owners.add(
            new Owners.Rule(
                when, fromLabel ? pick(random, "team", "database") : "o" + i, fromLabel));
      }
      first.owners.clear();
      first.owners.addAll(fixture.owners);
      String label = pick(random, "team", "workload", "object", "database", "warehouse");
      ReportRequest fine = by("account", "service", "day", "owner", label);
      Report byLine = fixture.report(CHARGEBACK, fine);
      Report byOwner = fixture.report(CHARGEBACK, by("owner"));

      assertThat(sums(byLine, "account", "service", "day"))
          .isEqualTo(sums(bill, "account", "service", "day"));
      assertThat(sums(byOwner)).isEqualTo(sums(bill));
      assertThat(first.report(CHARGEBACK, fine)).isEqualTo(byLine);
      assertThat(lines(byOwner, "cost")).allMatch(cost -> cost.matches("(-?\\d+(\\.\\d\\d?)?)?"));
      for (String owner : lines(byOwner, "owner")) {
        assertThat(byOwner.rows())
            .containsAll(fixture.report(CHARGEBACK, where("owner=" + owner)).rows());
      }
      assertThat(sums(fixture.report(CHARGEBACK, where("day=2026-09-29"))))
          .isEqualTo(sums(fixture.report(BILL, where("day=2026-09-29"))));
    }
  }

  /** Each view has some of the days around a month's end, and they disagree. */
  private void fillAtRandom(Random random, Random order) {
    fixture.price("2026-01-01", "2.37", "USD");
    fixture.prices.add(new Price(FIRST.plusDays(27), "1.93", "USD", PriceUnit.AI_CREDIT));
    fixture.prices.add(new Price(FIRST, "23", "USD", PriceUnit.TERABYTE_MONTH));
    for (String account : List.of("eu", "us")) {
      fixture.account = account;
      List<Object> rows = new ArrayList<>();
      for (int day = 24; day < 33; day++) {
        LocalDate date = FIRST.plusDays(day);
        for (int i = random.nextInt(5); i > 0; i--) {
          fixture.cloudPerQuery = random.nextInt(2) * random.nextLong(nano(1));
          fixture.aiPerQuery = random.nextInt(2) * random.nextLong(nano(4));
          fixture.accelerationPerQuery = random.nextInt(2) * random.nextLong(nano(4));
          Labels labels =
              model(pick(random, "a1", "a2", "b1"))
                  .setExtra(Map.of("team", pick(random, "x", "y", "")))
                  .build();
          fixture.query(
              pick(random, "A", "B", ""), time(day), labels, null, random.nextLong(nano(3)));
        }
        if (random.nextInt(4) > 0) {
          fixture.meter(
              pick(random, "A", "B"),
              time(day),
              random.nextLong(nano(9)),
              random.nextLong(nano(2)));
        }
        List<Object> possible = new ArrayList<>();
        for (String service :
            List.of(WAREHOUSES, "PIPE", "AI_FUNCTIONS", "AI_SERVICES", "QUERY_ACCELERATION")) {
          long used = random.nextLong(nano(9));
          possible.add(new ServiceDayRow(service, date, used / 2, used, used - used / 20));
          possible.add(hour(service, day, "SALES", random.nextDouble(5)));
          possible.add(hour(service, day, null, random.nextDouble(5)));
        }
        possible.add(
            new StorageRow(date, random.nextLong(9 * TERABYTE), random.nextLong(TERABYTE)));
        possible.add(new DatabaseStorageRow(date, "1", "SALES", random.nextLong(5 * TERABYTE)));
        possible.add(new DatabaseStorageRow(date, "2", "ADS", random.nextLong(5 * TERABYTE)));
        possible.add(transfer(day, random.nextLong(TERABYTE)));
        if (random.nextBoolean()) {
          for (String service :
              List.of(WAREHOUSES, "CLOUD_SERVICES", "SNOWPIPE", "AI_FUNCTIONS", "STORAGE")) {
            BigDecimal quantity = BigDecimal.valueOf(random.nextInt(-1_000, 9_000), 3);
            possible.add(
                charge(
                    day,
                    "PROD",
                    service,
                    quantity.toString(),
                    quantity
                        .multiply(new BigDecimal("2.71"))
                        .setScale(2, RoundingMode.HALF_UP)
                        .toString()));
          }
        }
        possible.stream().filter(unused -> random.nextInt(3) > 0).forEach(rows::add);
      }
      Collections.shuffle(rows, order);
      store(rows.toArray());
    }
  }

  /** Credits and cost as CSV prints them, summed by some columns. */
  private static Map<String, List<BigDecimal>> sums(Report report, String... by) {
    Map<String, List<BigDecimal>> sums = new TreeMap<>();
    List<String> credits = lines(report, "billed_credits");
    List<String> costs = lines(report, "cost");
    List<String> keys = lines(report, by);
    for (int i = 0; i < keys.size(); i++) {
      List<BigDecimal> known =
          sums.getOrDefault(keys.get(i), List.of(BigDecimal.ZERO, BigDecimal.ZERO));
      sums.put(
          keys.get(i),
          List.of(plus(known.get(0), credits.get(i)), plus(known.get(1), costs.get(i))));
    }
    return sums;
  }

  private static BigDecimal plus(BigDecimal sum, String cell) {
    return cell.isEmpty() ? sum : sum.add(new BigDecimal(cell)).stripTrailingZeros();
  }

  private static String printedTotal(Report report) {
    StringWriter out = new StringWriter();
    OutputFormat.TABLE.print(
        report, new PrintWriter(out), new PrintWriter(new StringWriter()), 200);
    return out.toString()
        .lines()
        .filter(line -> line.startsWith("total"))
        .findFirst()
        .orElseThrow();
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static Instant time(int day) {
    return FIRST.plusDays(day).atTime(1, 0).toInstant(ZoneOffset.UTC);
  }

  private static ServiceHourRow hour(String service, int day, String database, double credits) {
    return ServiceHourRow.newBuilder()
        .setService(service)
        .setHour(time(day))
        .setComputeNanocredits(nano(credits))
        .setObject(database == null ? null : "ORDERS")
        .setDatabase(database)
        .build();
  }

  private static TransferRow transfer(int day, long bytes) {
    return new TransferRow(time(day), "COPY", "aws:us-west-2", "aws:eu-west-1", bytes);
  }

  private static InvoiceRow charge(
      int day, String account, String service, String quantity, String amount) {
    String rating = service.equals("STORAGE") ? "STORAGE" : "COMPUTE";
    return new InvoiceRow(
        FIRST.plusDays(day),
        account,
        service,
        "CONSUMPTION",
        rating,
        quantity.startsWith("-"),
        quantity,
        amount,
        "USD");
  }

  private void store(Object... rows) {
    fixture.bill(IMPORTED, rows);
  }
}
