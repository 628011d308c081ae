package dev.snowfence.reporting.findings;

import dev.snowfence.core.budgets.Budget;
import dev.snowfence.core.contracts.ContractTerms;
import dev.snowfence.credits.Credits;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What findings are judged by.
 *
 * @param creepFloorNanocredits the least rise in a week's spend that counts as creep
 * @param viewInterval how often the poller reads the views
 * @param readerRoles by account, for those that are watched live
 * @param contract the configured one, for where Snowflake shows none
 */
public record FindingSettings(
    List<Budget> budgets,
    long creepFloorNanocredits,
    Duration viewInterval,
    Map<String, String> readerRoles,
    Optional<ContractTerms> contract) {
  public static final FindingSettings DEFAULT =
      new FindingSettings(
          List.of(), 10 * Credits.ONE, Duration.ofHours(1), Map.of(), Optional.empty());
}
