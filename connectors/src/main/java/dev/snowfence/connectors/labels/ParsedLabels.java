package dev.snowfence.connectors.labels;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import dev.snowfence.topics.EmailAddresses;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a tag or a comment says, or several of them together. */
@SuppressWarnings("EnumOrdinal") // One array, because these are made and merged for every row.
final class ParsedLabels {
  static final ParsedLabels NONE = new ParsedLabels(new String[0]);

  private static final int FIRST_HINT = LabelKey.values().length;
  private static final int FIRST_EXTRA = FIRST_HINT + Hint.values().length;

  /** A key that is no label itself, but helps to make one. */
  enum Hint {
    DASHBOARD_NAME,
    CONNECTION_NAME,
    IS_INCREMENTAL,
    MATERIALIZED,
    NODE_DATABASE,
    NODE_SCHEMA,
    TARGET_DATABASE,
    TARGET_SCHEMA;

    String key() {
      return Ascii.toLowerCase(name());
    }
  }

  /** The labels, then the hints, then the extra labels. */
  private final @Nullable String[] values;

  private ParsedLabels(@Nullable String[] values) {
    this.values = values;
  }

  @Nullable String get(LabelKey label) {
    return at(label.ordinal());
  }

  @Nullable String get(Hint hint) {
    return at(FIRST_HINT + hint.ordinal());
  }

  /** By its place in {@link LabelKeys#extra}. */
  @Nullable String extra(int index) {
    return at(FIRST_EXTRA + index);
  }

  private @Nullable String at(int index) {
    return index < values.length ? values[index] : null;
  }

  /** These labels, and the weaker ones where these say nothing. */
  ParsedLabels over(ParsedLabels weaker) {
    if (values.length == 0 || weaker.values.length == 0) {
      return values.length == 0 ? weaker : this;
    }
    @Nullable String[] merged = new String[values.length];
    for (int i = 0; i < merged.length; i++) {
      merged[i] = values[i] == null ? weaker.values[i] : values[i];
    }
    return new ParsedLabels(merged);
  }

  /** Picks each label from the first of its keys that has a value. */
  static final class Picker {
    private final String[][] keysByIndex;

    /** The keys that the user named, which alone may give an e-mail address. */
    private final Set<String> configured = new HashSet<>();

    Picker(LabelKeys keys) {
      keys.paths().values().forEach(configured::addAll);
      List<String[]> all = new ArrayList<>();
      for (LabelKey label : LabelKey.values()) {
        all.add(
            Iterables.toArray(
                Iterables.concat(keys.pathsOf(label), label.usualKeys()), String.class));
      }
      for (Hint hint : Hint.values()) {
        all.add(new String[] {hint.key()});
      }
      for (String extra : keys.extra()) {
        String key = Ascii.toLowerCase(extra);
        String[] places = {key, "node_meta." + key};
        all.add(places);
        if (keys.configuredExtra() != null) {
          configured.addAll(List.of(places));
        }
      }
      keysByIndex = all.toArray(String[][]::new);
    }

    ParsedLabels from(TagFields fields) {
      if (fields.keys().isEmpty()) {
        return NONE;
      }
      @Nullable String[] values = new String[keysByIndex.length];
      for (int i = 0; i < values.length; i++) {
        for (String key : keysByIndex[i]) {
          String value = fields.get(key);
          if (value != null && (!EmailAddresses.occurIn(value) || configured.contains(key))) {
            values[i] = TagFields.bounded(value, TagFields.LONGEST_VALUE);
            break;
          }
        }
      }
      return new ParsedLabels(values);
    }
  }
}
