package dev.snowfence.reporting.reports;

import static dev.snowfence.reporting.DatabaseFixture.at;
import static dev.snowfence.reporting.DatabaseFixture.by;
import static dev.snowfence.reporting.DatabaseFixture.lines;
import static dev.snowfence.reporting.DatabaseFixture.model;
import static dev.snowfence.reporting.DatabaseFixture.nano;
import static dev.snowfence.reporting.DatabaseFixture.where;
import static dev.snowfence.reporting.reports.ReportName.BILL;
import static dev.snowfence.reporting.reports.ReportName.CHARGEBACK;
import static dev.snowfence.reporting.reports.ReportName.FOCUS;
import static dev.snowfence.reporting.reports.request.ReportRequest.EVERYTHING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.snowfence.core.owners.Owners;
import dev.snowfence.events.InvoiceRow;
import dev.snowfence.events.MonthClosing;
import dev.snowfence.events.Price;
import dev.snowfence.events.PriceUnit;
import dev.snowfence.events.StorageRow;
import dev.snowfence.reporting.DatabaseFixture;
import dev.snowfence.reporting.chargeback.MonthCloser;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.reports.request.ReportRequest;
import dev.snowfence.topics.Topics;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClosedMonthsTest {
  private static final Instant NOW = at("2026-06-05T09:00Z");

  private DatabaseFixture fixture;

  @BeforeEach
  void twoOwnersInFebruary(@TempDir Path folder) {
    fixture = new DatabaseFixture(folder);
    fixture.price("2026-01-01", "3", "USD");
    own("sales", "orders");
    own("finance", "ledger");
    run("2026-02-01T00:00Z", "orders", 10);
    run("2026-02-28T00:00Z", "ledger", 5);
    run("2026-03-03T00:00Z", "orders", 1);
  }

  @Test
  void aLateRowIsAnAdjustmentForWhoeverUsedItAndIsChargedOnce() {
    close("2026-02", false);
    run("2026-02-28T05:00Z", "orders", 2);

    assertThat(month("2026-02")).containsExactly("sales|10|30|", "finance|5|15|");
    assertThat(month("2026-03")).containsExactly("sales|2|6|2026-02", "sales|1|3|");
    assertThat(fixture.report(CHARGEBACK, where("month=2026-02")).notes())
        .contains("2026-02 was closed by ana at 2026-06-05T09:00:00Z.");

    close("2026-03", true);
    fixture.meter("ETL", "2026-02-01T00:00Z", 9);

    assertThat(month("2026-03")).containsExactly("sales|2|6|2026-02", "sales|1|3|");
    assertThat(month("2026-04")).containsExactly("sales|-1|-3|2026-02");
  }

  @Test
  void aNewOwnerRuleAdjustsNothingAndANewPriceGoesToTheOwnerWhoWasCharged() {
    close("2026-02", false);
    fixture.owners.clear();
    own("platform", "*");

    assertThat(month("2026-02")).containsExactly("sales|10|30|", "finance|5|15|");
    assertThat(month("2026-03")).containsExactly("platform|1|3|");

    fixture.price("2026-02-15", "4", "USD");

    assertThat(month("2026-02")).containsExactly("sales|10|30|", "finance|5|15|");
    assertThat(month("2026-03")).containsExactly("finance|0|5|2026-02", "platform|1|4|");
  }

  @Test
  void aClosedMonthNeedsNothingButItsRecordsAndAllOfThem(@TempDir Path other) {
    for (int i = 0; i < 60; i++) {
      fixture.query("ETL", "2026-02-01T00:10Z", model("m" + i).setExtra(Map.of("team", "x")), 0.01);
    }
    Map<String, MonthClosing> records = close("2026-02", true);
    List<String> sent = month("2026-02");
    ReportRequest team = where("month=2026-02", "team=x", "workload=m7");
    assertThat(lines(fixture.report(CHARGEBACK, team), "owner", "cost")).hasSize(1);

    fixture = new DatabaseFixture(other);
    fixture.store(Topics.CLOSINGS, Map.of("2026-02/0", records.get("2026-02/0")));
    assertThat(month("2026-02")).isEmpty();
    fixture.store(Topics.CLOSINGS, records);
    assertThat(month("2026-02")).isEqualTo(sent);
  }

  @Test
  void aMonthMustBeOverOpenAndWhollyKnown() {
    assertThatThrownBy(() -> close("2026-06", true)).hasMessageContaining("not over");
    assertThatThrownBy(() -> close("2025-06", true)).hasMessageContaining("nothing on the bill");
    assertThatThrownBy(() -> close("2026-03", false))
        .hasMessageContainingAll("ends on 2026-03-03", "settling", "--force");
    run("2026-01-20T00:00Z", "orders", 1);
    assertThatThrownBy(() -> close("2026-01", false)).hasMessageContaining("is 2026-01-20");
    close("2026-02", false);
    assertThatThrownBy(() -> close("2026-02", true)).hasMessageContaining("closed by ana");
    fixture.notice("The tables are being filled.");
    assertThatThrownBy(() -> close("2026-03", true)).hasMessageContaining("being filled");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void closedMonthsNeverChangeAndAllMonthsAddUpToTheBill(int seed) {
    Random random = new Random(seed);
    List<String> open = new ArrayList<>(List.of("2026-02", "2026-03", "2026-04"));
    run("2026-04-02T00:00Z", "ledger", 1);
    Map<String, List<String>> sent = new TreeMap<>();
    for (int step = 1; step <= 8; step++) {
      LocalDate day = LocalDate.of(2026, 2 + random.nextInt(3), 1 + random.nextInt(3));
      for (int i = 0; i < 3; i++) {
        fixture.query(
            "ETL", day + "T00:10Z", model("m" + random.nextInt(5)), random.nextInt(999) / 7000.0);
      }
      fixture.meter("ETL", at(day + "T00:00Z"), random.nextLong(nano(9)), random.nextLong(nano(2)));
      own("owner" + step, "m" + random.nextInt(5));
      switch (random.nextInt(4)) {
        case 0 ->
            fixture.price(
                day.plusDays(step).toString(), "2.17", random.nextBoolean() ? "EUR" : "USD");
        case 1 -> fixture.bill(NOW, new StorageRow(day, random.nextLong(1L << 42), 0L));
        case 2 -> fixture.prices.add(new Price(day, "23", "USD", PriceUnit.TERABYTE_MONTH));
        default -> fixture.bill(NOW, charge(day, "CONSUMPTION", "3", "8.11"));
      }
      if (step % 2 == 0 && !open.isEmpty()) {
        String month = open.remove(random.nextInt(open.size()));
        close(month, true);
        sent.put(month, month(month));
      }

      sent.forEach((month, rows) -> assertThat(month(month)).isEqualTo(rows));
      for (ReportRequest grouping :
          List.of(by("owner"), by("day", "model"), by("month", "service"))) {
        assertThat(totals(fixture.report(CHARGEBACK, grouping)))
            .isEqualTo(totals(fixture.report(BILL, EVERYTHING)));
      }
    }
  }

  @Test
  void focusMarksCorrectionsAndGivesEachLineItsUnit() {
    fixture.prices.add(new Price(LocalDate.of(2026, 1, 1), "31", "USD", PriceUnit.TERABYTE_MONTH));
    close("2026-02", false);
    run("2026-02-28T05:00Z", "orders", 2);
    fixture.bill(
        NOW,
        new StorageRow(LocalDate.of(2026, 3, 2), 31L << 40, 0L),
        charge(LocalDate.of(2026, 3, 4), "SUPPORT_CREDIT", "0", "-9"));

    assertThat(
            lines(
                fixture.report(FOCUS, where("month=2026-03")),
                "BillingPeriodStart",
                "ChargePeriodEnd",
                "ChargeCategory",
                "ChargeClass",
                "ServiceCategory",
                "PricingQuantity",
                "PricingUnit",
                "BilledCost"))
        .containsExactly(
            "2026-03-01T00:00:00Z|2026-03-01T00:00:00Z|Usage|Correction|Databases|2|Credits|6",
            "2026-03-01T00:00:00Z|2026-03-03T00:00:00Z|Usage||Storage|1|TiB-Months|31",
            "2026-03-01T00:00:00Z|2026-03-04T00:00:00Z|Usage||Databases|1|Credits|3",
            "2026-03-01T00:00:00Z|2026-03-05T00:00:00Z|Credit||Databases|||-9");
  }

  @Test
  void focusKeepsTextAsTextAndTagsWhole() throws Exception {
    String hostile = "=1+1;=cmd|\"x\"\n@y";
    fixture.query("=WH", "2026-04-01T00:00Z", model("m").setTag(hostile), 1);
    fixture.meter("=WH", "2026-04-01T00:00Z", 1);

    Report focus = fixture.report(FOCUS, where("month=2026-04"));

    assertThat(lines(focus, "ResourceName")).containsExactly("'=WH");
    String tags = lines(focus, "Tags").get(0);
    assertThat(tags).doesNotContain(";", "\n");
    assertThat(new ObjectMapper().readTree(tags).get("tag").asText()).isEqualTo(hostile);
  }

  @Test
  void focusNamesWhatItLeavesOutForWantOfAPrice() {
    fixture.prices.clear();

    Report focus = fixture.report(FOCUS, EVERYTHING);

    assertThat(focus.rows()).isEmpty();
    assertThat(focus.notes()).anyMatch(note -> note.contains("leaves out WAREHOUSE_METERING"));
  }

  private static InvoiceRow charge(LocalDate day, String type, String credits, String amount) {
    return new InvoiceRow(
        day, "PROD", "WAREHOUSE_METERING", type, "COMPUTE", false, credits, amount, "USD");
  }

  /** The credits, and the cost in each currency. */
  private static Map<String, BigDecimal> totals(Report report) {
    Map<String, BigDecimal> totals = new TreeMap<>();
    for (String line : lines(report, "billed_credits", "currency", "cost")) {
      String[] cells = line.split("\\|", -1);
      totals.merge("credits", new BigDecimal(cells[0]), BigDecimal::add);
      totals.merge(cells[1], new BigDecimal(cells[2].isEmpty() ? "0" : cells[2]), BigDecimal::add);
    }
    totals.values().removeIf(sum -> sum.signum() == 0);
    totals.replaceAll((unit, sum) -> sum.stripTrailingZeros());
    return totals;
  }

  private void own(String owner, String model) {
    fixture.owners.add(0, new Owners.Rule(Map.of("model", List.of(model)), owner, false));
  }

  private void run(String hour, String model, double credits) {
    fixture.query("ETL", hour, model(model), credits);
    fixture.meter("ETL", hour, credits);
  }

  private Map<String, MonthClosing> close(String month, boolean force) {
    Map<String, MonthClosing> records =
        fixture
            .stored()
            .read(
                session ->
                    new MonthCloser(session, fixture.terms(), YearMonth.parse(month))
                        .close("ana", NOW, force));
    fixture.store(Topics.CLOSINGS, records);
    return records;
  }

  private List<String> month(String month) {
    return lines(
        fixture.report(CHARGEBACK, where("month=" + month)),
        "owner",
        "billed_credits",
        "cost",
        "adjusts");
  }
}
