package dev.snowfence.service.config;

import dev.snowfence.connectors.snowflake.Credential;
import dev.snowfence.connectors.snowflake.Credential.IdentityProvider;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.secrets.Secret;
import dev.snowfence.service.yaml.SecretSettings;
import dev.snowfence.service.yaml.ValueType;
import dev.snowfence.service.yaml.YamlSetting;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a Snowflake user, and fetches none of its secrets. */
final class LoginSection {
  private static final ValueType<URI> TOKEN_URL =
      ValueType.matching(
              "a URL that starts with https://, and has no password or parameters",
              SecretSettings.PRIVATE_URL)
          .map(URI::create);

  private LoginSection() {}

  static boolean isGiven(YamlSetting identity) {
    return Stream.of(
                "user", "role", "private_key", "passphrase", "token", "oauth", "workload_identity")
            .filter(key -> identity.get(key).isPresent())
            .count()
        > 0;
  }

  static Optional<SnowflakeLogin> read(
      YamlSetting identity, String url, Map<String, Secret> driver, @Nullable String warehouse) {
    if (!isGiven(identity)) {
      return Optional.empty();
    }
    Optional<String> user = identity.get("user").require(ValueType.TEXT);
    String role = identity.get("role").as(ValueType.TEXT).orElse(null);
    return credential(identity)
        .flatMap(
            proof ->
                user.map(name -> new SnowflakeLogin(url, name, proof, role, warehouse, driver)));
  }

  private static Optional<Credential> credential(YamlSetting identity) {
    YamlSetting key = identity.get("private_key");
    YamlSetting passphrase = identity.get("passphrase");
    YamlSetting token = identity.get("token");
    YamlSetting oauth = identity.get("oauth");
    YamlSetting workload = identity.get("workload_identity");
    if (Stream.of(key, token, oauth, workload).filter(YamlSetting::isPresent).count() != 1) {
      identity.reject(
          "needs one way to sign in. Set one of private_key, token, oauth and workload_identity.");
    } else if (!key.isPresent() && passphrase.isPresent()) {
      passphrase.reject("is only for a private_key. Remove it.");
    }
    Secret unlock = SecretSettings.read(passphrase).orElse(null);
    return Stream.of(
            SecretSettings.read(key).map(pem -> Credential.keyPair(pem, unlock)),
            SecretSettings.read(token).map(Credential::accessToken),
            identity.optional("oauth").flatMap(LoginSection::oauth),
            identity.optional("workload_identity").flatMap(LoginSection::workloadIdentity))
        .flatMap(Optional::stream)
        .findFirst();
  }

  private static Optional<Credential> oauth(YamlSetting oauth) {
    if (oauth.get("token").isPresent()) {
      return SecretSettings.read(oauth.get("token")).map(Credential::oauthToken);
    }
    String id = oauth.get("client_id").require(ValueType.TEXT).orElse("");
    Secret secret = SecretSettings.require(oauth.get("client_secret"));
    String scope = oauth.get("scope").as(ValueType.TEXT).orElse(null);
    return oauth
        .get("token_url")
        .require(TOKEN_URL)
        .map(url -> Credential.oauthClient(url, id, secret, scope));
  }

  /** The keys that each provider asks for are those it accepts. */
  private static Optional<Credential> workloadIdentity(YamlSetting keys) {
    return keys.get("provider")
        .require(ValueType.oneOf(IdentityProvider.values()))
        .map(
            provider ->
                Credential.workloadIdentity(
                    provider,
                    provider == IdentityProvider.OIDC
                        ? SecretSettings.require(keys.get("token"))
                        : null,
                    provider == IdentityProvider.AWS || provider == IdentityProvider.GCP
                        ? keys.get("impersonate").list(ValueType.TEXT)
                        : List.of()));
  }
}
