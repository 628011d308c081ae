package dev.snowfence.sandbox.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.snowfence.sandbox.access.AccessControl;
import dev.snowfence.sandbox.access.SimulatedUser;
import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.account.SimulatedAccount;
import dev.snowfence.sandbox.parser.Tokens;
import dev.snowfence.sandbox.session.SimulatedSession;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Who is signed in. Tokens age on the account's clock. */
public final class Logins {
  private static final Duration SESSION_TOKEN_LIFE = Duration.ofHours(1);
  private static final Duration MASTER_TOKEN_LIFE = Duration.ofHours(4);

  private static final class Login {
    final SimulatedSession session;
    Instant sessionExpiry = Instant.MIN;
    Instant masterExpiry = Instant.MIN;

    Login(SimulatedSession session) {
      this.session = session;
    }
  }

  private final SimulatedAccount account;
  private final Map<String, Login> byToken = new HashMap<>();
  private int count;

  Logins(SimulatedAccount account) {
    this.account = account;
  }

  /** The next statement gets error 390112, after which the driver renews its token unasked. */
  public void expireSessionTokens() {
    byToken.values().forEach(login -> login.sessionExpiry = Instant.MIN);
  }

  /** The next statement gets error 390114, and its client must connect again. */
  public void expireLogins() {
    byToken.values().forEach(login -> login.masterExpiry = Instant.MIN);
  }

  ObjectNode signIn(JsonNode request, Map<String, String> query) {
    SimulatedUser user = authenticate(request);
    Map<String, String> defaults = user.properties();
    SimulatedSession session = new SimulatedSession(account, user.name());
    defaults.forEach(session::set);
    request
        .path("SESSION_PARAMETERS")
        .properties()
        .forEach(
            parameter ->
                session.set(
                    parameter.getKey().toUpperCase(Locale.ROOT), parameter.getValue().asText()));
    Optional<String> role = requested(query, "roleName");
    if (!session.useRole(role.orElse(defaults.getOrDefault("DEFAULT_ROLE", AccessControl.PUBLIC)))
        && role.isPresent()) {
      throw refusal(
          "390186",
          "Role '%s' specified in the connect string is not granted to this user."
              .formatted(role.get()));
    }
    session.useWarehouse(
        requested(query, "warehouse").orElse(defaults.getOrDefault("DEFAULT_WAREHOUSE", "")));
    requested(query, "databaseName").ifPresent(session::useDatabase);

    String token = UUID.randomUUID().toString();
    Login login = new Login(session);
    byToken.put(token, login);
    ObjectNode data =
        issue(token, login)
            .put("token", token)
            .put("sessionId", ++count)
            .put("serverVersion", "10.0.0");
    data.set("parameters", JsonResults.parameters(session));
    data.putObject("sessionInfo")
        .put("roleName", session.role())
        .put("warehouseName", session.warehouse().orElse(null))
        .put("databaseName", session.database().orElse(null));
    return JsonResults.success(data);
  }

  private static Optional<String> requested(Map<String, String> query, String name) {
    return Optional.ofNullable(query.get(name))
        .filter(value -> !value.isEmpty())
        .map(Tokens::nameIn);
  }

  private SimulatedUser authenticate(JsonNode request) {
    String name = request.path("LOGIN_NAME").asText().toUpperCase(Locale.ROOT);
    Optional<SimulatedUser> user =
        account
            .access()
            .user(name)
            .filter(found -> !Boolean.parseBoolean(found.properties().get("DISABLED")));
    String token = request.path("TOKEN").asText("");
    String subject = request.path("ACCOUNT_NAME").asText().toUpperCase(Locale.ROOT) + "." + name;
    return switch (request.path("AUTHENTICATOR").asText("").toUpperCase(Locale.ROOT)) {
      case "SNOWFLAKE_JWT" ->
          user.filter(found -> Jwt.isSignedBy(token, subject, found.publicKey()))
              .orElseThrow(() -> refusal("390144", "JWT token is invalid."));
      case "PROGRAMMATIC_ACCESS_TOKEN" ->
          user.filter(found -> found.hasToken(token))
              .orElseThrow(() -> refusal("394400", "Programmatic access token is invalid."));
      case "OAUTH" ->
          user.filter(found -> found.hasToken(token))
              .orElseThrow(() -> refusal("390303", "Invalid OAuth access token."));
      case "WORKLOAD_IDENTITY" ->
          user.filter(found -> trusts(found.properties(), request.path("PROVIDER").asText(), token))
              .orElseThrow(() -> refusal("390100", "The workload identity is not this user's."));
      default ->
          user.filter(found -> found.hasToken(request.path("PASSWORD").asText()))
              .orElseThrow(
                  () -> refusal("390100", "Incorrect username or password was specified."));
    };
  }

  private static boolean trusts(Map<String, String> user, String provider, String token) {
    JsonNode claims = Jwt.claims(token);
    return provider.equals(user.get("WORKLOAD_IDENTITY.TYPE"))
        && claims.path("iss").asText().equals(user.get("WORKLOAD_IDENTITY.ISSUER"))
        && claims.path("sub").asText().equals(user.get("WORKLOAD_IDENTITY.SUBJECT"));
  }

  ObjectNode renew(String token) {
    return JsonResults.success(issue(token, unexpired(token)).put("sessionToken", token));
  }

  private ObjectNode issue(String token, Login login) {
    login.sessionExpiry = account.timeline().now().plus(SESSION_TOKEN_LIFE);
    login.masterExpiry = account.timeline().now().plus(MASTER_TOKEN_LIFE);
    return JsonResults.JSON
        .createObjectNode()
        .put("masterToken", token)
        .put("masterValidityInSeconds", MASTER_TOKEN_LIFE.toSeconds());
  }

  SimulatedSession session(String token) {
    Login login = unexpired(token);
    if (account.timeline().now().isAfter(login.sessionExpiry)) {
      throw refusal("390112", "Your session has expired. Please login again.");
    }
    return login.session;
  }

  private Login unexpired(String token) {
    Login login = byToken.get(token);
    if (login == null) {
      throw refusal(
          "390111", "Session no longer exists.  New login required to access the service.");
    }
    if (account.timeline().now().isAfter(login.masterExpiry)) {
      throw refusal(
          "390114", "Authentication token has expired.  The user must authenticate again.");
    }
    return login;
  }

  void signOut(String token) {
    byToken.remove(token);
  }

  private static SqlError refusal(String code, String message) {
    return new SqlError(code, "08001", message);
  }
}
