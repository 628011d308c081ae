package dev.snowfence.reporting.reports;

import static dev.snowfence.reporting.DatabaseFixture.by;
import static dev.snowfence.reporting.DatabaseFixture.lines;
import static dev.snowfence.reporting.DatabaseFixture.model;
import static dev.snowfence.reporting.DatabaseFixture.where;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.owners.Owners;
import dev.snowfence.events.DbtNodeRow;
import dev.snowfence.events.MetadataRow;
import dev.snowfence.events.Origin;
import dev.snowfence.events.Writer;
import dev.snowfence.reporting.DatabaseFixture;
import dev.snowfence.topics.Topics;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DbtOwnersTest {
  private static final String TIME = "2026-03-02T10:00Z";

  private DatabaseFixture fixture;

  @BeforeEach
  void spend(@TempDir Path folder) {
    fixture = new DatabaseFixture(folder);
    fixture.query("ETL", TIME, model("orders"), 1);
    fixture.query("ETL", TIME, model("stg"), 2);
    fixture.query("ETL", TIME, model("shared"), 4);
  }

  private void node(int manifest, String project, String id, String owner, String... parents) {
    Origin origin =
        new Origin(Writer.IMPORT, "i", 0, Instant.ofEpochSecond(manifest), false, false);
    DbtNodeRow row =
        new DbtNodeRow(
            project,
            id,
            "t_" + owner,
            owner,
            "g_" + owner,
            List.of("daily", owner),
            List.of(parents));
    fixture.store(
        Topics.METADATA, Map.of(project + id, new MetadataRow(fixture.account, origin, row)));
  }

  private List<String> owners() {
    return lines(fixture.report(ReportName.COSTS, by("owner")), "owner", "credits");
  }

  @Test
  void aManifestNeedsNoRuleButRulesWinAndCanUseIt() {
    node(1, "shop", "model.shop.orders", "sales");
    node(1, "shop", "model.shop.stg", "core");
    assertThat(owners()).containsExactly("unowned|4", "core|2", "sales|1");

    fixture.owners.add(new Owners.Rule(Map.of("dbt.tag", List.of("SAL*")), "dbt.group", true));
    assertThat(owners()).containsExactly("unowned|4", "core|2", "g_sales|1");
  }

  @Test
  void aLaterManifestReplacesOnlyItsOwnProject() {
    fixture.query(
        "ETL", TIME, model("orders").setProject("ads").setWorkload("dbt:model.ads.orders"), 8);
    node(1, "ads", "model.ads.orders", "growth");
    node(1, "ads", "model.shop.stg", "stub");
    node(2, "shop", "model.shop.orders", "sales");
    node(3, "shop", "model.shop.stg", "core");

    assertThat(owners()).containsExactly("growth|8", "unowned|5", "core|2");
  }

  @Test
  void aTagsAliasFindsItsModelUnlessTwoProjectsHaveIt() {
    fixture.query("ETL", TIME, model("T_SALES").setProject(null).setWorkload("dbt:T_SALES"), 8);
    fixture.query("ETL", TIME, model("stg").setProject(null).setWorkload("dbt:stg"), 16);
    node(1, "shop", "model.shop.orders", "sales");
    node(1, "shop", "model.shop.stg", "core");
    node(1, "ads", "model.ads.stg", "growth");

    assertThat(owners()).containsExactly("unowned|20", "sales|9", "core|2");
  }

  @Test
  void aModelsCostCanIncludeWhatFeedsOnlyItInItsOwnTarget() {
    fixture.query("ETL", TIME, model("stg").setTarget("ci"), 64);
    node(1, "shop", "model.shop.orders", "sales", "model.shop.stg", "model.shop.shared");
    node(1, "shop", "model.shop.stg", "core");
    node(1, "shop", "model.shop.shared", "core");
    node(1, "shop", "test.shop.unique_stg.1a", "sales", "model.shop.stg");
    node(1, "shop", "exposure.shop.board", "bi", "model.shop.shared");

    assertThat(
            lines(
                fixture.report(ReportName.MODELS, where("model=orders")),
                "credits_28_days",
                "credits_with_upstream",
                "dbt_owner",
                "dbt_tags"))
        .containsExactly("1|3|sales|daily, sales");
  }
}
