package dev.snowfence.sandbox.scenario;

import dev.snowfence.sandbox.account.WarehouseEvents;
import dev.snowfence.sandbox.warehouse.EventQueue;
import dev.snowfence.sandbox.warehouse.SimulatedWarehouse;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;

/** Nothing goes wrong. A team has made three changes, of which one did not pay. */
final class SavingsScenario {
  private static final String WAREHOUSE = "JOBS_M";

  private SavingsScenario() {}

  static ScenarioDescription write(ScenarioBuilder stage) {
    shortenAutoSuspend(stage, daysAgo(stage, 21));
    spaceHealthCheck(stage, daysAgo(stage, 14));
    upsizeInVain(stage, daysAgo(stage, 9));
    stage.warehouse(WAREHOUSE, WarehouseSize.MEDIUM).set(Map.of("AUTO_SUSPEND", "600"));
    stage.every(
        Duration.ofMinutes(20),
        Duration.ofMinutes(2),
        SubmittedStatement.on(WAREHOUSE, Duration.ofSeconds(80))
            .by("SYNC")
            .as("LOADER")
            .tagged("crm_sync")
            .text("select * from analytics.marts.customers"));
    return new ScenarioDescription(
        "In the last three weeks a team shortened the auto-suspend of BI_S, spaced a health check on APP_XS, and doubled BUILD_WH. Nobody told Snowfence. JOBS_M still idles for ten minutes after each job.",
        WAREHOUSE,
        Optional.empty());
  }

  private static Instant daysAgo(ScenarioBuilder stage, int days) {
    return stage.now().minus(Duration.ofDays(days));
  }

  private static void shortenAutoSuspend(ScenarioBuilder stage, Instant when) {
    SimulatedWarehouse warehouse = stage.warehouse("BI_S", WarehouseSize.SMALL);
    warehouse.set(Map.of("AUTO_SUSPEND", "600"));
    stage.addAnalysts("BI_S", Duration.ofSeconds(40));
    alter(stage, when, warehouse, Map.of("AUTO_SUSPEND", "60"));
  }

  private static void spaceHealthCheck(ScenarioBuilder stage, Instant when) {
    stage.warehouse("APP_XS", WarehouseSize.XSMALL).set(Map.of("AUTO_SUSPEND", "600"));
    SubmittedStatement check =
        SubmittedStatement.on("APP_XS", Duration.ofSeconds(1))
            .by("HEALTH_CHECK")
            .as("REPORTER")
            .text("select max(loaded_at) from raw.tpch.orders");
    EventQueue timeline = stage.account().timeline();
    timeline.every(
        Duration.ofMinutes(10),
        stage.historyStart(),
        () -> {
          if (timeline.now().isBefore(when)
              || timeline.now().atOffset(ZoneOffset.UTC).getMinute() == 0) {
            stage.account().submit(check);
          }
        });
  }

  /** Twice the price, for a fifth less time. */
  private static void upsizeInVain(ScenarioBuilder stage, Instant when) {
    SimulatedWarehouse warehouse = stage.warehouse("BUILD_WH", WarehouseSize.SMALL);
    new SimulatedDag(
            stage,
            "tpch_nightly",
            new SimulatedDag.Model(
                "customer_value",
                run ->
                    SubmittedStatement.on(
                            "BUILD_WH", Duration.ofMinutes(run.isBefore(when) ? 60 : 48))
                        .scanning(30, 2500)))
        .every(ScenarioBuilder.DAY, CostRegressionScenario.START_OF_NIGHT);
    alter(stage, when, warehouse, Map.of("WAREHOUSE_SIZE", "MEDIUM"));
  }

  private static void alter(
      ScenarioBuilder stage,
      Instant when,
      SimulatedWarehouse warehouse,
      Map<String, String> settings) {
    stage.at(
        when,
        () ->
            new WarehouseEvents(stage.account(), "PLATFORM_ADMIN", "SYSADMIN")
                .alter(warehouse, settings));
  }
}
