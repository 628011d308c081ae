package dev.snowfence.core.ledger;

import dev.snowfence.core.store.EpochHours;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * At each instant, a cluster's hourly rate is shared equally among the queries executing on it. A
 * call that waits for its own statement takes no share. A query's estimate depends only on the
 * queries that overlap it, to the last digit.
 */
final class CreditEstimates {
  /** Shares of time are counted in billionths of a millisecond. */
  private static final long FINE = 1_000_000_000;

  private static final BigInteger HOUR = BigInteger.valueOf(EpochHours.MILLIS * FINE);

  private CreditEstimates() {}

  /** Each query's nanocredits within the window, which is at most an hour, in the order given. */
  static long[] in(TimeSpan window, List<LedgerQuery> queries) {
    CallTree tree = new CallTree(queries);
    Map<Integer, LongStream.Builder> edgesByCluster = new HashMap<>();
    for (int i = 0; i < queries.size(); i++) {
      LedgerQuery query = queries.get(i);
      for (TimeSpan working : tree.working(query)) {
        TimeSpan span = working.within(window);
        if (query.sharesCluster() && span.millis() > 0) {
          edgesByCluster
              .computeIfAbsent(query.row().getCluster(), unused -> LongStream.builder())
              .add(edge(span.from() - window.from(), i, true))
              .add(edge(span.to() - window.from(), i, false));
        }
      }
    }
    long[] shares = new long[queries.size()];
    edgesByCluster.values().forEach(edges -> addShares(edges.build().toArray(), shares));

    long[] estimates = new long[shares.length];
    for (int i = 0; i < shares.length; i++) {
      if (shares[i] > 0) {
        estimates[i] = priced(shares[i], queries.get(i).row().getNanocreditsPerHour());
      }
    }
    return estimates;
  }

  /** A query's start or end as one number, since those sort several times faster than objects. */
  private static long edge(long time, int query, boolean starts) {
    return time << Integer.SIZE | (long) query << 1 | (starts ? 1 : 0);
  }

  private static void addShares(long[] edges, long[] shares) {
    Arrays.sort(edges);
    // The time that a query present from the start would have had to itself by now.
    long share = 0;
    long before = 0;
    int executing = 0;
    for (long edge : edges) {
      long time = edge >>> Integer.SIZE;
      int step = (edge & 1) == 1 ? 1 : -1;
      share = executing == 0 ? 0 : share + (time - before) * FINE / executing;
      before = time;
      executing += step;
      shares[(int) edge >>> 1] -= step * share;
    }
  }

  private static long priced(long share, long nanocreditsPerHour) {
    return BigInteger.valueOf(share)
        .multiply(BigInteger.valueOf(nanocreditsPerHour))
        .add(HOUR.shiftRight(1))
        .divide(HOUR)
        .longValueExact();
  }
}
