package dev.snowfence.sandbox.scenario;

import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import java.time.Duration;

/** An analyst starts one query that would run for six hours. */
final class RunawayScenario {

  private static final String USER = "ANALYST_GROWTH";
  private static final Duration LENGTH = Duration.ofHours(6);

  private RunawayScenario() {}

  /** A join with no condition keeps a 4X-Large busy. */
  static ScenarioDescription ofJoin(ScenarioBuilder builder) {
    return write(
        builder,
        WarehouseSize.X4LARGE,
        SubmittedStatement.on("ADHOC_4XL", LENGTH)
            .text("select * from raw.tpch.lineitem a, raw.tpch.lineitem b order by a.l_shipdate")
            .scanning(96_000, 96_000)
            .with("BYTES_SPILLED_TO_REMOTE_STORAGE", 12L << 40),
        "Three analysts run short queries on ADHOC_4XL, a 4X-Large warehouse that costs 128 credits for each hour that it is awake.");
  }

  /** An AI function over a whole table burns 500 AI credits an hour on an X-Small. */
  static ScenarioDescription ofAiFunction(ScenarioBuilder builder) {
    return write(
        builder,
        WarehouseSize.XSMALL,
        SubmittedStatement.on("ADHOC_XS", LENGTH)
            .text(
                "select ai_complete('mistral-large2', 'Summarise: ' || body) from raw.web.reviews")
            .callingAi("AI_COMPLETE", "mistral-large2", 500),
        "Three analysts run short queries on ADHOC_XS, an X-Small warehouse that costs one credit for each hour that it is awake.");
  }

  private static ScenarioDescription write(
      ScenarioBuilder builder, WarehouseSize size, SubmittedStatement query, String introduction) {
    builder.warehouse(query.warehouse(), size);
    builder.addAnalysts(query.warehouse(), Duration.ofSeconds(15));
    builder.at(builder.soon(), () -> builder.account().submit(query.by(USER).as("ANALYST")));
    return new ScenarioDescription(introduction, query.warehouse(), builder.soon(), LENGTH);
  }
}
