package dev.snowfence.reporting.compare;

import static dev.snowfence.reporting.DatabaseFixture.NO_LABELS;
import static dev.snowfence.reporting.DatabaseFixture.at;
import static dev.snowfence.reporting.DatabaseFixture.lines;
import static dev.snowfence.reporting.DatabaseFixture.model;
import static dev.snowfence.reporting.DatabaseFixture.nano;
import static dev.snowfence.reporting.compare.CostGate.Verdict.EXCEEDED;
import static dev.snowfence.reporting.compare.CostGate.Verdict.PASSED;
import static dev.snowfence.reporting.compare.CostGate.Verdict.UNDECIDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.snowfence.events.Labels;
import dev.snowfence.events.Origin;
import dev.snowfence.events.PollSettled;
import dev.snowfence.events.QueryCost;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.Source;
import dev.snowfence.events.SourceRead;
import dev.snowfence.events.WarehouseRow;
import dev.snowfence.events.WarehouseState;
import dev.snowfence.events.Writer;
import dev.snowfence.reporting.DatabaseFixture;
import dev.snowfence.topics.Topics;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ComparisonTest {
  private static final BigDecimal ANY_RISE = new BigDecimal(1_000_000);

  private DatabaseFixture fixture;

  @BeforeEach
  void open(@TempDir Path folder) {
    fixture = new DatabaseFixture(folder);
  }

  @Test
  void aFixIsSetAgainstThe30DaysBeforeIt() {
    fixture.price("2026-01-01", "3", "USD");
    run("2026-03-01T02:00Z", model("orders"), 1000);
    for (int day = 0; day < 30; day++) {
      String time = at("2026-03-02T02:00Z").plus(Duration.ofDays(day)).toString();
      QueryCost run = run(time, model("orders"), day % 2 == 0 ? 9 : 11);
      run.getQuery().put("execution_ms", (day + 1) * 1000L);
      run.getQuery().put("bytes_scanned", 5000L);
      run.getQuery().put("partitions_scanned", 400L);
      run.getQuery().put("bytes_spilled_local", 70L);
      run.getQuery().put("bytes_spilled_remote", day == 0 ? 600L : 0L);
    }
    run("2026-04-01T02:00Z", model("orders"), 3).getQuery().put("partitions_scanned", 12L);
    run("2026-04-02T02:00Z", model("orders"), 5);
    Comparison comparison = after("2026-04-01T00:00Z");

    assertThat(show(comparison, "period runs credits_per_run cost_per_run change_percent"))
        .containsExactly("before|30|10|30|", "after|2|4|12|-60");
    assertThat(show(comparison, "mean_run_time_seconds p95_run_time_seconds"))
        .containsExactly("15.5|29", "30|30");
    assertThat(
            show(
                comparison,
                "bytes_scanned partitions_scanned bytes_spilled_local bytes_spilled_remote"))
        .containsExactly("5000|400|70|20", "|12||");
    assertThat(show(comparison, "yearly_runs yearly_credits_saved yearly_cost_saved"))
        .containsExactly("||", "365|2190|6570");
    assertThat(comparison.judge(new BigDecimal("-60"))).isEqualTo(PASSED);
    assertThat(comparison.judge(new BigDecimal("-60.01"))).isEqualTo(EXCEEDED);
  }

  @Test
  void aRunHasAllItsStatementsAndNoneOfItsTests() {
    run("2026-03-01T02:00Z", model("orders"), 4);
    run("2026-03-02T02:00:00Z", model("orders"), 5);
    run("2026-03-02T02:00:35Z", model("orders"), 1)
        .getAmount()
        .put("estimated_nanocredits", nano(1));
    run("2026-03-02T02:01:10Z", model("orders").setNodeType("test"), 50);

    assertThat(show(latest(), "runs credits_per_run estimated_credits_per_run"))
        .containsExactly("1|4|0", "1|6|1");
    assertThat(notes(latest())).contains("(+50.0%, an estimate)", "1 run after are estimates");
    assertThat(show(named("q3"), "credits_per_run")).containsExactly("4", "6");
    assertThatThrownBy(() -> named("q4")).hasMessageContaining("not a build of orders");
    assertThatThrownBy(() -> named("q2", "q9")).hasMessageContaining("q9 is not in the database");
  }

  @Test
  void targetsAndProjectsAreNotMixed() {
    run("2026-03-01T02:00Z", model("orders").setTarget("prod"), 10);
    run("2026-03-02T02:00Z", model("orders").setTarget("prod"), 12);
    run("2026-03-02T03:00Z", model("orders").setTarget("prod").setProject("depot"), 99);
    run("2026-03-03T02:00Z", model("orders").setTarget("ci"), 2);
    fixture.query("ETL", at("2026-03-04T02:00Z"), NO_LABELS, null, nano(7));
    List<String> where = List.of("project=shop", "target=prod");

    assertThatThrownBy(this::latest)
        .hasMessageContainingAll(
            "--where project=shop --where target=ci", "--where project=depot --where target=prod");
    assertThat(show(compare(where, null), "credits_per_run")).containsExactly("10", "12");
    assertThat(show(compare(where, null, "q4"), "credits_per_run")).containsExactly("11", "2");
    assertThat(show(compare(where, null, "q5"), "credits_per_run")).containsExactly("11", "7");
  }

  @Test
  void aSuggestedTargetIsSafeToPasteIntoAShell() {
    run("2026-03-01T02:00Z", model("orders").setTarget("prod"), 10);
    run("2026-03-02T02:00Z", model("orders").setTarget("ana's $(id)"), 12);

    assertThatThrownBy(this::latest)
        .hasMessageContainingAll("--where target=prod", "--where 'target=ana'\\''s $(id)'");
  }

  @Test
  void withNoBaselineOrNoNewRunItSaysSoAndTheGateDoesNotPass() {
    run("2026-01-01T02:00Z", model("orders"), 10);
    run("2026-03-01T02:00Z", model("orders"), 1);

    assertThat(notes(latest())).startsWith("There is no baseline");
    assertThat(latest().judge(ANY_RISE)).isEqualTo(UNDECIDED);
    assertThat(notes(after("2026-03-02T00:00Z"))).startsWith("There is nothing to compare");
    assertThat(after("2026-03-02T00:00Z").judge(ANY_RISE)).isEqualTo(UNDECIDED);
    assertThatThrownBy(() -> compare(List.of("target=qa"), null))
        .hasMessageContaining("No build of orders");
  }

  @Test
  void aRunThatIsCheapBecauseItFailedOrIsNotAllThereDoesNotPass() {
    run("2026-03-01T02:00Z", model("orders"), 10);
    run("2026-03-02T02:00:00Z", model("orders"), 1).getQuery().put("status", QueryStatus.FAILED);
    run("2026-03-02T02:00:35Z", model("orders"), 0);
    run("2026-03-03T02:00Z", model("orders"), 1).getQuery().put("status", QueryStatus.RUNNING);
    run("2026-03-04T02:00Z", model("orders"), 0);
    run("2026-03-05T02:00Z", model("orders").setDagRun("r"), 1)
        .getQuery()
        .put("status", QueryStatus.FAILED);
    run("2026-03-05T02:30Z", model("orders").setDagRun("r"), 8);

    for (String id : List.of("q2", "q4", "q5")) {
      assertThat(named(id).judge(ANY_RISE)).as(id).isEqualTo(UNDECIDED);
    }
    assertThat(after("2026-03-02T00:00Z").judge(ANY_RISE)).isEqualTo(UNDECIDED);
    assertThat(show(latest(), "runs runs_left_out credits_per_run"))
        .containsExactly("1|3|10", "1|0|9");
    assertThat(named("q7").judge(BigDecimal.ZERO)).isEqualTo(PASSED);
  }

  @Test
  void theLatestRunMayFailTheGateButOnlyANamedOnePassesIt() {
    run("2026-03-01T02:00Z", model("orders"), 10);
    run("2026-03-02T02:00Z", model("orders"), 11);

    assertThat(latest().judge(BigDecimal.ZERO)).isEqualTo(EXCEEDED);
    assertThat(latest().judge(ANY_RISE)).isEqualTo(UNDECIDED);
    assertThat(latest().doubt().orElseThrow()).contains("--query", "--after");
    assertThat(named("q2").judge(ANY_RISE)).isEqualTo(PASSED);
  }

  @Test
  void aRunWithFewerStatementsThanUsualPassesOnlyOnceTheHistoryIsWellPastIt() {
    run("2026-03-01T02:00:00Z", model("orders"), 1);
    run("2026-03-01T02:00:35Z", model("orders"), 9);
    run("2026-03-02T02:00:00Z", model("orders"), 1);
    run("2026-03-02T03:00:00Z", model("other"), 1);

    assertThat(named("q3").judge(ANY_RISE)).isEqualTo(UNDECIDED);
    assertThat(notes(named("q3"))).contains("statements that are not stored yet");

    run("2026-03-02T09:00:00Z", model("other"), 1);
    assertThat(named("q3").judge(ANY_RISE)).isEqualTo(PASSED);
  }

  @Test
  void aPolledRunPassesOnlyOnceItsAccountIsReadTwoMinutesPastItsEnd() {
    run("2026-03-01T02:00Z", model("orders"), 10);
    run("2026-03-02T02:00Z", model("orders"), 1);

    poll(Source.QUERY_HISTORY, "2026-03-02T02:02Z");
    assertThat(named("q2").judge(ANY_RISE)).isEqualTo(UNDECIDED);

    poll(Source.LIVE_QUERIES, "2026-03-02T02:03Z");
    assertThat(named("q2").judge(ANY_RISE)).as("ETL is not watched").isEqualTo(UNDECIDED);

    WarehouseRow shown = WarehouseRow.newBuilder().setState("STARTED").build();
    fixture.store(
        Topics.WAREHOUSES,
        Map.of(
            "ETL",
            WarehouseState.newBuilder()
                .setAccount("default")
                .setWarehouse("ETL")
                .setShown(shown)
                .build()));
    assertThat(named("q2").judge(ANY_RISE)).isEqualTo(PASSED);
  }

  @Test
  void noRunPassesWhileTheDatabaseSaysThatItsFiguresAreNotWhole() {
    run("2026-03-01T02:00Z", model("orders"), 10);
    run("2026-03-02T02:00Z", model("orders"), 1);
    fixture.notice("Being rebuilt.");

    assertThat(named("q2").judge(ANY_RISE)).isEqualTo(UNDECIDED);
    assertThat(notes(named("q2"))).contains("Being rebuilt.");
  }

  private void poll(Source source, String time) {
    Origin origin =
        Origin.newBuilder().setWriter(Writer.POLLER).setPoll(time).setObservedAt(at(time)).build();
    SourceRead read = new SourceRead(source, Instant.EPOCH, at(time));
    fixture.store(
        Topics.POLLS,
        Map.of(
            time,
            PollSettled.newBuilder()
                .setAccount("default")
                .setPartition(0)
                .setOrigin(origin)
                .setReads(List.of(read))
                .build()));
  }

  @Test
  void twoRunsMinutesApartAreNotProjectedOverAYear() {
    run("2026-03-01T02:00Z", model("orders"), 10);
    run("2026-03-01T02:10Z", model("orders"), 5);

    assertThat(show(latest(), "change_percent yearly_credits_saved")).containsExactly("|", "-50|");
  }

  private QueryCost run(String time, Labels.Builder labels, double credits) {
    fixture.query("ETL", time, labels, credits);
    return fixture.lastQuery();
  }

  private Comparison latest() {
    return compare(List.of(), null);
  }

  private Comparison after(String time) {
    return compare(List.of(), time);
  }

  private Comparison named(String... ids) {
    return compare(List.of(), null, ids);
  }

  private Comparison compare(List<String> where, String after, String... ids) {
    return Comparison.of(
        fixture.stored(),
        fixture.terms(),
        new ComparisonRequest("orders", where, after == null ? null : at(after), Set.of(ids)));
  }

  private List<String> show(Comparison comparison, String columns) {
    return lines(comparison.report(), columns.split(" "));
  }

  private String notes(Comparison comparison) {
    return String.join(" ", comparison.report().notes());
  }
}
