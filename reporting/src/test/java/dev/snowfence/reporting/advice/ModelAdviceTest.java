package dev.snowfence.reporting.advice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.RunNotes;
import dev.snowfence.reporting.DatabaseFixture;
import dev.snowfence.reporting.reports.request.ReportRequest;
import java.util.List;
import org.junit.jupiter.api.Test;

class ModelAdviceTest extends AdviceFixture {
  @Test
  void aSizeThatCutsAnHourTo36MinutesIsWorthItsPriceAndOneThatCutsItTo48IsNot() {
    nightly("faster", "Small", 0, 7, 36);
    nightly("faster", "X-Small", 7, 7, 60);
    nightly("barely", "X-Small", 0, 7, 60);
    nightly("barely", "Small", 7, 7, 48);
    fixture.price("2020-01-01", "3", "EUR");

    assertThat(
            DatabaseFixture.lines(
                report(ReportRequest.EVERYTHING),
                "subject",
                "current",
                "proposed",
                "monthly_credits_saved",
                "monthly_cost_saved",
                "currency",
                "change_format",
                "change"))
        .containsExactly(
            "barely|Small|X-Small|18|54|EUR|dbt_model|{{ config(snowflake_warehouse='XSMALL') }}",
            "faster|X-Small|Small|-6|-18|EUR|dbt_model|{{ config(snowflake_warehouse='SMALL') }}");
    assertThat(DatabaseFixture.lines(report(DatabaseFixture.where("warehouse=SMALL")), "subject"))
        .containsExactly("barely");
  }

  @Test
  void aNewWarehouseIsOfTheGenerationThatWasPricedAndHasNoAcceleration() {
    nightly("first", "Large", 0, DAYS, 30).forEach(run -> run.setPartitionsScanned(12L));
    nightly("second", "X-Large", 0, DAYS, 30)
        .forEach(run -> generationTwo(run).setPartitionsScanned(12L));

    assertThat(changes())
        .satisfiesExactly(
            first ->
                assertThat(first)
                    .contains("'MEDIUM' GENERATION = '1' ENABLE_QUERY_ACCELERATION = FALSE"),
            second ->
                assertThat(second)
                    .contains("'LARGE' GENERATION = '2' ENABLE_QUERY_ACCELERATION = FALSE"));
  }

  @Test
  void aModelIsNotSentToADearerGenerationOfTheProposedSize() {
    nightly("narrow", "Large", 0, DAYS, 30).forEach(run -> run.setPartitionsScanned(12L));
    nightly("other", "Medium", 0, DAYS, 30).forEach(ModelAdviceTest::generationTwo);
    generationTwo(query("LARGE_MEDIUM", "Medium", 10, 1));

    assertThat(changes())
        .singleElement()
        .asString()
        .contains("GENERATION = '1'", "snowflake_warehouse='LARGE_MEDIUM_2'");
  }

  @Test
  void aMeasuredSavingIsAtEachWarehousesOwnPrice() {
    nightly("orders", "X-Small", 0, 7, 40).forEach(ModelAdviceTest::generationTwo);
    nightly("orders", "Small", 7, 7, 36);

    // 30 runs at 1.2 credits, against 0.9 on generation 2.
    assertThat(rows(AdviceKind.RIGHT_SIZE)).containsExactly("orders: Small > X-Small, 9");
  }

  private static QueryRow.Builder generationTwo(QueryRow.Builder run) {
    return run.setNanocreditsPerHour(run.getNanocreditsPerHour() * 135 / 100);
  }

  private List<String> changes() {
    return advice(AdviceKind.RIGHT_SIZE).stream()
        .map(one -> one.change().setupSql() + " " + one.change().text())
        .toList();
  }

  @Test
  void aWellPlacedModelHasNoRow() {
    nightly("moved_up", "X-Small", 0, 7, 60);
    nightly("moved_up", "Small", 7, 7, 30);
    nightly("moved_down", "Large", 0, 7, 30);
    nightly("moved_down", "Small", 7, 7, 60);

    assertThat(review().items()).isEmpty();
  }

  @Test
  void fullRefreshesAndFailuresAreNoEvidenceAboutIncrementalRuns() {
    nightly("orders", "X-Small", 0, 4, 5)
        .forEach(run -> run.setQueryType("CREATE_TABLE_AS_SELECT"));
    nightly("orders", "X-Small", 4, 3, 5).forEach(run -> run.setStatus(QueryStatus.FAILED));
    nightly("orders", "Small", 7, 7, 30);

    assertThat(rows(AdviceKind.RIGHT_SIZE)).isEmpty();
  }

  @Test
  void aCostlyModelOnOneSizeGetsATrialOnlyIfItsSpillOrPartitionsSuggestOne() {
    nightly("spills", "Large", 0, DAYS, 30).forEach(run -> run.setBytesSpilledRemote(1L << 30));
    nightly("narrow", "Large", 0, DAYS, 30).forEach(run -> run.setPartitionsScanned(12L));
    nightly("wide", "Large", 0, DAYS, 30).forEach(run -> run.setPartitionsScanned(5000L));
    nightly("unknown", "Large", 0, DAYS, 30);
    nightly("cheap", "Small", 0, DAYS, 2).forEach(run -> run.setPartitionsScanned(2L));

    assertThat(rows(AdviceKind.RIGHT_SIZE))
        .containsExactly(
            "narrow: Large > Medium, unmeasured", "spills: Large > X-Large, unmeasured");
    assertThat(rows(AdviceKind.REMOTE_SPILL)).isEmpty();
  }

  @Test
  void anIncrementalModelThatStoppedPruningIsPricedAgainstItsEarlierRuns() {
    nightly("orders", "Large", 0, 7, 15)
        .forEach(run -> run.setPartitionsScanned(200L).setPartitionsTotal(4000L));
    nightly("orders", "Large", 7, 7, 60)
        .forEach(run -> run.setPartitionsScanned(4000L).setPartitionsTotal(4000L));

    assertThat(rows(AdviceKind.FULL_SCAN))
        .containsExactly("orders: 100% scanned > 5% scanned, 180");
    assertThat(change(AdviceKind.FULL_SCAN))
        .contains("cluster_by=[var('orders_time_column')]")
        .doesNotContain("<");
  }

  @Test
  void aTableModelAndAMendedOneMayHaveScannedEverything() {
    nightly("table", "Large", 0, DAYS, 60)
        .forEach(
            run ->
                run.setQueryType("CREATE_TABLE_AS_SELECT")
                    .setPartitionsScanned(4000L)
                    .setPartitionsTotal(4000L));
    nightly("mended", "Large", 0, 13, 60)
        .forEach(run -> run.setPartitionsScanned(4000L).setPartitionsTotal(4000L));
    nightly("mended", "Large", 13, 1, 15)
        .forEach(run -> run.setPartitionsScanned(200L).setPartitionsTotal(4000L));

    assertThat(rows(AdviceKind.FULL_SCAN)).isEmpty();
  }

  @Test
  void fullRefreshesThatKeepSpillingMoveAloneToAWarehouseWhoseNameStaysText() {
    String hostile = "it's \"big\"";
    query(hostile, "X-Large", DAY, 5).setLabels(DatabaseFixture.model("other").build());
    List<QueryRow.Builder> runs = nightly("orders", "Large", 0, DAYS, 30);
    for (int day : List.of(2, 7, 12)) {
      runs.get(day)
          .setBytesSpilledRemote(1L)
          .setNotes(RunNotes.newBuilder().setFullRefresh(true).build());
    }

    assertThat(rows(AdviceKind.REMOTE_SPILL))
        .containsExactly("orders: Large > X-Large, unmeasured");
    assertThat(change(AdviceKind.REMOTE_SPILL))
        .isEqualTo(
            "{{ config(snowflake_warehouse='\"it\\'s \"\"big\"\"\"' if flags.FULL_REFRESH else 'LARGE') }}");
  }

  @Test
  void aWeeklySpillWithNoLabelDoesNotMoveTheOtherNights() {
    List<QueryRow.Builder> runs = nightly("orders", "Large", 0, DAYS, 30);
    List.of(0, 6, 13).forEach(day -> runs.get(day).setBytesSpilledRemote(1L));

    Change change = advice(AdviceKind.REMOTE_SPILL).get(0).change();
    assertThat(change.setupSql())
        .startsWith("CREATE WAREHOUSE IF NOT EXISTS \"LARGE_XLARGE\" WAREHOUSE_SIZE = 'X-LARGE'")
        .endsWith("INITIALLY_SUSPENDED = TRUE;");
    assertThat(change.instructions()).contains("--vars 'heavy: true'");
    assertThat(change.text())
        .isEqualTo(
            "{{ config(snowflake_warehouse='LARGE_XLARGE' if var('heavy', false) else 'LARGE') }}");
  }

  @Test
  void aSpillThatHappenedOnceOrLongAgoIsNotAdvice() {
    nightly("once", "Large", 0, DAYS, 60).get(12).setBytesSpilledRemote(1L);
    nightly("over", "Large", 0, DAYS, 60)
        .subList(0, 4)
        .forEach(run -> run.setBytesSpilledRemote(1L));

    assertThat(review().items()).isEmpty();
  }
}
