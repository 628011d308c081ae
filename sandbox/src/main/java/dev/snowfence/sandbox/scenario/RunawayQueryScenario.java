package dev.snowfence.sandbox.scenario;

import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import java.time.Duration;

/** A join with no condition would keep a 4X-Large busy for six hours. */
final class RunawayQueryScenario {
  private static final String WAREHOUSE = "ADHOC_4XL";
  private static final String USER = "ANALYST_GROWTH";
  private static final Duration LENGTH = Duration.ofHours(6);

  private RunawayQueryScenario() {}

  static ScenarioDescription write(ScenarioBuilder stage) {
    stage.warehouse(WAREHOUSE, WarehouseSize.X4LARGE);
    stage.addAnalysts(WAREHOUSE, Duration.ofSeconds(15));
    SubmittedStatement join =
        SubmittedStatement.on(WAREHOUSE, LENGTH)
            .by(USER)
            .as("ANALYST")
            .text("select * from raw.tpch.lineitem a, raw.tpch.lineitem b order by a.l_shipdate")
            .scanning(96_000, 96_000)
            .with("BYTES_SPILLED_TO_REMOTE_STORAGE", 12L << 40);
    stage.at(stage.soon(), () -> stage.account().submit(join));
    return new ScenarioDescription(
        "Three analysts run short queries on ADHOC_4XL, a 4X-Large warehouse that costs 128 credits for each hour that it is awake.",
        WAREHOUSE,
        USER,
        stage.soon(),
        LENGTH);
  }
}
