package dev.snowfence.core.suspension;

import static java.util.stream.Collectors.averagingLong;
import static java.util.stream.Collectors.groupingBy;

import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/** Measures how much slower a warehouse's queries are after a resume. */
final class ColdCache {
  /** A query that ends after a resume, and starts within this time of it, finds a cold cache. */
  private static final long COLD_MS = 60_000;

  private static final int LEAST_RESUMES = 5;

  private ColdCache() {}

  /**
   * What a resume adds to its queries in all, the wait for it included. Each is held against the
   * warm runs of its own pattern. Runs from before the first known resume count as warm, since a
   * job may have no others once it is suspended after each. It is never less than the usual figure.
   */
  static long costMs(List<QueryRow> queries, List<Long> resumeTimes) {
    NavigableSet<Long> resumes = new TreeSet<>(resumeTimes);
    List<QueryRow> warm = new ArrayList<>();
    List<Map.Entry<Long, QueryRow>> cold = new ArrayList<>();
    for (QueryRow query : queries) {
      Long resume = resumes.floor(query.getEndedAt().toEpochMilli());
      if (query.getQueryHash() == null || query.getStatus() != QueryStatus.SUCCEEDED) {
        continue;
      }
      if (resume != null && query.getStartedAt().toEpochMilli() < resume + COLD_MS) {
        cold.add(Map.entry(resume, query));
      } else {
        warm.add(query);
      }
    }
    Map<String, Double> usual =
        warm.stream().collect(groupingBy(QueryRow::getQueryHash, averagingLong(ColdCache::millis)));
    Set<Long> measured = new HashSet<>();
    double added = 0;
    for (Map.Entry<Long, QueryRow> run : cold) {
      Double warmMs = usual.get(run.getValue().getQueryHash());
      if (warmMs != null) {
        measured.add(run.getKey());
        added += millis(run.getValue()) - warmMs;
      }
    }
    long each = measured.size() < LEAST_RESUMES ? 0 : Math.round(added / measured.size());
    return Math.max(EarlySuspension.USUAL_COLD_CACHE_MS, each);
  }

  private static long millis(QueryRow query) {
    return Duration.between(query.getStartedAt(), query.getEndedAt()).toMillis();
  }
}
