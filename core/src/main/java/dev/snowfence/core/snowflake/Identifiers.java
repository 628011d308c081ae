package dev.snowfence.core.snowflake;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Snowflake's rules for names. */
public final class Identifiers {
  /** A regular expression for one name as SQL writes it, with or without quotes. */
  public static final String NAME = "(?:[A-Za-z_][A-Za-z0-9_$]*+|\"(?:[^\"]++|\"\")++\")";

  /** The same for a database, a schema and a name in it. */
  public static final String FULL_NAME = "%1$s\\.%1$s\\.%1$s".formatted(NAME);

  private static final Pattern UNQUOTED = Pattern.compile("[A-Za-z_][A-Za-z0-9_$]*");
  private static final Pattern PART = Pattern.compile("(?:\"[^\"]*+\")++|[^.\"]++");

  private Identifiers() {}

  /** SQL that means exactly this name, whatever it holds. */
  public static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** The same for a name in parts, such as a table's. */
  public static String quote(List<String> path) {
    return path.stream().map(Identifiers::quote).collect(joining("."));
  }

  /** Like {@link #quote(List)}, but for people: with quotes only where they are needed. */
  public static String write(List<String> path) {
    return path.stream()
        .map(
            part ->
                UNQUOTED.matcher(part).matches() && resolve(part).equals(part) ? part : quote(part))
        .collect(joining("."));
  }

  /** SQL for exactly this text. */
  public static String literal(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }

  /** The parts of a dotted name, each as {@link #resolve} gives it. */
  public static List<String> path(String written) {
    return PART.matcher(written)
        .results()
        .map(MatchResult::group)
        .map(Identifiers::resolve)
        .toList();
  }

  /** The name that a user means: {@code etl} is ETL, and {@code "etl"} is etl. */
  public static String resolve(String written) {
    if (written.length() >= 2 && written.startsWith("\"") && written.endsWith("\"")) {
      return written.substring(1, written.length() - 1).replace("\"\"", "\"");
    }
    return UNQUOTED.matcher(written).matches() ? Ascii.toUpperCase(written) : written;
  }
}
