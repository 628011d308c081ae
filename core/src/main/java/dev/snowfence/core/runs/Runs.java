package dev.snowfence.core.runs;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * Gathers one workload's queries into runs, in whatever order they come. A run is the queries with
 * one {@link RunId} and no long pause between them.
 *
 * @param <T> what is added up over a run's queries
 */
public final class Runs<T> {
  /** A task that is cleared days later keeps its run id, and is a run of its own. */
  public static final long LONGEST_PAUSE_MS = Duration.ofHours(6).toMillis();

  /** dbt sends a node's statements back to back. */
  public static final long LONGEST_UNNAMED_PAUSE_MS = Duration.ofMinutes(2).toMillis();

  /** The arrival of its first query orders runs that start together. */
  private record Run<T>(long fromMs, long toMs, int arrival, T figures) {}

  private final BinaryOperator<T> sum;
  private final Map<String, NavigableMap<Long, Run<T>>> byNameAndStart = new HashMap<>();
  private int arrivals;

  /** The sum is given the earlier figures first, and may reuse them. */
  public Runs(BinaryOperator<T> sum) {
    this.sum = sum;
  }

  /** The runs that some queries make up, each with its queries. Both are in order of start. */
  public static <Q> List<List<Q>> group(
      List<Q> queries, Function<Q, String> name, ToLongFunction<Q> fromMs, ToLongFunction<Q> toMs) {
    // In order of start, a query can only go on with the latest run of its name.
    record Latest<E>(List<E> queries, long toMs) {}
    Map<String, Latest<Q>> latest = Maps.newHashMapWithExpectedSize(queries.size());
    List<List<Q>> runs = new ArrayList<>();
    for (Q query : ImmutableList.sortedCopyOf(Comparator.comparingLong(fromMs), queries)) {
      String id = name.apply(query);
      long from = fromMs.applyAsLong(query);
      Latest<Q> run = latest.get(id);
      if (run == null || from - run.toMs > longestPauseMs(id)) {
        run = new Latest<>(new ArrayList<>(1), from);
        runs.add(run.queries);
      }
      run.queries.add(query);
      latest.put(id, new Latest<>(run.queries, Longs.max(run.toMs, from, toMs.applyAsLong(query))));
    }
    return runs;
  }

  /** The longest pause within a run of this name. */
  public static long longestPauseMs(String name) {
    return name.isEmpty() ? LONGEST_UNNAMED_PAUSE_MS : LONGEST_PAUSE_MS;
  }

  /** Adds a query, or a part of a run, under the {@link RunId#name} of its run. */
  public void add(String name, long fromMs, long toMs, T figures) {
    NavigableMap<Long, Run<T>> runs =
        byNameAndStart.computeIfAbsent(name, unused -> new TreeMap<>());
    long pause = longestPauseMs(name);
    Run<T> run = new Run<>(fromMs, Math.max(fromMs, toMs), arrivals++, figures);
    // A late query may bridge the pause between two runs.
    Iterator<Run<T>> latestFirst =
        runs.headMap(run.toMs + pause, true).descendingMap().values().iterator();
    while (latestFirst.hasNext()) {
      Run<T> other = latestFirst.next();
      if (fromMs - other.toMs > pause) {
        break;
      }
      latestFirst.remove();
      run = other.fromMs <= run.fromMs ? join(other, run) : join(run, other);
    }
    runs.put(run.fromMs, run);
  }

  private Run<T> join(Run<T> earlier, Run<T> later) {
    return new Run<>(
        earlier.fromMs,
        Math.max(earlier.toMs, later.toMs),
        earlier.arrival,
        sum.apply(earlier.figures, later.figures));
  }

  /** Each run's figures, in the order of their starts. */
  public List<T> all() {
    return byNameAndStart.values().stream()
        .flatMap(runs -> runs.values().stream())
        .sorted(Comparator.<Run<T>>comparingLong(Run::fromMs).thenComparingInt(Run::arrival))
        .map(Run::figures)
        .toList();
  }
}
