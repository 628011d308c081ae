package dev.snowfence.core.history;

import static dev.snowfence.events.Source.LIVE_QUERIES;
import static dev.snowfence.events.Source.QUERY_ATTRIBUTION_HISTORY;
import static dev.snowfence.events.Source.QUERY_HISTORY;
import static dev.snowfence.events.Source.SHOW_WAREHOUSES;
import static dev.snowfence.events.Source.WAREHOUSE_METERING_HISTORY;

import com.google.common.primitives.Longs;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.events.Source;
import dev.snowfence.events.SourceRead;
import dev.snowfence.state.Series;
import dev.snowfence.state.SeriesKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * When an account's sources were read. Outside of that, no row means nothing, rather than zero.
 *
 * @param ofService whether the series that it is asked about are a service's
 */
public record SourceCoverage(List<SourceRead> reads, boolean ofService) {
  private static final List<Source> OF_QUERIES =
      List.of(QUERY_HISTORY, LIVE_QUERIES, QUERY_ATTRIBUTION_HISTORY);
  private static final List<Source> OF_METERS =
      List.of(WAREHOUSE_METERING_HISTORY, SHOW_WAREHOUSES);
  private static final List<Source> OF_SERVICES = List.of(Source.METERING_HISTORY);
  private static final Duration BRIDGED = Duration.ofHours(1);
  private static final int MOST_STRETCHES = 2000;

  public SourceCoverage(List<SourceRead> reads) {
    this(reads, false);
  }

  public SourceCoverage of(ScopeKey scope) {
    return new SourceCoverage(reads, scope.isService());
  }

  /** Joins stretches of a source that touch. Past a bound, the oldest are forgotten. */
  public SourceCoverage with(List<SourceRead> more) {
    List<SourceRead> joined = new ArrayList<>();
    Stream.concat(reads.stream(), more.stream())
        .sorted(Comparator.comparing(SourceRead::getSource).thenComparing(SourceRead::getFrom))
        .forEachOrdered(read -> append(joined, read));
    joined.sort(Comparator.comparing(SourceRead::getTo).reversed());
    return new SourceCoverage(joined.stream().limit(MOST_STRETCHES).toList());
  }

  private static void append(List<SourceRead> joined, SourceRead read) {
    SourceRead last = joined.isEmpty() ? null : joined.get(joined.size() - 1);
    if (last == null
        || last.getSource() != read.getSource()
        || read.getFrom().isAfter(last.getTo().plus(BRIDGED))) {
      joined.add(read);
    } else {
      Instant to = Collections.max(List.of(last.getTo(), read.getTo()));
      joined.set(joined.size() - 1, new SourceRead(last.getSource(), last.getFrom(), to));
    }
  }

  /** Whether the source was read for any part of the hour. */
  public boolean has(Source source, long hour) {
    return hasAny(List.of(source), hour);
  }

  private boolean hasAny(List<Source> sources, long hour) {
    for (SourceRead read : reads) {
      if (sources.contains(read.getSource())
          && read.getFrom().toEpochMilli() < (hour + 1) * EpochHours.MILLIS
          && read.getTo().toEpochMilli() > hour * EpochHours.MILLIS) {
        return true;
      }
    }
    return false;
  }

  public boolean hasQueries(long hour) {
    return !ofService && hasAny(OF_QUERIES, hour);
  }

  /** Whether the series' figure for the hour can be believed. */
  public boolean has(Series series, long hour) {
    return hasAny(sourcesOf(series), hour)
        && (series.getKind() != SeriesKind.IDLE || hasAny(OF_QUERIES, hour));
  }

  /** The same for many hours at once. Bit 0 stands for the first. */
  public BitSet has(Series series, long first, int hours) {
    BitSet believed = hoursRead(sourcesOf(series), first, hours);
    if (series.getKind() == SeriesKind.IDLE) {
      believed.and(hoursRead(OF_QUERIES, first, hours));
    }
    return believed;
  }

  /** The time up to which the series is known, in epoch milliseconds. */
  public long end(Series series) {
    return end(sourcesOf(series));
  }

  public long end(Source source) {
    return end(List.of(source));
  }

  private long end(List<Source> sources) {
    return reads.stream()
        .filter(read -> sources.contains(read.getSource()))
        .mapToLong(read -> read.getTo().toEpochMilli())
        .max()
        .orElse(Long.MIN_VALUE);
  }

  /** The time up to which anything is known. */
  public long end() {
    return Longs.max(end(OF_QUERIES), end(OF_METERS), end(OF_SERVICES));
  }

  private BitSet hoursRead(List<Source> sources, long first, int hours) {
    BitSet covered = new BitSet(hours);
    for (SourceRead read : reads) {
      long from = Math.max(0, EpochHours.of(read.getFrom()) - first);
      long to = Math.min(hours, EpochHours.of(read.getTo().toEpochMilli() - 1) + 1 - first);
      if (from < to && sources.contains(read.getSource())) {
        covered.set((int) from, (int) to);
      }
    }
    return covered;
  }

  private List<Source> sourcesOf(Series series) {
    if (ofService) {
      return OF_SERVICES;
    }
    return SeriesCatalogue.isMetered(series) ? OF_METERS : OF_QUERIES;
  }
}
