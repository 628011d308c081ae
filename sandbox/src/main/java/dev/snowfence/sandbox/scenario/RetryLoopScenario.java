package dev.snowfence.sandbox.scenario;

import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import java.time.Duration;
import java.time.Instant;

/** An hourly model starts to fail at the end of its build, and its task never gives up. */
final class RetryLoopScenario {
  private static final String WAREHOUSE = "HOURLY_XL";
  private static final String MODEL = "shipments_hourly";

  private RetryLoopScenario() {}

  static ScenarioDescription write(ScenarioBuilder builder) {
    Duration offset = builder.offset(ScenarioBuilder.HOUR, Duration.ZERO, builder.soon());
    Instant badRun = builder.next(ScenarioBuilder.HOUR, offset);
    SubmittedStatement build =
        SubmittedStatement.on(WAREHOUSE, Duration.ofMinutes(3)).scanning(25, 3000);
    SubmittedStatement failure =
        build.failing(new SqlError("100090", "42P18", "Duplicate row detected during DML action"));
    builder.warehouse(WAREHOUSE, WarehouseSize.XLARGE);
    new SimulatedDag(
            builder,
            "tpch_hourly",
            new SimulatedDag.Model(MODEL, run -> run.isBefore(badRun) ? build : failure))
        .retryingForever()
        .every(ScenarioBuilder.HOUR, offset);
    return new ScenarioDescription(
        "Each hour, the DAG tpch_hourly builds one dbt model in three minutes on the X-Large warehouse HOURLY_XL, and retries it if it fails.",
        WAREHOUSE,
        badRun,
        Duration.ofHours(6));
  }
}
