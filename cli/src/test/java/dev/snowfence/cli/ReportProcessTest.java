package dev.snowfence.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.reporting.database.Database;
import dev.snowfence.reporting.database.DatabaseSession;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportProcessTest {
  @Test
  void aProcessThatHasNeverTouchedKafkaReportsAnIncident(@TempDir Path folder) throws Exception {
    try (DatabaseSession session = new Database(folder.resolve("snowfence.db")).write()) {
      session.update(
          "INSERT INTO label_sets (id, account, warehouse, workload_kind)"
              + " VALUES (1, 'default', 'ETL', 'NONE')");
      session.update(
          "INSERT INTO incidents VALUES ('i1', 'i1', 1, 'ETL', 'IDLE', 'OPEN', 'WARNING', 0, 0, 0,"
              + " NULL, NULL, 0, 0, 0, 0, 0, '', 'was left running', NULL, 0, NULL, 0, NULL, NULL, NULL)");
    }
    Path log = folder.resolve("log");

    Process report = Terminal.in(folder).start(log, "report", "incidents");

    assertThat(report.waitFor()).isZero();
    assertThat(log).content().contains("was left running");
  }
}
