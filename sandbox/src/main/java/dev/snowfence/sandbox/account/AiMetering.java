package dev.snowfence.sandbox.account;

import dev.snowfence.sandbox.views.SimulatedRow;
import dev.snowfence.sandbox.views.SimulatedView;
import dev.snowfence.sandbox.warehouse.CreditAccrual;
import dev.snowfence.sandbox.warehouse.SimulatedQuery;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps a query's hourly rows in CORTEX_AI_FUNCTIONS_USAGE_HISTORY, and bills them. With the view's
 * delay, a row is three to five minutes behind.
 */
final class AiMetering {
  private static final Duration UPDATE = Duration.ofMinutes(2);
  private static final Duration HOUR = Duration.ofHours(1);
  private static final SimulatedView VIEW = SimulatedView.CORTEX_AI_FUNCTIONS_USAGE_HISTORY;

  private final SimulatedAccount account;
  private final SimulatedQuery query;
  private final SubmittedStatement.AiCalls calls;
  private final Map<Instant, Long> billed = new HashMap<>();

  private AiMetering(
      SimulatedAccount account, SimulatedQuery query, SubmittedStatement.AiCalls calls) {
    this.account = account;
    this.query = query;
    this.calls = calls;
  }

  /** Does nothing for a query that calls no AI function. */
  static void follow(SimulatedAccount account, SimulatedQuery query) {
    if (query.job().columns().get(SubmittedStatement.AI_CALLS)
        instanceof SubmittedStatement.AiCalls calls) {
      AiMetering metering = new AiMetering(account, query, calls);
      query.whenEnded(ended -> metering.publish());
      account.timeline().after(UPDATE, metering::update);
    }
  }

  private void update() {
    if (query.end().isEmpty()) {
      publish();
      account.timeline().after(UPDATE, this::update);
    }
  }

  private void publish() {
    Instant now = account.timeline().now();
    Instant since = query.execution().map(SimulatedQuery.Execution::since).orElse(now);
    CreditAccrual spend = new CreditAccrual();
    spend.setRate(since, calls.creditsPerHour() * 1_000_000_000L);
    for (Instant hour = since.truncatedTo(ChronoUnit.HOURS);
        since.isBefore(now) && hour.isBefore(now);
        hour = hour.plus(HOUR)) {
      Instant end = hour.plus(HOUR);
      long used = spend.between(hour, Collections.min(List.of(end, now)));
      long added = used - billed.getOrDefault(hour, 0L);
      billed.put(hour, used);
      account.bill().useService("AI_FUNCTIONS", "AI_FUNCTIONS", hour, BigDecimal.valueOf(added, 9));
      SimulatedRow row =
          query
              .row()
              .set("START_TIME", hour)
              .set("END_TIME", end)
              .set("FUNCTION_NAME", calls.function())
              .set("MODEL_NAME", calls.model())
              .set("CREDITS", CreditAccrual.credits(used))
              .set("IS_COMPLETED", query.end().isPresent() && !end.isBefore(now));
      account.usage().revise(VIEW, now.plus(VIEW.delay()), () -> row);
    }
  }
}
