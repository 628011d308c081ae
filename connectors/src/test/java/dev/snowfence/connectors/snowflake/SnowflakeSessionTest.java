package dev.snowfence.connectors.snowflake;

import static dev.snowfence.connectors.snowflake.SandboxExtension.at;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.snowfence.sandbox.Identity;
import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.secrets.Secret;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class SnowflakeSessionTest {
  @RegisterExtension final SandboxExtension account = new SandboxExtension();
  private final Identity reader = account.sandbox.createReader();

  private SnowflakeSession session(Credential credential) {
    return new SnowflakeSession(account.signIn(reader, credential), "test");
  }

  @Test
  void aKeyPairInAFileSignsIn(@TempDir Path folder) throws Exception {
    Path key = Files.writeString(folder.resolve("key.p8"), reader.privateKeyPem());
    try (SnowflakeSession session = session(Credential.keyPair(Secret.inFile(key), null))) {
      assertThat(session.now()).isEqualTo(at("0s"));
    }
  }

  @Test
  void aRotatedTokenIsPickedUpWithoutARestart(@TempDir Path folder) throws Exception {
    Path token = folder.resolve("token");
    try (SnowflakeSession session = session(Credential.accessToken(Secret.inFile(token)))) {
      assertThatThrownBy(session::now).hasMessageContaining("Cannot read the secret in " + token);

      Files.writeString(token, "stale-token\n");
      assertThatThrownBy(session::now)
          .hasMessageContaining("Cannot sign in as SNOWFENCE_READER")
          .hasMessageNotContaining("stale-token")
          .hasNoCause();

      Files.writeString(token, reader.accessToken() + "\r\n");
      assertThat(session.now()).isEqualTo(at("0s"));
    }
  }

  @Test
  void anExpiredLoginIsRenewed() throws Exception {
    try (SnowflakeSession session = new SnowflakeSession(account.signIn(reader), "test")) {
      session.now();
      account.sandbox.expireLogins();
      assertThat(session.warehouses())
          .extracting(ShownWarehouse::name)
          .containsExactly("SNOWFENCE_WH");
    }
  }

  @Test
  void aSecretThatTheServerEchoesIsBlankedOut() {
    account.sandbox.failStatement(1, SqlError.internal("bad " + reader.accessToken()));
    try (SnowflakeSession session = new SnowflakeSession(account.signIn(reader), "test")) {
      assertThatThrownBy(session::now).hasMessageEndingWith("bad [secret]");
    }
  }

  @Test
  void anAnswerThatIsCutShortIsNotQuoted() throws Exception {
    HttpServer proxy =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    proxy.createContext("/", exchange -> relayCuttingResults(exchange, proxy));
    proxy.start();
    String url =
        account
            .sandbox
            .jdbcUrl()
            .replace(":" + account.sandbox.port(), ":" + proxy.getAddress().getPort());
    Credential token = Credential.accessToken(Secret.of(reader.accessToken()));
    try (SnowflakeSession session =
        new SnowflakeSession(
            new SnowflakeLogin(url, reader.user(), token, null, null, Map.of()), "test")) {
      assertThatThrownBy(() -> session.rows("SELECT 'customer data' AS QUERY_TEXT"))
          .hasMessageContaining("cut short")
          .hasMessageNotContaining("customer data");
    } finally {
      proxy.stop(0);
    }
  }

  /** As for a slow statement, the driver is told to come back for the result. */
  private void relayCuttingResults(HttpExchange exchange, HttpServer proxy) throws IOException {
    URI target =
        URI.create("http://127.0.0.1:" + account.sandbox.port() + exchange.getRequestURI());
    URLConnection sandbox = target.toURL().openConnection();
    for (String name : List.of("Authorization", "Content-Encoding")) {
      sandbox.setRequestProperty(name, exchange.getRequestHeaders().getFirst(name));
    }
    sandbox.setDoOutput(true);
    exchange.getRequestBody().transferTo(sandbox.getOutputStream());
    String answer = new String(sandbox.getInputStream().readAllBytes(), UTF_8);
    if (target.getPath().startsWith("/queries")) {
      proxy.createContext(
          "/result", later -> reply(later, answer.substring(0, answer.length() - 1)));
      reply(
          exchange,
          "{\"success\":true,\"code\":\"333333\",\"data\":{\"getResultUrl\":\"/result\"}}");
    } else {
      reply(exchange, answer);
    }
  }

  private static void reply(HttpExchange exchange, String body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write(body.getBytes(UTF_8));
    }
  }

  @Test
  void aKeyThatIsNotOneIsRefusedWithoutBeingQuoted() {
    Credential keys = Credential.keyPair(Secret.of("not-a-key"), Secret.of("open sesame"));
    try (SnowflakeSession session = session(keys)) {
      assertThatThrownBy(session::now)
          .isInstanceOf(SnowflakeException.class)
          .hasMessageNotContainingAny("not-a-key", "open sesame");
    }
  }

  @Test
  void settingsPrintNoSecretAndPassDriverPropertiesThrough() throws Exception {
    SnowflakeLogin signIn =
        new SnowflakeLogin(
            "jdbc:snowflake://127.0.0.1:1/?proxyPassword=hunter1",
            "ANA",
            Credential.accessToken(Secret.of("hunter2")),
            null,
            null,
            Map.of(
                "proxyPassword",
                Secret.of("hunter3"),
                "LOGINTIMEOUT",
                Secret.of("5"),
                "timezone",
                Secret.of("Asia/Tokyo")));

    assertThat(signIn + " " + signIn.credential()).contains("ANA").doesNotContain("hunter");
    assertThat(signIn.properties("snowfence:test"))
        .containsEntry("proxyPassword", "hunter3")
        .containsEntry("loginTimeout", "5")
        .containsEntry("disablePlatformDetection", "true")
        .containsEntry("CLIENT_TELEMETRY_ENABLED", "false")
        .doesNotContainValue("Asia/Tokyo");
  }
}
