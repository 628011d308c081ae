package dev.snowfence.reporting.print;

import com.google.common.collect.Iterables;
import dev.snowfence.core.prices.Money;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A column of a report. Its place and total concern only the table for people. */
public record ReportColumn(String name, Content content, Place place, Total total) {
  /** What stands under a column. */
  public enum Total {
    NONE,
    /** Money has no total if any part is not known. */
    OF_ALL,
    /** The report must then say what is left out. */
    OF_KNOWN
  }

  public boolean totalled() {
    return total != Total.NONE;
  }

  /** What a column holds. Any value may be null. */
  public enum Content {
    /** A String, which a table may shorten. */
    LABEL,
    /** A value shown whole, by its {@code toString}: an id, a day, a state. */
    WORD,
    /** A String, which a table wraps. */
    SENTENCE,
    /** A String to be pasted, which a table neither wraps nor shortens. */
    CODE,
    /** An Instant. */
    TIME,
    /** A Long. */
    COUNT,
    /** A Long of nanocredits, printed as credits. */
    CREDITS,
    /** A Money. */
    MONEY,
    /** A BigDecimal, where 100 is the whole. */
    PERCENT,
    /** A BigDecimal. */
    DECIMAL,
    /** A Long of bytes. */
    BYTES,
    /** A Long of milliseconds, printed as seconds. */
    DURATION;

    public boolean isNumber() {
      return compareTo(COUNT) >= 0;
    }
  }

  /** Where a table puts a column. */
  public enum Place {
    MAIN,
    /** Moves to a line under its row when the table would be too wide. */
    ASIDE,
    /** Left out when no row has a value. */
    IF_ANY,
    /** Left out when every row has the same value. */
    IF_VARIED,
    /** Only in CSV and JSON. */
    NOWHERE
  }

  /** Whether a table for people has it, given its values. */
  boolean isShown(List<@Nullable Object> values) {
    return switch (place) {
      case MAIN -> true;
      case ASIDE, IF_ANY -> Iterables.any(values, Objects::nonNull);
      case IF_VARIED -> values.stream().anyMatch(value -> !Objects.equals(value, values.get(0)));
      case NOWHERE -> false;
    };
  }

  /** Of one value or more. */
  public @Nullable Object sum(List<@Nullable Object> values) {
    if (content == Content.MONEY) {
      List<@Nullable Object> parts = new ArrayList<>(values);
      parts.removeIf(part -> part == null && total == Total.OF_KNOWN);
      return parts.isEmpty() ? null : Money.sum(parts);
    }
    return values.stream().mapToLong(value -> value == null ? 0 : (Long) value).sum();
  }

  /** Without the units that its cells carry. */
  public String heading() {
    return name.replaceAll("^bytes_|_seconds$", "").replace('_', ' ');
  }
}
