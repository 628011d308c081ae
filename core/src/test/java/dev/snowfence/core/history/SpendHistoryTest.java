package dev.snowfence.core.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.InMemoryByteStore;
import dev.snowfence.core.encoding.EncodedTables;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Writer;
import dev.snowfence.state.DaySummary;
import dev.snowfence.state.HourSummary;
import dev.snowfence.state.MeterHour;
import dev.snowfence.state.Series;
import dev.snowfence.state.SeriesHour;
import dev.snowfence.state.SeriesKind;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SpendHistoryTest {
  private static final ScopeKey ETL = new ScopeKey("main", "ETL");
  private static final long START = 20_000 * 24;

  private final InMemoryByteStore store = new InMemoryByteStore();
  private final SpendHistory history = new SpendHistory(new EncodedTables(store, ""));

  @Test
  void aSeriesIsNotLookedForOnTheDaysThatLackIt() {
    // More series than stay listed, over fewer days than a timeline has.
    for (int day = 0; day < 8; day++) {
      spend(START + day * 24L, IntStream.range(day * 5_000, (day + 1) * 5_000).toArray());
    }
    int before = store.reads;

    SeriesTimeline timeline = history.of(ETL).timeline(tag(1), START + 7 * 24);

    assertThat(timeline.hours()).extracting(SeriesHour::getHour).containsExactly(START);
    assertThat(store.reads - before).isEqualTo(1);
  }

  @Test
  void aLateHourIsFoundThoughItsDayLackedTheSeries() {
    spend(START, 1);
    spend(START + 24, 2);
    assertThat(history.of(ETL).timeline(tag(2), START + 24).listedHours()).hasSize(1);

    spend(START + 1, 2);
    spend(START - 24, 2);

    for (SpendHistory each : List.of(history, new SpendHistory(new EncodedTables(store, "")))) {
      assertThat(each.of(ETL).timeline(tag(2), START + 24).listedHours())
          .containsExactly(START - 24, START + 1, START + 24);
      assertThat(each.of(ETL).account().before(tag(2), START / 24 + 1).credits())
          .containsOnlyKeys(START / 24 - 1, START / 24);
    }
  }

  private void spend(long hour, int... tags) {
    SeriesDayBuilder series = new SeriesDayBuilder();
    for (int number : tags) {
      series.add(tag(number), null, HourSummaries.ofService(hour, Credits.ONE, 0));
    }
    HourSummary summary = new HourSummary(hour, List.of(), MeterHour.newBuilder().build());
    history.revise(
        ETL,
        new DaySummary(
            "main",
            "ETL",
            Writer.IMPORT,
            List.of(summary),
            series.build(),
            ByteBuffer.allocate(0)));
  }

  private static Series tag(int number) {
    return new Series(SeriesKind.TAG, "job-" + number);
  }
}
