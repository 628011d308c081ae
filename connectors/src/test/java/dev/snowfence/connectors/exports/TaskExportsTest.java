package dev.snowfence.connectors.exports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.events.TaskRunRow;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TaskExportsTest {
  @Test
  void theWholeViewGivesEachRunThatRanAQuery(@TempDir Path path) throws IOException {
    Folder.Result result =
        new Folder(path)
            .with(
                "tasks.csv",
                """
                NAME,QUERY_TEXT,SCHEMA_NAME,DATABASE_NAME,SCHEDULED_TIME,COMPLETED_TIME,STATE,QUERY_ID,QUERY_START_TIME,ERROR_CODE
                merge,call m(),ETL,LAKE,2026-10-20T09:00Z,2026-10-20T09:05Z,SUCCEEDED,q1,2026-10-20T09:00Z,
                merge,call m(),ETL,LAKE,2026-10-20T10:00Z,2026-10-20T10:00Z,SKIPPED,,,
                merge,call m(),,,2026-10-20T11:00Z,2026-10-20T11:05Z,FAILED,q3,2026-10-20T11:00Z,100090
                """)
            .read();

    assertThat(result.facts())
        .filteredOn(TaskRunRow.class::isInstance)
        .containsExactly(
            new TaskRunRow("q1", "LAKE.ETL.\"merge\"", Instant.parse("2026-10-20T09:05:00Z")));
    assertThat(result.rejections()).singleElement().asString().contains("DATABASE_NAME");
  }
}
