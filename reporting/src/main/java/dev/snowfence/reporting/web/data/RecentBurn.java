package dev.snowfence.reporting.web.data;

import static dev.snowfence.core.store.EpochHours.A_DAY;
import static dev.snowfence.core.store.EpochHours.A_WEEK;
import static dev.snowfence.reporting.filter.UtcDays.HOUR_MS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import dev.snowfence.core.history.Ranks;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.filter.LabelSet.Warehouse;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.UtcDays;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import dev.snowfence.reporting.print.ReportLayout;
import dev.snowfence.reporting.spend.SpendSoFarReader;
import dev.snowfence.reporting.spend.SpendSoFarReader.HourSpend;
import dev.snowfence.reporting.spend.WarehouseRate;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What warehouses have lately burned, beside what they usually burn at that time. */
public final class RecentBurn {

  private static final int WEEKS = 4;
  private static final int SHOWN_HOURS = 3 * A_DAY;
  private static final int HOURS = SHOWN_HOURS + WEEKS * A_WEEK + 1;

  /** Its hours count back from 0, the hour under way. */
  private final class HourlyBurn {
    final long[] burned = new long[HOURS];
    final long[] queried = new long[HOURS];

    /** The hours whose meter row is missing or still grows, so that idle time is missing. */
    final BitSet lacksIdle = new BitSet();

    @Nullable String state;
    @Nullable Long rate;

    long sum(int latest, int hours) {
      return Arrays.stream(burned, latest, latest + hours).sum();
    }

    long sumBefore(int latest, int hours, int before) {
      long sum = 0;
      for (int ago = latest; ago < latest + hours; ago++) {
        sum += comparable(ago, ago + before);
      }
      return sum;
    }

    /** Where the later hour lacks idle time, the earlier counts no more of it than that shows. */
    private long comparable(int later, int earlier) {
      long idleShown = Math.max(0, burned[later] - queried[later]);
      return lacksIdle.get(later)
          ? Math.min(burned[earlier], queried[earlier] + idleShown)
          : burned[earlier];
    }

    @Nullable Long usual(int latest, int hours) {
      return usualOf(List.of(this), latest, hours);
    }

    @Nullable Long excess() {
      Long usual = usual(1, A_DAY);
      return usual == null ? null : sum(1, A_DAY) - usual;
    }
  }

  private final Map<Warehouse, HourlyBurn> warehouses = new HashMap<>();
  private final long[] burned = new long[HOURS];
  private final long[] metered = new long[HOURS];
  private final LatestDataTime dataTime;
  private final long current;
  private final long oldest;

  RecentBurn(DatabaseSession session, LatestDataTime dataTime) {
    this.dataTime = dataTime;
    current = dataTime.now().toEpochMilli() / HOUR_MS;
    oldest =
        current - requireNonNullElse(dataTime.first(), dataTime.now()).toEpochMilli() / HOUR_MS;
    LocalDate firstDay = UtcDays.of((current - HOURS) * HOUR_MS);
    new SpendSoFarReader(session).hours(SpendFilter.days(firstDay, null)).forEach(this::addHour);
    for (WarehouseRate now : WarehouseRate.readAll(session, dataTime.clock())) {
      HourlyBurn burn = burnOf(now.warehouse());
      burn.state = now.state().toLowerCase(Locale.ROOT);
      burn.rate = now.nanocreditsPerHour();
    }
  }

  private void addHour(HourSpend hour) {
    long ago = current - hour.hourMs() / HOUR_MS;
    if (ago >= 0 && ago < HOURS) {
      HourlyBurn burn = burnOf(hour.warehouse());
      burn.burned[(int) ago] += hour.spent();
      burn.queried[(int) ago] += hour.queried();
      burn.lacksIdle.set((int) ago, hour.lacksIdle());
      burned[(int) ago] += hour.spent();
      metered[(int) ago] += hour.metered();
    }
  }

  /** The median of the same hours in earlier weeks or, without two of those, on earlier days. */
  private @Nullable Long usualOf(Collection<HourlyBurn> parts, int latest, int hours) {
    long[] weeks = earlier(parts, latest, hours, A_WEEK, WEEKS);
    long[] sums = weeks.length >= 2 ? weeks : earlier(parts, latest, hours, A_DAY, A_WEEK / A_DAY);
    return sums.length == 0 ? null : Ranks.lowerMedian(sums);
  }

  private long[] earlier(
      Collection<HourlyBurn> parts, int latest, int hours, int period, int count) {
    return IntStream.rangeClosed(1, count)
        .map(n -> n * period)
        .filter(before -> latest + before + hours - 1 <= oldest)
        .mapToLong(
            before -> parts.stream().mapToLong(part -> part.sumBefore(latest, hours, before)).sum())
        .sorted()
        .toArray();
  }

  private HourlyBurn burnOf(Warehouse warehouse) {
    return warehouses.computeIfAbsent(warehouse, unused -> new HourlyBurn());
  }

  /** Furthest over its usual first. */
  public Report byWarehouse() {
    Map<HourlyBurn, Long> excess =
        Maps.toMap(warehouses.values(), burn -> requireNonNullElse(burn.excess(), 0L));
    Comparator<Map.Entry<Warehouse, HourlyBurn>> order =
        Comparator.comparingLong(row -> -requireNonNull(excess.get(row.getValue())));
    return new ReportLayout<Map.Entry<Warehouse, HourlyBurn>>()
        .add("account", Content.LABEL, Place.IF_VARIED, row -> row.getKey().account())
        .add("warehouse", Content.LABEL, row -> row.getKey().name())
        .add("state", Content.WORD, Place.IF_ANY, row -> row.getValue().state)
        .add("credits_an_hour_now", Content.CREDITS, Place.IF_ANY, row -> row.getValue().rate)
        .total("last_hour", Content.CREDITS, row -> row.getValue().sum(1, 1))
        .add("usual_hour", Content.CREDITS, row -> row.getValue().usual(1, 1))
        .total("last_24_hours", Content.CREDITS, row -> row.getValue().sum(1, A_DAY))
        .add("usual_24_hours", Content.CREDITS, row -> row.getValue().usual(1, A_DAY))
        .add("change_credits", Content.CREDITS, row -> row.getValue().excess())
        .report(
            warehouses.entrySet().stream()
                .filter(row -> row.getValue().state != null || row.getValue().sum(0, HOURS) > 0)
                .sorted(order.thenComparing(row -> row.getKey().toString()))
                .toList());
  }

  /** All warehouses together. The hour under way is not set against a whole one. */
  public Report byHour() {
    int latest = dataTime.now().toEpochMilli() % HOUR_MS == 0 ? 1 : 0;
    int earliest = dataTime.isEmpty() ? -1 : (int) Math.min(SHOWN_HOURS, oldest);
    return new ReportLayout<Integer>()
        .add("hour", Content.TIME, ago -> Instant.ofEpochMilli((current - ago) * HOUR_MS))
        .total("credits", Content.CREDITS, ago -> burned[ago])
        .total("metered_credits", Content.CREDITS, ago -> metered[ago])
        .total("estimated_credits", Content.CREDITS, ago -> burned[ago] - metered[ago])
        .add(
            "usual_credits",
            Content.CREDITS,
            ago -> ago == 0 ? null : usualOf(warehouses.values(), ago, 1))
        .report(IntStream.iterate(earliest, ago -> ago >= latest, ago -> ago - 1).boxed().toList());
  }
}
