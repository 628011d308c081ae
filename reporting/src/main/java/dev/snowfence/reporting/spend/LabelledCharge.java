package dev.snowfence.reporting.spend;

import dev.snowfence.core.prices.PriceList;
import dev.snowfence.events.Price;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.LabelSet;
import dev.snowfence.reporting.filter.UtcDays;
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
 * @param estimatedLoaded as {@code loaded}, with its share of what is spent but not yet metered
 * @param causedIdle the idle credits that followed its queries, which may have run long before
 * @param awaitsMeter some of the meter of its warehouse and day has not come
 */
public record LabelledCharge(
    LabelSet labels,
    long hourMs,
    @Nullable QueryKey query,
    long queries,
    long credits,
    long estimated,
    long loaded,
    long estimatedLoaded,
    long causedIdle,
    boolean awaitsMeter) {

  /** The id is null for the sum of a pattern's queries. */
  public record QueryKey(@Nullable String id, @Nullable String pattern) {}

  /** With no share of the meter. */
  public LabelledCharge(
      LabelSet labels,
      long hourMs,
      @Nullable QueryKey query,
      long queries,
      long credits,
      long estimated) {
    this(labels, hourMs, query, queries, credits, estimated, 0, 0, 0, false);
  }

  static LabelledCharge unclaimed(LabelSet labels, long hourMs, long loaded) {
    return new LabelledCharge(labels, hourMs, null, 0, 0, 0, loaded, loaded, 0, false);
  }

  LabelledCharge withLoaded(long share, long estimate, boolean awaits) {
    return new LabelledCharge(
        labels, hourMs, query, queries, credits, estimated, share, estimate, causedIdle, awaits);
  }

  LabelledCharge withQuery(@Nullable QueryKey key) {
    return new LabelledCharge(
        labels,
        hourMs,
        key,
        queries,
        credits,
        estimated,
        loaded,
        estimatedLoaded,
        causedIdle,
        awaitsMeter);
  }

  LabelledCharge plus(LabelledCharge later) {
    return new LabelledCharge(
        labels,
        hourMs,
        query,
        queries + later.queries,
        credits + later.credits,
        estimated + later.estimated,
        loaded + later.loaded,
        estimatedLoaded + later.estimatedLoaded,
        causedIdle + later.causedIdle,
        awaitsMeter || later.awaitsMeter);
  }

  public LocalDate day() {
    return UtcDays.of(hourMs);
  }

  public @Nullable Price priceIn(PriceList prices) {
    return prices.on(labels.warehouse().account(), day()).orElse(null);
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
      case PATTERN -> query == null ? null : query.pattern();
      case QUERY -> query == null ? null : query.id();
      case HOUR -> Instant.ofEpochMilli(hourMs);
      case DAY -> day();
      case MONTH -> YearMonth.from(day());
      default -> labels.get(dimension);
    };
  }
}
