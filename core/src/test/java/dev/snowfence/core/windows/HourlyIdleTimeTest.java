package dev.snowfence.core.windows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.credits.Credits;
import dev.snowfence.events.ComputeUse;
import dev.snowfence.events.IdleStretch;
import dev.snowfence.events.Labels;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.RunNotes;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HourlyIdleTimeTest {
  private static final Labels ANA = Labels.newBuilder().setUser("ANA").build();
  private static final Labels BOB = Labels.newBuilder().setUser("BOB").build();

  @Test
  void aStretchFollowsTheQueryThatEndedLastAndStopsAtTheHoursEnd() {
    HourlyIdleTime activity =
        HourlyIdleTime.of(
            Instant.EPOCH,
            List.of(
                run(BOB, 3_000_000, 4_000_000), run(BOB, 6_000, 7_000), run(ANA, 5_000, 9_000)));

    assertThat(activity.use()).isEqualTo(new ComputeUse(5_000, Credits.ONE));
    assertThat(activity.after(ANA)).containsExactly(new IdleStretch(9_000, 2_991_000));
    assertThat(activity.after(BOB)).containsExactly(new IdleStretch(3_600_000, 0));
  }

  @Test
  void aBusyHourHasAtMostAStretchASecondAndLosesNoTime() {
    HourlyIdleTime activity =
        HourlyIdleTime.of(
            Instant.EPOCH,
            IntStream.range(0, 36_000).mapToObj(i -> run(ANA, i * 100L, i * 100L + 10)).toList());

    assertThat(activity.after(ANA)).hasSizeLessThanOrEqualTo(3_600);
    assertThat(activity.after(ANA).stream().mapToLong(IdleStretch::getMillis).sum())
        .isBetween(3_239_000L, 3_240_000L);
  }

  private static HourlyIdleTime.Execution run(Labels labels, long fromMs, long toMs) {
    QueryRow row =
        QueryRow.newBuilder()
            .setQueryId("q" + fromMs)
            .setLabels(labels)
            .setNotes(RunNotes.newBuilder().build())
            .setStatus(QueryStatus.SUCCEEDED)
            .setStartedAt(Instant.ofEpochMilli(fromMs))
            .setEndedAt(Instant.ofEpochMilli(toMs))
            .setExecutionMs(toMs - fromMs)
            .setSize("X-Small")
            .setNanocreditsPerHour(Credits.ONE)
            .build();
    return new HourlyIdleTime.Execution(row, labels, 0);
  }
}
