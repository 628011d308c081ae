package dev.snowfence.service.config;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.snowfence.connectors.labels.LabelKeys;
import dev.snowfence.connectors.labels.LabelReader;
import dev.snowfence.connectors.notifier.NotifierSettings;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.connectors.snowflakesink.SnowflakeSink;
import dev.snowfence.core.budgets.Budget;
import dev.snowfence.core.contracts.ContractTerms;
import dev.snowfence.core.owners.Owners;
import dev.snowfence.core.snowflake.WarehouseRates;
import dev.snowfence.core.sources.RowReader;
import dev.snowfence.errors.UserError;
import dev.snowfence.events.PolicyRule;
import dev.snowfence.events.Price;
import dev.snowfence.events.Settings;
import dev.snowfence.reporting.advice.Exemption;
import dev.snowfence.reporting.findings.FindingSettings;
import dev.snowfence.reporting.reports.Reports;
import dev.snowfence.reporting.spend.PricesAndOwners;
import dev.snowfence.reporting.web.Dashboard;
import dev.snowfence.reporting.web.act.Controls;
import dev.snowfence.service.folder.DataFolder;
import dev.snowfence.service.yaml.ValueType;
import dev.snowfence.service.yaml.YamlDocument;
import dev.snowfence.service.yaml.YamlSetting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All of snowfence.yaml. A new section is a component here, and a line in {@link #of}.
 *
 * @param accounts never empty
 */
public record Configuration(
    DataFolder folder,
    KafkaSection kafka,
    WebSection web,
    List<AccountSection> accounts,
    Optional<SnowflakeLogin> parity,
    Optional<SnowflakeSink.Settings> snowflakeSink,
    PollingSection polling,
    LabelKeys labels,
    List<Price> prices,
    Owners owners,
    DetectionSection detection,
    List<PolicyRule> policy,
    NotifierSettings alerts,
    List<Exemption> exemptions,
    List<Budget> budgets,
    Optional<ContractTerms> contract,
    Optional<Duration> retention) {

  public static final Path USUAL = Path.of("snowfence.yaml");

  /** The working directory's file, or the defaults if it has none. */
  public static Configuration usual() {
    return Files.exists(USUAL) ? read(USUAL) : defaults();
  }

  public static Configuration defaults() {
    return YamlDocument.empty(USUAL, Configuration::of);
  }

  public static Configuration read(Path file) {
    if (Files.notExists(file)) {
      throw new UserError("There is no configuration at " + file + ". Check the path.");
    }
    return YamlDocument.read(file, Configuration::of);
  }

  private static Configuration of(YamlSetting root) {
    List<AccountSection> accounts =
        AccountSection.readAll(
            root.get("accounts"), RatesSection.read(root.get("rates"), WarehouseRates.LIST));
    LabelKeys labels = LabelsSection.read(root.get("labels"));
    Owners owners = OwnersSection.read(root.get("owners"), labels);
    WebSection web = WebSection.read(root.get("web"));
    return new Configuration(
        new DataFolder(
            root.get("data_dir").asPath().orElse(DataFolder.USUAL),
            root.optional("database").map(DatabaseSection::read)),
        KafkaSection.read(root.get("kafka")),
        web,
        accounts,
        root.optional("parity").flatMap(section -> TableLoginSection.read(section, accounts)),
        root.optional("snowflake_sink").flatMap(sink -> SnowflakeSinkSection.read(sink, accounts)),
        PollingSection.read(root.get("polling")),
        labels,
        PricesSection.read(root.get("prices")),
        owners,
        DetectionSection.read(root.get("detection")),
        root.get("policy").each(PolicySection::rule),
        AlertsSection.read(root.get("alerts"), labels.extra(), owners, web.publicUrl()),
        root.get("advice").get("exempt").each(AdviceSection::exemption),
        root.get("budgets").each(BudgetsSection::budget),
        root.optional("contract").flatMap(BudgetsSection::contract),
        // Advice and findings read the queries of the last month.
        root.get("retention").get("queries").as(ValueType.duration("35d", "36500d")));
  }

  public List<AccountSection> polledAccounts() {
    return accounts.stream().filter(account -> account.reader().isPresent()).toList();
  }

  /** What travels with the end of each poll and import. */
  public Settings settings() {
    return new Settings(
        detection.sensitivity(),
        detection.floorNanocredits(),
        detection.tunings(),
        prices,
        polling.viewInterval().toMillis(),
        policy,
        detection.proofMultiple(),
        List.of());
  }

  public PricesAndOwners pricesAndOwners() {
    return new PricesAndOwners(prices, owners);
  }

  public FindingSettings findingSettings() {
    Map<String, String> roles = new HashMap<>();
    for (AccountSection account : polling.live() ? polledAccounts() : List.<AccountSection>of()) {
      roles.put(
          account.name(), requireNonNullElse(account.reader().orElseThrow().role(), "<role>"));
    }
    return new FindingSettings(
        budgets, detection.creepFloorNanocredits(), polling.viewInterval(), roles, contract);
  }

  /** The folder may be another than the configured one. */
  public Reports reports(DataFolder from) {
    return new Reports(
        from.database(),
        pricesAndOwners(),
        from.holdsDemo() ? findingSettings().withoutPolls() : findingSettings(),
        exemptions(),
        InstantSource.system());
  }

  /** It needs no Kafka, and any number may run. */
  public Dashboard dashboard(DataFolder of, Controls controls) {
    return new Dashboard(
        of::database, () -> reports(of), InstantSource.system(), of::holdsDemo, controls);
  }

  public RowReader rowReader(AccountSection account) {
    return new RowReader(new LabelReader(labels)::read, account.rates());
  }

  /**
   * The account that {@code --account} names. Once accounts are configured, an unknown name is
   * refused, since a misspelt one would count the same rows twice.
   */
  public AccountSection account(@Nullable String name) {
    AccountSection first = accounts.get(0);
    if (accounts.size() == 1 && name == null) {
      return first;
    }
    if (accounts.size() == 1 && name != null && first.isUnconfigured()) {
      return first.named(name);
    }
    String names = accounts.stream().map(AccountSection::name).collect(joining(", "));
    return accounts.stream()
        .filter(account -> account.name().equals(name))
        .findFirst()
        .orElseThrow(
            () -> new UserError("Give --account one of the configured accounts: " + names));
  }
}
