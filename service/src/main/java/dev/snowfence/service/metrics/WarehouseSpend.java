package dev.snowfence.service.metrics;

import dev.snowfence.credits.Credits;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.spend.SpendSoFarReader;
import dev.snowfence.reporting.spend.SpendSoFarReader.HourSpend;
import dev.snowfence.reporting.spend.WarehouseRate;
import dev.snowfence.service.metrics.StoredMetric.Sample;
import io.micrometer.core.instrument.Tags;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One warehouse's nanocredits today and this month.
 *
 * @param burn nanocredits an hour at its present rate, or null if that is not known
 */
record WarehouseSpend(long day, long month, @Nullable Long burn) {
  private static final int MOST_WAREHOUSES = 50;
  private static final String OTHERS = "(others)";

  /** The month's dearest warehouses have series of their own, and the rest share one. */
  static List<Sample> read(DatabaseSession session, String account, Instant now) {
    Map<String, WarehouseSpend> all = byWarehouse(session, account, now);
    Map<String, WarehouseSpend> shown = new HashMap<>();
    // The sort is stable, so warehouses that cost the same stay in the order of their names.
    all.entrySet().stream()
        .sorted(Comparator.comparingLong(each -> -each.getValue().month))
        .forEachOrdered(
            each ->
                shown.merge(
                    shown.size() < MOST_WAREHOUSES ? each.getKey() : OTHERS,
                    each.getValue(),
                    WarehouseSpend::plus));
    return shown.entrySet().stream()
        .flatMap(warehouse -> warehouse.getValue().samples(account, warehouse.getKey()))
        .toList();
  }

  private static Map<String, WarehouseSpend> byWarehouse(
      DatabaseSession session, String account, Instant now) {
    LocalDate today = LocalDate.ofInstant(now, ZoneOffset.UTC);
    Map<String, WarehouseSpend> spend = new TreeMap<>();
    SpendFilter month =
        SpendFilter.of(today.withDayOfMonth(1), null, List.of("account=" + account));
    for (HourSpend hour : new SpendSoFarReader(session).hours(month)) {
      long ofToday = hour.hourMs() >= UtcDays.start(today) ? hour.spent() : 0;
      spend.merge(
          hour.warehouse().name(),
          new WarehouseSpend(ofToday, hour.spent(), null),
          WarehouseSpend::plus);
    }
    for (WarehouseRate rate : WarehouseRate.readAll(session, now)) {
      if (rate.warehouse().account().equals(account)) {
        spend.merge(
            rate.warehouse().name(),
            new WarehouseSpend(0, 0, rate.nanocreditsPerHour()),
            WarehouseSpend::plus);
      }
    }
    return spend;
  }

  private WarehouseSpend plus(WarehouseSpend other) {
    Long both = Stream.of(burn, other.burn).filter(Objects::nonNull).reduce(Long::sum).orElse(null);
    return new WarehouseSpend(day + other.day, month + other.month, both);
  }

  private Stream<Sample> samples(String account, String name) {
    Tags tags = Tags.of("account", account, "warehouse", name);
    return Stream.of(
            new Sample(StoredMetric.CREDITS, tags.and("period", "day"), credits(day)),
            new Sample(StoredMetric.CREDITS, tags.and("period", "month"), credits(month)),
            burn == null
                ? null
                : new Sample(StoredMetric.BURN_CREDITS_PER_HOUR, tags, credits(burn)))
        .filter(Objects::nonNull);
  }

  private static double credits(long nanocredits) {
    return Credits.toDecimal(nanocredits).doubleValue();
  }
}
