package dev.snowfence.connectors.poller;

import static dev.snowfence.connectors.snowflake.SandboxExtension.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.credits.Credits;
import dev.snowfence.events.AiUsageRow;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AiPollingTest extends PollerFixture {
  @BeforeEach
  void watchLive() {
    live = true;
    backfillDays = 0;
    sandbox.admin("ALTER WAREHOUSE ETL SET WAREHOUSE_SIZE = XSMALL");
  }

  private void runAi(String start, int minutes) {
    SubmittedStatement job =
        SubmittedStatement.on("ETL", Duration.ofMinutes(minutes))
            .tagged("reviews")
            .callingAi("AI_COMPLETE", "large", 600);
    sandbox.arrange(it -> it.submitAt(at(start), job));
  }

  private int readsOfTheView() {
    return account.statementsWith("CORTEX_AI_FUNCTIONS_USAGE_HISTORY").size();
  }

  @Test
  void aRunningQueryIsReadUnderItsWarehouseBeforeAnyViewHasNamedThat() {
    runAi("1m", 21);

    watchUntil("17m");
    assertThat(events(AiUsageRow.class))
        .extracting(UsageEvent::getWarehouse)
        .containsExactly("ETL");
    assertThat(facts(AiUsageRow.class).get(0).getCompleted()).isFalse();

    watchUntil("23m");
    pollAt("1h");
    assertThat(facts(AiUsageRow.class)).hasSizeGreaterThan(3);
    assertThat(facts(AiUsageRow.class))
        .last()
        .satisfies(
            row -> {
              assertThat(row.getNanocredits()).isEqualTo(210 * Credits.ONE);
              assertThat(row.getCompleted()).isTrue();
              assertThat(row.getLabels().getTag()).isEqualTo("reviews");
            });
  }

  @Test
  void aLongOrdinaryQueryCostsOneRead() {
    account.run("ETL", "1m", "5h");
    pollAt("0s");
    int before = readsOfTheView();

    watchUntil("59m");

    assertThat(readsOfTheView()).isEqualTo(before + 1);
  }
}
