package dev.snowfence.core.contracts;

import com.google.common.collect.Comparators;
import java.math.BigDecimal;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * What was bought, and the days on which it can be used.
 *
 * @param lastDay null if the term has no end
 */
public record ContractTerms(BigDecimal amount, LocalDate firstDay, @Nullable LocalDate lastDay) {
  /** A further item of the same contract. One with no end of its own ends with the others. */
  public ContractTerms plus(ContractTerms other) {
    return new ContractTerms(
        amount.add(other.amount),
        Comparators.min(firstDay, other.firstDay),
        lastDay == null || (other.lastDay != null && other.lastDay.isAfter(lastDay))
            ? other.lastDay
            : lastDay);
  }
}
