package dev.snowfence.reporting.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.snowfence.secrets.Secret;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;

/** Node's oidc-provider, and a TLS proxy for dashboards. Its people are in provider.js. */
public final class TestProvider implements AutoCloseable {
  public static final String SECRET = "a secret of more than 32 characters";
  private static final Path FOLDER = Path.of("../reporting/src/test/node");

  public final URI issuer;
  public final URI publicUrl;
  private final Process node;
  private final BufferedReader output;

  public static TestProvider start() {
    try {
      Path folder = Files.createTempDirectory("snowfence-provider");
      try {
        return new TestProvider(folder);
      } finally {
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The folder holds the proxy's key until Node has read it. */
  private TestProvider(Path folder) throws IOException, InterruptedException {
    assertThat(FOLDER.resolve("node_modules")).as("run npm install in " + FOLDER).exists();
    String keys = folder.resolve("proxy.p12").toString();
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    Process making =
        new ProcessBuilder(
                keytool,
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=localhost",
                "-keystore",
                keys,
                "-storepass",
                SECRET)
            .start();
    assertThat(making.waitFor()).isZero();
    node =
        new ProcessBuilder("node", FOLDER.resolve("provider.js").toString(), keys, SECRET)
            .redirectError(Redirect.INHERIT)
            .start();
    output = node.inputReader(UTF_8);
    List<String> addresses = Splitter.on(' ').splitToList(output.readLine());
    issuer = URI.create(addresses.get(0));
    publicUrl = URI.create(addresses.get(1));
  }

  /** Puts one more dashboard behind the proxy. */
  public void proxyTo(int port) throws IOException {
    node.getOutputStream().write((port + "\n").getBytes(UTF_8));
    node.getOutputStream().flush();
    assertThat(output.readLine()).isEqualTo("added");
  }

  /** Everyone at example.com is a viewer. */
  public HttpAccess access(People operators, String cookieSecret, InstantSource clock) {
    SignInSettings settings =
        new SignInSettings(
            publicUrl,
            issuer,
            "snowfence",
            Secret.of(SECRET),
            Secret.of(cookieSecret),
            List.of("email", "profile"),
            "groups",
            new People(List.of("*@example.com"), List.of()),
            operators,
            Duration.ofHours(8));
    return new HttpAccess(
        HttpAccess.LOOPBACK, List.of(), SECRET, new OpenIdSignIn(settings, cookieSecret, clock));
  }

  @Override
  public void close() {
    node.destroy();
    node.onExit().join();
  }
}
