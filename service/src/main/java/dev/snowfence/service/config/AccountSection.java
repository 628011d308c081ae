package dev.snowfence.service.config;

import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.core.snowflake.WarehouseRates;
import dev.snowfence.secrets.Secret;
import dev.snowfence.service.yaml.SecretSettings;
import dev.snowfence.service.yaml.ValueType;
import dev.snowfence.service.yaml.YamlSetting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * An entry of the {@code accounts} section.
 *
 * @param reader the poller's user; none for an account that is only imported
 * @param billing the user that reads the organization's views in another account
 */
public record AccountSection(
    String name,
    Optional<SnowflakeLogin> reader,
    Optional<SnowflakeLogin> billing,
    WarehouseRates rates,
    ActuatorSection actuator) {
  /** The name of an account that was given none. */
  public static final String DEFAULT_NAME = "default";

  public static final ValueType<String> IDENTIFIER =
      ValueType.matching(
          "the account identifier, such as myorg-myaccount, with no https:// or .snowflakecomputing.com",
          "(?i)(?!.*snowflakecomputing)[\\w.-]+");
  private static final ValueType<String> URL =
      ValueType.matching(
          "a URL such as jdbc:snowflake://HOST/, with any parameters moved under driver",
          "jdbc:snowflake://[^?@\\s]+");

  /** With none configured, there is the lone account that imports go to. */
  static List<AccountSection> readAll(YamlSetting accounts, WarehouseRates rates) {
    List<YamlSetting> entries = accounts.each(Optional::of);
    Set<String> names = new HashSet<>();
    Set<String> urls = new HashSet<>();
    List<AccountSection> all = new ArrayList<>();
    for (YamlSetting entry : entries) {
      Optional<String> name =
          entries.size() == 1
              ? entry.get("name").as(ValueType.NAME)
              : entry.get("name").require(ValueType.NAME);
      if (name.isPresent() && !names.add(name.get())) {
        entry.get("name").reject("is another account's too. Give each its own.");
      }
      AccountSection account = read(entry, name.orElse(DEFAULT_NAME), rates);
      if (account
          .reader
          .map(SnowflakeLogin::url)
          .filter(url -> !url.isEmpty() && !urls.add(url))
          .isPresent()) {
        entry.reject("is the same Snowflake account as another, and would count twice. Remove it.");
      }
      all.add(account);
    }
    return all.isEmpty()
        ? List.of(
            new AccountSection(
                DEFAULT_NAME, Optional.empty(), Optional.empty(), rates, ActuatorSection.DRY_RUN))
        : all;
  }

  boolean isUnconfigured() {
    return name.equals(DEFAULT_NAME) && reader.isEmpty();
  }

  AccountSection named(String other) {
    ValueType.NAME.check("--account", other);
    return new AccountSection(other, reader, billing, rates, actuator);
  }

  private static AccountSection read(YamlSetting entry, String name, WarehouseRates rates) {
    boolean polled =
        LoginSection.isGiven(entry)
            || entry.get("account").isPresent()
            || entry.get("url").isPresent();
    String url = url(entry, polled || LoginSection.isGiven(entry.get("actuator")));
    Map<String, Secret> driver = SecretSettings.passedThrough(entry.get("driver"));
    YamlSetting warehouse = entry.get("warehouse");
    if (polled) {
      entry.get("user").require(ValueType.TEXT);
      warehouse.require(ValueType.matching("the name of the warehouse that polls run on", ".+"));
    }
    return new AccountSection(
        name,
        LoginSection.read(entry, url, driver, warehouse.as(ValueType.TEXT).orElse(null)),
        entry.optional("billing").flatMap(billing -> billing(billing, polled, driver)),
        RatesSection.read(entry.get("rates"), rates),
        ActuatorSection.read(
            entry.get("actuator"), url, driver, warehouse.as(ValueType.TEXT).orElse(null)));
  }

  private static Optional<SnowflakeLogin> billing(
      YamlSetting billing, boolean polled, Map<String, Secret> accountsDriver) {
    if (!polled) {
      billing.reject("is read only for an account that is polled. Give the account a user too.");
    } else if (!LoginSection.isGiven(billing)) {
      billing.reject("needs a Snowflake user. Set user, and private_key or token.");
    }
    Map<String, Secret> driver = new HashMap<>(accountsDriver);
    driver.putAll(SecretSettings.passedThrough(billing.get("driver")));
    Optional<String> warehouse =
        billing
            .get("warehouse")
            .require(ValueType.matching("the name of a warehouse in that account", ".+"));
    return LoginSection.read(billing, url(billing, true), driver, warehouse.orElse(null));
  }

  static String url(YamlSetting entry, boolean needed) {
    YamlSetting identifier = entry.get("account");
    YamlSetting url = entry.get("url");
    if (url.isPresent()) {
      if (identifier.isPresent()) {
        url.reject("and account both say where Snowflake is. Keep one of the two.");
      }
      return url.as(URL).orElse("");
    }
    return (needed ? identifier.require(IDENTIFIER) : identifier.as(IDENTIFIER))
        .map("jdbc:snowflake://%s.snowflakecomputing.com/"::formatted)
        .orElse("");
  }
}
