package dev.snowfence.connectors.dbt;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import dev.snowfence.connectors.exports.csv.FileBytes;
import dev.snowfence.errors.UserError;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The wanted fields of one of dbt's JSON files. The file is streamed, and all else is skipped, so
 * its SQL and its descriptions are never held.
 *
 * @param kind such as "manifest" or "run-results"; empty if dbt did not write it
 * @param damage why it is not one whole JSON object, as the rest of a sentence about the file
 */
record DbtArtifact(String kind, JsonNode fields, @Nullable String damage) {
  /** Python writes NaN, which a user's meta may hold. */
  private static final ObjectMapper JSON =
      JsonMapper.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  private static final Pattern SCHEMA = Pattern.compile("/dbt/([a-z_-]{1,30})/v\\d+\\.json$");

  /**
   * @param maps the top-level fields whose keys are all kept
   * @param wanted the other fields to keep, at any depth
   */
  static DbtArtifact read(Path file, Set<String> maps, Set<String> wanted) throws IOException {
    ObjectNode root = JSON.createObjectNode();
    String damage = null;
    try (InputStream bytes = new FileBytes(file);
        JsonParser parser = JSON.createParser(bytes)) {
      if (parser.nextToken() == JsonToken.START_OBJECT) {
        Set<String> kept = Set.copyOf(Sets.union(wanted, Set.of("metadata", "dbt_schema_version")));
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
          parser.nextToken();
          if (maps.contains(name) || kept.contains(name)) {
            root.set(name, value(parser, maps.contains(name) ? id -> true : kept::contains, kept));
          } else {
            parser.skipChildren();
          }
        }
        damage = parser.nextToken() == null ? null : "has more after the end of its JSON";
      }
    } catch (JsonProcessingException | CharConversionException e) {
      // The parser's own message would quote the file.
      damage = "is cut off, or is not valid JSON";
    }
    Matcher schema = SCHEMA.matcher(root.at("/metadata/dbt_schema_version").asText());
    return new DbtArtifact(schema.find() ? schema.group(1) : "", root, damage);
  }

  private static JsonNode value(
      JsonParser parser, Predicate<String> keptHere, Set<String> keptBelow) throws IOException {
    if (parser.isExpectedStartArrayToken()) {
      ArrayNode array = JSON.createArrayNode();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        array.add(value(parser, keptBelow::contains, keptBelow));
      }
      return array;
    }
    if (!parser.isExpectedStartObjectToken()) {
      return parser.hasToken(JsonToken.VALUE_NULL)
          ? JSON.nullNode()
          : JSON.getNodeFactory().textNode(parser.getText());
    }
    ObjectNode object = JSON.createObjectNode();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      if (keptHere.test(name)) {
        object.set(name, value(parser, keptBelow::contains, keptBelow));
      } else {
        parser.skipChildren();
      }
    }
    return object;
  }

  /** Throws UserError unless the file is whole. */
  void checkWhole(Path file) {
    if (damage != null) {
      throw new UserError("%s %s; copy it again once dbt has finished".formatted(file, damage));
    }
  }
}
