package dev.snowfence.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.BaseEncoding;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.sandbox.Identity;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.account.SimulatedAccount;
import dev.snowfence.sandbox.views.SimulatedView;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import dev.snowfence.service.broker.EmbeddedBroker;
import dev.snowfence.service.broker.SharedBroker;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Every secret, piece of query text and e-mail address here has the word canary in it. */
@ExtendWith(SharedBroker.class)
@Timeout(180)
@Tag("slow")
class PrivacyTest {
  private static final String TEXT =
      """
      select 'canary' from canary.patients /* canary = 1 */
      /* {"team": "canary@example.com", "note": "canary"} */ /*owner='canary%%40example.com'*/
      -- {"email":"canary@example.com","url":"https://modeanalytics.com/s/reports/%s/runs/1?by=canary"}""";
  private static final String PASSWORD = "a canary's password";

  private final Instant now = Instant.now();
  private final List<String> alerts = new CopyOnWriteArrayList<>();
  private HttpServer receiver;

  @TempDir Path folder;

  @BeforeEach
  void listen() throws IOException {
    receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    receiver.createContext("/", this::refuseQuotingTheUrl);
    receiver.start();
  }

  @AfterEach
  void stopListening() {
    receiver.stop(0);
  }

  @Test
  void noSecretQueryTextOrAddressReachesATopicLogMetricOrAlert(KafkaCluster cluster)
      throws Exception {
    try (Sandbox sandbox = Sandbox.start(InstantSource.system())) {
      Identity reader = startARunaway(sandbox);
      Terminal user = Terminal.on(cluster, folder, configuration(sandbox, reader));

      Terminal.Result imported = user.run("import", twoQuietWeeks(), "--account", "prod");
      String metrics = runUntilLogged(user, "Unreadable rows", "Cannot sign in", "HTTP 400");
      String log = Files.readString(folder.resolve("log"));
      String topics = rawTopics(cluster);

      assertThat(imported.err()).contains("EXECUTION_TIME is text", "quote is never closed");
      assertThat(topics).contains("mode/usual", "mode/runaway", "Unreadable rows", "Cannot sign");
      assertThat(metrics).contains("snowfence_rejected_rows_total");
      assertThat(alerts.toString()).contains("mode/runaway");
      // The driver's own log quotes any answer that it cannot parse.
      assertThat(log).doesNotContain("net.snowflake", "SessionUtil");
      for (Object seen : List.of(imported, topics, log, metrics, alerts)) {
        assertThat(seen.toString())
            .doesNotContainIgnoringCase("canary")
            .doesNotContain(reader.accessToken());
      }
    }
  }

  /** It also leaves a row in the view that the poller must reject. */
  private Identity startARunaway(Sandbox sandbox) {
    Instant hourAgo = now.minus(Duration.ofHours(1));
    sandbox.createWarehouse("BI", WarehouseSize.X4LARGE);
    sandbox.submit(
        hourAgo, SubmittedStatement.on("BI", Duration.ofHours(6)).text(TEXT.formatted("runaway")));
    sandbox.put(
        SimulatedView.QUERY_HISTORY,
        hourAgo,
        Map.of("QUERY_ID", "bad", "QUERY_TEXT", TEXT, "START_TIME", now, "END_TIME", hourAgo));
    return sandbox.createReader();
  }

  private String configuration(Sandbox sandbox, Identity reader) throws IOException {
    Files.writeString(folder.resolve("token"), reader.accessToken());
    Files.writeString(folder.resolve("secret"), PASSWORD);
    Files.writeString(
        folder.resolve("url"),
        "http://127.0.0.1:%d/canary".formatted(receiver.getAddress().getPort()));
    String login =
        "user: %s, warehouse: %s, driver: {ssl: off, account: %s}"
            .formatted(reader.user(), reader.warehouse(), SimulatedAccount.NAME);
    return """
        polling: {backfill_days: 1}
        web: {password: {file: secret}}
        alerts: {receivers: {team: {type: slack, url: {file: url}}}}
        accounts:
          - {name: prod, url: 'jdbc:snowflake://127.0.0.1:%1$d', %2$s, token: {file: token}}
          - {name: locked, url: 'jdbc:snowflake://localhost:%1$d', %2$s, token: {file: secret}}
        """
        .formatted(sandbox.port(), login);
  }

  /** They end in a row with its text in the wrong column, and one that breaks off. */
  private Path twoQuietWeeks() throws IOException {
    Path exports = Files.createDirectory(folder.resolve("exports"));
    String text = '"' + TEXT.formatted("usual").replace("\"", "\"\"") + '"';
    List<String> queries = new ArrayList<>();
    List<String> meter = new ArrayList<>();
    queries.add("QUERY_ID,WAREHOUSE_NAME,WAREHOUSE_SIZE,END_TIME,EXECUTION_TIME,QUERY_TEXT");
    meter.add("WAREHOUSE_NAME,START_TIME,CREDITS_USED_COMPUTE");
    for (int day = 14; day > 0; day--) {
      Instant hour = now.truncatedTo(ChronoUnit.HOURS).minus(day, ChronoUnit.DAYS);
      queries.add("q%d,BI,4X-Large,%s,20000,%s".formatted(day, hour.plusSeconds(60), text));
      meter.add("BI,%s,2".formatted(hour));
    }
    queries.add("shifted,BI,Small,%s,%s,5".formatted(now, text));
    queries.add("cut,BI,Small,%s,5,\"select 'canary".formatted(now));
    Files.write(exports.resolve("queries.csv"), queries);
    Files.write(exports.resolve("meter.csv"), meter);
    return exports;
  }

  /** Runs every role, and returns the metrics as they are at the end. */
  private String runUntilLogged(Terminal user, String... news) throws Exception {
    Path log = folder.resolve("log");
    int port = EmbeddedBroker.freePort(0);
    Process service = user.start(log, "run", "--port", port, "--verbose");
    try {
      while (!Arrays.stream(news).allMatch(Files.readString(log)::contains)) {
        assertThat(service.isAlive()).as(Files.readString(log)).isTrue();
        Thread.sleep(50);
      }
      return metrics(port);
    } catch (InterruptedException e) {
      throw new AssertionError(Files.readString(log), e);
    } finally {
      service.destroyForcibly().onExit().join();
    }
  }

  private static String metrics(int port) throws IOException {
    URLConnection request =
        URI.create("http://127.0.0.1:" + port + "/metrics").toURL().openConnection();
    String login = BaseEncoding.base64().encode(("snowfence:" + PASSWORD).getBytes(UTF_8));
    request.setRequestProperty("Authorization", "Basic " + login);
    try (InputStream answer = request.getInputStream()) {
      return new String(answer.readAllBytes(), UTF_8);
    }
  }

  private void refuseQuotingTheUrl(HttpExchange exchange) throws IOException {
    try (exchange) {
      alerts.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      exchange.sendResponseHeaders(400, 0);
      exchange.getResponseBody().write(("No " + exchange.getRequestURI()).getBytes(UTF_8));
    }
  }

  /** The stores' changelogs are among them. */
  private static String rawTopics(KafkaCluster cluster) throws Exception {
    StringBuilder bytes = new StringBuilder();
    try (Admin admin = cluster.admin();
        Consumer<String, byte[]> consumer = cluster.consumer(Map.of("fetch.max.wait.ms", 20))) {
      List<TopicPartition> partitions =
          admin.listTopics().names().get().stream()
              .filter(topic -> topic.startsWith(cluster.prefix()))
              .flatMap(topic -> consumer.partitionsFor(topic).stream())
              .map(part -> new TopicPartition(part.topic(), part.partition()))
              .toList();
      assertThat(partitions).anyMatch(part -> part.topic().endsWith("-changelog"));
      consumer.assign(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      while (partitions.stream().anyMatch(part -> consumer.position(part) < ends.get(part))) {
        for (var record : consumer.poll(Duration.ofMillis(20))) {
          bytes.append(record.key());
          Stream.ofNullable(record.value())
              .forEach(value -> bytes.append(new String(value, ISO_8859_1)));
          record.headers().forEach(header -> bytes.append(new String(header.value(), ISO_8859_1)));
        }
      }
    }
    return bytes.toString();
  }
}
