package dev.snowfence.connectors.labels;

import com.google.common.base.CharMatcher;
import dev.snowfence.connectors.labels.SqlComments.Comment;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the comments that tools write. Any other comment is query text, and gives nothing. */
final class CommentLabels {
  private static final Set<String> JSON_PREFIXES =
      Set.of("", ToolFormats.LOOKER, ToolFormats.HEX, ToolFormats.SIGMA);
  private static final String DAGSTER = "snowflake_dagster_dbt_v1_opaque_id[[[";
  private static final String DAGSTER_END = "]]]";
  private static final CharMatcher SPACE = CharMatcher.whitespace();
  private static final Pattern STRAY_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");

  private final ParsedLabels.Picker picker;
  private final ParseCache<ParsedLabels> objects = new ParseCache<>(body -> parsed(json(body)));

  CommentLabels(ParsedLabels.Picker picker) {
    this.picker = picker;
  }

  ParsedLabels read(Comment comment) {
    String body = comment.body();
    if (body.length() > TagFields.LONGEST_SOURCE) {
      return ParsedLabels.NONE;
    } else if (body.startsWith(DAGSTER) && body.endsWith(DAGSTER_END)) {
      return parsed(
          dagster(body.substring(DAGSTER.length(), body.length() - DAGSTER_END.length())));
    } else if (body.startsWith("SQLMESH_PLAN:") || body.startsWith("SQLMESH_RUN:")) {
      return parsed(run("sqlmesh", body.substring(body.indexOf(':') + 1)));
    } else if (body.endsWith("}") || body.endsWith("}'")) {
      return objects.get(body);
    }
    // Elsewhere, name='value' is more likely a condition that someone commented out.
    return comment.block() && comment.trailing() ? parsed(sqlcommenter(body)) : ParsedLabels.NONE;
  }

  private ParsedLabels parsed(@Nullable TagFields fields) {
    return fields == null ? ParsedLabels.NONE : picker.from(fields);
  }

  private static @Nullable TagFields json(String body) {
    int from = body.indexOf('{');
    String prefix = body.substring(0, Math.max(0, from)).strip();
    if (from < 0 || !JSON_PREFIXES.contains(prefix)) {
      return null;
    }
    TagFields fields = JsonLabels.read(body.substring(from, body.lastIndexOf('}') + 1));
    if (fields != null) {
      ToolFormats.recognise(prefix, fields);
    }
    return fields;
  }

  /** Dagster's dbt recipe puts the node's id before the run's. */
  private static TagFields dagster(String id) {
    int colon = id.lastIndexOf(':');
    TagFields fields = run("dagster", id.substring(colon + 1));
    fields.put(LabelKey.NODE_ID, id.substring(0, Math.max(0, colon)));
    return fields;
  }

  private static TagFields run(String app, String id) {
    TagFields fields = new TagFields();
    fields.put(LabelKey.APP, app);
    fields.put(LabelKey.INVOCATION, id);
    return fields;
  }

  /** Null unless the whole comment is key='value' pairs. */
  private static @Nullable TagFields sqlcommenter(String body) {
    TagFields fields = new TagFields();
    int at = 0;
    while (at < body.length()) {
      int keyEnd = body.indexOf("='", at);
      if (keyEnd <= at) {
        return null;
      }
      int valueEnd = body.indexOf("',", keyEnd + 2);
      valueEnd = valueEnd < 0 ? body.length() - 1 : valueEnd;
      String key = body.substring(at, keyEnd).strip();
      if (valueEnd < keyEnd + 2 || body.charAt(valueEnd) != '\'' || SPACE.matchesAnyOf(key)) {
        return null;
      }
      String value = body.substring(keyEnd + 2, valueEnd).replace("\\'", "%27");
      if (value.indexOf('\'') >= 0) {
        return null;
      }
      fields.put(decoded(key), decoded(value));
      at = valueEnd + 2;
    }
    return fields;
  }

  /** A plus stays a plus, as in an Airflow run id. */
  private static String decoded(String text) {
    return STRAY_PERCENT.matcher(text).find()
        ? text
        : URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
  }
}
