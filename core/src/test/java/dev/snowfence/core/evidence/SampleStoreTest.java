package dev.snowfence.core.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.history.SampleAlias;
import dev.snowfence.core.store.InMemoryStateTables;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.Labels;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.RunNotes;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.events.Writer;
import dev.snowfence.state.DaySummary;
import dev.snowfence.state.HourSummary;
import dev.snowfence.state.MeterHour;
import dev.snowfence.state.Packed;
import dev.snowfence.state.QuerySample;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SampleStoreTest {
  private static final ScopeKey ETL = new ScopeKey("main", "ETL");
  private static final long START = 20_000 * 24;

  private final Random random = new Random(1);
  private final StateTables tables = new InMemoryStateTables();
  private final SampleStore store = new SampleStore(tables);
  private final Map<Long, Map<String, QuerySample>> latest = new HashMap<>();

  @Test
  void eachHourHasTheSamplesOfItsLatestSummary() {
    for (int step = 0; step < 600; step++) {
      long day = START + random.nextInt(1 + step / 40) * 24L;
      long[] hours =
          random.longs(1 + random.nextInt(4), day, day + 24).sorted().distinct().toArray();
      summarise(random.nextInt(3), hours);
    }

    LongStream.range(START, START + 16 * 24)
        .forEach(
            hour -> assertThat(store.in(ETL, hour)).isEqualTo(latest.getOrDefault(hour, Map.of())));
  }

  @Test
  void pollsLeaveOneSegmentForEachDayButTheLastTwo() {
    summarise(2, START);
    for (long hour = START + 1; hour < START + 5 * 24; hour++) {
      if (hour % 24 > 0) {
        summarise(2, hour - 1, hour);
      }
      summarise(2, hour);
    }

    assertThat(LongStream.range(0, 5).mapToInt(this::segmentsOn)).containsExactly(1, 1, 1, 24, 24);
    latest.forEach((hour, samples) -> assertThat(store.in(ETL, hour)).isEqualTo(samples));
  }

  private int segmentsOn(long day) {
    return tables.open("segment", Packed.class).under(ETL.key(START / 24 + day)).size();
  }

  private void summarise(int packedAnHour, long... hours) {
    PackedSamples packed = new PackedSamples();
    List<HourSummary> summaries = new ArrayList<>();
    for (long hour : hours) {
      Map<String, QuerySample> named = new HashMap<>();
      for (int position = 0; position < packedAnHour; position++) {
        QuerySample sample = sample();
        packed.add(hour, 3 * position, sample);
        named.put(sample.getRow().getQueryId(), sample);
        named.put(SampleAlias.of(hour, 3 * position), sample);
      }
      List<QuerySample> whole = random.nextBoolean() ? List.of() : List.of(sample());
      whole.forEach(sample -> named.put(sample.getRow().getQueryId(), sample));
      latest.put(hour, named);
      summaries.add(new HourSummary(hour, whole, MeterHour.newBuilder().build()));
    }
    store.add(
        ETL, new DaySummary("main", "ETL", Writer.POLLER, summaries, List.of(), packed.toBytes()));
  }

  private QuerySample sample() {
    QueryRow row =
        QueryRow.newBuilder()
            .setQueryId(new UUID(random.nextInt(), random.nextLong()).toString())
            .setLabels(labels("user:"))
            .setNotes(new RunNotes(null, "code" + random.nextInt(3), random.nextBoolean(), false))
            .setStatus(random.nextBoolean() ? QueryStatus.FAILED : QueryStatus.CANCELLED)
            .setStartedAt(Instant.EPOCH)
            .setEndedAt(Instant.EPOCH)
            .setExecutionMs(random.nextInt(9_000))
            .setSize("Large")
            .setQueryHash("hash" + random.nextInt(9))
            .setBytesScanned(random.nextLong(1L << 40))
            .setPartitionsScanned(random.nextBoolean() ? null : random.nextLong(900))
            .build();
    return QuerySample.newBuilder()
        .setRow(row)
        .setInheritedLabels(random.nextBoolean() ? null : labels("task:"))
        .build();
  }

  private Labels labels(String kind) {
    return Labels.newBuilder()
        .setWorkloadKind(WorkloadKind.USER)
        .setWorkload(kind + random.nextInt(4))
        .build();
  }
}
