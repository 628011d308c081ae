package dev.snowfence.connectors.exports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.snowfence.connectors.labels.LabelKeys;
import dev.snowfence.connectors.labels.LabelReader;
import dev.snowfence.core.snowflake.WarehouseRates;
import dev.snowfence.core.sources.RowReader;
import dev.snowfence.events.AiUsageRow;
import dev.snowfence.events.UsageEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AiFunctionExportsTest {
  private static final RowReader READER =
      new RowReader(new LabelReader(LabelKeys.DEFAULT)::read, WarehouseRates.LIST);

  @TempDir Path path;

  @Test
  void aRowTakesItsWarehousesNameFromAnotherFile() throws IOException {
    Files.writeString(
        path.resolve("ai.csv"),
        """
        START_TIME,END_TIME,FUNCTION_NAME,MODEL_NAME,QUERY_ID,WAREHOUSE_ID,ROLE_NAMES,QUERY_TAG,USER_ID,METRICS,CREDITS,IS_COMPLETED
        2026-10-20T09:00Z,2026-10-20T10:00Z,AI_COMPLETE,large,q1,7,"[""ANALYST""]",,3,[],1.5,false
        2026-10-20T10:00Z,2026-10-20T11:00Z,AI_SENTIMENT,,q1,7,"[""ANALYST""]",,3,[],2,TRUE
        2026-10-20T10:00Z,2026-10-20T11:00Z,AI_COMPLETE,large,q2,8,[],,3,[],4,TRUE
        2026-10-20T10:00Z,2026-10-20T11:00Z,AI_COMPLETE,large,q3,,[],,3,[],8,TRUE
        """);
    Files.writeString(
        path.resolve("meter.csv"),
        "WAREHOUSE_NAME,WAREHOUSE_ID,START_TIME,CREDITS_USED_COMPUTE\nETL,7,2026-10-20T09:00Z,1\n");
    Exports exports = Exports.open(List.of(path), null);
    WarehouseRenames names = new WarehouseRenames();
    List<UsageEvent> events = new ArrayList<>();

    assertThat(exports.mayHideARename()).isTrue();
    exports.examine(READER, names::examine, progress -> {});
    ImportSummary summary =
        exports
            .named(names::nameOf)
            .read(
                READER,
                "acme",
                "import",
                Instant.parse("2026-11-01T00:00:00Z"),
                events::add,
                progress -> {});

    assertThat(events)
        .filteredOn(event -> event.getFact() instanceof AiUsageRow)
        .extracting("warehouse", "fact.function", "fact.nanocredits", "fact.completed")
        .containsExactly(
            tuple("ETL", "AI_COMPLETE", 1_500_000_000L, false),
            tuple("ETL", "AI_SENTIMENT", 2_000_000_000L, true));
    assertThat(summary.rejections())
        .singleElement()
        .asString()
        .contains("is of no known warehouse");
  }

  @Test
  void theOlderViewsOfTheSameCreditsAreSkipped() throws IOException {
    Folder folder =
        new Folder(path)
            .with("meter.csv", Folder.METER + "ETL,2026-10-20T00:00Z,1\n")
            .with(
                "aisql.csv",
                "USAGE_TIME,MODEL_NAME,FUNCTION_NAME,TOKEN_CREDITS,QUERY_ID,WAREHOUSE_ID\n2026-10-20T10:00Z,large,AI_COMPLETE,2,q1,7\n");

    assertThat(folder.read().summary().skipped()).hasSize(1);
  }
}
