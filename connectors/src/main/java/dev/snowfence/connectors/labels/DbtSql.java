package dev.snowfence.connectors.labels;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.snowfence.core.rows.QueryMetadata;
import dev.snowfence.core.snowflake.Identifiers;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the SQL that dbt generates shows, apart from its comments. */
final class DbtSql {
  /** Enough for {@code merge into X as DBT_INTERNAL_DEST using X__dbt_tmp}, and any create. */
  private static final int OPENING_WORDS = 10;

  private static final int TEST_CHARACTERS = 2_000;
  private static final Pattern NEXT_WORD =
      Pattern.compile("\\s*+(%1$s(?:\\.%1$s){0,2}+)".formatted(Identifiers.NAME));
  private static final Pattern TESTED = Pattern.compile("from\\s++(" + Identifiers.FULL_NAME + ")");
  private static final Pattern BUILD =
      Pattern.compile(
          "\\s*+(?:create\\s++or\\s++replace|(?:merge|insert)\\s++into|delete\\s++from)\\s",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern CREATE =
      Pattern.compile(
          "\\s*+create or replace\\s++(?:transient\\s++)?(?:table|view)\\s++"
              + Identifiers.FULL_NAME);
  private static final Pattern INTERNAL_NAME =
      Pattern.compile("\\w__dbt_(?:tmp|backup)|dbt_internal_dest", Pattern.CASE_INSENSITIVE);
  private static final String TEST_ENDING = ") dbt_internal_test";
  private static final Pattern DBT_LOGIN =
      Pattern.compile("(?<![a-z])dbt", Pattern.CASE_INSENSITIVE);

  private final QueryMetadata statement;
  private final String text;
  private final SqlComments lexed;

  DbtSql(QueryMetadata statement, SqlComments lexed) {
    this.statement = statement;
    this.lexed = lexed;
    text = Strings.nullToEmpty(statement.text());
  }

  /**
   * The name, in one to three parts, of the node's own table or its temporary one. Only the opening
   * words count, since later ones name what the node reads.
   */
  @Nullable List<String> builtTable(Predicate<String> isOwnName) {
    Matcher word = NEXT_WORD.matcher(text);
    int at = lexed.firstCode();
    for (int i = 0; i < OPENING_WORDS && word.region(at, text.length()).lookingAt(); i++) {
      String written = word.group(1);
      if (Ascii.equalsIgnoreCase(written, "select") || Ascii.equalsIgnoreCase(written, "with")) {
        return null;
      }
      List<String> path = written.contains(".") ? Identifiers.path(written) : List.of(written);
      String table = Ascii.toLowerCase(path.get(path.size() - 1));
      if (isOwnName.test(table) || table.contains("__dbt_tmp") || table.contains("__dbt_backup")) {
        return path;
      }
      at = word.end();
    }
    return null;
  }

  /** dbt names a generic test after the model that it reads, as in not_null_orders_id. */
  @Nullable List<String> testedTable(String test) {
    String name = Ascii.toUpperCase(test) + '_';
    if (name.startsWith("SOURCE_")) {
      return null;
    }
    return TESTED
        .matcher(text)
        .region(0, Math.min(text.length(), TEST_CHARACTERS))
        .results()
        .map(read -> Identifiers.path(read.group(1)))
        .filter(path -> name.contains('_' + Ascii.toUpperCase(path.get(path.size() - 1)) + '_'))
        .findFirst()
        .orElse(null);
  }

  /**
   * Whether dbt's own names show a build or a test. A plain table or view has none of them, so it
   * counts if it is made in dbt's words by a user or role that is named for dbt.
   */
  boolean isNode() {
    if (!beginsWith(BUILD)) {
      return text.contains(TEST_ENDING);
    }
    return hasInternalName()
        || (beginsWith(CREATE) && (isDbtLogin(statement.user()) || isDbtLogin(statement.role())));
  }

  private boolean beginsWith(Pattern words) {
    return words.matcher(text).region(lexed.firstCode(), text.length()).lookingAt();
  }

  /** The pattern is too slow to run over every statement. */
  private boolean hasInternalName() {
    return (text.contains("dbt_") || text.contains("DBT_")) && INTERNAL_NAME.matcher(text).find();
  }

  private static boolean isDbtLogin(@Nullable String name) {
    return name != null && DBT_LOGIN.matcher(name).find();
  }
}
