package dev.snowfence.connectors.poller;

import static dev.snowfence.connectors.snowflake.SandboxExtension.at;
import static dev.snowfence.events.WarehouseEventName.ALTER_WAREHOUSE;
import static dev.snowfence.events.WarehouseEventName.RESIZE_WAREHOUSE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.WarehouseEventRow;
import dev.snowfence.sandbox.views.SimulatedView;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WarehouseEventPollingTest extends PollerFixture {
  @BeforeEach
  void startToday() {
    backfillDays = 0;
  }

  private void event(String time, String warehouse, String name) {
    sandbox.put(
        SimulatedView.WAREHOUSE_EVENTS_HISTORY,
        at(time),
        Map.of("TIMESTAMP", at(time), "WAREHOUSE_NAME", warehouse, "EVENT_NAME", name));
  }

  @Test
  void aResizeIsPublishedOnceWithItsUserWhenTheViewShowsIt() {
    pollAt("1h");
    sandbox.admin("ALTER WAREHOUSE ETL SET WAREHOUSE_SIZE = XLARGE");

    pollAt("3h");
    assertThat(facts(WarehouseEventRow.class)).isEmpty();
    pollAt("4h");
    pollAt("5h");

    assertThat(facts(WarehouseEventRow.class))
        .containsExactlyInAnyOrder(
            new WarehouseEventRow(at("1h"), ALTER_WAREHOUSE, "ADMIN"),
            new WarehouseEventRow(at("1h"), RESIZE_WAREHOUSE, "ADMIN"));
  }

  @Test
  void resumesAndSuspendsAreNotFetched() {
    pageSize = 2;
    for (int minute = 10; minute < 30; minute++) {
      event(minute + "m", "ETL", minute % 2 == 0 ? "RESUME_WAREHOUSE" : "SUSPEND_WAREHOUSE");
    }

    pollAt("1h");

    assertThat(account.statementsWith("WAREHOUSE_EVENTS_HISTORY")).hasSize(1);
    assertThat(facts(WarehouseEventRow.class)).isEmpty();
  }

  @Test
  void changesOfTheSameInstantKeepTheirOwnWarehouses() {
    event("10m", "ETL", "ALTER_WAREHOUSE");
    event("10m", "BI", "ALTER_WAREHOUSE");

    pollAt("1h");

    assertThat(events(WarehouseEventRow.class))
        .extracting(UsageEvent::getWarehouse)
        .containsExactlyInAnyOrder("ETL", "BI");
  }
}
