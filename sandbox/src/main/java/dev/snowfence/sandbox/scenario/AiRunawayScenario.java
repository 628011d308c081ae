package dev.snowfence.sandbox.scenario;

import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import java.time.Duration;

/** An AI function over a whole table would burn 500 AI credits an hour on an X-Small. */
final class AiRunawayScenario {
  private static final String WAREHOUSE = "ADHOC_XS";
  private static final String USER = "ANALYST_GROWTH";
  private static final Duration LENGTH = Duration.ofHours(6);

  private AiRunawayScenario() {}

  static ScenarioDescription write(ScenarioBuilder stage) {
    stage.warehouse(WAREHOUSE, WarehouseSize.XSMALL);
    stage.addAnalysts(WAREHOUSE, Duration.ofSeconds(15));
    SubmittedStatement summaries =
        SubmittedStatement.on(WAREHOUSE, LENGTH)
            .by(USER)
            .as("ANALYST")
            .text(
                "select ai_complete('mistral-large2', 'Summarise: ' || body) from raw.web.reviews")
            .callingAi("AI_COMPLETE", "mistral-large2", 500);
    stage.at(stage.soon(), () -> stage.account().submit(summaries));
    return new ScenarioDescription(
        "Three analysts run short queries on ADHOC_XS, an X-Small warehouse that costs one credit for each hour that it is awake.",
        WAREHOUSE,
        USER,
        stage.soon(),
        LENGTH);
  }
}
