package dev.snowfence.sandbox.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.account.SimulatedAccount;
import dev.snowfence.sandbox.sql.Interpreter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Snowflake's HTTP endpoints, on loopback. Statements run one at a time. */
public final class SnowflakeHttpServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SnowflakeHttpServer.class);

  static {
    // The JDK's server writes headers and body apart, which otherwise stalls each reply for 40 ms.
    System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
  }

  private final SimulatedAccount account;
  private final Logins logins;
  private final StatementRequests requests;
  private final HttpServer http;
  private final StageHost stage;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("sandbox-%d").setDaemon(true).build());
  private volatile Consumer<String> beforeStatement = sql -> {};

  public SnowflakeHttpServer(SimulatedAccount account, Interpreter interpreter, int port)
      throws IOException {
    this.account = account;
    this.logins = new Logins(account);
    this.http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    this.stage = new StageHost(http.getAddress().getPort());
    this.requests = new StatementRequests(interpreter, account.timeline(), stage);
    http.createContext("/", this::handle);
    http.createContext(StageHost.PATH, stage::serve);
    http.setExecutor(threads);
    http.start();
  }

  public int port() {
    return http.getAddress().getPort();
  }

  public Logins logins() {
    return logins;
  }

  public StatementRequests requests() {
    return requests;
  }

  public StageHost stage() {
    return stage;
  }

  public void beforeStatement(Consumer<String> hook) {
    beforeStatement = hook;
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode body = body(exchange);
      if (body.has("sequenceId")) {
        beforeStatement.accept(body.path("sqlText").asText());
      }
      Optional<ObjectNode> reply = reply(exchange, body);
      if (reply.isEmpty()) {
        exchange.sendResponseHeaders(503, -1);
        return;
      }
      byte[] json = JsonResults.JSON.writeValueAsBytes(reply.get());
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, json.length);
      exchange.getResponseBody().write(json);
    }
  }

  private Optional<ObjectNode> reply(HttpExchange exchange, JsonNode body) {
    synchronized (account) {
      try {
        account.timeline().catchUp();
        return route(exchange, body);
      } catch (SqlError error) {
        return Optional.of(JsonResults.failure(error));
      } catch (RuntimeException e) {
        LOG.error("The sandbox failed on {}", exchange.getRequestURI().getPath(), e);
        return Optional.of(JsonResults.failure(SqlError.internal(e.toString())));
      }
    }
  }

  private Optional<ObjectNode> route(HttpExchange exchange, JsonNode body) {
    Map<String, String> query = query(exchange);
    String authorization =
        requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), "");
    String token = authorization.replaceAll("Snowflake Token=|\"", "");
    String path = exchange.getRequestURI().getPath();
    ObjectNode done = JsonResults.success(JsonResults.JSON.createObjectNode());
    return switch (path) {
      case "/session/v1/login-request" -> Optional.of(logins.signIn(body.path("data"), query));
      case "/session/token-request" -> Optional.of(logins.renew(token));
      case "/queries/v1/query-request" ->
          requests.answer(logins.session(token), token + query.get("requestId"), body);
      case "/session/heartbeat", "/queries/v1/abort-request" -> {
        logins.session(token);
        yield Optional.of(done);
      }
      case "/session" -> {
        logins.signOut(token);
        yield Optional.of(done);
      }
      default -> throw SqlError.internal("The sandbox does not serve " + path);
    };
  }

  private static JsonNode body(HttpExchange exchange) throws IOException {
    boolean gzipped = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
    return JsonResults.JSON.readTree(
        gzipped ? new GZIPInputStream(exchange.getRequestBody()) : exchange.getRequestBody());
  }

  private static Map<String, String> query(HttpExchange exchange) {
    Map<String, String> raw =
        Splitter.on('&')
            .omitEmptyStrings()
            .withKeyValueSeparator('=')
            .split(requireNonNullElse(exchange.getRequestURI().getRawQuery(), ""));
    return Maps.transformValues(raw, value -> URLDecoder.decode(value, UTF_8));
  }

  @Override
  public void close() {
    http.stop(0);
    threads.shutdownNow();
  }
}
