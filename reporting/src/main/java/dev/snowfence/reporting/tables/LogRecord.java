package dev.snowfence.reporting.tables;

import java.util.ArrayList;
import java.util.List;

/** A record of a one-partition topic in which every record counts, known by its offset. */
public record LogRecord<V>(long offset, V value) {

  static <V> List<LogRecord<V>> of(List<MirroredRecord<V>> changes) {
    List<LogRecord<V>> steps = new ArrayList<>();
    for (MirroredRecord<V> change : changes) {
      V value = change.value();
      if (value != null) {
        steps.add(new LogRecord<>(change.offset(), value));
      }
    }
    return steps;
  }

  public static <V> TableMapping<LogRecord<V>> table(String name) {
    return new TableMapping<LogRecord<V>>(name, "step").with("step", LogRecord::offset);
  }
}
