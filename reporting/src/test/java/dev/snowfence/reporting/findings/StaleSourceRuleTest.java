package dev.snowfence.reporting.findings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.events.Source;
import dev.snowfence.reporting.tables.SourceState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class StaleSourceRuleTest {
  private static Instant day(int day) {
    return Instant.parse("2026-03-01T00:00:00Z").plus(Duration.ofDays(day));
  }

  private static List<FindingDetails> onDayTen(Source failing, int lastTried) {
    SourceState state =
        new SourceState("acme", failing, day(lastTried), day(0), day(0), "Timed out.", day(1));
    return new StaleSourceRule(Duration.ofHours(1), day(10)).judge(List.of(state));
  }

  @Test
  void anOptionalSourceIsFailingOnlyWhileItIsStillTried() {
    assertThat(onDayTen(Source.ACCESS_HISTORY, 9)).hasSize(1);
    assertThat(onDayTen(Source.ACCESS_HISTORY, 5)).isEmpty();
    assertThat(onDayTen(Source.QUERY_HISTORY, 5)).hasSize(1);
  }
}
