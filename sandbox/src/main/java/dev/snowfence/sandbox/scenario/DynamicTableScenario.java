package dev.snowfence.sandbox.scenario;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.snowfence.sandbox.account.DynamicTables;
import dev.snowfence.sandbox.account.SimulatedDynamicTable;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import java.time.Duration;

/** A dynamic table's lag drops from an hour to a minute, so its warehouse never sleeps. */
final class DynamicTableScenario {
  private static final String WAREHOUSE = "REFRESH_L";

  private DynamicTableScenario() {}

  static ScenarioDescription write(ScenarioBuilder builder) {
    SimulatedDynamicTable sales = addTables(builder);
    builder.at(builder.soon(), () -> sales.setLag(Duration.ofMinutes(1)));
    return new ScenarioDescription(
        "The dynamic table ANALYTICS.MARTS.DAILY_SALES refreshes once an hour on the Large warehouse REFRESH_L, which sleeps in between.",
        WAREHOUSE,
        builder.soon(),
        Duration.ofHours(8));
  }

  /** Returns the upstream one of two tables. */
  @CanIgnoreReturnValue
  static SimulatedDynamicTable addTables(ScenarioBuilder builder) {
    builder.warehouse(WAREHOUSE, WarehouseSize.LARGE);
    SubmittedStatement refresh =
        SubmittedStatement.on(WAREHOUSE, Duration.ofSeconds(45))
            .as("TRANSFORMER")
            .scanning(10, 4000);
    DynamicTables tables = builder.account().dynamicTables();
    SimulatedDynamicTable sales =
        tables.create(
            "ANALYTICS.MARTS.DAILY_SALES",
            ScenarioBuilder.HOUR,
            builder.noisy(refresh),
            builder.historyStart());
    tables.create(
        "ANALYTICS.MARTS.SALES_BY_REGION",
        Duration.ofHours(6),
        builder.noisy(refresh.lasting(Duration.ofSeconds(20))),
        builder.historyStart().plusSeconds(50),
        sales);
    return sales;
  }
}
