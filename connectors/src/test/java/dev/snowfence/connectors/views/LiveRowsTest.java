package dev.snowfence.connectors.views;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.connectors.labels.LabelKeys;
import dev.snowfence.connectors.labels.LabelReader;
import dev.snowfence.core.rows.ViewColumn;
import dev.snowfence.core.rows.ViewRow;
import dev.snowfence.core.snowflake.WarehouseRates;
import dev.snowfence.core.sources.RowReader;
import dev.snowfence.core.sources.UsageView;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LiveRowsTest {
  private static final Instant START = Instant.parse("2026-10-20T10:00:00Z");
  private static final Instant SEEN = START.plusSeconds(60);

  private record TypedRow(Map<ViewColumn, Object> values) implements ViewRow {
    @Override
    public String text(ViewColumn column) {
      return (String) values.get(column);
    }

    @Override
    public Instant instant(ViewColumn column) {
      return (Instant) values.get(column);
    }

    @Override
    public BigDecimal decimal(ViewColumn column) {
      return (BigDecimal) values.get(column);
    }
  }

  private static QueryRow read(String status, String errorCode, Instant end, long executionMs) {
    ViewRow row =
        new TypedRow(
            Map.of(
                ViewColumn.QUERY_ID, "q",
                ViewColumn.EXECUTION_STATUS, status,
                ViewColumn.ERROR_CODE, errorCode,
                ViewColumn.START_TIME, START,
                ViewColumn.END_TIME, end,
                ViewColumn.EXECUTION_TIME, BigDecimal.valueOf(executionMs),
                ViewColumn.QUEUED_OVERLOAD_TIME, BigDecimal.valueOf(20_000)));
    RowReader reader = new RowReader(new LabelReader(LabelKeys.DEFAULT)::read, WarehouseRates.LIST);
    return (QueryRow) reader.read(UsageView.QUERY_HISTORY, row, SEEN).orElseThrow().value();
  }

  @ParameterizedTest
  @CsvSource({
    "RUNNING, RUNNING, 40000",
    "queued, QUEUED, 0",
    "BLOCKED, QUEUED, 0",
    "RESUMING_WAREHOUSE, QUEUED, 0",
    "SOMETHING_NEW, QUEUED, 0"
  })
  void anUnfinishedQueryHasRunUpToItsSightingLessItsWaits(
      String spelled, QueryStatus status, long executionMs) {
    assertThat(read(spelled, "", Instant.EPOCH, -1_700_000_000_000L))
        .extracting(QueryRow::getStatus, QueryRow::getEndedAt, QueryRow::getExecutionMs)
        .containsExactly(status, SEEN, executionMs);
  }

  @ParameterizedTest
  @CsvSource({
    "success, '', SUCCEEDED",
    "FAIL, 002003, FAILED",
    "FAILED_WITH_INCIDENT, '', FAILED",
    "FAILED_WITH_ERROR, 604, CANCELLED",
    "FAIL, 000604, CANCELLED"
  })
  void aFinishedQueryKeepsItsOwnTimes(String spelled, String errorCode, QueryStatus status) {
    assertThat(read(spelled, errorCode, START.plusSeconds(30), 9_000))
        .extracting(QueryRow::getStatus, QueryRow::getEndedAt, QueryRow::getExecutionMs)
        .containsExactly(status, START.plusSeconds(30), 9_000L);
  }
}
