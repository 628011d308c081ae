package dev.snowfence.sandbox.scenario;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.snowfence.sandbox.access.AccessControl;
import dev.snowfence.sandbox.account.SimulatedTask;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import java.time.Duration;

/** A task's schedule drops from an hour to a minute, beside another task that is not at fault. */
final class TaskLoopScenario {
  private static final String WAREHOUSE = "TASKS_XL";

  private TaskLoopScenario() {}

  static ScenarioDescription write(ScenarioBuilder builder) {
    builder.warehouse(WAREHOUSE, WarehouseSize.XLARGE);
    SimulatedTask merge =
        hourly(builder, "MERGE_EVENTS", Duration.ofSeconds(55), Duration.ofMinutes(5));
    hourly(builder, "EXPIRE_SESSIONS", Duration.ofSeconds(20), Duration.ofMinutes(35));
    builder.at(builder.soon(), () -> merge.schedule(Duration.ofMinutes(1), builder.soon()));
    return new ScenarioDescription(
        "The task ANALYTICS.ETL.MERGE_EVENTS runs once an hour on the X-Large warehouse TASKS_XL, which it shares with another task.",
        WAREHOUSE,
        builder.soon(),
        Duration.ofHours(8));
  }

  @CanIgnoreReturnValue
  private static SimulatedTask hourly(
      ScenarioBuilder builder, String name, Duration length, Duration offset) {
    SubmittedStatement job =
        SubmittedStatement.on(WAREHOUSE, length)
            .by(AccessControl.SYSTEM)
            .as("TRANSFORMER")
            .text("call analytics.etl." + name + "()")
            .scanning(30, 4000);
    SimulatedTask task =
        builder.account().tasks().create("ANALYTICS.ETL." + name, ScenarioBuilder.HOUR, job);
    task.schedule(ScenarioBuilder.HOUR, builder.historyStart().plus(offset));
    return task;
  }
}
