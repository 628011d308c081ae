package dev.snowfence.service.config;

import dev.snowfence.registry.RegistryAccess;
import dev.snowfence.secrets.Secret;
import dev.snowfence.service.yaml.SecretSettings;
import dev.snowfence.service.yaml.ValueType;
import dev.snowfence.service.yaml.YamlSetting;
import java.net.URI;
import java.util.Optional;

/** {@code kafka.schema_registry}. */
final class RegistrySection {
  private static final String EXPECTED =
      "a URL such as https://registry.example.com:8081, with any credentials moved to user and password";
  private static final ValueType<URI> URL =
      ValueType.matching(EXPECTED, "https?://[^@?#,]+")
          .map(EXPECTED, URI::create)
          .where(EXPECTED, url -> url.getHost() != null && url.getPort() <= 0xFFFF);

  private RegistrySection() {}

  static Optional<RegistryAccess> read(YamlSetting registry) {

    Secret authorization = authorization(registry).orElse(null);
    return registry.get("url").require(URL).map(url -> new RegistryAccess(url, authorization));
  }

  private static Optional<Secret> authorization(YamlSetting registry) {
    YamlSetting user = registry.get("user");
    YamlSetting password = registry.get("password");
    YamlSetting token = registry.get("token");
    if (user.isPresent() != password.isPresent() || (user.isPresent() && token.isPresent())) {
      registry.reject("must have either user and password, or token, or none of them.");
    }
    Optional<Secret> bearer = SecretSettings.read(token).map(RegistryAccess::bearer);
    Optional<String> name = user.as(ValueType.TEXT);
    return SecretSettings.read(password)
        .flatMap(secret -> name.map(text -> RegistryAccess.basic(text, secret)))
        .or(() -> bearer);
  }
}
