package dev.snowfence.columns;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link ColumnWriter} wrote. Rows that had equal values share one object. */
final class ColumnReader {
  final PackedReader cells;
  final PackedReader values;

  private final List<String> texts = new ArrayList<>();
  private final Supplier<String> nextText;

  ColumnReader(ByteBuffer cells, ByteBuffer values) {
    this.cells = new PackedReader(cells);
    this.values = new PackedReader(values);
    nextText = this.values::getText;
  }

  long number() {
    return cells.getLong();
  }

  int integer() {
    return cells.getInt();
  }

  @Nullable Long optional() {
    return number() == ColumnWriter.PRESENT ? number() : null;
  }

  @Nullable String text() {
    int cell = integer();
    return cell == ColumnWriter.NULL ? null : lookUp(cell, texts, nextText);
  }

  String requiredText() {
    return requireNonNull(text());
  }

  /** Takes a value that is new to the dictionary from {@code next}. */
  <T> T entry(List<T> dictionary, Supplier<T> next) {
    return lookUp(integer(), dictionary, next);
  }

  private static <T> T lookUp(int cell, List<T> dictionary, Supplier<T> next) {
    if (cell != ColumnWriter.NEW) {
      return dictionary.get(dictionary.size() - cell);
    }
    T value = next.get();
    dictionary.add(value);
    return value;
  }
}
