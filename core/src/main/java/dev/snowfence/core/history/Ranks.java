package dev.snowfence.core.history;

import java.util.stream.LongStream;

/** Figures that a few earlier spikes do not move. Each is 0 for no values. */
public final class Ranks {
  /** Turns a median absolute deviation into a standard deviation. */
  public static final double MAD_TO_SIGMA = 1.4826;

  private Ranks() {}

  public static long lowerMedian(LongStream values) {
    return lowerMedian(values.sorted().toArray());
  }

  public static long lowerMedian(long[] sorted) {
    return sorted.length == 0 ? 0 : sorted[(sorted.length - 1) / 2];
  }

  /** The highest for rank 1. With fewer values than the rank, the lowest. */
  public static long highest(LongStream values, int rank) {
    return highest(values.sorted().toArray(), rank);
  }

  public static long highest(long[] sorted, int rank) {
    return sorted.length == 0 ? 0 : sorted[Math.max(0, sorted.length - rank)];
  }
}
