package dev.snowfence.reporting.compare;

import dev.snowfence.reporting.print.Report;
import java.math.BigDecimal;
import java.util.Optional;

/** A comparison that can pass or fail a build. */
public interface CostGate {
  /** What a gate on credits per run makes of it. */
  enum Verdict {
    PASSED,
    EXCEEDED,
    UNDECIDED
  }

  Report report();

  Verdict judge(BigDecimal mostPercent);

  /** Why no gate can pass, whatever its limit. */
  Optional<String> doubt();
}
