package dev.snowfence.reporting.reports;

import static dev.snowfence.reporting.DatabaseFixture.by;
import static dev.snowfence.reporting.DatabaseFixture.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.contracts.ContractTerms;
import dev.snowfence.events.BalanceRow;
import dev.snowfence.events.ContractItemRow;
import dev.snowfence.events.MetadataRow;
import dev.snowfence.events.Origin;
import dev.snowfence.events.Writer;
import dev.snowfence.reporting.DatabaseFixture;
import dev.snowfence.reporting.findings.FindingSettings;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.topics.Topics;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ContractReportTest {
  private static final LocalDate START = LocalDate.of(2026, 1, 1);
  private static final LocalDate END = LocalDate.of(2026, 6, 30);
  private static final String[] OUTLOOK = {
    "standing", "balance", "burn_per_day", "runs_out", "unused", "basis"
  };

  private DatabaseFixture fixture;
  private Optional<ContractTerms> configured = Optional.empty();
  private LocalDate today = LocalDate.of(2026, 2, 1);

  @BeforeEach
  void open(@TempDir Path folder) {
    fixture = new DatabaseFixture(folder);
  }

  private void store(String account, int reading, Object row) {
    Origin origin = new Origin(Writer.POLLER, "p", 0, Instant.ofEpochSecond(reading), false, false);
    fixture.store(Topics.METADATA, Map.of(account + row, new MetadataRow(account, origin, row)));
  }

  private void item(String account, int reading, String kind, long amount) {
    store(account, reading, new ContractItemRow("7", kind, START, END, "USD", amount * 100));
  }

  /** January costs 100 a day, and 1,000 more on the 28th. */
  private void balances(String account, long amount) {
    for (int day = 1; day <= 31; day++) {
      long net = (amount - 100L * day - (day >= 28 ? 1000 : 0)) * 100;
      store(
          account,
          1,
          new BalanceRow(
              "7", START.withDayOfMonth(day), "USD", Math.max(0, net), Math.min(0, net)));
    }
  }

  private void meter(int firstDay) {
    fixture.price("2020-01-01", "2", "USD");
    for (int day = firstDay; day <= 31; day++) {
      fixture.meter("ETL", "2026-01-%02dT00:00Z".formatted(day), 50);
    }
  }

  private Report report(ReportName name) {
    FindingSettings settings =
        new FindingSettings(List.of(), Long.MAX_VALUE, Duration.ofHours(1), Map.of(), configured);
    Instant now = today.atStartOfDay(ZoneOffset.UTC).toInstant();
    return new Reports(fixture.stored(), fixture.terms(), settings, List.of(), () -> now)
        .run(name, by());
  }

  private List<String> outlook() {
    return lines(report(ReportName.CONTRACT), OUTLOOK).stream()
        .map(line -> line.replaceAll("\\.0+\\b", ""))
        .toList();
  }

  private List<String> findings() {
    return lines(report(ReportName.FINDINGS), "subject", "detail");
  }

  @Test
  void aContractThatTwoAccountsReadRunsOutOnceAndItsSpikeIsNotRepeated() {
    for (String account : List.of("prod", "dev")) {
      item(account, 1, "withdrawn", 5_000);
      item(account, 2, "capacity", 9_000);
      item(account, 2, "free usage", 1_000);
      balances(account, 10_000);
    }

    assertThat(outlook()).containsExactly("running_out|5900|100|2026-03-31||snowflake");
    assertThat(lines(report(ReportName.CONTRACT), "amount").get(0)).startsWith("10000");
    assertThat(findings())
        .containsExactly(
            "Contract 7 runs out within 90 days|Contract 7 had 5,900.00 USD left on 2026-01-31, and burns 100.00 USD a day. At this pace it runs out on 2026-03-31. Its term ends on 2026-06-30.");
  }

  @Test
  void whatWillBeLeftIsToldUntilTheTermEnds() {
    item("prod", 1, "capacity", 30_000);
    balances("prod", 30_000);

    assertThat(outlook()).containsExactly("underused|25900|100||10900|snowflake");
    assertThat(findings()).singleElement().asString().contains("10,900.00 USD will be unused");
    today = END.plusDays(1);
    assertThat(findings()).isEmpty();
  }

  @Test
  void aContractThatLastsAboutItsTermIsNoFinding() {
    item("prod", 1, "capacity", 19_000);
    balances("prod", 19_000);

    assertThat(outlook()).containsExactly("on_track|14900|100|2026-06-29||snowflake");
    assertThat(findings()).isEmpty();
  }

  @Test
  void anEmptyBalanceKeepsItsDayAndBurnsOnDemand() {
    balances("prod", 1_000);

    assertThat(outlook()).containsExactly("exhausted|0|100|2026-01-10||snowflake");
    assertThat(findings()).singleElement().asString().contains("ran out on 2026-01-10");
  }

  @Test
  void anOnDemandCustomerHasNoContract() {
    balances("prod", 0);

    assertThat(outlook()).isEmpty();
  }

  @Test
  void withoutTheViewsTheBillDrawsOnTheConfiguredAmount() {
    configured = Optional.of(new ContractTerms(new BigDecimal(5_000), START.plusDays(10), END));
    meter(1);

    assertThat(outlook()).containsExactly("running_out|2900|100|2026-03-01||estimate");
    assertThat(findings()).singleElement().asString().contains("runs out within 30 days");
  }

  @Test
  void aTermThatBeganBeforeTheDataIsNeverSaidToBeUnderused() {
    configured = Optional.of(new ContractTerms(new BigDecimal(50_000), START, END));
    meter(11);

    assertThat(outlook()).containsExactly("unknown|47900|100||32900|at_most");
    assertThat(findings()).isEmpty();
  }
}
