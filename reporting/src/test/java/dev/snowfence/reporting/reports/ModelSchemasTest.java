package dev.snowfence.reporting.reports;

import static dev.snowfence.reporting.DatabaseFixture.lines;
import static dev.snowfence.reporting.DatabaseFixture.model;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.events.Labels;
import dev.snowfence.reporting.DatabaseFixture;
import dev.snowfence.reporting.reports.request.ReportRequest;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelSchemasTest {
  private DatabaseFixture fixture;

  @BeforeEach
  void open(@TempDir Path folder) {
    fixture = new DatabaseFixture(folder);
  }

  private static Labels.Builder vans(String schema) {
    return model("vans").setSchemaName(schema);
  }

  private List<String> models() {
    return lines(
        fixture.report(ReportName.MODELS, ReportRequest.EVERYTHING),
        "schema",
        "credits_1_day",
        "runs");
  }

  @Test
  void aModelsHooksAndOlderRowsCountWithItsBuilds() {
    fixture.query("ETL", "2026-03-02T01:00Z", vans(null), 20);
    fixture.query("ETL", "2026-03-02T03:00Z", vans("LAKE.MARTS"), 20);
    fixture.query("ETL", "2026-03-02T03:01Z", vans(null), 1);

    assertThat(models()).containsExactly("|41|2");
  }

  @Test
  void eachSchemaUnderOneTargetHasItsRow() {
    fixture.query("ETL", "2026-03-02T03:00Z", vans("LAKE.MARTS"), 20);
    fixture.query("ETL", "2026-03-02T03:01Z", vans(null), 1);
    fixture.query("ETL", "2026-03-02T09:00Z", vans("LAKE.ANA"), 2);

    assertThat(models()).containsExactly("LAKE.MARTS|21|1", "LAKE.ANA|2|1");
  }

  @Test
  void aDevelopersCopyTakesNoneOfProductionsStatements() {
    fixture.query("ETL", "2026-03-02T03:00Z", vans(null), 20);
    fixture.query("ETL", "2026-03-02T09:00Z", vans("LAKE.DBT_ANA").setWorkload("dbt:copy"), 2);

    assertThat(models()).containsExactly("|20|1", "LAKE.DBT_ANA|2|1");
  }
}
