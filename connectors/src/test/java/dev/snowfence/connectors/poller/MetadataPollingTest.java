package dev.snowfence.connectors.poller;

import static dev.snowfence.connectors.snowflake.SandboxExtension.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.connectors.snowflake.Credential;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.core.owners.TagLabel;
import dev.snowfence.events.BalanceRow;
import dev.snowfence.events.ContractItemRow;
import dev.snowfence.events.ObjectTagRow;
import dev.snowfence.events.RateRow;
import dev.snowfence.events.Source;
import dev.snowfence.sandbox.Identity;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.views.SimulatedView;
import dev.snowfence.secrets.Secret;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MetadataPollingTest extends PollerFixture {
  private final Sandbox organization = Sandbox.start(account);

  @BeforeEach
  void startToday() {
    backfillDays = 0;
  }

  @AfterEach
  void stop() {
    stopPoller();
    organization.close();
  }

  private void connectBilling(String organizationName) {
    organization.arrange(it -> it.identifyAs(organizationName, "SIBLING"));
    Identity user = organization.createReader();
    organization.admin(
        "GRANT DATABASE ROLE SNOWFLAKE.ORGANIZATION_BILLING_VIEWER TO SNOWFENCE_READER");
    organization.arrange(it -> it.bill().useService("PIPE", "ORDERS", at("1h"), BigDecimal.ONE));
    Credential token = Credential.accessToken(Secret.of(user.accessToken()));
    billing =
        Optional.of(
            new SnowflakeLogin(
                organization.jdbcUrl(),
                user.user(),
                token,
                user.role(),
                user.warehouse(),
                Map.of()));
  }

  private void tag(String appears, String domain, String object, String tag, String value) {
    sandbox.revise(
        SimulatedView.TAG_REFERENCES,
        at(appears),
        Map.of(
            "DOMAIN", domain,
            "OBJECT_NAME", object,
            "TAG_DATABASE", "GOV",
            "TAG_SCHEMA", "TAGS",
            "TAG_NAME", tag,
            "TAG_VALUE", value));
  }

  @Test
  void theBillingConnectionReadsTheContractAndTheWatchedAccountsRates() {
    connectBilling("SANDBOX");
    LocalDate day = LocalDate.of(2026, 6, 29);
    organization.put(
        SimulatedView.REMAINING_BALANCE_DAILY,
        at("24h"),
        Map.of(
            "DATE",
            day,
            "CONTRACT_NUMBER",
            "7",
            "CURRENCY",
            "USD",
            "CAPACITY_BALANCE",
            new BigDecimal("2500000.10"),
            "ROLLOVER_BALANCE",
            5));
    for (int purchase = 0; purchase < 2; purchase++) {
      organization.put(
          SimulatedView.CONTRACT_ITEMS,
          at("24h"),
          Map.of(
              "START_DATE",
              day.minusYears(2),
              "END_DATE",
              day.plusYears(1),
              "CONTRACT_NUMBER",
              "7",
              "CONTRACT_ITEM",
              "Additional Capacity",
              "CURRENCY",
              "USD",
              "AMOUNT",
              100));
    }

    pollAt("6h");
    pollAt("31h");

    assertThat(facts(RateRow.class))
        .filteredOn(rate -> rate.getService().equals("PIPE"))
        .extracting(rate -> rate.getAccountName() + " " + rate.getPerCredit())
        .containsExactly("SANDBOX 3");
    assertThat(facts(BalanceRow.class))
        .containsExactly(new BalanceRow("7", day, "USD", 250_000_510L, 0L));
    assertThat(facts(ContractItemRow.class))
        .containsExactly(
            new ContractItemRow(
                "7", "additional capacity", day.minusYears(2), day.plusYears(1), "USD", 20_000L));
    assertThat(account.statementsWith("ORGANIZATION_USAGE")).isEmpty();
  }

  @Test
  void anotherOrganizationIsNotReadAndCostsNoExtraPoll() {
    connectBilling("OTHER");
    pollAt("30h");
    int reads = account.statementsWith("QUERY_ATTRIBUTION_HISTORY").size();

    watchUntil("30h59m");

    assertThat(facts(RateRow.class)).isEmpty();
    assertThat(lastEnd().getProblems())
        .isNotEmpty()
        .allMatch(problem -> problem.getMessage().contains("is in the organization OTHER"));
    assertThat(lastEnd().getReads()).anyMatch(read -> read.getSource() == Source.QUERY_HISTORY);
    assertThat(account.statementsWith("QUERY_ATTRIBUTION_HISTORY")).hasSize(reads);
  }

  @Test
  void onlyTheTagsThatOwnerRulesNameAreReadAndEachReadingIsWhole() {
    tag("0s", "WAREHOUSE", "ETL", "TEAM", "platform");
    tag("0s", "WAREHOUSE", "BI", "TEAM", "finance");
    tag("0s", "WAREHOUSE", "BI", "CONTACT", "someone");
    tag("0s", "TABLE", "ORDERS", "TEAM", "sales");
    tag("5h", "WAREHOUSE", "ETL", "TEAM", "data");
    pollAt("0s");
    assertThat(account.statementsWith("TAG_REFERENCES")).isEmpty();

    stopPoller();
    ownerTags = List.of(new TagLabel("warehouse", "team"));
    List.of("1h", "6h", "13h").forEach(this::pollAt);

    assertThat(account.statementsWith("TAG_REFERENCES")).hasSize(2);
    assertThat(facts(ObjectTagRow.class))
        .extracting(row -> row.getObject() + " " + row.getValue())
        .containsExactlyInAnyOrder("ETL platform", "BI finance", "ETL data", "BI finance");
  }
}
