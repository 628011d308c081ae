package dev.snowfence.core.ledger;

import static dev.snowfence.core.TestRows.at;
import static dev.snowfence.core.TestRows.credits;
import static dev.snowfence.events.Source.WAREHOUSE_METERING_HISTORY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.CoreFixture;
import dev.snowfence.events.MeterRow;
import dev.snowfence.events.Origin;
import dev.snowfence.events.ServiceHourRow;
import dev.snowfence.events.WarehouseHour;
import dev.snowfence.events.Writer;
import dev.snowfence.topics.Topics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProvisionalRowsTest {
  @ParameterizedTest(name = "{0} stored 8, then {1} with provisional {2}: {3}")
  @CsvSource({
    "IMPORT, 2, true, 8",
    "POLLER, 2, true, 8",
    "POLLER, 9, true, 9",
    "IMPORT, 2, false, 2"
  })
  void anUnfinishedHourRaisesAFigureButNeverLowersIt(
      Writer first, double later, boolean provisional, double expected) {
    Origin stored = CoreFixture.origin(first, at(1, 0), false);
    Origin imported =
        Origin.newBuilder(CoreFixture.origin(Writer.IMPORT, at(2, 0), false))
            .setProvisional(provisional)
            .build();
    CoreFixture inOrder = new CoreFixture();
    CoreFixture reversed = new CoreFixture();

    send(inOrder, stored, 8);
    send(inOrder, imported, later);
    send(reversed, imported, later);
    send(reversed, stored, 8);

    for (CoreFixture pipeline : new CoreFixture[] {inOrder, reversed}) {
      assertThat(pipeline.latest(Topics.WAREHOUSE_HOURS).values())
          .extracting(WarehouseHour::getMeteredNanocredits)
          .containsExactly(credits(expected));
      assertThat(pipeline.latest(Topics.BILLING).values())
          .extracting(row -> ((ServiceHourRow) row.getRow()).getComputeNanocredits())
          .containsExactly(credits(expected));
    }
  }

  @Test
  void anHourWhoseCloudServicesWereUnfinishedDoesNotLowerThem() {
    CoreFixture pipeline = new CoreFixture();
    Origin older =
        Origin.newBuilder(CoreFixture.origin(Writer.IMPORT, at(2, 0), false))
            .setProvisional(true)
            .build();

    pipeline.send(
        CoreFixture.origin(Writer.POLLER, at(1, 0), false),
        WAREHOUSE_METERING_HISTORY,
        new MeterRow(at(0, 3), credits(8), credits(1.2), null));
    pipeline.send(
        older, WAREHOUSE_METERING_HISTORY, new MeterRow(at(0, 3), credits(8), credits(0.3), null));

    assertThat(pipeline.latest(Topics.WAREHOUSE_HOURS).values())
        .extracting(WarehouseHour::getMeteredCloudNanocredits)
        .containsExactly(credits(1.2));
  }

  private static void send(CoreFixture pipeline, Origin origin, double credits) {
    pipeline.send(
        origin,
        WAREHOUSE_METERING_HISTORY,
        new MeterRow(at(0, 3), credits(credits), 0L, null),
        ServiceHourRow.newBuilder()
            .setService("PIPE")
            .setHour(at(0, 3))
            .setComputeNanocredits(credits(credits))
            .setCloudNanocredits(0L)
            .build());
  }
}
