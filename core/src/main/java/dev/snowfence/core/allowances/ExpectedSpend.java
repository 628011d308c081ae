package dev.snowfence.core.allowances;

import dev.snowfence.events.Expectation;

/** One expectation, held against one warehouse's history. */
sealed interface ExpectedSpend permits AnnouncedWork, OrdinaryWork {
  Expectation expectation();

  /** Whether all of the spend is expected, as things stand in an hour. */
  boolean covers(JudgedSpend spend, long hour);

  /** How much of it is. */
  Allowance allowance(JudgedSpend spend);
}
