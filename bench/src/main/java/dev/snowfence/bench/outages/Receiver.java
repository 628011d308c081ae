package dev.snowfence.bench.outages;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.snowfence.connectors.kafka.Answers;
import dev.snowfence.connectors.kafka.Cluster;
import dev.snowfence.events.Alert;
import dev.snowfence.events.AlertEvent;
import dev.snowfence.events.Finding;
import dev.snowfence.events.Severity;
import dev.snowfence.topics.Keys;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;

/** A webhook whose port is closed until it is started, and one alert for it. */
final class Receiver {
  private static final String SUMMARY = "Raised while the receiver was down";

  private final int port;
  private volatile boolean hasTheAlert;

  Receiver(int port) {
    this.port = port;
  }

  String section(Path configurationFolder) throws IOException {
    Files.writeString(configurationFolder.resolve("hook.url"), "http://127.0.0.1:" + port + "/");
    Files.writeString(configurationFolder.resolve("hook.key"), "test".repeat(8));
    return "alerts: {receivers: {hook: {type: webhook, url: {file: hook.url}, signing_key: {file: hook.key}}}}\n";
  }

  void raiseAlert(Cluster cluster) {
    String id = Keys.digest(SUMMARY);
    Instant now = Instant.now();
    Alert alert =
        Alert.newBuilder()
            .setSubjectId(id)
            .setEvent(AlertEvent.OPENED)
            .setSeverity(Severity.CRITICAL)
            .setAt(now)
            .setSummary(SUMMARY)
            .setFinding(new Finding(id, "budget", "drill", now, SUMMARY, Map.of()))
            .build();
    try (Producer<String, byte[]> producer = cluster.producer()) {
      Answers.await(producer.send(cluster.record(Topics.ALERTS, null, id, alert)));
    }
  }

  void start() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            if (new String(exchange.getRequestBody().readAllBytes(), UTF_8).contains(SUMMARY)) {
              hasTheAlert = true;
            }
            exchange.sendResponseHeaders(204, -1);
          }
        });
    server.start();
  }

  boolean hasTheAlert() {
    return hasTheAlert;
  }
}
