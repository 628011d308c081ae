package dev.snowfence.core.runs;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Collections2;
import dev.snowfence.events.WorkloadKind;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunsTest {
  private static final long MINUTE = 60_000;

  private record Query(String run, long fromMs, long toMs) {}

  @ParameterizedTest
  @CsvSource({"'', 120000, 1", "'', 120001, 2", "nightly, 21600000, 1", "nightly, 21600001, 2"})
  void aRunEndsAtAPauseOfOverTwoMinutesOrOfOverSixHoursIfItIsNamed(
      String name, long pause, int count) {
    Runs<Integer> runs = new Runs<>(Integer::sum);
    runs.add(name, 0, MINUTE, 1);
    runs.add(name, MINUTE + pause, 2 * MINUTE + pause, 1);

    assertThat(runs.all()).hasSize(count);
    assertThat(
            Runs.group(
                List.of(0L, MINUTE + pause), from -> name, from -> from, from -> from + MINUTE))
        .hasSize(count);
  }

  @Test
  void queriesMakeTheSameRunsInAnyOrder() {
    List<Query> queries =
        List.of(
            new Query("", 0, MINUTE),
            new Query("", 2 * MINUTE, 20 * MINUTE),
            new Query("", 5 * MINUTE, 6 * MINUTE),
            new Query("", 22 * MINUTE, 23 * MINUTE),
            new Query("", 26 * MINUTE, 27 * MINUTE),
            new Query("named", 10 * MINUTE, 11 * MINUTE));

    for (List<Query> order : Collections2.permutations(queries)) {
      Runs<Long> runs = new Runs<>(Long::sum);
      order.forEach(query -> runs.add(query.run, query.fromMs, query.toMs, query.toMs / MINUTE));
      assertThat(runs.all()).containsExactly(1L + 20 + 6 + 23, 11L, 27L);
      assertThat(Runs.group(order, Query::run, Query::fromMs, Query::toMs))
          .containsExactly(queries.subList(0, 4), queries.subList(5, 6), queries.subList(4, 5));
    }
  }

  @Test
  void onlyUnscheduledQueriesThatNameNoRunAreRunsOfTheirOwn() {
    assertThat(RunId.of(null, null).isSingleQuery(WorkloadKind.TAG)).isTrue();
    assertThat(RunId.of(null, null).isSingleQuery(WorkloadKind.DAG_TASK)).isFalse();
    assertThat(RunId.of("nightly", null).isSingleQuery(WorkloadKind.TAG)).isFalse();
  }
}
