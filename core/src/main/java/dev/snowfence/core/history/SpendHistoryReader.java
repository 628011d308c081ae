package dev.snowfence.core.history;

import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.WarehouseKey;
import dev.snowfence.events.Labels;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.state.Series;
import dev.snowfence.state.SeriesDay;
import dev.snowfence.state.SeriesHour;
import dev.snowfence.state.SeriesKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one warehouse's history, each stored day once, for a walk forward through time. */
public final class SpendHistoryReader {
  /** A series' spend over some hours. The labels are a workload's, and null for any other. */
  public record Share(Series series, @Nullable Labels labels, long credits, long queries) {
    public boolean isOfPerson() {
      return labels != null && labels.getWorkloadKind() == WorkloadKind.USER;
    }
  }

  private final SpendHistory history;
  private final WarehouseKey warehouse;
  private final AccountHistory account;
  private final NavigableMap<Long, Map<Series, Optional<SeriesDay>>> read = new TreeMap<>();
  private final NavigableMap<Long, List<SeriesDay>> listed = new TreeMap<>();

  SpendHistoryReader(SpendHistory history, WarehouseKey warehouse) {
    this.history = history;
    this.warehouse = warehouse;
    account = new AccountHistory(history, this);
  }

  /** The same warehouse's work, as it has been on the account's others too. */
  public AccountHistory account() {
    return account;
  }

  public WarehouseKey warehouse() {
    return warehouse;
  }

  /** The series up to and including an hour, with nothing of what came after. */
  public SeriesTimeline timeline(Series series, long last) {
    long first = last - SeriesTimeline.HOURS + 1;
    read.headMap(EpochHours.day(first) - 1).clear();
    List<SeriesHour> hours = new ArrayList<>();
    for (long day = EpochHours.day(first); day <= EpochHours.day(last); day++) {
      hours.addAll(hoursOn(day, series));
    }
    // Only the first and last days reach beyond the timeline.
    int from = 0;
    int to = hours.size();
    while (from < to && hours.get(from).getHour() < first) {
      from++;
    }
    while (from < to && hours.get(to - 1).getHour() > last) {
      to--;
    }
    return new SeriesTimeline(series, last, hours.subList(from, to));
  }

  public SeriesHour at(Series series, long hour) {
    for (SeriesHour known : hoursOn(EpochHours.day(hour), series)) {
      if (known.getHour() == hour) {
        return known;
      }
    }
    return SeriesTimeline.quiet(hour);
  }

  /** What a series spent from one hour to another, both included. */
  public long credits(Series series, long first, long last) {
    long credits = 0;
    for (long day = EpochHours.day(first); day <= EpochHours.day(last); day++) {
      for (SeriesHour hour : hoursOn(day, series)) {
        credits += hour.getHour() >= first && hour.getHour() <= last ? hour.getNanocredits() : 0;
      }
    }
    return credits;
  }

  /** Every series in which anything ran from one hour to another, both included. */
  public List<Share> shares(long first, long last) {
    listed.headMap(EpochHours.day(first) - 1).clear();
    Map<Series, Share> shares = new LinkedHashMap<>();
    for (long day = EpochHours.day(first); day <= EpochHours.day(last); day++) {
      for (SeriesDay known : listed.computeIfAbsent(day, this::list)) {
        long credits = 0;
        long queries = 0;
        for (SeriesHour hour : known.getHours()) {
          if (hour.getHour() >= first && hour.getHour() <= last) {
            credits += hour.getNanocredits();
            queries += hour.getQueries();
          }
        }
        if (credits > 0 || queries > 0) {
          shares.merge(
              known.getSeries(),
              new Share(known.getSeries(), known.getLabels(), credits, queries),
              (a, b) ->
                  new Share(b.series, b.labels, a.credits + b.credits, a.queries + b.queries));
        }
      }
    }
    return List.copyOf(shares.values());
  }

  /** The narrower series that made up a series from one hour to another, the dearest first. */
  public List<Share> parts(Series whole, long first, long last) {
    return within(whole, first, last).filter(share -> !share.series().equals(whole)).toList();
  }

  /** The workloads among those. A workload is its own. */
  public List<Share> workloads(Series whole, long first, long last) {
    return within(whole, first, last)
        .filter(share -> share.series().getKind() == SeriesKind.WORKLOAD)
        .toList();
  }

  private Stream<Share> within(Series whole, long first, long last) {
    return shares(first, last).stream()
        .filter(share -> SeriesCatalogue.isWithin(share.series(), share.labels(), whole))
        .sorted(Comparator.comparingLong(Share::credits).reversed());
  }

  private List<SeriesDay> list(long day) {
    List<SeriesDay> all = history.all(warehouse, day);
    all.forEach(known -> readOn(day).put(known.getSeries(), Optional.of(known)));
    return all;
  }

  private Map<Series, Optional<SeriesDay>> readOn(long day) {
    return read.computeIfAbsent(day, unused -> new HashMap<>());
  }

  private List<SeriesHour> hoursOn(long day, Series series) {
    return readOn(day)
        .computeIfAbsent(series, unused -> Optional.ofNullable(history.get(warehouse, day, series)))
        .map(SeriesDay::getHours)
        .orElse(List.of());
  }
}
