package dev.snowfence.service.yaml;

import com.google.common.base.Ascii;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * A place in a {@link YamlDocument}, which may hold nothing. A wrong value is recorded and then
 * reads as absent, so that reading goes on to find the other problems.
 */
public final class YamlSetting {
  private final YamlDocument document;
  private final String name;
  private final int line;
  private final @Nullable Node node;
  private final Set<String> known = new LinkedHashSet<>();
  private final List<YamlSetting> children = new ArrayList<>();
  private @Nullable Map<String, YamlSetting> keys;

  YamlSetting(YamlDocument document, String name, int line, @Nullable Node node) {
    this.document = document;
    this.name = name;
    this.line = line;
    this.node = node == null || node.getTag().equals(Tag.NULL) ? null : node;
  }

  public boolean isPresent() {
    return node != null;
  }

  /** For a section that may be left out. */
  public Optional<YamlSetting> optional(String key) {
    return Optional.of(get(key)).filter(YamlSetting::isPresent);
  }

  /** The list under each of these keys that is set. */
  public <T> Map<String, List<T>> lists(Iterable<String> keys, ValueType<T> kind) {
    Map<String, List<T>> lists = new HashMap<>();
    keys.forEach(key -> optional(key).ifPresent(setting -> lists.put(key, setting.list(kind))));
    return lists;
  }

  /** Whether this is one value, rather than a list or keys. */
  public boolean isValue() {
    return node instanceof ScalarNode;
  }

  /** Asking for a key is what makes it known. */
  public YamlSetting get(String key) {
    known.add(key);
    YamlSetting written = keys().get(key);
    return written != null ? written : new YamlSetting(document, under(key), line, null);
  }

  /** Unlike {@link #entries}, it makes none of them known. */
  public Set<String> writtenKeys() {
    return keys().keySet();
  }

  /** For keys that the user chooses, in the order written. */
  public Map<String, YamlSetting> entries() {
    known.addAll(keys().keySet());
    return keys();
  }

  /** Reads each item of a list, leaving out those that were wrong. One item may stand alone. */
  public <T> List<T> each(Function<YamlSetting, Optional<T>> reader) {
    List<T> read = new ArrayList<>();
    if (node instanceof SequenceNode list) {
      int number = 1;
      for (Node item : list.getValue()) {
        reader.apply(child("%s[%d]".formatted(name, number++), item, item)).ifPresent(read::add);
      }
    } else if (node != null) {
      reader.apply(this).ifPresent(read::add);
    }
    return List.copyOf(read);
  }

  public <T> List<T> list(ValueType<T> kind) {
    return each(item -> item.require(kind));
  }

  public <T> Optional<T> as(ValueType<T> kind) {
    Optional<T> value =
        node instanceof ScalarNode scalar ? kind.parse(scalar.getValue()) : Optional.empty();
    if (node != null && value.isEmpty()) {
      reject("must be " + kind.expected() + ".");
    }
    return value;
  }

  public <T> Optional<T> require(ValueType<T> kind) {
    if (node == null) {
      reject("is missing. Set it to " + kind.expected() + ".");
    }
    return as(kind);
  }

  /** Relative to the file's folder, or with a leading ~/ to the user's home. */
  public Optional<Path> asPath() {
    return as(
        ValueType.TEXT.map(
            "a path",
            text ->
                text.startsWith("~/")
                    ? Path.of(System.getProperty("user.home"), text.substring(2))
                    : document.file().resolveSibling(text)));
  }

  /** The problem is worded to follow the setting's name, and ends with the remedy. */
  public void reject(String problem) {
    document.reject(line, (name.isEmpty() ? "The file" : name) + " " + problem);
  }

  /** Names this place, for a problem that shows only later. */
  public String location() {
    return "%s (%s, line %d)".formatted(name, document.file(), line);
  }

  void rejectUnknownKeys() {
    if (keys != null) {
      keys.forEach(
          (key, setting) -> {
            if (!known.contains(key)) {
              setting.reject("is not a setting. " + suggestion(key));
            }
          });
    }
    children.forEach(YamlSetting::rejectUnknownKeys);
  }

  private String suggestion(String key) {
    ToIntFunction<String> edits =
        other -> LevenshteinDistance.getDefaultInstance().apply(Ascii.toLowerCase(key), other);
    return known.stream()
        .min(Comparator.comparingInt(edits))
        .filter(nearest -> edits.applyAsInt(nearest) <= Math.max(2, nearest.length() / 3))
        .map(nearest -> "Did you mean " + nearest + "?")
        .orElse("Here you can set " + String.join(", ", known) + ".");
  }

  private Map<String, YamlSetting> keys() {
    if (keys == null) {
      keys = new LinkedHashMap<>();
      if (node instanceof MappingNode mapping) {
        for (NodeTuple entry : mapping.getValue()) {
          add(entry, keys);
        }
      } else if (node != null) {
        reject("must hold settings, each on an indented line as key: value.");
      }
    }
    return keys;
  }

  private void add(NodeTuple entry, Map<String, YamlSetting> into) {
    if (!(entry.getKeyNode() instanceof ScalarNode key)) {
      reject("has a key that is not plain text. Write it as key: value.");
      return;
    }
    // With no space after its colon, a value becomes part of the key, and it may be a secret.
    String shown = key.getValue().replaceFirst("(?s)([:=]).+", "$1...");
    YamlSetting setting = child(under(shown), key, entry.getValueNode());
    YamlSetting first = into.putIfAbsent(key.getValue(), setting);
    if (first != null) {
      setting.reject("is already set on line " + first.line + ". Keep one of the two.");
    }
  }

  private YamlSetting child(String fullName, Node start, Node value) {
    YamlSetting setting =
        new YamlSetting(document, fullName, start.getStartMark().getLine() + 1, value);
    children.add(setting);
    return setting;
  }

  private String under(String key) {
    return name.isEmpty() ? key : name + "." + key;
  }
}
