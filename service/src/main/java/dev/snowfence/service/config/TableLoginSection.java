package dev.snowfence.service.config;

import com.google.common.base.Ascii;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.secrets.Secret;
import dev.snowfence.service.yaml.SecretSettings;
import dev.snowfence.service.yaml.ValueType;
import dev.snowfence.service.yaml.YamlSetting;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the user of a section that touches tables, which the poller and actuator never may. */
final class TableLoginSection {
  private TableLoginSection() {}

  /** With no address of its own, it has that of the one polled account. */
  static Optional<SnowflakeLogin> read(YamlSetting section, List<AccountSection> accounts) {

    List<SnowflakeLogin> readers =
        accounts.stream().flatMap(each -> each.reader().stream()).toList();
    String url = AccountSection.url(section, readers.size() != 1);
    Map<String, Secret> driver = new HashMap<>();
    if (url.isEmpty() && readers.size() == 1) {
      url = readers.get(0).url();
      driver.putAll(readers.get(0).driverProperties());
    }
    driver.putAll(SecretSettings.passedThrough(section.get("driver")));
    if (!LoginSection.isGiven(section)) {
      section.reject("needs a Snowflake user of its own. Set user, and private_key or token.");
    }
    Optional<String> warehouse =
        section
            .get("warehouse")
            .require(ValueType.matching("the name of a warehouse to run on", ".+"));
    Optional<SnowflakeLogin> login =
        LoginSection.read(section, url, driver, warehouse.orElse(null));
    login.ifPresent(own -> requireOwn(section, own, accounts));
    return login;
  }

  private static void requireOwn(
      YamlSetting section, SnowflakeLogin own, List<AccountSection> accounts) {
    List<SnowflakeLogin> others =
        accounts.stream()
            .flatMap(each -> Stream.of(each.reader(), each.actuator().login()))
            .flatMap(Optional::stream)
            .toList();
    String problem =
        "is the poller's or the actuator's, which must have no access to tables. Name another.";
    if (others.stream().anyMatch(other -> Ascii.equalsIgnoreCase(other.user(), own.user()))) {
      section.get("user").reject(problem);
    } else if (role(own).isPresent() && others.stream().anyMatch(o -> role(o).equals(role(own)))) {
      section.get("role").reject(problem);
    }
  }

  private static Optional<String> role(SnowflakeLogin login) {
    return Optional.ofNullable(login.role()).map(Identifiers::resolve);
  }
}
