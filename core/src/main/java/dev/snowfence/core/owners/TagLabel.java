package dev.snowfence.core.owners;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import dev.snowfence.events.ObjectTagRow;
import java.util.Optional;

/**
 * A label of an owner rule that stands for a Snowflake tag, as warehouse_tag.cost_center does.
 *
 * @param on the label that names the tagged object
 * @param tag its name, which may have its schema and database before it
 */
public record TagLabel(String on, String tag) {
  public static final ImmutableList<String> DOMAINS =
      ImmutableList.of("WAREHOUSE", "USER", "DATABASE");

  private static final String INFIX = "_tag.";

  /** Empty for any other label. */
  public static Optional<TagLabel> parse(String label) {
    int end = label.indexOf(INFIX);
    if (end < 0) {
      return Optional.empty();
    }
    TagLabel parsed = new TagLabel(label.substring(0, end), label.substring(end + INFIX.length()));
    return Optional.of(parsed)
        .filter(it -> !it.tag.isBlank())
        .filter(it -> DOMAINS.stream().map(Ascii::toLowerCase).anyMatch(it.on::equals));
  }

  public boolean matches(ObjectTagRow row) {
    return Ascii.equalsIgnoreCase(row.getDomain(), on)
        && Ascii.toUpperCase("." + row.getTag()).endsWith(Ascii.toUpperCase("." + tag));
  }

  @Override
  public String toString() {
    return on + INFIX + tag;
  }
}
