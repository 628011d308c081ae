package dev.snowfence.sandbox.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.EvictingQueue;
import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.parser.Token;
import dev.snowfence.sandbox.session.SimulatedSession;
import dev.snowfence.sandbox.sql.Interpreter;
import dev.snowfence.sandbox.views.StatementResult;
import dev.snowfence.sandbox.warehouse.EventQueue;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;

/** Clients' statements: each runs once however often it is sent, is logged, and may be failed. */
public final class StatementRequests {
  private static final int LOG_LIMIT = 100_000;

  /** A statement as it was received. Bound timestamps are in ISO 8601. */
  public record Received(Instant at, String user, String tag, String sql, List<String> binds) {}

  private final Interpreter interpreter;
  private final EventQueue timeline;
  private final StageHost stage;
  private final Queue<Received> log = EvictingQueue.create(LOG_LIMIT);
  private final Cache<String, ObjectNode> replies =
      CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(32).build();
  private final Map<Long, SqlError> failures = new HashMap<>();
  private final Set<Long> lostReplies = new HashSet<>();
  private long count;

  StatementRequests(Interpreter interpreter, EventQueue timeline, StageHost stage) {
    this.stage = stage;
    this.interpreter = interpreter;
    this.timeline = timeline;
  }

  public List<Received> log() {
    return List.copyOf(log);
  }

  public void fail(int nthNext, SqlError error) {
    failures.put(count + nthNext, error);
  }

  public void loseReply(int nthNext) {
    lostReplies.add(count + nthNext);
  }

  /** Returns nothing if the reply is to be lost on its way. */
  Optional<ObjectNode> answer(SimulatedSession session, String requestId, JsonNode request) {
    if (request.path("describeOnly").asBoolean()) {
      // Describing a statement must not run it.
      return Optional.of(
          JsonResults.answer(
              new Interpreter.Answer(
                  "", new StatementResult(StatementResult.Kind.SELECT, List.of(), List.of())),
              session));
    }
    ObjectNode earlier = replies.getIfPresent(requestId);
    if (earlier != null) {
      return Optional.of(earlier);
    }
    ObjectNode reply = stage.split(run(session, request));
    replies.put(requestId, reply);
    return lostReplies.remove(count) ? Optional.empty() : Optional.of(reply);
  }

  private ObjectNode run(SimulatedSession session, JsonNode request) {
    String sql = request.path("sqlText").asText();
    String tag =
        request.path("parameters").path("QUERY_TAG").asText(session.parameter("QUERY_TAG"));
    List<Token> binds = JsonResults.binds(request.path("bindings"));
    log.add(
        new Received(
            timeline.now(), session.user(), tag, sql, binds.stream().map(Token::text).toList()));
    SqlError planned = failures.remove(++count);
    try {
      return planned != null
          ? JsonResults.failure(planned)
          : JsonResults.answer(interpreter.execute(session, sql, binds, tag), session);
    } catch (SqlError error) {
      return JsonResults.failure(error);
    }
  }
}
