package dev.snowfence.core.history;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Multimap;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.core.store.WarehouseKey;
import dev.snowfence.events.Labels;
import dev.snowfence.events.MeterRow;
import dev.snowfence.state.HourSummary;
import dev.snowfence.state.MeterHour;
import dev.snowfence.state.QuerySummary;
import dev.snowfence.state.Series;
import dev.snowfence.state.SeriesDay;
import dev.snowfence.state.SeriesHour;
import dev.snowfence.state.SeriesSummary;
import dev.snowfence.state.WarehouseName;
import dev.snowfence.topics.RecordKeys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Each series' spend by hour, stored a day to a record. A query counts under its own labels here:
 * those it inherits come hours later, and would make the present look unlike the past.
 */
public final class SpendHistory {
  private final StateTable<SeriesDay> days;
  private final StateTable<WarehouseName> names;
  final DailySpendStore daily;

  public SpendHistory(StateTables tables) {
    days = tables.open("series", SeriesDay.class);
    names = tables.open("names", WarehouseName.class);
    daily = new DailySpendStore(tables);
  }

  /** Replaces some hours of one day. */
  public void revise(WarehouseKey warehouse, List<HourSummary> hours) {
    Revision revision = new Revision(warehouse, EpochHours.day(hours.get(0).getHour()));
    for (HourSummary hour : hours) {
      QuerySummary queries = hour.getQueries();
      if (queries != null) {
        revision.queries(hour.getHour(), queries.getSeries());
      }
      revision.meter(hour.getHour(), hour.getMeter());
    }
    revision.save();
  }

  /** Replaces hours of one day, in series that have them already. */
  void replace(WarehouseKey warehouse, long day, Multimap<Series, SeriesHour> hours) {
    Revision revision = new Revision(warehouse, day);
    hours.forEach((series, hour) -> revision.draft(series).set(hour.getHour(), hour));
    revision.save();
  }

  /** A view for reading, which remembers what it has read and so must not outlive a revision. */
  public SpendHistoryReader of(WarehouseKey warehouse) {
    return new SpendHistoryReader(this, warehouse);
  }

  @Nullable SeriesDay get(WarehouseKey warehouse, long day, Series series) {
    return days.get(key(warehouse, day, series));
  }

  List<SeriesDay> all(WarehouseKey warehouse, long day) {
    return days.under(warehouse.key(day)).stream().map(StateTable.Row::value).toList();
  }

  /** Every name under which the account has spent. */
  List<WarehouseName> warehouses(String account) {
    return names.under(RecordKeys.of(account)).stream().map(StateTable.Row::value).toList();
  }

  private static String key(WarehouseKey warehouse, long day, Series series) {
    return warehouse.key(day, series.getKind() + ":" + series.getName());
  }

  /** Replaces some hours of one warehouse-day. */
  private final class Revision {
    private final WarehouseKey warehouse;
    private final long day;
    private final Map<Series, MutableSeriesDay> drafts = new LinkedHashMap<>();
    private final List<SeriesDay> before;
    private @Nullable String warehouseId;

    private Revision(WarehouseKey warehouse, long day) {
      this.warehouse = warehouse;
      this.day = day;
      before = all(warehouse, day);
      before.forEach(known -> drafts.put(known.getSeries(), new MutableSeriesDay(known)));
    }

    void queries(long hour, List<SeriesSummary> summaries) {
      drafts.forEach(
          (series, draft) -> {
            if (!SeriesCatalogue.isMetered(series)) {
              draft.set(hour, null);
            }
          });
      for (SeriesSummary summary : summaries) {
        MutableSeriesDay draft = draft(summary.getSeries());
        draft.set(hour, summary.getSpent());
        draft.labels = summary.getLabels();
      }
    }

    /** After the hour's queries, since idle time is what they leave. */
    void meter(long hour, MeterHour meter) {
      SeriesHour queries =
          requireNonNullElse(draft(SeriesCatalogue.QUERIES).get(hour), SeriesTimeline.quiet(hour));
      MeterRow row = meter.getRow();
      warehouseId = row == null ? warehouseId : row.getWarehouseId();
      draft(SeriesCatalogue.METER).set(hour, HourSummaries.ofMeter(queries, meter));
      draft(SeriesCatalogue.IDLE).set(hour, HourSummaries.ofIdle(queries, meter));
    }

    void save() {
      List<SeriesDay> after = new ArrayList<>();
      drafts.forEach(
          (series, draft) -> {
            List<SeriesHour> hours = Arrays.stream(draft.hours).filter(Objects::nonNull).toList();
            SeriesDay revised = hours.isEmpty() ? null : new SeriesDay(series, draft.labels, hours);
            if (revised != null) {
              after.add(revised);
            }
            if (Objects.equals(revised, draft.stored)) {
              return;
            }
            if (revised == null) {
              days.delete(key(warehouse, day, series));
            } else {
              days.put(key(warehouse, day, series), revised);
            }
          });
      daily.replace(warehouse, day, before, after);
      if (!after.isEmpty()) {
        saveName();
      }
    }

    private void saveName() {
      WarehouseName known = names.get(warehouse.key());
      WarehouseName name =
          new WarehouseName(
              warehouse.name(),
              warehouseId == null && known != null ? known.getId() : warehouseId,
              known == null ? day : Math.min(day, known.getFirstDay()));
      if (!Objects.equals(name, known)) {
        names.put(warehouse.key(), name);
      }
    }

    private MutableSeriesDay draft(Series series) {
      return drafts.computeIfAbsent(series, unused -> new MutableSeriesDay(null));
    }
  }

  /** One series' day while it is revised. */
  private static final class MutableSeriesDay {
    final @Nullable SeriesDay stored;
    final @Nullable SeriesHour[] hours = new SeriesHour[EpochHours.A_DAY];
    @Nullable Labels labels;

    MutableSeriesDay(@Nullable SeriesDay stored) {
      this.stored = stored;
      if (stored != null) {
        labels = stored.getLabels();
        stored.getHours().forEach(hour -> set(hour.getHour(), hour));
      }
    }

    @Nullable SeriesHour get(long hour) {
      return hours[Math.floorMod(hour, EpochHours.A_DAY)];
    }

    void set(long hour, @Nullable SeriesHour spent) {
      hours[Math.floorMod(hour, EpochHours.A_DAY)] = spent;
    }
  }
}
