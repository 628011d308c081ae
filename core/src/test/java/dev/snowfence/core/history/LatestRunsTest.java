package dev.snowfence.core.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.store.EpochHours;
import dev.snowfence.state.RunPart;
import dev.snowfence.state.SeriesHour;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LatestRunsTest {
  private static final int LAST = 40;
  private static final long MINUTE = 60_000;

  @Test
  void walkingBackFindsTheSameRunsAsGroupingTheWholeTimeline() {
    Random random = new Random(1);
    for (int round = 0; round < 500; round++) {
      List<SeriesHour> hours = new ArrayList<>();
      int mostParts = 1 + random.nextInt(4);
      for (int hour = 0; hour <= LAST; hour++) {
        List<RunPart> parts = new ArrayList<>();
        for (int i = random.nextInt(mostParts + 1); i > 0; i--) {
          parts.add(part(hour, random));
        }
        hours.add(SeriesHour.newBuilder(SeriesTimeline.quiet(hour)).setRuns(parts).build());
      }
      SeriesTimeline timeline = new SeriesTimeline(SeriesCatalogue.QUERIES, LAST, hours);

      assertThat(timeline.latestRuns())
          .isEqualTo(timeline.runs().stream().filter(run -> run.lastHour() == LAST).toList());
    }
  }

  /** Most lie near the ends of their hour, where a pause may or may not part two runs. */
  private static RunPart part(int hour, Random random) {
    long start = hour * EpochHours.MILLIS;
    long from = start + MINUTE * (random.nextInt(4) == 0 ? 30 : random.nextInt(3));
    long to = start + MINUTE * (random.nextInt(4) == 0 ? 31 : 60 - random.nextInt(3));
    return new RunPart(
        List.of("", "", "a", "b").get(random.nextInt(4)), from, to, 1L, 1L, "q", 1L, false);
  }
}
