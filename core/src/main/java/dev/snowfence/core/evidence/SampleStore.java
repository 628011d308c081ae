package dev.snowfence.core.evidence;

import static java.util.Objects.requireNonNull;

import dev.snowfence.core.history.SampleAlias;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.state.DaySummary;
import dev.snowfence.state.HourSamples;
import dev.snowfence.state.HourSummary;
import dev.snowfence.state.Packed;
import dev.snowfence.state.QuerySample;
import dev.snowfence.state.SampledDay;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Each warehouse's query samples. A summary's packed ones are stored as they come, in one segment,
 * which is named by a bit for each of its hours. A day's hours have much the same labels, so the
 * many segments that polls leave are merged once the day is over.
 */
final class SampleStore {
  private static final int NO_SEGMENT = 0;
  private static final SampledDay EMPTY =
      new SampledDay(Collections.nCopies(EpochHours.A_DAY, NO_SEGMENT), 0);

  /** Larger segments gain little from one dictionary, and an incident would read them all. */
  private static final int MOST_MERGED_BYTES = 1024 * 1024;

  private static final int DAYS_TO_MERGE = 14;

  private final StateTable<SampledDay> days;
  private final StateTable<Packed> segments;
  private final StateTable<HourSamples> whole;

  SampleStore(StateTables tables) {
    days = tables.open("sampled", SampledDay.class);
    segments = tables.open("segment", Packed.class);
    whole = tables.open("samples", HourSamples.class);
  }

  /** Replaces the samples of each hour whose queries it summarises. */
  void add(ScopeKey warehouse, DaySummary summary) {
    long day = EpochHours.day(summary.getHours().get(0).getHour());
    SampledDay known = days.get(warehouse.key(day));
    SampledDay before = known == null ? EMPTY : known;
    int revised = 0;
    int withWhole = before.getWhole();
    for (HourSummary hour : summary.getHours()) {
      List<QuerySample> samples = hour.getSamples();
      if (samples == null) {
        continue;
      }
      int bit = EpochHours.bitOf(hour.getHour());
      revised |= bit;
      if (!samples.isEmpty()) {
        whole.put(warehouse.key(hour.getHour()), new HourSamples(samples));
        withWhole |= bit;
      } else if ((withWhole & bit) != 0) {
        whole.delete(warehouse.key(hour.getHour()));
        withWhole &= ~bit;
      }
    }
    String key = warehouse.key(day);
    SampledDay after =
        new SampledDay(replace(key, before, revised, summary.getPackedSamples()), withWhole);
    if (!after.equals(before)) {
      days.put(key, after);
      if (known == null) {
        mergeLastButOne(days.range(warehouse.key(day - DAYS_TO_MERGE), key));
      }
    }
  }

  /** Stores a segment for some hours, and returns the segment of each of the day's hours. */
  private List<Integer> replace(String day, SampledDay before, int hours, ByteBuffer packed) {
    List<Integer> after = new ArrayList<>(before.getSegments());
    for (int hour = 0; hour < EpochHours.A_DAY; hour++) {
      if ((hours & EpochHours.bitOf(hour)) != 0) {
        after.set(hour, packed.hasRemaining() ? hours : NO_SEGMENT);
      }
    }
    if (packed.hasRemaining()) {
      segments.put(day + '/' + hours, new Packed(packed));
    }
    segmentsOf(before).stream()
        .filter(segment -> !after.contains(segment))
        .forEach(segment -> segments.delete(day + '/' + segment));
    return after;
  }

  /** The last day is left, since its attribution is still to come. */
  private void mergeLastButOne(List<StateTable.Row<SampledDay>> earlier) {
    if (earlier.size() < 2) {
      return;
    }
    String key = earlier.get(earlier.size() - 2).key();
    SampledDay day = earlier.get(earlier.size() - 2).value();
    Set<Integer> names = segmentsOf(day);
    if (names.size() < 2) {
      return;
    }
    if (names.stream().mapToLong(name -> read(key, name).remaining()).sum() > MOST_MERGED_BYTES) {
      return;
    }
    PackedSamples merged = new PackedSamples();
    int all = 0;
    for (int name : names) {
      int current = 0;
      for (int hour = 0; hour < EpochHours.A_DAY; hour++) {
        current |= day.getSegments().get(hour) == name ? EpochHours.bitOf(hour) : 0;
      }
      PackedSamples.read(read(key, name), current, merged::add);
      all |= current;
    }
    days.put(key, new SampledDay(replace(key, day, all, merged.toBytes()), day.getWhole()));
  }

  private static Set<Integer> segmentsOf(SampledDay day) {
    Set<Integer> names = new TreeSet<>(day.getSegments());
    names.remove(NO_SEGMENT);
    return names;
  }

  private ByteBuffer read(String day, int segment) {
    return requireNonNull(segments.get(day + '/' + segment)).getContent();
  }

  /** By id, and by alias where they have one. */
  Map<String, QuerySample> in(ScopeKey warehouse, long hour) {
    Map<String, QuerySample> named = new LinkedHashMap<>();
    wholeIn(warehouse, hour).forEach(sample -> named.put(sample.getRow().getQueryId(), sample));
    String key = warehouse.key(EpochHours.day(hour));
    SampledDay day = days.get(key);
    int segment =
        day == null ? NO_SEGMENT : day.getSegments().get(Math.floorMod(hour, EpochHours.A_DAY));
    if (segment != NO_SEGMENT) {
      PackedSamples.read(
          read(key, segment),
          EpochHours.bitOf(hour),
          (hourOfDay, position, sample) -> {
            named.put(sample.getRow().getQueryId(), sample);
            named.put(SampleAlias.of(hour, position), sample);
          });
    }
    return named;
  }

  /** Those that may be running, which need no unpacking. */
  List<QuerySample> wholeIn(ScopeKey warehouse, long hour) {
    HourSamples known = whole.get(warehouse.key(hour));
    return known == null ? List.of() : known.getWhole();
  }
}
