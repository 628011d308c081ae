package dev.snowfence.console.spend;

import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one label set, or one query of it, spent in one hour. Credits are in nanocredits.
 *
 * @param hourMs for a day's sum, one of its hours
 */
public record Charge(
    LabelSet labels,
    long hourMs,
    @Nullable String query,
    long queries,
    long credits,
    long estimated,
    long loaded) {

  static Charge unclaimed(LabelSet labels, long hourMs, long loaded) {
    return new Charge(labels, hourMs, null, 0, 0, 0, loaded);
  }

  Charge withLoaded(long share) {
    return new Charge(labels, hourMs, query, queries, credits, estimated, share);
  }

  Charge plus(Charge later) {
    return new Charge(
        labels,
        hourMs,
        query,
        queries + later.queries,
        credits + later.credits,
        estimated + later.estimated,
        loaded + later.loaded);
  }

  public LocalDate day() {
    return Days.of(hourMs);
  }

  public List<@Nullable Object> key(List<Dimension> by) {
    @Nullable Object[] key = new Object[by.size()];
    for (int i = 0; i < key.length; i++) {
      key[i] = get(by.get(i));
    }
    return Arrays.asList(key);
  }

  public @Nullable Comparable<?> get(Dimension dimension) {
    return switch (dimension) {
      case QUERY -> query;
      case HOUR -> Instant.ofEpochMilli(hourMs);
      case DAY -> day();
      case MONTH -> YearMonth.from(day());
      default -> labels.get(dimension);
    };
  }
}
