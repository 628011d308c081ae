package dev.snowfence.connectors.exports;

import static dev.snowfence.events.WarehouseEventName.RESIZE_WAREHOUSE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.snowfence.events.WarehouseEventRow;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarehouseEventExportsTest {
  private static final String HEADER = "TIMESTAMP,WAREHOUSE_NAME,EVENT_NAME,USER_NAME,QUERY_ID";

  @TempDir Path path;

  @Test
  void onlyChangesAreKeptAndTheyCoverNoTime() throws IOException {
    String rows =
        """

        2026-10-20T09:00Z,ETL,RESUME_WAREHOUSE,ANA,q1
        2026-10-20T10:00Z,ETL,RESIZE_WAREHOUSE,ANA,q2
        2026-10-20T10:01Z,ETL,WAREHOUSE_CONSISTENT,,
        2026-10-20T11:00Z,,ALTER_WAREHOUSE,ANA,q3
        """;

    Folder.Result result = new Folder(path).with("events.csv", HEADER + rows).read();

    assertThat(result.facts())
        .containsExactly(
            new WarehouseEventRow(Instant.parse("2026-10-20T10:00:00Z"), RESIZE_WAREHOUSE, "ANA"));
    assertThat(result.rejections()).singleElement().asString().contains("WAREHOUSE_NAME");
    assertThat(result.summary().reads()).isEmpty();
  }

  @Test
  void theOrganizationsViewAndOtherEventsAreSkipped() throws IOException {
    Folder folder =
        new Folder(path)
            .with("meter.csv", Folder.METER + "ETL,2026-10-20T00:00Z,1\n")
            .with("clicks.csv", "TIMESTAMP,EVENT_NAME,USER_NAME\n2026-10-20T10:00Z,click,ANA\n")
            .with(
                "organization.csv",
                HEADER + ",ACCOUNT_NAME\n2026-10-20T10:00Z,ETL,RESIZE_WAREHOUSE,ANA,q2,OTHER\n");

    assertThat(folder.read().summary().skipped()).hasSize(2);
  }

  @Test
  void anExportWithoutItsUsersIsRefused() throws IOException {
    Folder folder =
        new Folder(path)
            .with(
                "events.csv",
                "TIMESTAMP,WAREHOUSE_NAME,EVENT_NAME\n2026-10-20T10:00Z,ETL,ALTER_WAREHOUSE\n");

    assertThatThrownBy(folder::read).hasMessageContaining("lacks USER_NAME");
  }
}
