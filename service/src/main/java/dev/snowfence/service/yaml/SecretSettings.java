package dev.snowfence.service.yaml;

import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.errors.UserError;
import dev.snowfence.secrets.BadSecretException;
import dev.snowfence.secrets.Secret;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** A secret is fetched when it is used, so a command that does not need it runs without it. */
public final class SecretSettings {
  /** Where a secret may be sent: over TLS, or to this machine. */
  public static final String PRIVATE_URL =
      "(https://[^/?#@]+|http://(localhost|127\\.0\\.0\\.1)(:\\d+)?)(/[^?#]*)?";

  private static final ValueType<String> VARIABLE =
      ValueType.matching("the bare name of an environment variable", "[A-Za-z_]\\w*");
  private static final Pattern SECRET_KEY =
      Pattern.compile(
          "(?i).*(password|pwd|passcode|secret|token|jaas\\.config|keystore\\.key|key_base64|user\\.info)");

  /** A JAAS line that names only where credentials come from, as MSK's IAM sign-in does. */
  private static final Pattern JAAS_WITHOUT_SECRET =
      Pattern.compile(
          "[\\w.]+ required( aws(ProfileName|RoleArn|RoleSessionName|StsRegion)=\"[^\"]*\")* ?;");

  private SecretSettings() {}

  public static Optional<Secret> read(YamlSetting setting) {
    if (!setting.isPresent()) {
      return Optional.empty();
    }
    if (setting.isValue() || setting.get("file").isPresent() == setting.get("env").isPresent()) {
      setting.reject("is a secret, so say where it is kept: either {file: PATH} or {env: NAME}.");
      return Optional.empty();
    }
    String place = setting.location();
    return setting
        .get("file")
        .asPath()
        .map(Secret::inFile)
        .or(() -> setting.get("env").as(VARIABLE).map(name -> () -> variable(place, name)));
  }

  /** A missing one is recorded as a problem, so what stands in for it is never used. */
  public static Secret require(YamlSetting setting) {
    if (!setting.isPresent()) {
      setting.reject("is missing. Say where it is kept: either {file: PATH} or {env: NAME}.");
    }
    return read(setting).orElse(Secret.of(""));
  }

  /** Settings for a library. Any may be kept as a secret, and those that are secrets must be. */
  public static Map<String, Secret> passedThrough(YamlSetting settings) {
    Map<String, Secret> values = new HashMap<>();
    settings
        .entries()
        .forEach((key, value) -> passedThrough(key, value).ifPresent(v -> values.put(key, v)));
    return values;
  }

  private static Optional<Secret> passedThrough(String key, YamlSetting value) {
    if (value.isPresent() && (!value.isValue() || holdsSecret(key, value))) {
      return read(value);
    }
    return key.startsWith("ssl.") && key.endsWith(".location")
        ? value.asPath().map(path -> Secret.of(path.toString()))
        : value.require(ValueType.ANY_TEXT).map(Secret::of);
  }

  private static boolean holdsSecret(String key, YamlSetting value) {
    return SECRET_KEY.matcher(key).matches()
        && !(key.equals("sasl.jaas.config")
            && value
                .as(ValueType.ANY_TEXT)
                .filter(JAAS_WITHOUT_SECRET.asMatchPredicate())
                .isPresent());
  }

  public static String reveal(Secret secret) {
    try {
      return secret.reveal();
    } catch (BadSecretException e) {
      throw missing(String.valueOf(e.getMessage()));
    }
  }

  /** Names every secret that cannot be had, before anything starts. */
  public static void check(List<SnowflakeLogin> signIns) {
    List<Secret> secrets = new ArrayList<>();
    for (SnowflakeLogin signIn : signIns) {
      secrets.addAll(signIn.credential().secrets().values());
      secrets.addAll(signIn.driverProperties().values());
    }
    Set<String> problems = new LinkedHashSet<>();
    for (Secret secret : secrets) {
      try {
        reveal(secret);
      } catch (UserError e) {
        problems.add(String.valueOf(e.getMessage()));
      }
    }
    if (!problems.isEmpty()) {
      throw new UserError(String.join("\n", problems));
    }
  }

  private static String variable(String place, String name) {
    String secret = System.getenv(name);
    if (secret == null || secret.isEmpty()) {
      throw missing(place + " names an environment variable that is not set. Export it.");
    }
    return secret;
  }

  private static UserError missing(String message) {
    return new UserError(message, new BadSecretException(message));
  }
}
