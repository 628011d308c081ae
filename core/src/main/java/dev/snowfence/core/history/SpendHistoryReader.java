package dev.snowfence.core.history;

import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.events.Labels;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.state.Series;
import dev.snowfence.state.SeriesHour;
import dev.snowfence.state.SeriesKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one warehouse's history, for a walk forward through time. */
public final class SpendHistoryReader {
  /** A series' spend over some hours. The labels are a workload's, and null for any other. */
  public record Share(Series series, @Nullable Labels labels, long credits, long queries) {
    public boolean isOfPerson() {
      return labels != null && labels.getWorkloadKind() == WorkloadKind.USER;
    }

    private boolean isEmpty() {
      return credits <= 0 && queries <= 0;
    }

    private Share plus(Share later) {
      return new Share(series, later.labels, credits + later.credits, queries + later.queries);
    }
  }

  private final SpendHistory history;
  private final ScopeKey warehouse;
  private final AccountHistory account;
  private final long firstDay;

  /** A day may be too large for the store to remember, and is read for each of its hours. */
  private final NavigableMap<Long, Map<Series, SeriesDay>> listed = new TreeMap<>();

  SpendHistoryReader(SpendHistory history, ScopeKey warehouse) {
    this.history = history;
    this.warehouse = warehouse;
    firstDay = history.names.firstDay(warehouse);
    account = new AccountHistory(history, this);
  }

  /** The same warehouse's work, as it has been on the account's others too. */
  public AccountHistory account() {
    return account;
  }

  public ScopeKey warehouse() {
    return warehouse;
  }

  /** The series up to and including an hour, with nothing of what came after. */
  public SeriesTimeline timeline(Series series, long last) {
    long first = last - SeriesTimeline.HOURS + 1;
    SeriesHour[] hours = new SeriesHour[SeriesTimeline.HOURS];
    int count = 0;
    long from = Math.max(firstDay, EpochHours.day(first));
    for (SeriesDay known : history.days.get(warehouse, from, EpochHours.day(last), series)) {
      count += known.copyHours(first, last, hours, count);
    }
    return new SeriesTimeline(series, last, Arrays.copyOf(hours, count));
  }

  public SeriesHour at(Series series, long hour) {
    SeriesDay known = on(EpochHours.day(hour), series);
    return known == null ? SeriesTimeline.quiet(hour) : known.at(hour);
  }

  /** What a series spent from one hour to another, both included. */
  public long credits(Series series, long first, long last) {
    long credits = 0;
    for (long day = EpochHours.day(first); day <= EpochHours.day(last); day++) {
      SeriesDay known = on(day, series);
      credits += known == null ? 0 : known.credits(first, last);
    }
    return credits;
  }

  /** Every series in which anything ran from one hour to another, both included. */
  public List<Share> shares(long first, long last) {
    listed.headMap(EpochHours.day(first) - 1).clear();
    Map<Series, Share> shares = new LinkedHashMap<>();
    for (long day = EpochHours.day(first); day <= EpochHours.day(last); day++) {
      for (SeriesDay known : list(day).values()) {
        Share share = share(known, first, last);
        if (!share.isEmpty()) {
          shares.merge(known.series(), share, Share::plus);
        }
      }
    }
    return List.copyOf(shares.values());
  }

  /** Those of the {@link #shares} of the 24 hours up to one that spent in it, in the same order. */
  public List<Share> dailySharesOfActive(long hour) {
    long first = hour - EpochHours.A_DAY + 1;
    long day = EpochHours.day(hour);
    listed.headMap(EpochHours.day(first) - 1).clear();
    Map<Series, SeriesDay> yesterday = list(day - 1);
    List<Share> shares = new ArrayList<>();
    List<Share> onlyToday = new ArrayList<>();
    for (SeriesDay known : list(day).values()) {
      if (known.credits(hour, hour) > 0) {
        Share today = share(known, first, hour);
        SeriesDay before = yesterday.get(known.series());
        Share earlier = before == null ? null : share(before, first, hour);
        if (earlier == null || earlier.isEmpty()) {
          onlyToday.add(today);
        } else {
          shares.add(earlier.plus(today));
        }
      }
    }
    shares.addAll(onlyToday);
    return shares;
  }

  private static Share share(SeriesDay day, long first, long last) {
    return new Share(
        day.series(), day.labels(), day.credits(first, last), day.queries(first, last));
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

  private Map<Series, SeriesDay> list(long day) {
    return listed.computeIfAbsent(day, unused -> history.days.all(warehouse, day));
  }

  private @Nullable SeriesDay on(long day, Series series) {
    Map<Series, SeriesDay> all = day < firstDay ? Map.of() : listed.get(day);
    return all == null ? history.days.get(warehouse, day, series) : all.get(series);
  }
}
