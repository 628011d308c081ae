package dev.snowfence.core.detection;

import static dev.snowfence.core.TestRows.at;
import static dev.snowfence.core.TestRows.query;
import static dev.snowfence.core.TestRows.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.CoreFixture;
import dev.snowfence.core.TestRows;
import dev.snowfence.core.UsualWeeks;
import dev.snowfence.events.Action;
import dev.snowfence.events.Incident;
import dev.snowfence.events.IncidentKind;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.TaskRunRow;
import dev.snowfence.events.Writer;
import dev.snowfence.topics.Topics;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** NIGHTLY costs 16 credits each night, and MERGE a tenth of one each hour. SYSTEM runs both. */
class TaskWorkloadsTest {
  private static final String NIGHTLY = "LAKE.ETL.NIGHTLY";
  private static final String MERGE = "LAKE.ETL.MERGE";

  private static QueryRow run(String task, Instant start, double credits) {
    return query(task + start, user("SYSTEM"), start, credits).setQueryHash(task).build();
  }

  private static TaskRunRow named(QueryRow run) {
    return new TaskRunRow(run.getQueryId(), run.getQueryHash(), run.getEndedAt());
  }

  private static CoreFixture threeWeeks() {
    UsualWeeks weeks = new UsualWeeks(21);
    for (int hour = 0; hour < 21 * 24; hour++) {
      QueryRow run = hour % 24 == 2 ? run(NIGHTLY, at(0, hour), 16) : run(MERGE, at(0, hour), 0.1);
      weeks.add(run).add(named(run));
    }
    return weeks.imported();
  }

  /** From 10:00, MERGE runs every minute. Returns the runs of one hour. */
  private static List<QueryRow> loop(int hour) {
    List<QueryRow> runs = new ArrayList<>();
    for (int minute = 0; minute < 60; minute++) {
      runs.add(run(MERGE, at(21, hour + minute / 60.0), 0.13));
    }
    return runs;
  }

  private static Object[] names(List<QueryRow> runs) {
    return runs.stream().map(TaskWorkloadsTest::named).toArray();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTaskNamesItsCallAndItsStatementsUnderAnyUserInEitherOrder(boolean taskFirst) {
    CoreFixture pipeline = CoreFixture.encoded();
    Object[] task = {new TaskRunRow("call", MERGE, at(0, 4))};
    Object[] queries = {
      query("call", user("ANA"), at(0, 2), 16).setQueryType("CALL").setSessionId("7").build(),
      query("child", user("ANA"), at(0, 3.2), 1).setSessionId("7").build(),
      query("model", TestRows.model("orders"), at(0, 3.5), 1).setSessionId("7").build(),
      query("other", user("ANA"), at(0, 3.2), 1).setSessionId("8").build()
    };

    pipeline.poll(Writer.IMPORT, at(1, 0), taskFirst ? task : queries);
    pipeline.restart();
    pipeline.poll(Writer.IMPORT, at(2, 0), taskFirst ? queries : task);

    assertThat(pipeline.latest(Topics.QUERY_COSTS).values())
        .extracting(
            cost -> cost.getQuery().getQueryId() + " " + cost.getQuery().getLabels().getWorkload())
        .containsExactlyInAnyOrder(
            "call snowflake_task:" + MERGE,
            "child snowflake_task:" + MERGE,
            "model dbt:model.shop.orders@prod",
            "other user:ANA");
    assertThat(pipeline.latest(Topics.QUERY_COSTS).values())
        .filteredOn(cost -> cost.getQuery().getLabels().getTask() != null)
        .extracting(cost -> cost.getQuery().getNotes().getInvocation())
        .containsExactly("7", "7");
  }

  @Test
  void aUsualRunIsNoIncidentWhileItsTaskIsStillUnknown() {
    CoreFixture pipeline = threeWeeks();
    QueryRow run = run(NIGHTLY, at(21, 2), 16);

    pipeline.live(at(21, 4), run);
    pipeline.poll(Writer.POLLER, at(21, 5), named(run));

    assertThat(pipeline.incidents()).isEmpty();
  }

  @Test
  void aLoopIsOneIncidentOfItsTask() {
    CoreFixture pipeline = threeWeeks();

    for (int hour = 10; hour < 14; hour++) {
      List<Object> facts = new ArrayList<>(loop(hour));
      facts.addAll(List.of(names(loop(hour))));
      pipeline.live(at(21, hour + 1), facts.toArray());
    }

    assertThat(pipeline.incidents()).extracting(Incident::getCulprit).containsExactly(MERGE);
    assertThat(pipeline.incidents().get(0).getKind()).isEqualTo(IncidentKind.MORE_RUNS);
    assertThat(pipeline.commands.get(0).getAction()).isEqualTo(Action.SUSPEND_TASK);
  }

  @Test
  void aLoopThatIsNamedLateIsStillOneIncident() {
    CoreFixture pipeline = threeWeeks();

    for (int hour = 10; hour < 16; hour++) {
      pipeline.live(at(21, hour + 1), loop(hour).toArray());
      if (hour > 10) {
        pipeline.poll(Writer.POLLER, at(21, hour + 1.01), names(loop(hour - 1)));
      }
    }

    assertThat(pipeline.incidents()).hasSize(1);
    assertThat(pipeline.incidents().get(0).getLabels().getTask()).isEqualTo(MERGE);
  }
}
