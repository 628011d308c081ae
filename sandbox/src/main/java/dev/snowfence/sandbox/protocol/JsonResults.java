package dev.snowfence.sandbox.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.parser.Token;
import dev.snowfence.sandbox.session.SimulatedSession;
import dev.snowfence.sandbox.sql.Interpreter;
import dev.snowfence.sandbox.views.ResultColumn;
import dev.snowfence.sandbox.views.StatementResult;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Results, errors and bound values as Snowflake's JSON carries them. */
final class JsonResults {
  static final ObjectMapper JSON = new ObjectMapper();

  private JsonResults() {}

  static ObjectNode success(JsonNode data) {
    return JSON.createObjectNode().put("success", true).set("data", data);
  }

  static ObjectNode failure(SqlError error) {
    ObjectNode reply =
        JSON.createObjectNode()
            .put("success", false)
            .put("code", error.code())
            .put("message", error.getMessage());
    reply.putObject("data").put("sqlState", error.state()).put("errorCode", error.code());
    return reply;
  }

  static ArrayNode parameters(SimulatedSession session) {
    ArrayNode parameters = JSON.createArrayNode();
    parameters.addObject().put("name", "AUTOCOMMIT").put("value", true);
    parameters.addObject().put("name", "CLIENT_TELEMETRY_ENABLED").put("value", false);
    // The driver cannot read a result in chunks without these.
    parameters.addObject().put("name", "CLIENT_PREFETCH_THREADS").put("value", 4);
    parameters.addObject().put("name", "CLIENT_RESULT_CHUNK_SIZE").put("value", 160);
    parameters.addObject().put("name", "TIMEZONE").put("value", session.zone().getId());
    parameters
        .addObject()
        .put("name", "TIMESTAMP_OUTPUT_FORMAT")
        .put("value", "YYYY-MM-DD HH24:MI:SS.FF3 TZHTZM");
    return parameters;
  }

  static ObjectNode answer(Interpreter.Answer answer, SimulatedSession session) {
    StatementResult result = answer.result();
    ObjectNode data =
        JSON.createObjectNode()
            .put("queryId", answer.queryId())
            .put("queryResultFormat", "json")
            .put("version", 1)
            .put("statementTypeId", statementType(result.kind()))
            .put("total", result.rows().size())
            .put("finalRoleName", session.role())
            .put("finalWarehouseName", session.warehouse().orElse(null))
            .put("finalDatabaseName", session.database().orElse(null));
    data.set("parameters", parameters(session));
    ArrayNode types = data.putArray("rowtype");
    for (ResultColumn column : result.columns()) {
      types
          .addObject()
          .put("name", column.name())
          .put("type", column.type().name().toLowerCase(Locale.ROOT))
          .put("precision", column.type() == ResultColumn.Type.FIXED ? 38 : 0)
          .put("scale", column.scale())
          .put("nullable", true);
    }
    ArrayNode rows = data.putArray("rowset");
    for (List<@Nullable Object> row : result.rows()) {
      ArrayNode cells = rows.addArray();
      for (ResultColumn column : result.columns()) {
        Object value = row.get(cells.size());
        cells.add(value == null ? null : cell(column, value));
      }
    }
    return success(data);
  }

  private static int statementType(StatementResult.Kind kind) {
    return switch (kind) {
      case SELECT -> 0x1000;
      case DML -> 0x3400; // A MERGE. The driver reads all four kinds alike.
      case ALTER_SESSION -> 0x4100;
      case USE -> 0x4300;
      case SHOW -> 0x4400;
      case DDL -> 0x6000;
    };
  }

  private static String cell(ResultColumn column, Object value) {
    return switch (column.type()) {
      case TEXT, REAL -> value.toString();
      case FIXED ->
          new BigDecimal(value.toString())
              .setScale(column.scale(), RoundingMode.HALF_UP)
              .toPlainString();
      case BOOLEAN -> (Boolean) value ? "1" : "0";
      case DATE -> String.valueOf(((LocalDate) value).toEpochDay());
      case TIMESTAMP_LTZ -> seconds((Instant) value);
      case TIMESTAMP_NTZ -> seconds(((LocalDateTime) value).toInstant(ZoneOffset.UTC));
    };
  }

  private static String seconds(Instant time) {
    return BigDecimal.valueOf(time.getNano(), 9)
        .add(BigDecimal.valueOf(time.getEpochSecond()))
        .toPlainString();
  }

  static List<Token> binds(JsonNode bindings) {
    return IntStream.rangeClosed(1, bindings.size())
        .mapToObj(number -> bind(bindings.path(String.valueOf(number))))
        .toList();
  }

  private static Token bind(JsonNode binding) {
    if (!binding.hasNonNull("value")) {
      return new Token(Token.Kind.WORD, "NULL");
    }
    String value = binding.path("value").asText();
    String type = binding.path("type").asText();
    return switch (type) {
      case "TEXT" -> new Token(Token.Kind.STRING, value);
      case "FIXED", "REAL" -> new Token(Token.Kind.NUMBER, new BigDecimal(value).toString());
      case "BOOLEAN" -> new Token(Token.Kind.WORD, Boolean.parseBoolean(value) ? "TRUE" : "FALSE");
      case "DATE" ->
          new Token(
              Token.Kind.STRING,
              LocalDate.ofInstant(Instant.ofEpochMilli(Long.parseLong(value)), ZoneOffset.UTC)
                  .toString());
      case "TIMESTAMP_LTZ", "TIMESTAMP_TZ" ->
          new Token(Token.Kind.TIMESTAMP, instant(value).toString());
      case "TIMESTAMP_NTZ" ->
          new Token(Token.Kind.TIMESTAMP, instant(value).toString().replace("Z", ""));
      default -> throw SqlError.syntax("the sandbox cannot bind a value of type " + type);
    };
  }

  /** Epoch nanoseconds, which an offset may follow. */
  private static Instant instant(String value) {
    BigInteger[] parts =
        new BigInteger(value.replaceFirst(" .*", "")).divideAndRemainder(BigInteger.TEN.pow(9));
    return Instant.ofEpochSecond(parts[0].longValueExact(), parts[1].longValueExact());
  }
}
