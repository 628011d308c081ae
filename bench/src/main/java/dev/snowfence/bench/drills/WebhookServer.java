package dev.snowfence.bench.drills;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A receiver of alerts on loopback, which remembers what it took. */
public final class WebhookServer {
  public static final String SECTION =
      "alerts: {receivers: {hook: {type: webhook, url: {file: hook.url}, signing_key: {file: hook.key}}}}\n";
  public static final String FOUND = "finding.opened";
  static final String OPENED = "incident.opened";
  static final String RESOLVED = "incident.resolved";

  private static final ObjectMapper JSON = new ObjectMapper();

  /** The id is the delivery's, and so the same on each attempt. */
  record Notice(String id, String type, String warehouse) {}

  private final int port;
  private final List<Notice> taken = new CopyOnWriteArrayList<>();
  private volatile boolean ignoring;

  /** Its port is closed until it is started. */
  public WebhookServer(int port) {
    this.port = port;
  }

  /** Writes the files that {@link #SECTION} names. */
  public void writeSecrets(Path configurationFolder) throws IOException {
    Files.writeString(configurationFolder.resolve("hook.url"), "http://127.0.0.1:" + port + "/");
    Files.writeString(
        configurationFolder.resolve("hook.key"), Base64.getEncoder().encodeToString(new byte[32]));
  }

  public void start() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    server.createContext("/", this::receive);
    server.start();
  }

  /** The next page is neither answered nor remembered, so it is lost unless it is sent again. */
  void ignoreNextPage() {
    ignoring = true;
  }

  boolean hasIgnoredIt() {
    return !ignoring;
  }

  /** How many different messages of the type have come about the warehouse. */
  public long count(String type, String warehouse) {
    return taken.stream()
        .filter(notice -> notice.type.equals(type) && notice.warehouse.equals(warehouse))
        .distinct()
        .count();
  }

  private void receive(HttpExchange exchange) throws IOException {
    JsonNode body = JSON.readTree(exchange.getRequestBody());
    String type = body.path("type").asText();
    if (ignoring && type.equals(OPENED)) {
      ignoring = false;
      return;
    }
    try (exchange) {
      String id = exchange.getRequestHeaders().getFirst("webhook-id");
      taken.add(new Notice(id, type, body.at("/data/labels/warehouse").asText()));
      exchange.sendResponseHeaders(204, -1);
    }
  }
}
