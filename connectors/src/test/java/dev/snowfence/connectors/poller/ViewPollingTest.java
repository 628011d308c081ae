package dev.snowfence.connectors.poller;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static dev.snowfence.connectors.snowflake.SandboxExtension.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.snowfence.credits.Amounts;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.AttributionRow;
import dev.snowfence.events.MeterRow;
import dev.snowfence.events.QueryMeterRow;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.RefreshRow;
import dev.snowfence.events.Source;
import dev.snowfence.events.SourceRead;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.WarehouseHour;
import dev.snowfence.events.Writer;
import dev.snowfence.sandbox.views.SimulatedView;
import dev.snowfence.topics.Topics;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ViewPollingTest extends PollerFixture {
  private void part(String appears, String id, String end, int credits) {
    sandbox.put(
        SimulatedView.QUERY_ATTRIBUTION_HISTORY,
        at(appears),
        row(id, end, "CREDITS_ATTRIBUTED_COMPUTE", credits));
  }

  private static Map<String, Object> meter(int id, String name, String hour, int credits) {
    return Map.of(
        "WAREHOUSE_ID",
        id,
        "WAREHOUSE_NAME",
        name,
        "START_TIME",
        at(hour),
        "CREDITS_USED_COMPUTE",
        credits);
  }

  /** As the ledger has it: parts are summed within a poll, and the last poll wins. */
  private long attributed(String id) {
    String poll = "";
    long sum = 0;
    for (UsageEvent event : events(AttributionRow.class)) {
      AttributionRow part = (AttributionRow) event.getFact();
      if (part.getQueryId().equals(id)) {
        sum = (poll.equals(event.getOrigin().getPoll()) ? sum : 0) + part.getNanocredits();
        poll = event.getOrigin().getPoll();
      }
    }
    return sum / Credits.ONE;
  }

  @Test
  void anEmptyFirstPollSaysWhatItReadAndLosesNothingThatWasOnItsWay() {
    String query = account.run("ETL", "-20m", "14m");

    List<String> ended = pollAt("0s");

    assertThat(events()).extracting(event -> event.getOrigin().getPoll()).isEqualTo(ended);
    assertThat(lastEnd().getReads())
        .extracting(SourceRead::getSource, SourceRead::getTo)
        .containsSubsequence(
            tuple(Source.QUERY_HISTORY, at("-45m")),
            tuple(Source.QUERY_ATTRIBUTION_HISTORY, at("-8h")),
            tuple(Source.WAREHOUSE_METERING_HISTORY, at("-3h")),
            tuple(Source.QUERY_METERING_HISTORY, at("-1h")),
            tuple(Source.DYNAMIC_TABLE_REFRESH_HISTORY, at("-3h")),
            tuple(Source.METERING_DAILY_HISTORY, at("-3h")),
            tuple(Source.METERING_HISTORY, at("-3h")),
            tuple(Source.WAREHOUSE_EVENTS_HISTORY, at("-3h")),
            tuple(Source.CORTEX_AI_FUNCTIONS_USAGE_HISTORY, at("-5m")),
            tuple(Source.STORAGE_USAGE, at("-2h")),
            tuple(Source.DATABASE_STORAGE_USAGE_HISTORY, at("-3h")),
            tuple(Source.DATA_TRANSFER_HISTORY, at("-2h")),
            tuple(Source.TASK_HISTORY, at("-45m")));

    watchUntil("10h");

    assertThat(queryIds()).containsExactly(query);
    assertThat(facts(AttributionRow.class)).hasSize(1);
    assertThat(facts(MeterRow.class))
        .last()
        .returns(2 * Credits.ONE, MeterRow::getComputeNanocredits);
    assertThat(events(QueryRow.class).get(0).getOrigin().getWriter()).isEqualTo(Writer.POLLER);
  }

  @Test
  void thePollersOwnStatementsAreTagged() {
    watchUntil("1h");

    assertThat(events())
        .filteredOn(event -> event.getFact() instanceof QueryRow)
        .extracting(event -> ((QueryRow) event.getFact()).getLabels().getTag())
        .containsOnly("snowfence:poller");
  }

  @Test
  void pagesLoseNoTiedRowAndSendNoDuplicate() {
    pageSize = 3;
    List<String> ids = IntStream.range(0, 20).mapToObj(i -> "q" + i).toList();
    for (int i = 0; i < ids.size(); i++) {
      String end = i < 8 ? "-90m" : "-" + (80 - i / 2) + "m";
      query("0s", ids.get(i), end);
      query("0s", ids.get(i), end);
    }

    watchUntil("1h");

    assertThat(queryIds()).containsExactlyInAnyOrderElementsOf(ids);
  }

  @Test
  void duplicatesThatDifferGoTogetherAndOnce() {
    query("0s", "q", "-1h", "BYTES_SCANNED", 1);
    query("0s", "q", "-1h", "BYTES_SCANNED", 2);

    watchUntil("2h");

    assertThat(facts(QueryRow.class))
        .extracting(QueryRow::getBytesScanned)
        .containsOnly(1L, 2L)
        .hasSize(2);
  }

  @Test
  void aQuerysPartsStayTogetherAcrossPagesPiecesAndPolls() {
    pageSize = 2;
    backfillDays = 4;
    part("0s", "old", "-90h", 1);
    part("0s", "old", "-20h", 2);
    part("0s", "old", "-20h", 2);
    part("0s", "other", "-20h", 7);
    part("0s", "long", "-60h", 4);
    part("1h", "long", "-7h", 8);
    part("2h", "long", "-7h30m", 16);

    pollAt("0s");
    assertThat(List.of(attributed("old"), attributed("other"), attributed("long")))
        .containsExactly(3L, 7L, 4L);
    pollAt("1h");
    assertThat(attributed("long")).isEqualTo(12);
    pollAt("2h");
    assertThat(attributed("long")).isEqualTo(28);
    pollAt("25h");
    assertThat(List.of(attributed("old"), attributed("long"))).containsExactly(3L, 28L);
  }

  @Test
  void aRowThatChangesAndChangesBackIsSentEachTime() {
    SimulatedView view = SimulatedView.WAREHOUSE_METERING_HISTORY;
    sandbox.revise(view, at("0s"), meter(100, "ETL", "-3h", 1));
    sandbox.revise(view, at("1h"), meter(100, "ETL", "-3h", 2));
    sandbox.revise(view, at("2h"), meter(100, "ETL", "-3h", 1));

    watchUntil("2h");
    stopPoller();
    watchUntil("4h");

    assertThat(facts(MeterRow.class))
        .extracting(row -> row.getComputeNanocredits() / Credits.ONE)
        .containsExactly(1L, 2L, 1L);
  }

  @Test
  void theDailyRereadFindsAStragglerWithItsTextAndAsHistory() {
    query("0s", "known", "-20h");
    query("0s", "recent", "-5h");
    query(
        "10h",
        "late",
        "-10h",
        "QUERY_TEXT",
        "select 1 /* {\"app\":\"dbt\",\"node_id\":\"model.shop.orders\"} */");

    watchUntil("1h");
    pollAt("23h");
    assertThat(queryIds()).containsExactly("known", "recent");
    pollAt("24h");

    assertThat(queryIds()).containsExactly("known", "recent", "late");
    assertThat(events(QueryRow.class).get(2).getOrigin().getWriter()).isEqualTo(Writer.BACKFILL);
    assertThat(facts(QueryRow.class).get(2).getLabels().getModel()).isEqualTo("orders");
  }

  @Test
  void textIsFetchedAgainOnlyWhereNewRowsAreExpected() {
    query("0s", "known", "-45m");

    watchUntil("1h");

    List<String> textFromAndRowsFrom =
        sandbox.statements().stream()
            .filter(sent -> sent.sql().contains("QUERY_TEXT") && sent.at().equals(at("1h")))
            .collect(onlyElement())
            .binds()
            .subList(0, 2);
    assertThat(textFromAndRowsFrom)
        .map(Instant::parse)
        .containsExactly(at("-90m").plusMillis(1), at("-105m"));
  }

  @Test
  void aRenameMovesNoWorkThatWasSeenUnderTheOldName() {
    SimulatedView view = SimulatedView.WAREHOUSE_METERING_HISTORY;
    query("0s", "before", "-2h");
    sandbox.revise(view, at("0s"), meter(100, "ETL", "-3h", 1));
    pollAt("0s");
    stopPoller();

    sandbox.revise(
        SimulatedView.QUERY_HISTORY,
        at("1h"),
        row("before", "-2h", "WAREHOUSE_NAME", "ELT", "BYTES_SCANNED", 5));
    sandbox.put(
        SimulatedView.QUERY_ATTRIBUTION_HISTORY,
        at("1h"),
        row("before", "-2h", "WAREHOUSE_NAME", "ELT", "CREDITS_ATTRIBUTED_COMPUTE", 1));
    sandbox.revise(view, at("1h"), meter(100, "ELT", "-3h", 2));
    query("1h", "after", "10m", "WAREHOUSE_NAME", "ELT");
    pollAt("1h");

    assertThat(events(QueryRow.class))
        .extracting(event -> ((QueryRow) event.getFact()).getQueryId(), UsageEvent::getWarehouse)
        .containsOnly(tuple("before", "ETL"), tuple("after", "ELT"));
    assertThat(events(AttributionRow.class))
        .extracting(UsageEvent::getWarehouse)
        .containsExactly("ETL");
    assertThat(events(MeterRow.class))
        .extracting(UsageEvent::getWarehouse)
        .containsExactly("ETL", "ETL");
  }

  private void imported(String warehouse, String hour, String id) {
    log.add(
        Topics.WAREHOUSE_HOURS,
        warehouse + "/" + hour,
        Topics.WAREHOUSE_HOURS
            .serde()
            .encode(
                WarehouseHour.newBuilder()
                    .setAccount("acme")
                    .setWarehouse(warehouse)
                    .setHour(at(hour))
                    .setAmount(Amounts.ZERO)
                    .setWarehouseId(id)
                    .build()));
  }

  @Test
  void historyThatWasImportedBeforeARenameKeepsItsName() {
    imported("OLD", "-8h", null); // Its queries were exported, but not yet its meter.
    imported("OLD", "-9h", "100");
    for (String hour : List.of("-9h", "-8h", "-7h")) {
      sandbox.put(SimulatedView.WAREHOUSE_METERING_HISTORY, at("0s"), meter(100, "ETL", hour, 1));
    }
    query("0s", "imported", "-7h30m");
    query("0s", "later", "-6h30m");

    pollAt("0s");

    assertThat(events(MeterRow.class))
        .extracting(UsageEvent::getWarehouse)
        .containsExactly("OLD", "OLD", "ETL");
    assertThat(events(QueryRow.class))
        .extracting(UsageEvent::getWarehouse)
        .containsExactly("OLD", "ETL");
  }

  @Test
  void aWarehouseThatWasMadeAgainKeepsBothMeterRowsOfThatHour() {
    sandbox.put(SimulatedView.WAREHOUSE_METERING_HISTORY, at("0s"), meter(100, "ETL", "-3h", 1));
    sandbox.put(SimulatedView.WAREHOUSE_METERING_HISTORY, at("1h"), meter(555, "ETL", "-3h", 2));

    watchUntil("2h");

    assertThat(facts(MeterRow.class))
        .extracting(MeterRow::getComputeNanocredits, MeterRow::getWarehouseId)
        .containsExactly(tuple(Credits.ONE, "100"), tuple(3 * Credits.ONE, "555"));
  }

  @Test
  void anAdaptiveQueryWaitsForItsWarehousesNameAndARefreshNamesItsTable() {
    Map<String, Object> unnamed =
        Map.of(
            "QUERY_ID",
            "a",
            "WAREHOUSE_ID",
            7,
            "QUERY_METERING_HOUR",
            at("-1h"),
            "CREDITS_USED_COMPUTE",
            1);
    Map<String, Object> named = new HashMap<>(unnamed);
    named.put("WAREHOUSE_NAME", "AUTO");
    sandbox.revise(SimulatedView.QUERY_METERING_HISTORY, at("0s"), unnamed);
    sandbox.revise(SimulatedView.QUERY_METERING_HISTORY, at("1h"), named);
    sandbox.put(
        SimulatedView.DYNAMIC_TABLE_REFRESH_HISTORY,
        at("0s"),
        Map.of("QUERY_ID", "r", "QUALIFIED_NAME", "DB.S.T", "REFRESH_END_TIME", at("-3h")));

    watchUntil("2h");

    assertThat(events(QueryMeterRow.class))
        .extracting(UsageEvent::getWarehouse)
        .containsExactly("AUTO");
    assertThat(facts(RefreshRow.class))
        .extracting(RefreshRow::getDynamicTable)
        .containsExactly("DB.S.T");
  }

  @Test
  void anUnreadableRowIsReportedAndHoldsUpNoOther() {
    query("0s", "bad", "-2h", "BYTES_SCANNED", -1);
    query("0s", "good", "-2h");

    pollAt("0s");

    assertThat(queryIds()).containsExactly("good");
    assertThat(lastEnd().getProblems().get(0).getMessage()).contains("query bad", "BYTES_SCANNED");
    assertThat(health().rejectedRows(Source.QUERY_HISTORY)).isEqualTo(1);
    assertThat(health().trouble()).isEmpty();
  }

  @Test
  void thePollerIsInTroubleFromAFailedReadUntilTheNextGoodOne() {
    pollAt("0s");
    sandbox.timeOutStatement(1);

    pollAt("1h");
    assertThat(health().trouble().orElseThrow()).contains("QUERY_HISTORY", "timeout");

    pollAt("61m");
    assertThat(health().trouble()).isEmpty();
  }

  @Test
  void troubleIsToldBeforeTheNextViewIsAsked() {
    pollAt("0s");
    int before = sandbox.statements().size();
    List<Integer> sentByThen = new ArrayList<>();
    health().onTrouble(trouble -> sentByThen.add(sandbox.statements().size() - before));
    sandbox.timeOutStatement(2);

    pollAt("1h");

    assertThat(sentByThen).containsExactly(2);
    assertThat(sandbox.statements()).hasSizeGreaterThan(before + 2);
    assertThat(lastEnd().getProblems()).hasSize(1);
  }

  @Test
  void aViewThatTimesOutIsTriedAgainAfterAMinuteAndThenEverMoreSlowly() {
    pollAt("0s");
    query("30m", "late", "10m");

    sandbox.timeOutStatement(2);
    pollAt("60m");
    sandbox.timeOutStatement(2);
    assertThat(pollAt("61m")).hasSize(1);
    assertThat(pollAt("62m59s")).isEmpty();
    assertThat(health().trouble()).isPresent();

    pollAt("63m");
    assertThat(health().trouble()).isEmpty();
    assertThat(queryIds()).containsExactly("late");
    assertThat(pollAt("122m")).isEmpty();
  }
}
