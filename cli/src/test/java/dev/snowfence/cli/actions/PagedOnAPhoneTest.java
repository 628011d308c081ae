package dev.snowfence.cli.actions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Closer;
import com.sun.net.httpserver.HttpServer;
import dev.snowfence.cli.Terminal;
import dev.snowfence.cli.sandbox.SandboxSetup;
import dev.snowfence.events.ActionRequest;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.reporting.http.TestProvider;
import dev.snowfence.reporting.web.Chromium;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.scenario.Scenario;
import dev.snowfence.service.broker.SharedBroker;
import dev.snowfence.service.metrics.HttpProcess;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.chrome.ChromeDriver;

/** The service, a second dashboard, a TLS proxy for both, an OpenID provider and a browser. */
@Tag("programs")
@Tag("slow")
@ExtendWith(SharedBroker.class)
@Timeout(600)
class PagedOnAPhoneTest {
  private static final String WAREHOUSE = "ADHOC_4XL";
  private static final String DANA = "dana@example.com";
  private static final String CONFIGURATION =
      """
      polling: {backfill_days: 9}
      alerts: {receivers: {team: {type: slack, url: {file: slack}}}}
      web:
        password: {file: secret}
        public_url: %s
        sign_in:
          issuer: %s
          client_id: snowfence
          client_secret: {file: secret}
          cookie_secret: {file: secret}
          operators: {groups: [on-call]}
      """;

  @TempDir Path folder;
  private final Closer closer = Closer.create();
  private final BlockingQueue<String> messages = new LinkedBlockingQueue<>();
  private volatile Duration behind = Duration.ofMinutes(20);
  private KafkaCluster cluster;
  private Sandbox sandbox;
  private TestProvider provider;
  private Terminal terminal;
  private ChromeDriver phone;

  @BeforeEach
  void aQueryHasRunAwayOnAWarehouseArmedForApproval(KafkaCluster cluster) throws Exception {
    this.cluster = cluster;
    sandbox = Sandbox.start(() -> Instant.now().minus(behind));
    closer.register(sandbox::close);
    provider = TestProvider.start();
    closer.register(provider::close);
    Path written = folder.resolve("sandbox.yaml");
    SandboxSetup.prepare(sandbox, Scenario.RUNAWAY, written, Path.of("data"));
    behind = Duration.ZERO;
    String accounts =
        Files.readString(written)
            .replaceFirst("(?m)^data_dir:.*", "")
            .replace("mode: dry_run", "mode: approval");
    Files.writeString(folder.resolve("secret"), TestProvider.SECRET);
    Files.writeString(folder.resolve("slack"), "http://127.0.0.1:" + slack() + "/");
    terminal =
        Terminal.on(
            cluster,
            folder,
            accounts + CONFIGURATION.formatted(provider.publicUrl, provider.issuer));
    run("service.log", "run", "--port", "0");
    run("web.log", "run", "--port", "0", "--only", "web");
    phone = Chromium.start();
    closer.register(phone::quit);
    Chromium.asPhone(phone);
    phone.executeCdpCommand("Security.setIgnoreCertificateErrors", Map.of("ignore", true));
  }

  @AfterEach
  void stop() throws IOException {
    closer.close();
  }

  @Test
  void aRunawayIsFollowedFromItsPageToItsEnd() throws Exception {
    String page = message("Waits for approval");
    Matcher link = Pattern.compile(provider.publicUrl + "/incidents/(\\w+)").matcher(page);
    assertThat(link.find()).as(page).isTrue();

    phone.get(link.group());
    phone.findElement(By.name("login")).sendKeys("dana", Keys.ENTER);
    phone.findElement(By.tagName("main"));
    assertThat(phone.getCurrentUrl()).isEqualTo(link.group());
    tap("Approve");
    assertThat(shown()).contains("A cancel cannot be undone", DANA);
    assertThat(isRunningAway()).isTrue();
    assertThat(confirm()).contains("Done", "Cancelled 1 of 1");

    assertThat(isRunningAway()).isFalse();
    assertThat(message("Cancelled queries on " + WAREHOUSE))
        .contains(DANA + " (verified)", "cannot be undone");
    phone.navigate().refresh();
    assertThat(shown()).contains("nothing was done again");
    tap("Go to the incident");
    reloadUntil("Cancelled queries on " + WAREHOUSE);
    assertThat(shown()).contains("A cancel cannot be undone").doesNotContain("Undo");
    assertThat(terminal.report("actions").get(0))
        .containsEntry("outcome", "done")
        .containsEntry("asked_by", DANA)
        .containsEntry("verified", "yes");

    aHoldIsApprovedAndUndone(link.group(1));
    theIncidentIsSilencedAndExpected();
    actionsAreStoppedAndResumed();

    List<ActionRequest> requests = new ArrayList<>();
    cluster.readAll(Topics.REQUESTS, TopicReader.values(requests::add));
    assertThat(requests)
        .allMatch(request -> request.getVerified() && request.getAskedBy().equals(DANA))
        .extracting(request -> request.getAction().name())
        .containsExactly("APPROVE", "APPROVE", "UNDO", "STOP", "RESUME");
    tap("Sign out");
    assertThat(confirm()).contains("You are signed out");
    phone.get(link.group());
    assertThat(phone.getCurrentUrl()).startsWith(provider.issuer.toString());
  }

  /** Policy would ask for it only after many more minutes of waste, so the test does. */
  private void aHoldIsApprovedAndUndone(String incident) throws Exception {
    String id = incident + "-2";
    cluster.write(
        Topics.COMMANDS,
        id,
        RunningWarehouseFixture.hold(id)
            .setIncidentId(incident)
            .setAccount("sandbox")
            .setWarehouse(WAREHOUSE)
            .build());
    tap("Approve");
    assertThat(confirm()).contains("Done");
    assertThat(resumesItself()).isFalse();
    message(WAREHOUSE + " is held until");

    tap("Go to the incident");
    tap("Undo");
    phone.findElement(By.cssSelector("[value=waste]")).click();
    assertThat(confirm()).contains("Done").doesNotContain("Expectation");
    assertThat(resumesItself()).isTrue();
    tap("Go to the incident");
  }

  private void theIncidentIsSilencedAndExpected() throws Exception {
    tap("Silence");
    phone.findElement(By.cssSelector("[value=PT4H]")).click();
    phone.findElement(By.name("why")).sendKeys("Asking Zoë");
    assertThat(confirm()).contains("mutes pages and actions");
    assertThat(terminal.succeed("silence", "list", "--format", "csv"))
        .contains(DANA, "yes", "Asking Zoë");

    tap("Go to the incident");
    tap("Mark as expected");
    phone.findElement(By.name("why")).sendKeys("A planned load");
    assertThat(confirm()).contains("lets ANALYST_GROWTH spend");
    assertThat(terminal.succeed("expect", "list", "--format", "csv"))
        .contains(DANA, "yes", "A planned load");
  }

  private void actionsAreStoppedAndResumed() throws Exception {
    tap("Overview");
    tap("Stop all actions");
    phone.findElement(By.name("why")).sendKeys("Month-end close");
    assertThat(confirm()).contains("Actions are stopped");
    tap("Go to the overview");
    tap("Resume actions");
    assertThat(confirm()).contains("Actions are allowed again");
  }

  private int slack() throws IOException {
    HttpServer slack =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    slack.createContext(
        "/",
        exchange -> {
          try (exchange) {
            messages.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(200, -1);
          }
        });
    slack.start();
    closer.register(() -> slack.stop(0));
    return slack.getAddress().getPort();
  }

  private void run(String logName, Object... words) throws Exception {
    Path log = folder.resolve(logName);
    HttpProcess process = new HttpProcess(terminal.start(log, words), log);
    closer.register(process::close);
    provider.proxyTo(process.port());
  }

  /** The next one that says this. */
  private String message(String words) throws Exception {
    List<String> others = new ArrayList<>();
    for (String message;
        (message = messages.poll(90, TimeUnit.SECONDS)) != null;
        others.add(message)) {
      if (message.contains(words)) {
        return message;
      }
    }
    throw new AssertionError(
        "No '%s' in %s%n%s"
            .formatted(words, others, Files.readString(folder.resolve("service.log"))));
  }

  /** The database is a moment behind the topics, and a page refreshes only twice a minute. */
  private void reloadUntil(String words) throws Exception {
    Instant deadline = Instant.now().plusSeconds(30);
    while (!phone.getPageSource().contains(words)) {
      assertThat(Instant.now()).as("'%s' in: %s", words, phone.getPageSource()).isBefore(deadline);
      phone.navigate().refresh();
    }
  }

  private void tap(String link) throws Exception {
    reloadUntil(">" + link + "<");
    phone.findElement(By.linkText(link)).click();
  }

  private String confirm() throws Exception {
    shown();
    phone.findElement(By.cssSelector("form.act button")).click();
    phone.findElement(By.cssSelector("main:not(:has(form))"));
    return shown();
  }

  private String shown() {
    assertThat(phone.executeScript("return document.documentElement.scrollWidth")).isEqualTo(360L);
    return phone.findElement(By.tagName("main")).getText();
  }

  private boolean isRunningAway() {
    return sandbox.read(
        account ->
            account
                .live()
                .rows(Instant.now(), null, job -> job.duration().toHours() == 6, 1)
                .stream()
                .anyMatch(row -> "RUNNING".equals(row.get("EXECUTION_STATUS"))));
  }

  private boolean resumesItself() {
    return sandbox.read(account -> account.warehouse(WAREHOUSE).settings().autoResume());
  }
}
