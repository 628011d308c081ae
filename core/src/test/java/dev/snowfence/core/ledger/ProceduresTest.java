package dev.snowfence.core.ledger;

import static dev.snowfence.core.TestRows.at;
import static dev.snowfence.core.TestRows.attribution;
import static dev.snowfence.core.TestRows.credits;
import static dev.snowfence.core.TestRows.model;
import static dev.snowfence.core.TestRows.query;
import static dev.snowfence.core.TestRows.user;
import static dev.snowfence.events.Writer.IMPORT;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Collections2;
import dev.snowfence.core.CoreFixture;
import dev.snowfence.core.InMemoryByteStore;
import dev.snowfence.events.HourlyCost;
import dev.snowfence.events.QueryCost;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.Writer;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topics;
import dev.snowfence.topics.UsageEvents;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProceduresTest {
  /** From 03:30 to 05:30. */
  private final QueryRow call =
      query("call", model("orders"), at(0, 3.5), 16).setQueryType("CALL").setSessionId("1").build();

  @Test
  void aCallIsChargedOnlyWhileNoneOfItsStatementsExecutes() {
    inEveryOrder(
        List.of(call, child("first", 3.5, 6).build(), child("second", 4.5, 7).build()),
        pipeline -> {
          assertThat(estimate(pipeline, "first")).isEqualTo(credits(6));
          assertThat(estimate(pipeline, "second")).isEqualTo(credits(7));
          assertThat(estimate(pipeline, "call")).isEqualTo(credits(3));
        });
  }

  @Test
  void nestedCallsLeaveAllToTheInnermostStatementWhichTakesTheOutermostLabels() {
    inEveryOrder(
        List.of(
            call,
            child("inner", 3.5, 16).setQueryType("CALL").build(),
            child("a", 3.5, 16).build()),
        pipeline -> {
          assertThat(estimate(pipeline, "a")).isEqualTo(credits(16));
          assertThat(estimate(pipeline, "inner")).isZero();
          assertThat(estimate(pipeline, "call")).isZero();
          assertThat(modelOf(pipeline, "a")).isEqualTo("orders");
        });
  }

  @Test
  void sessionsWithNoCallCostAFewReadsOfTheStoreAndNotOneForEachQuery() {
    assertThat(readsOfAThousandQueries(true) - readsOfAThousandQueries(false)).isLessThan(10);
  }

  private int readsOfAThousandQueries(boolean withSessions) {
    InMemoryByteStore store = new InMemoryByteStore();
    Object[] rows =
        IntStream.range(0, 1_000)
            .mapToObj(
                i ->
                    child("q" + i, 3 + i / 2_000.0, 1)
                        .setSessionId(withSessions ? "s" + i : null)
                        .build())
            .toArray();
    CoreFixture.encoded(store).poll(Writer.IMPORT, at(1, 0), rows);
    return store.reads;
  }

  @Test
  void statementsFindTheirCallsAmongMoreThanFillAPage() {
    CoreFixture pipeline = CoreFixture.encoded();
    Object[] rows =
        IntStream.range(0, 300)
            .boxed()
            .flatMap(
                i ->
                    Stream.of(
                        UsageEvents.asCall(
                            query("call" + i, model("m" + i), at(0, 3.5), 1)
                                .setSessionId("s" + i)
                                .build()),
                        child("child" + i, 3.5, 1).setSessionId("s" + i).build()))
            .toArray();
    pipeline.poll(Writer.IMPORT, at(1, 0), rows);

    for (int i = 0; i < 300; i++) {
      assertThat(modelOf(pipeline, "child" + i)).isEqualTo("m" + i);
    }
  }

  @Test
  void aWaitingCallTakesNothingFromOtherSessions() {
    inEveryOrder(
        List.of(
            call, child("own", 3.5, 16).build(), child("other", 3.5, 16).setSessionId("2").build()),
        pipeline -> {
          assertThat(estimate(pipeline, "own")).isEqualTo(credits(8));
          assertThat(estimate(pipeline, "other")).isEqualTo(credits(8));
          assertThat(modelOf(pipeline, "other")).isNull();
        });
  }

  @Test
  void aCallThatWorksByItselfSharesWithAnotherSessionOfItsUser() {
    inEveryOrder(
        List.of(call, child("other", 3.5, 16).setSessionId("2").build()),
        pipeline -> assertThat(estimate(pipeline, "call")).isEqualTo(credits(8)));
  }

  @Test
  void withoutSessionsTheUserSettlesTheEstimateButNoLabels() {
    inEveryOrder(
        List.of(
            QueryRow.newBuilder(call).setSessionId(null).build(),
            child("own", 3.5, 8).setSessionId(null).build(),
            query("other", user("ANA"), at(0, 4.5), 8).build()),
        pipeline -> {
          assertThat(estimate(pipeline, "own")).isEqualTo(credits(8));
          assertThat(estimate(pipeline, "other")).isEqualTo(credits(4));
          assertThat(modelOf(pipeline, "own")).isNull();
        });
  }

  @Test
  void aStatementOnAnotherWarehouseTakesTheLabelsOfTheCallsCopy() {
    QueryRow child = child("child", 4, 2).build();

    inEveryOrder(
        List.of(
            UsageEvents.callOf(call).orElseThrow(),
            child,
            attribution(child, 2).setRootQueryId("call").build()),
        pipeline -> {
          assertThat(modelOf(pipeline, "child")).isEqualTo("orders");
          assertThat(pipeline.latest(Topics.COSTS).values())
              .singleElement()
              .satisfies(cost -> assertThat(cost.getLabels().getModel()).isEqualTo("orders"));
        });
  }

  @Test
  void itsSessionShowsTheCallOfAStatementOnAnotherWarehouseBeforeAttributionDoes() {
    inEveryOrder(
        List.of(
            UsageEvents.asCall(call),
            child("own", 3.75, 8).build(),
            child("later", 5.5, 1).build(),
            child("other", 4, 2).setSessionId("2").build()),
        pipeline -> {
          assertThat(modelOf(pipeline, "own")).isEqualTo("orders");
          assertThat(modelOf(pipeline, "later")).isNull();
          assertThat(modelOf(pipeline, "other")).isNull();
          assertThat(pipeline.latest(Topics.COSTS).values())
              .filteredOn(cost -> "orders".equals(cost.getLabels().getModel()))
              .extracting(HourlyCost::getHour)
              .containsExactlyInAnyOrder(at(0, 3), at(0, 4));
        });
  }

  @Test
  void aCallThatProvesShorterGivesUpTheLaterStatements() {
    CoreFixture pipeline = CoreFixture.encoded();
    pipeline.poll(IMPORT, at(1, 0), UsageEvents.asCall(call), child("late", 5, 1).build());
    assertThat(modelOf(pipeline, "late")).isEqualTo("orders");

    pipeline.poll(
        IMPORT,
        at(2, 0),
        UsageEvents.asCall(QueryRow.newBuilder(call).setEndedAt(at(0, 4)).build()));

    assertThat(modelOf(pipeline, "late")).isNull();
  }

  private static QueryRow.Builder child(String id, double hour, double credits) {
    return query(id, user("DBT"), at(0, hour), credits).setSessionId("1");
  }

  /** Each fact comes in a poll of its own. */
  private static void inEveryOrder(List<Object> facts, Consumer<CoreFixture> check) {
    for (List<Object> order : Collections2.permutations(facts)) {
      CoreFixture pipeline = CoreFixture.encoded();
      order.forEach(fact -> pipeline.poll(IMPORT, at(1, 0), fact));
      check.accept(pipeline);
    }
  }

  private static long estimate(CoreFixture pipeline, String id) {
    return cost(pipeline, id).getAmount().getEstimatedNanocredits();
  }

  private static String modelOf(CoreFixture pipeline, String id) {
    return cost(pipeline, id).getQuery().getLabels().getModel();
  }

  private static QueryCost cost(CoreFixture pipeline, String id) {
    return pipeline
        .latest(Topics.QUERY_COSTS)
        .get(RecordKeys.of(CoreFixture.ACCOUNT, CoreFixture.WAREHOUSE, id));
  }
}
