package dev.snowfence.core.history;

import java.util.stream.LongStream;

/** Figures that a few earlier spikes do not move. Each is 0 for no values. */
public final class Ranks {
  private Ranks() {}

  public static long lowerMedian(LongStream values) {
    long[] sorted = values.sorted().toArray();
    return sorted.length == 0 ? 0 : sorted[(sorted.length - 1) / 2];
  }

  /** The highest for rank 1. With fewer values than the rank, the lowest. */
  public static long highest(LongStream values, int rank) {
    long[] sorted = values.sorted().toArray();
    return sorted.length == 0 ? 0 : sorted[Math.max(0, sorted.length - rank)];
  }
}
