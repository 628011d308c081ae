package dev.snowfence.sandbox.scenario;

import dev.snowfence.sandbox.account.WarehouseEvents;
import dev.snowfence.sandbox.warehouse.SimulatedWarehouse;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import java.time.Duration;
import java.util.Map;

/** Someone turns off a warehouse's auto-suspend, starts it, and forgets it. */
final class IdleWarehouseScenario {
  private static final String WAREHOUSE = "REPORTING_XL";

  private IdleWarehouseScenario() {}

  static ScenarioDescription write(ScenarioBuilder builder) {
    SimulatedWarehouse warehouse = builder.warehouse(WAREHOUSE, WarehouseSize.XLARGE);
    builder.every(
        Duration.ofHours(12),
        Duration.ofHours(6),
        SubmittedStatement.on(WAREHOUSE, Duration.ofMinutes(20))
            .by("REPORTS")
            .as("REPORTER")
            .tagged("sales_report")
            .text("select * from analytics.marts.sales_report")
            .scanning(600, 4000));
    builder.at(
        builder.soon(),
        () -> {
          new WarehouseEvents(builder.account(), "REPORTS_ADMIN", "SYSADMIN")
              .alter(warehouse, Map.of("AUTO_SUSPEND", "0"));
          warehouse.resume();
        });
    return new ScenarioDescription(
        "The X-Large warehouse REPORTING_XL wakes twice a day for a report, and costs about 11 credits a day.",
        WAREHOUSE,
        builder.soon(),
        Duration.ofHours(8));
  }
}
