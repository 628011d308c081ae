package dev.snowfence.core.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.TestRows;
import dev.snowfence.events.AiUsageRow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

class AiPollPacingTest {
  private final AiPollPacing pacing = new AiPollPacing();

  private static Instant minute(int minute) {
    return TestRows.START.plus(Duration.ofMinutes(minute));
  }

  private static AiUsageRow row(Instant hour, double credits, boolean completed) {
    return new AiUsageRow(
        "q",
        TestRows.user("ANA"),
        TestRows.NO_NOTES,
        hour,
        "AI_COMPLETE",
        "",
        TestRows.credits(credits),
        completed);
  }

  /** The minutes at which a read is due, given the running queries at each. */
  private List<Integer> reads(int from, int to, IntUnaryOperator running) {
    List<Integer> reads = new ArrayList<>();
    for (int minute = from; minute < to; minute++) {
      int count = running.applyAsInt(minute);
      pacing.observe(minute(minute), count == 0 ? Map.of() : Map.of("ETL", count));
      if (pacing.isDue(minute(minute))) {
        assertThat(pacing.mayShowMore(minute(minute))).isTrue();
        pacing.wasRead(minute(minute));
        reads.add(minute);
      }
    }
    return reads;
  }

  @Test
  void shortQueriesCallForNoRead() {
    assertThat(reads(0, 600, minute -> minute % 15 == 14 ? 0 : 3)).isEmpty();
  }

  @Test
  void eachLongQueryCallsForOneThoughShortOnesComeAndGo() {
    assertThat(reads(0, 600, minute -> (minute < 100 ? 1 : 2) + minute % 3))
        .containsExactly(15, 115);
  }

  @Test
  void aReadThatWasMadeAnywayCountsOnceTheViewCouldShowTheQuery() {
    reads(0, 5, minute -> 1);
    pacing.wasRead(minute(5));
    assertThat(pacing.isDue(minute(15))).isTrue();

    pacing.wasRead(minute(6));
    assertThat(reads(6, 600, minute -> 1)).isEmpty();
  }

  @Test
  void aBusyWarehouseIsReadRegularlyForEightDaysAfterItUsedAi() {
    pacing.add("ETL", row(minute(60).minus(Duration.ofDays(8)), 1, true));

    assertThat(reads(0, 600, minute -> 1)).containsExactly(15, 27, 39, 51);
  }

  @Test
  void aRunningQuerysAiCreditsCallForReadsUntilItCompletes() {
    reads(0, 16, minute -> 1);
    pacing.add("ETL", row(minute(0), 100, false));
    assertThat(reads(16, 20, minute -> 1)).containsExactly(17, 19);

    pacing.add("ETL", row(minute(0), 130, true));
    assertThat(reads(20, 40, minute -> 1)).containsExactly(31);
  }
}
