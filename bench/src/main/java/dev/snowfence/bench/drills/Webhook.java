package dev.snowfence.bench.drills;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A receiver of alerts on loopback, which remembers what it took. */
final class Webhook {
  static final String OPENED = "incident.opened";
  static final String RESOLVED = "incident.resolved";

  private static final ObjectMapper JSON = new ObjectMapper();

  /** The id is the delivery's, and so the same on each attempt. */
  record Notice(String id, String type, String warehouse) {}

  private final HttpServer server;
  private final List<Notice> taken = new CopyOnWriteArrayList<>();
  private volatile boolean ignoring;

  Webhook() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::receive);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
  }

  /** The next page is neither answered nor remembered, so it is lost unless it is sent again. */
  void ignoreNextPage() {
    ignoring = true;
  }

  boolean hasIgnoredIt() {
    return !ignoring;
  }

  /** How many different messages of the type have come about the warehouse. */
  long count(String type, String warehouse) {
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
