package dev.snowfence.service.config;

import dev.snowfence.connectors.snowflakesink.SnowflakeSink;
import dev.snowfence.core.snowflake.Identifiers;
import dev.snowfence.service.yaml.ValueType;
import dev.snowfence.service.yaml.YamlSetting;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The {@code snowflake_sink} section. */
final class SnowflakeSinkSection {
  private static final ValueType<String> NAME =
      ValueType.matching("one name as it is written in SQL, such as FINOPS", Identifiers.NAME)
          .map(Identifiers::resolve);

  private SnowflakeSinkSection() {}

  static Optional<SnowflakeSink.Settings> read(YamlSetting section, List<AccountSection> accounts) {
    List<String> schema =
        List.of(
            section.get("database").require(NAME).orElse(""),
            section.get("schema").require(NAME).orElse(""));
    Duration interval =
        section.get("interval").as(ValueType.duration("1m", "7d")).orElse(Duration.ofHours(1));
    return TableLoginSection.read(section, accounts)
        .map(login -> new SnowflakeSink.Settings(login, schema, interval));
  }
}
