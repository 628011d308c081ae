package dev.snowfence.connectors.notifier;

import static dev.snowfence.events.AlertEvent.ESCALATED;
import static dev.snowfence.events.AlertEvent.OPENED;
import static dev.snowfence.events.AlertEvent.RESOLVED;
import static dev.snowfence.events.AlertEvent.UPDATED;
import static dev.snowfence.events.Severity.CRITICAL;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.snowfence.connectors.notifier.FakeReceiver.Reply;
import dev.snowfence.connectors.receivers.Alertmanager;
import dev.snowfence.credits.Credits;
import dev.snowfence.secrets.Secret;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Against Debian's prometheus-alertmanager, which passes its notifications on to a webhook. */
@Tag("programs")
@Timeout(60)
class RealAlertmanagerTest extends NotifierFixture {
  private Process alertmanager;
  private String address;

  @BeforeEach
  void startAlertmanager(@TempDir Path folder) throws Exception {
    webhook.misbehave(post -> new Reply(200, ""));
    String yaml =
        """
        route: {receiver: test, group_by: [id], group_wait: 0s, group_interval: 200ms}
        receivers:
          - name: test
            webhook_configs: [{url: "%s", send_resolved: true}]
        """
            .formatted(webhook.address());
    try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      address = "127.0.0.1:" + free.getLocalPort();
    }
    Path output = folder.resolve("log");
    alertmanager =
        new ProcessBuilder(
                "prometheus-alertmanager",
                "--config.file=" + Files.writeString(folder.resolve("alertmanager.yml"), yaml),
                "--storage.path=" + folder,
                "--web.listen-address=" + address,
                "--cluster.listen-address=")
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    await(() -> Files.readString(output).contains("Listening") || !alertmanager.isAlive());
    assertThat(alertmanager.isAlive()).as(Files.readString(output)).isTrue();
  }

  @AfterEach
  void stopAlertmanager() throws InterruptedException {
    if (alertmanager != null) {
      alertmanager.destroyForcibly().waitFor();
    }
  }

  @Test
  void anIncidentFiresEscalatesAndResolves() throws Exception {
    // Alertmanager keeps the real time, which the test's clock must not pass.
    now = Instant.now().truncatedTo(ChronoUnit.SECONDS).minusSeconds(120);
    start(
        new RoutedReceiver(
            "am", new Alertmanager(Secret.of("http://" + address)), List.of(), false));

    alert(OPENED, incident("i").setCulprit("<!channel>"));
    assertThat(firing("/labels/severity")).containsExactly("warning");
    assertThat(firing("/labels/culprit")).containsExactly("‹!channel›");
    assertThat(firing("/labels/_2nd_owner")).containsExactly("ana");
    await(() -> webhook.taken("/status").contains("firing"));

    alert(UPDATED, incident("i").setObservedNanocredits(99 * Credits.ONE));
    pass("1m");
    assertThat(firing("/annotations/observed")).containsExactly("99 credits");

    alert(ESCALATED, incident("i").setSeverity(CRITICAL));
    assertThat(firing("/labels/severity")).containsExactly("critical");
    await(() -> webhook.last().findValuesAsText("severity").contains("critical"));

    alert(RESOLVED, incident("i").setSeverity(CRITICAL));
    assertThat(firing("/labels/severity")).isEmpty();
    await(() -> webhook.last().get("status").asText().equals("resolved"));
    assertThat(outcomes())
        .containsExactly("OPENED DELIVERED", "ESCALATED DELIVERED", "RESOLVED DELIVERED");
  }

  @Test
  void anIncidentGoesOnFiringAfterSnowfenceHasDied() throws Exception {
    now = Instant.now().truncatedTo(ChronoUnit.SECONDS).minus(Duration.ofDays(20));
    RoutedReceiver destination =
        new RoutedReceiver(
            "am", new Alertmanager(Secret.of("http://" + address)), List.of(), false);
    start(destination);
    alert(OPENED, incident("i"));
    stop();

    assertThat(firing("/labels/id")).containsExactly("i");

    now = Instant.now().minusSeconds(120);
    publish(RESOLVED, incident("i"));
    start(destination);
    assertThat(firing("/labels/id")).isEmpty();
  }

  private List<String> firing(String pointer) throws IOException {
    try (var alerts = URI.create("http://" + address + "/api/v2/alerts").toURL().openStream()) {
      return new ObjectMapper()
          .readTree(alerts)
          .valueStream()
          .map(alert -> alert.at(pointer).asText())
          .toList();
    }
  }

  private static void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(20);
    }
  }
}
