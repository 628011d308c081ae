package dev.snowfence.sandbox.sql;

import dev.snowfence.sandbox.parser.Token;
import dev.snowfence.sandbox.session.SimulatedSession;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Snowflake's scalar functions and literals, written in the engine's SQL. */
final class FunctionTranslator {
  /** Names that Snowflake allows and the engine reserves. */
  private static final Set<String> RESERVED =
      Set.of("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND", "KEY", "VALUE", "USER");

  private static final String EPOCH = "TIMESTAMP WITH TIME ZONE '1970-01-01 00:00:00Z'";

  private FunctionTranslator() {}

  static String write(Token token) {
    return switch (token.kind()) {
      case WORD -> RESERVED.contains(token.text()) ? '"' + token.text() + '"' : token.text();
      case QUOTED -> quote(token.text());
      case STRING -> string(token.text());
      case NUMBER -> token.text();
      case TIMESTAMP ->
          "CAST(%s AS %s)"
              .formatted(
                  string(token.text()),
                  token.text().endsWith("Z") ? "TIMESTAMP_LTZ" : "TIMESTAMP_NTZ");
      case SYMBOL ->
          token.is("/") ? "* 1.000000 /" : token.text(); // Snowflake never divides as integers.
    };
  }

  static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  static String string(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /** The value of a function that describes the session, with or without parentheses. */
  static Optional<String> context(String function, SimulatedSession session) {
    String now =
        write(new Token(Token.Kind.TIMESTAMP, session.account().timeline().now().toString()));
    return Optional.ofNullable(
        switch (function) {
          case "CURRENT_TIMESTAMP", "LOCALTIMESTAMP", "GETDATE", "SYSTIMESTAMP" -> now;
          case "SYSDATE" -> now.replace("Z' AS TIMESTAMP_LTZ", "' AS TIMESTAMP_NTZ");
          case "CURRENT_DATE" -> "CAST(" + now + " AS DATE)";
          case "CURRENT_USER" -> string(session.user());
          case "CURRENT_ROLE" -> string(session.role());
          case "CURRENT_WAREHOUSE" ->
              session.warehouse().map(FunctionTranslator::string).orElse("NULL");
          case "CURRENT_DATABASE" ->
              session.database().map(FunctionTranslator::string).orElse("NULL");
          case "CURRENT_ACCOUNT", "CURRENT_ACCOUNT_NAME" -> string(session.account().name());
          case "CURRENT_ORGANIZATION_NAME" -> string(session.account().organization());
          case "SYSTEM$ALLOWLIST" -> string("[{\"type\":\"STAGE\",\"host\":\"127.0.0.1\"}]");
          case "CURRENT_REGION" -> string("AWS_US_WEST_2");
          case "CURRENT_VERSION" -> string("10.0.0");
          default -> null;
        });
  }

  /** A call whose arguments are already translated. The engine has most functions itself. */
  static String call(String function, List<String> arguments) {
    Object[] values = arguments.toArray();
    return switch (function + "/" + arguments.size()) {
      case "IFF/3" -> "CASE WHEN %s THEN %s ELSE %s END".formatted(values);
      case "RANDSTR/2" ->
          "LEFT(REPEAT(RAWTOHEX(SECURE_RAND(16)), %1$s / 32 + 1), %1$s)".formatted(values);
      case "GET/2" -> field(arguments.get(0), arguments.get(1));
      case "ZEROIFNULL/1" -> "COALESCE(%s, 0)".formatted(values);
      case "COUNT_IF/1" -> "COUNT(CASE WHEN %s THEN 1 END)".formatted(values);
      case "CONTAINS/2" -> "(INSTR(%s, %s) > 0)".formatted(values);
      case "STARTSWITH/2" -> "(INSTR(%s, %s) = 1)".formatted(values);
      case "TO_VARCHAR/1", "TO_CHAR/1", "PARSE_JSON/1", "COLLATE/2" ->
          "CAST(%s AS VARCHAR)".formatted(values[0]);
      case "ST_ASEWKB/1" -> "CAST(%s AS VARBINARY)".formatted(values);
      case "HASH_AGG/1", "HASH_AGG/2" ->
          "COALESCE(SUM(ORA_HASH(CAST(ROW(%s) AS VARCHAR))), 0)"
              .formatted(String.join(", ", arguments));
      case "TO_DATE/1", "DATE/1" -> "CAST(%s AS DATE)".formatted(values);
      case "TO_TIMESTAMP_LTZ/1", "TO_TIMESTAMP_TZ/1" ->
          arguments.get(0).matches("[-\\d .]+")
              ? call("TO_TIMESTAMP_LTZ", List.of(arguments.get(0), "0"))
              : "CAST(%s AS TIMESTAMP_LTZ)".formatted(values);
      case "TO_TIMESTAMP_LTZ/2" ->
          "DATEADD(NANOSECOND, CAST((%s) * CAST(POWER(10, 9 - %s) AS BIGINT) AS BIGINT), %s)"
              .formatted(values[0], values[1], EPOCH);
      case "DATEADD/3", "TIMESTAMPADD/3", "TIMEADD/3" ->
          "DATEADD(%s, %s, %s)".formatted(unit(arguments.get(0)), values[1], values[2]);
      case "DATEDIFF/3", "TIMESTAMPDIFF/3", "TIMEDIFF/3" ->
          "DATEDIFF(%s, %s, %s)"
              .formatted(unit(arguments.get(0)), local(values[1]), local(values[2]));
      case "DATE_TRUNC/2" ->
          "DATE_TRUNC(%s, %s)".formatted(unit(arguments.get(0)), local(values[1]));
      case "DATE_PART/2" -> part(unit(arguments.get(0)), values[1]);
      case "YEAR/1", "MONTH/1", "DAY/1", "HOUR/1", "MINUTE/1", "SECOND/1" ->
          part(function, values[0]);
      default -> function + "(" + String.join(", ", arguments) + ")";
    };
  }

  /** A JSON object's field as text, without its quotes and escapes. */
  private static String field(String object, String name) {
    return "REGEXP_REPLACE(CAST((%s FORMAT JSON).%s AS VARCHAR), '^\"|\"$|\\\\(.)', '$1')"
        .formatted(object, name.replace('\'', '"'));
  }

  private static String part(String unit, Object time) {
    return unit.startsWith("EPOCH_")
        ? "DATEDIFF(%s, %s, (%s) AT TIME ZONE 'UTC')"
            .formatted(unit.substring("EPOCH_".length()), EPOCH, time)
        : "EXTRACT(%s FROM %s)".formatted(unit, unit.startsWith("TIMEZONE_") ? time : local(time));
  }

  /** Calendar arithmetic follows the session's time zone. */
  private static String local(Object time) {
    return "(CAST(%s AS TIMESTAMP_LTZ) AT LOCAL)".formatted(time);
  }

  /** A unit may be bare or quoted, and singular or plural. */
  private static String unit(String written) {
    return written.toUpperCase(Locale.ROOT).replaceAll("[^A-Z_]", "").replaceFirst("S$", "");
  }

  /** Reads the constant of {@code INTERVAL '3 hours'}. */
  static String interval(String constant) {
    return "INTERVAL " + string(constant.replaceAll("[^-\\d]", "")) + " " + unit(constant);
  }
}
