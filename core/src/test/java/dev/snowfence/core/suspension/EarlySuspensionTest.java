package dev.snowfence.core.suspension;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class EarlySuspensionTest {
  private static final long COLD = EarlySuspension.USUAL_COLD_CACHE_MS;
  private static final long RESUME = EarlySuspension.MINIMUM_MS + COLD;

  private static EarlySuspension every(long periodSeconds, long runSeconds) {
    long[] starts = LongStream.range(0, 100).map(i -> i * periodSeconds * 1000 + 1).toArray();
    return new EarlySuspension(
        starts, LongStream.of(starts).map(at -> at + runSeconds * 1000).toArray());
  }

  @Test
  void aShortJobIsBilledItsMinuteAndNoLess() {
    EarlySuspension.Choice choice = every(900, 5).choose(600L, COLD).orElseThrow();

    assertThat(choice.uptime()).isEqualTo(new EarlySuspension.Uptime(100 * 74_999, 100, 100));
    assertThat(every(900, 5).plain(600L).billedMs()).isEqualTo(100 * 620_000);
  }

  @Test
  void aGapMustPayForTheMinimumAndTheColdCache() {
    assertThat(every(120, 30).choose(600L, COLD)).isEmpty();
    assertThat(every(300, 30).choose(600L, COLD)).isPresent();
    assertThat(every(300, 30).choose(600L, 200_000)).isEmpty();
  }

  @Test
  void queriesThatThePollerNeverSeesAreNotTakenForIdleTime() {
    assertThat(every(15, 1).choose(600L, COLD)).isEmpty();
  }

  @Test
  void withNoHistoryNothingIsSuspended() {
    assertThat(new EarlySuspension(new long[0], new long[0]).choose(null, COLD)).isEmpty();
  }

  @Test
  void aSavingEndsWithTheNextQueryOrTheAutoSuspendOrWhatIsKnown() {
    EarlySuspension jobs = every(300, 30);

    assertThat(jobs.savedMs(1, 75_001, Long.MAX_VALUE, 600L)).isEqualTo(225_000);
    assertThat(jobs.savedMs(1, 75_001, Long.MAX_VALUE, null)).isEqualTo(225_000);
    assertThat(jobs.savedMs(1, 75_001, Long.MAX_VALUE, 60L)).isEqualTo(30_000);
    assertThat(jobs.savedMs(1, 75_001, 80_001, 600L)).isEqualTo(5_000);
    assertThat(jobs.savedMs(1, 20_001, Long.MAX_VALUE, 600L))
        .as("a query ran on")
        .isEqualTo(270_000);
  }

  @Test
  void threeResumesThatComeAtOncePauseItForHalfAnHour() {
    IdleWatch watch = IdleWatch.UNSEEN;
    long resumedAt = 0;
    for (int i = 0; i < 3; i++) {
      watch = watch.seen(resumedAt + 10_000, resumedAt, false, RESUME);
      assertThat(watch.isDue(resumedAt + 59_999, 15_000)).isFalse();
      assertThat(watch.isDue(resumedAt + 60_000, 15_000)).isTrue();
      watch = watch.commanded(resumedAt + 60_000);
      resumedAt += 65_000;
    }
    watch = watch.seen(resumedAt, resumedAt, false, RESUME);

    assertThat(watch.isDue(resumedAt + 1_799_999, 15_000)).isFalse();
    assertThat(watch.isDue(resumedAt + 1_800_000, 15_000)).isTrue();
  }

  @Test
  void aCommandWithNoEffectIsRepeatedEverMoreRarely() {
    IdleWatch watch = IdleWatch.UNSEEN.seen(0, 0, false, RESUME);
    int commands = 0;
    for (long now = 0; now < 86_400_000; now += EarlySuspension.TICK_MS) {
      if (watch.isDue(now, 15_000)) {
        watch = watch.commanded(now);
        commands++;
      }
    }

    assertThat(commands).isEqualTo(11);
  }
}
