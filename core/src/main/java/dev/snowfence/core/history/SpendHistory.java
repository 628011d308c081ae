package dev.snowfence.core.history;

import com.google.common.collect.Multimap;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.Labels;
import dev.snowfence.events.MeterRow;
import dev.snowfence.state.DaySummary;
import dev.snowfence.state.HourSummary;
import dev.snowfence.state.PackedSeriesDay;
import dev.snowfence.state.Series;
import dev.snowfence.state.SeriesHour;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Each series' spend by hour, stored a day to a record. A query counts under its own labels here:
 * those it inherits come hours later, and would make the present look unlike the past.
 */
public final class SpendHistory {
  private static final ByteBuffer NO_HOURS = ByteBuffer.allocate(0);

  final SeriesDayStore days;
  final WarehouseNames names;
  final DailySpendStore daily;

  public SpendHistory(StateTables tables) {
    days = new SeriesDayStore(tables);
    names = new WarehouseNames(tables);
    daily = new DailySpendStore(tables);
  }

  /** Replaces some hours of one day. */
  public void revise(ScopeKey warehouse, DaySummary summary) {
    long day = EpochHours.day(summary.getHours().get(0).getHour());
    int ofQueries = 0;
    int ofMeter = 0;
    for (HourSummary hour : summary.getHours()) {
      int bit = EpochHours.bitOf(hour.getHour());
      ofQueries |= hour.getSamples() == null ? 0 : bit;
      ofMeter |= bit;
    }
    Revision revision = new Revision(warehouse, day);
    revision.replace(series -> !SeriesCatalogue.isMetered(series), ofQueries, summary.getSeries());
    revision.replace(SeriesCatalogue::isMetered, ofMeter, revision.metered(summary.getHours()));
    revision.save();
  }

  /** Replaces hours of one day, in series that have them already. */
  void replace(ScopeKey warehouse, long day, Multimap<SeriesDay, SeriesHour> hours) {
    SeriesDayBuilder versions = new SeriesDayBuilder();
    hours.forEach((known, hour) -> versions.add(known.series(), known.labels(), hour));
    Revision revision = new Revision(warehouse, day);
    revision.replace(series -> false, 0, versions.build());
    revision.save();
  }

  /** A view for reading, which remembers what it has read and so must not outlive a revision. */
  public SpendHistoryReader of(ScopeKey warehouse) {
    return new SpendHistoryReader(this, warehouse);
  }

  /** Replaces some hours of one warehouse-day. */
  private final class Revision {
    private final ScopeKey warehouse;
    private final long day;
    private final Map<Series, SeriesDay> before;
    private final Map<Series, SeriesDay> after;
    private @Nullable String warehouseId;

    private Revision(ScopeKey warehouse, long day) {
      this.warehouse = warehouse;
      this.day = day;
      before = days.all(warehouse, day);
      after = new LinkedHashMap<>(before);
    }

    /**
     * @param hours has a bit for each hour of the day that the chosen series lose, unless they get
     *     a new version
     */
    void replace(Predicate<Series> chosen, int hours, List<PackedSeriesDay> versions) {
      Map<Series, PackedSeriesDay> unplaced = new LinkedHashMap<>();
      versions.forEach(version -> unplaced.put(version.getSeries(), version));
      for (SeriesDay known : before.values()) {
        PackedSeriesDay version = unplaced.remove(known.series());
        if (version != null) {
          set(known, version.getLabels(), known.replacing(hours, version.getHours()));
        } else if (known.hasAny(hours) && chosen.test(known.series())) {
          set(known, known.labels(), known.replacing(hours, NO_HOURS));
        }
      }
      unplaced.forEach((series, version) -> after.put(series, new SeriesDay(day, version)));
    }

    private void set(SeriesDay known, @Nullable Labels labels, ByteBuffer hours) {
      if (!hours.hasRemaining()) {
        after.remove(known.series());
      } else if (!hours.equals(known.packed().getHours())
          || !Objects.equals(labels, known.labels())) {
        after.put(
            known.series(), new SeriesDay(day, new PackedSeriesDay(known.series(), labels, hours)));
      }
    }

    /** After the hours' queries, since idle time is what they leave. */
    List<PackedSeriesDay> metered(List<HourSummary> hours) {
      SeriesDay all = after.get(SeriesCatalogue.QUERIES);
      SeriesDayBuilder metered = new SeriesDayBuilder();
      for (HourSummary hour : hours) {
        SeriesHour queries =
            all == null ? SeriesTimeline.quiet(hour.getHour()) : all.at(hour.getHour());
        MeterRow row = hour.getMeter().getRow();
        warehouseId = row == null ? warehouseId : row.getWarehouseId();
        HourSummaries.ofMeter(queries, hour.getMeter(), metered);
      }
      return metered.build();
    }

    void save() {
      days.replace(warehouse, day, before, after);
      daily.replace(warehouse, day, before.values(), after.values());
      if (!after.isEmpty()) {
        names.add(warehouse, warehouseId, day);
      }
    }
  }
}
