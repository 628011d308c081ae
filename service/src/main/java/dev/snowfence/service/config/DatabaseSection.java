package dev.snowfence.service.config;

import com.google.common.base.Ascii;
import dev.snowfence.reporting.database.Postgres;
import dev.snowfence.service.yaml.SecretSettings;
import dev.snowfence.service.yaml.ValueType;
import dev.snowfence.service.yaml.YamlSetting;

/** The {@code database} section. */
final class DatabaseSection {
  private static final String SERVER = "([\\w.-]+|\\[[\\w:.]+])(:\\d{1,5})?";
  private static final String EXPECTED =
      "postgresql://HOST:PORT/DATABASE, with the user and password under their own keys";

  private static final ValueType<String> URL =
      ValueType.matching(
              EXPECTED,
              "(jdbc:)?postgres(ql)?://%1$s(,%1$s)*/[^\\s/?@]+(\\?[^\\s@]*)?".formatted(SERVER))
          .where(EXPECTED, url -> !Ascii.toLowerCase(url).contains("password="))
          .map(url -> "jdbc:postgresql" + url.substring(url.indexOf("://")));
  private static final ValueType<String> SCHEMA =
      ValueType.matching(
          "a name of up to 63 small letters, digits and underscores", "[a-z_][a-z0-9_]{0,62}");

  private DatabaseSection() {}

  static Postgres read(YamlSetting section) {

    return new Postgres(
        section.get("url").require(URL).orElse(""),
        section.get("user").require(ValueType.TEXT).orElse(""),
        SecretSettings.read(section.get("password"))
            .map(secret -> () -> SecretSettings.reveal(secret)),
        section.get("schema").as(SCHEMA).orElse("snowfence"));
  }
}
