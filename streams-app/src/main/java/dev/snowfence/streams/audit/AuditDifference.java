package dev.snowfence.streams.audit;

import dev.snowfence.text.Text;
import dev.snowfence.topics.Topic;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/** Where a published record departs from the one that follows from the usage topic. */
record AuditDifference(String field, String published, String derived) {
  private static final String WHOLE_RECORD = "(the whole record)";

  /** A null value is a missing record. */
  static Optional<AuditDifference> between(
      Topic<?> topic, byte @Nullable [] published, byte @Nullable [] derived) {
    return Arrays.equals(published, derived)
        ? Optional.empty()
        : within(WHOLE_RECORD, decoded(topic, published), decoded(topic, derived));
  }

  private static Object decoded(Topic<?> topic, byte @Nullable [] value) {
    return value == null
        ? "(missing)"
        : Objects.requireNonNullElse(topic.serde().tryDecode(value), "(unreadable)");
  }

  /** The first and innermost part of the field that differs. */
  private static Optional<AuditDifference> within(
      String field, @Nullable Object a, @Nullable Object b) {
    if (a instanceof IndexedRecord left
        && b instanceof IndexedRecord right
        && left.getSchema().equals(right.getSchema())) {
      String prefix = field.equals(WHOLE_RECORD) ? "" : field + ".";
      return left.getSchema().getFields().stream()
          .flatMap(
              each ->
                  within(prefix + each.name(), left.get(each.pos()), right.get(each.pos()))
                      .stream())
          .findFirst();
    }
    if (a instanceof List<?> left && b instanceof List<?> right && left.size() == right.size()) {
      return IntStream.range(0, left.size())
          .boxed()
          .flatMap(i -> within(field + "[" + i + "]", left.get(i), right.get(i)).stream())
          .findFirst();
    }
    return Objects.equals(a, b)
        ? Optional.empty()
        : Optional.of(new AuditDifference(field, String.valueOf(a), String.valueOf(b)));
  }

  String describe(Topic<?> topic, String key) {
    return String.join(
        System.lineSeparator(),
        "  topic      " + topic.shortName(),
        "  key        " + Text.oneLine(key),
        "  field      " + field,
        "  published  " + Text.oneLine(published),
        "  derived    " + Text.oneLine(derived));
  }
}
