package dev.snowfence.reporting.reports.costs;

import dev.snowfence.core.prices.PricedSum;
import dev.snowfence.core.runs.Runs;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** One workload's nanocredits in two periods, and the parts of the change between them. */
final class WorkloadCostChange {
  /** In one period: the credits of the workload's queries, and the idle credits that it caused. */
  static final class Spend {
    final Runs<Integer> runs = new Runs<>(Integer::sum);
    long singleQueryRuns;
    long queried;
    long idle;

    /** Credits with no run are the tail of one that began earlier. */
    long runCount() {
      return queried == 0 ? 0 : Math.max(1, runs.all().size() + singleQueryRuns);
    }
  }

  final Spend before = new Spend();
  final Spend after = new Spend();
  final PricedSum change = new PricedSum();
  @Nullable String name;

  /** Further runs count at what a run used to cost. */
  long moreRuns() {
    return ranInBoth()
        ? BigInteger.valueOf(before.queried)
            .multiply(BigInteger.valueOf(after.runCount() - before.runCount()))
            .divide(BigInteger.valueOf(before.runCount()))
            .longValueExact()
        : 0;
  }

  long dearerRuns() {
    return ranInBoth() ? after.queried - before.queried - moreRuns() : 0;
  }

  long newOrEnded() {
    return ranInBoth() ? 0 : after.queried - before.queried;
  }

  private boolean ranInBoth() {
    return before.queried != 0 && after.queried != 0;
  }
}
