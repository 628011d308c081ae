package dev.snowfence.connectors.snowflake;

import static dev.snowfence.connectors.snowflake.SandboxExtension.at;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.snowfence.connectors.snowflake.Credential.IdentityProvider;
import dev.snowfence.sandbox.Identity;
import dev.snowfence.secrets.Secret;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import net.snowflake.client.internal.core.SFSessionProperty;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** OAuth and workload identity. No session is opened for a cloud, which would ask its metadata. */
class CredentialTest {
  @RegisterExtension final SandboxExtension account = new SandboxExtension();
  private final Identity reader = account.sandbox.createReader();
  private final List<String> tokenRequests = new CopyOnWriteArrayList<>();
  private HttpServer provider;

  @AfterEach
  void stopProvider() {
    if (provider != null) {
      provider.stop(0);
    }
  }

  private SnowflakeSession session(Credential credential) {
    return new SnowflakeSession(account.signIn(reader, credential), "test");
  }

  /** Of a token endpoint that always gives this answer. */
  private Credential client(int status, String answer, String scope) throws IOException {
    provider = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    provider.createContext(
        "/token",
        exchange -> {
          try (exchange) {
            String basic = exchange.getRequestHeaders().getFirst("Authorization").substring(6);
            String form = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            tokenRequests.add(
                new String(Base64.getDecoder().decode(basic), UTF_8)
                    + " "
                    + URLDecoder.decode(form, UTF_8));
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(answer.getBytes(UTF_8));
          }
        });
    provider.start();
    URI url = URI.create("http://127.0.0.1:" + provider.getAddress().getPort() + "/token");
    return Credential.oauthClient(url, "snowfence", Secret.of("hunter2\n"), scope);
  }

  @Test
  void anOAuthTokenIsReadAgainWhenTheLoginExpires(@TempDir Path folder) throws Exception {
    Path file =
        Files.writeString(folder.resolve("token"), "\uFEFF" + reader.accessToken() + "\r\n");
    try (SnowflakeSession session = session(Credential.oauthToken(Secret.inFile(file)))) {
      assertThat(session.now()).isEqualTo(at("0s"));

      account.sandbox.arrange(
          it -> it.access().user(reader.user()).orElseThrow().trustToken("rotated"));
      account.sandbox.expireLogins();
      assertThatThrownBy(session::now)
          .hasMessageNotContaining(reader.accessToken())
          .isInstanceOfSatisfying(
              SnowflakeException.class, e -> assertThat(e.refusesOAuthToken()).isTrue());

      Files.writeString(file, "rotated");
      assertThat(session.now()).isEqualTo(at("0s"));
    }
  }

  @ParameterizedTest
  @CsvSource({",session:role:SNOWFENCE_READER", "api://snow/.default,api://snow/.default"})
  void anOAuthClientFetchesATokenForEachLogin(String scope, String asked) throws Exception {
    String answer =
        "{\"access_token\":\"%s\",\"token_type\":\"Bearer\"}".formatted(reader.accessToken());
    try (SnowflakeSession session = session(client(200, answer, scope))) {
      session.now();
      account.sandbox.expireLogins();
      assertThat(session.now()).isEqualTo(at("0s"));
    }

    assertThat(tokenRequests)
        .hasSize(2)
        .allSatisfy(
            request ->
                assertThat(request)
                    .contains(
                        "snowfence:hunter2 ", "grant_type=client_credentials", "scope=" + asked));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          401 | {"error":"invalid_client","error_description":"hunter2"}
          200 | "hunter3"
          200 | {"access_token":hunter3}
          """)
  void whatATokenEndpointSaysIsNotQuoted(int status, String answer) throws Exception {
    try (SnowflakeSession session = session(client(status, answer, null))) {
      assertThatThrownBy(session::now)
          .hasMessageContainingAll("Cannot sign in as", status == 200 ? "no token." : "(HTTP 401)")
          .hasMessageNotContaining("hunter");
    }
  }

  @Test
  void anIdTokenIsSentToNoHostButSnowflakes() {
    Credential identity =
        Credential.workloadIdentity(IdentityProvider.OIDC, Secret.of("hunter2"), List.of());
    try (SnowflakeSession session = session(identity)) {
      assertThatThrownBy(session::now)
          .hasMessageContaining("requires a recognized Snowflake host")
          .hasMessageNotContaining("hunter2");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"AWS", "AZURE", "GCP"})
  void aCloudsIdentityBecomesPropertiesThatTheDriverKnows(IdentityProvider cloud) throws Exception {
    SnowflakeLogin signIn =
        account.signIn(reader, Credential.workloadIdentity(cloud, null, List.of("a", "b")));

    Properties properties = signIn.properties("test");

    assertThat(properties)
        .containsEntry(SFSessionProperty.AUTHENTICATOR.getPropertyKey(), "workload_identity")
        .containsEntry(SFSessionProperty.WORKLOAD_IDENTITY_PROVIDER.getPropertyKey(), cloud.name())
        .containsEntry(
            SFSessionProperty.WORKLOAD_IDENTITY_IMPERSONATION_PATH.getPropertyKey(), "a,b")
        .containsEntry("disablePlatformDetection", "true");
    assertThat(signIn.secrets()).isEmpty();
  }
}
