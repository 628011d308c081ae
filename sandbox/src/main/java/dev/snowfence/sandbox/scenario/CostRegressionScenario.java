package dev.snowfence.sandbox.scenario;

import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;

/** A night goes from 40 credits to 96, because an incremental model starts to scan everything. */
final class CostRegressionScenario {
  private static final String WAREHOUSE = "TRANSFORM_L";
  private static final String MODEL = "orders_enriched";
  static final Duration START_OF_NIGHT = Duration.ofHours(2);

  /** How far into the bad night its model has used up its usual credits. */
  private static final Duration LOOKING_NORMAL = Duration.ofMinutes(195);

  private CostRegressionScenario() {}

  static ScenarioDescription write(ScenarioBuilder builder) {
    Instant begun = builder.soon().minus(LOOKING_NORMAL);
    Duration offset = builder.offset(ScenarioBuilder.DAY, START_OF_NIGHT, begun);
    Instant badNight = builder.hurried() ? begun : builder.next(ScenarioBuilder.DAY, offset);
    addNightlyDag(builder, offset, badNight);
    return new ScenarioDescription(
        "Every night at %s UTC, the DAG tpch_nightly builds three dbt models on the Large warehouse TRANSFORM_L, for about 40 credits."
            .formatted(LocalTime.MIDNIGHT.plus(offset)),
        WAREHOUSE,
        builder.hurried() ? builder.soon() : badNight,
        Duration.ofHours(13));
  }

  static void addNightlyDag(ScenarioBuilder builder, Duration offset, Instant brokenFrom) {
    SubmittedStatement fullScan =
        costing(61)
            .scanning(4000, 4000)
            .with("BYTES_SPILLED_TO_LOCAL_STORAGE", 400L << 30)
            .with("BYTES_SPILLED_TO_REMOTE_STORAGE", 90L << 30);
    builder.warehouse(WAREHOUSE, WarehouseSize.LARGE);
    new SimulatedDag(
            builder,
            "tpch_nightly",
            new SimulatedDag.Model(
                "customer_value",
                run -> costing(run.isBefore(brokenFrom) ? 15 : 17).scanning(30, 2500)),
            new SimulatedDag.Model(
                MODEL, run -> run.isBefore(brokenFrom) ? costing(9).scanning(12, 4000) : fullScan),
            new SimulatedDag.Model(
                "supplier_scores",
                run -> costing(run.isBefore(brokenFrom) ? 16 : 18).scanning(45, 1800)))
        .every(ScenarioBuilder.DAY, offset);
  }

  private static SubmittedStatement costing(int credits) {
    return SubmittedStatement.on(
        WAREHOUSE, Duration.ofHours(credits).dividedBy(WarehouseSize.LARGE.creditsPerHour()));
  }
}
