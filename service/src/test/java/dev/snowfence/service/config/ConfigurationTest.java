package dev.snowfence.service.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.snowfence.connectors.actions.WarehousePermission;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.core.owners.Owners;
import dev.snowfence.core.owners.SpendScope;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Labels;
import dev.snowfence.events.Price;
import dev.snowfence.events.PriceUnit;
import dev.snowfence.events.Settings;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.service.yaml.SecretSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationTest {
  @TempDir Path folder;

  @Test
  void anEmptyFileGivesTheDefaults() throws IOException {
    Configuration configuration = read("# nothing yet\n");

    assertThat(configuration).isEqualTo(Configuration.defaults());
    assertThat(configuration.folder().path()).isEqualTo(Path.of("snowfence-data"));
    assertThat(configuration.kafka().isEmbedded()).isTrue();
    assertThat(configuration.account(null).name()).isEqualTo("default");
    assertThat(configuration.account(null).actuator().arming().armed()).isEmpty();
    assertThat(configuration.polling().backfillDays()).isEqualTo(100);
    assertThat(configuration.settings())
        .isEqualTo(
            new Settings(
                1.0, 5 * Credits.ONE, List.of(), List.of(), 3_600_000L, List.of(), 2.0, List.of()));
  }

  @Test
  void everyExampleInTheManualIsValid() throws IOException {
    String manual = Files.readString(Path.of("../docs/configuration.md"));

    assertThat(Pattern.compile("(?s)```yaml\n(.*?)```").matcher(manual).results())
        .isNotEmpty()
        .allSatisfy(
            example -> assertThat(read(example.group(1))).isNotEqualTo(Configuration.defaults()));
  }

  @Test
  void mailShowsNoPasswordAndADigestPagesNobody() {
    assertThat(
            problems(
                """
                alerts:
                  receivers:
                    a: {type: email, host: "mail:587", from: "Ana <a@example.com>", to: []}
                    b: {type: email, host: mail, tls: none, user: u, password: {env: P},
                        from: a@example.com, to: [b@example.com, "c@example.com\\nBcc: d"]}
                    c: {type: pagerduty, routing_key: {env: K}, digest: true}
                """))
        .satisfiesExactlyInAnyOrder(
            problem -> assertThat(problem).contains("a.host must be a host name with no port"),
            problem -> assertThat(problem).contains("a.from must be one bare address"),
            problem -> assertThat(problem).contains("a.to needs at least one address"),
            problem -> assertThat(problem).contains("b.tls is none, which would show the password"),
            problem -> assertThat(problem).contains("b.to[2] must be one bare address"),
            problem -> assertThat(problem).contains("c.digest would page someone"));
  }

  @Test
  void earlySuspensionTakesNoApprovalNorThePollingWarehouseAndNeedsAUser() {
    assertThat(
            problems(
                """
                accounts:
                  - {account: a, user: U, warehouse: polls, token: {env: T}, actuator: {
                      suspend_idle: {BI: approval, POLLS: dry_run, ETL: automatic}}}
                """))
        .satisfiesExactlyInAnyOrder(
            problem -> assertThat(problem).contains("suspend_idle.BI", "dry_run", "automatic"),
            problem -> assertThat(problem).contains("lists the warehouse that polls run on"),
            problem -> assertThat(problem).contains("needs a Snowflake user"));
  }

  @Test
  void allMistakesAreToldAtOnceEachWithItsLineKeyAndRemedy() {
    assertThat(
            problems(
                """
                data_dri: data
                polling:
                  backfill_days: 400
                  view_interval: 60
                  live: true
                  live: false
                accounts:
                  - account: https://myorg-prod.snowflakecomputing.com
                    user: READER
                    token: {env: TOKEN}
                    actuator: {warehouses: {ETL: approval}}
                budgets:
                  - {period: monthly, cost: 100, where: {colour: red}}
                """))
        .containsExactly(
            "line 1: data_dri is not a setting. Did you mean data_dir?",
            "line 3: polling.backfill_days must be a whole number from 0 to 365.",
            "line 4: polling.view_interval must be a duration from 1m to 24h, written as a whole number and s, m, h or d.",
            "line 6: polling.live is already set on line 5. Keep one of the two.",
            "line 8: accounts[1].account must be the account identifier, such as myorg-myaccount, with no https:// or .snowflakecomputing.com.",
            "line 8: accounts[1].warehouse is missing. Set it to the name of the warehouse that polls run on.",
            "line 11: accounts[1].actuator is armed, so it needs a Snowflake user. Set user, and private_key or token.",
            "line 13: budgets[1].where.colour is not a setting. Here you can set "
                + Dimension.words(Dimension.LABELS)
                + ".");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "accounts: {account: a, user: U, warehouse: W, token: hunter2}",
        "accounts: {account: a, user: U, warehouse: W, token: *hunter2}",
        "accounts: {account: a, user: U, warehouse: W, token: {env: hunter2-x.y}}",
        "accounts: {account: a, user: U, warehouse: W, token:hunter2}",
        "accounts: {url: 'jdbc:snowflake://a/?password=hunter2', user: U, warehouse: W, token: {env: T}}",
        "accounts: {account: a, user: U, warehouse: W, token: {env: T}, driver: {proxyPassword: hunter2}}",
        "kafka: {bootstrap_servers: 'k:9092', client: {sasl.jaas.config: 'x required password=hunter2;'}}",
        "kafka: {bootstrap_servers: 'k:9092', client: {sasl.jaas.config: 'x required awsRoleArn=\"a\" awsRoleSecretAccessKey=\"hunter2\";'}}",
        "kafka:\n  client:\n    ssl.key.password: \"hunter2\n"
      })
  void aSecretWrittenInTheFileIsRefusedAndNotRepeated(String yaml) {
    assertThatThrownBy(() -> read(yaml))
        .hasMessageContaining("line ")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void pathsAreRelativeToTheFileAndSecretsAreFetchedOnlyWhenUsed() throws Exception {
    Configuration configuration =
        read(
            """
            data_dir: data
            kafka:
              bootstrap_servers: [a:9092, b:9092]
              client:
                sasl.jaas.config: {file: jaas.txt}
                ssl.truststore.location: trust.jks
            accounts:
              - {account: org-prod, user: READER, warehouse: WH, token: {file: token.txt},
                 driver: {proxyPassword: {file: proxy.txt}}}
            """);
    SnowflakeLogin reader = configuration.account(null).reader().orElseThrow();
    assertThatThrownBy(() -> SecretSettings.check(List.of(reader)))
        .hasMessageContainingAll("token.txt", "proxy.txt");

    Files.writeString(folder.resolve("jaas.txt"), "the line\n");
    Files.writeString(folder.resolve("token.txt"), "the token\n");

    assertThat(configuration.folder().path()).isEqualTo(folder.resolve("data"));
    assertThat(configuration.kafka().at("a:9092").clientSettings())
        .containsEntry("sasl.jaas.config", "the line")
        .containsEntry("ssl.truststore.location", folder.resolve("trust.jks").toString());
    assertThat(reader.credential().secrets().get("token").reveal()).isEqualTo("the token");
    assertThat(reader.url()).isEqualTo("jdbc:snowflake://org-prod.snowflakecomputing.com/");
  }

  @Test
  void aFileSavedOnWindowsKeepsItsValuesAsWritten() throws IOException {
    Configuration configuration =
        read(
            "\uFEFFaccounts:\r\n- name: no\r\nprices:\r\n  currency: EUR\r\n  per_credit:\r\n  - {from: 2026-01-01, price: 2.10}\r\n");

    assertThat(configuration.account(null).name()).isEqualTo("no");
    assertThat(configuration.prices())
        .containsExactly(new Price(LocalDate.of(2026, 1, 1), "2.10", "EUR", PriceUnit.CREDIT));
  }

  @Test
  void ownerRulesKeepTheirOrderAndAMisspeltLabelIsRefused() throws IOException {
    Configuration configuration =
        read("owners:\n- {owner: finance, where: {model: fin_*}}\n- {from_label: team}\n");

    assertThat(configuration.owners().rules())
        .containsExactly(
            new Owners.Rule(Map.of("model", List.of("fin_*")), "finance", false),
            new Owners.Rule(Map.of(), "team", true));
    assertThatThrownBy(() -> read("owners:\n- {owner: finance, where: {modle: fin_*}}\n"))
        .hasMessageContaining("Did you mean model?");
  }

  @Test
  void anAccountAmendsTheSharedRatesAndMustBeNamedAmongSeveral() throws IOException {
    Configuration configuration =
        read(
            """
            rates: {generations: {etl: 2}}
            accounts:
              - name: aws
              - {name: azure, rates: {generation_2_factor: 1.25}}
            """);

    assertThat(configuration.account("aws").rates().nanocreditsPerHour("ETL", "Small", null))
        .isEqualTo(2_700_000_000L);
    assertThat(configuration.account("azure").rates().nanocreditsPerHour("ETL", "Small", null))
        .isEqualTo(2_500_000_000L);
    assertThatThrownBy(() -> configuration.account(null))
        .hasMessageContainingAll("--account", "aws, azure");
    assertThatThrownBy(() -> configuration.account("gcp")).hasMessageContaining("aws, azure");
  }

  @Test
  void anExtraLabelWinsOverTheServiceDimensionsInOwnerRules() throws IOException {
    String rules = "owners:\n- {from_label: service, where: {database: ''}}\n";
    Labels tagged = Labels.newBuilder().setExtra(Map.of("service", "shop")).build();
    Owners owners = read(rules + "labels: {extra: [service]}\n").owners();

    assertThat(owners.of("acme", SpendScope.ofWarehouse("ETL"), tagged)).isEqualTo("shop");
    assertThat(owners.of("acme", SpendScope.ofWarehouse("ETL"), Labels.newBuilder().build()))
        .isEqualTo(Owners.UNOWNED);
    assertThat(read(rules).owners().of("acme", SpendScope.ofWarehouse("ETL"), tagged))
        .isEqualTo("WAREHOUSE_METERING");
  }

  @Test
  void warehousesAreArmedByExactNameAndHoldsOnlyWithATerm() throws IOException {
    String yaml =
        """
        accounts:
          - account: myorg-prod
            user: READER
            token: {env: TOKEN}
            warehouse: WATCH
            actuator:
              user: GUARD
              token: {env: TOKEN}
              warehouses: {%s}
        """;
    String armed = "etl: approval, '\"etl\"': {mode: automatic, hold: 2h}, BI: dry_run";
    String wrong = "DEV_*: automatic, bi: approval, BI: {mode: automatic, hold: true}";

    assertThat(read(yaml.formatted(armed)).account(null).actuator().arming().armed())
        .isEqualTo(
            Map.of(
                "ETL",
                WarehousePermission.of(WarehousePermission.Mode.APPROVAL),
                "etl",
                new WarehousePermission(
                    WarehousePermission.Mode.AUTOMATIC, true, Duration.ofHours(2))));
    assertThat(String.join("\n", problems(yaml.formatted(wrong))))
        .contains("with no * or comma", "the same warehouse", "hold must be until_undone, or");

    String tasks = yaml.replace("warehouses:", "serverless_tasks:");
    assertThat(
            read(tasks.formatted("lake.etl.merge: approval"))
                .account(null)
                .actuator()
                .arming()
                .armedTasks())
        .isEqualTo(Map.of("LAKE.ETL.MERGE", WarehousePermission.Mode.APPROVAL));
    assertThat(String.join("\n", problems(tasks.formatted("MERGE: automatic"))))
        .contains("DATABASE.SCHEMA.TASK");
  }

  private List<String> problems(String yaml) {
    return catchThrowable(() -> read(yaml))
        .getMessage()
        .lines()
        .skip(1)
        .map(String::strip)
        .toList();
  }

  private Configuration read(String yaml) throws IOException {
    return Configuration.read(Files.writeString(folder.resolve("snowfence.yaml"), yaml));
  }
}
