package dev.snowfence.columns;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One column's cells, as variable-length numbers, and its dictionary. */
final class ColumnWriter {
  /** A dictionary's cell is one of these, or else says how far back its value was new. */
  static final int NULL = -1;

  static final int NEW = 0;

  /** Goes before an optional number, and 0 stands for none. */
  static final int PRESENT = -1;

  final PackedWriter cells = new PackedWriter();
  final PackedWriter values = new PackedWriter();

  private final Map<Object, Integer> dictionary = new HashMap<>();
  private @Nullable Object last;
  private int lastNumber;

  void number(long value) {
    cells.putLong(value);
  }

  void optional(@Nullable Long value) {
    number(value == null ? 0 : PRESENT);
    if (value != null) {
      number(value);
    }
  }

  void text(@Nullable String value) {
    if (value == null) {
      number(NULL);
    } else if (entry(value)) {
      values.putText(value);
    }
  }

  /** True if the value is new to the dictionary, and so is still to be stored. */
  boolean entry(Object value) {
    int size = dictionary.size();
    if (!value.equals(last)) {
      Integer known = dictionary.putIfAbsent(value, size);
      last = value;
      lastNumber = known == null ? size : known;
    }
    number(size - lastNumber);
    return size - lastNumber == NEW;
  }
}
