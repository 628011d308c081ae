package dev.snowfence.reporting.reports;

import static dev.snowfence.reporting.DatabaseFixture.by;
import static dev.snowfence.reporting.DatabaseFixture.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.owners.Owners;
import dev.snowfence.events.Labels;
import dev.snowfence.events.MetadataRow;
import dev.snowfence.events.ObjectTagRow;
import dev.snowfence.events.Origin;
import dev.snowfence.events.Writer;
import dev.snowfence.reporting.DatabaseFixture;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topics;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TagOwnersTest {
  private static final String TIME = "2026-03-02T10:00Z";

  private DatabaseFixture fixture;

  @BeforeEach
  void spend(@TempDir Path folder) {
    fixture = new DatabaseFixture(folder);
    fixture.query("ETL", TIME, Labels.newBuilder().setUser("ANA"), 1);
    fixture.query("ETL", TIME, Labels.newBuilder().setUser("BO"), 2);
    fixture.query("BI", TIME, Labels.newBuilder().setUser("BO"), 4);
    fixture.owners.add(
        new Owners.Rule(Map.of("user_tag.tags.team", List.of("fin*")), "cfo", false));
    fixture.owners.add(new Owners.Rule(Map.of(), "warehouse_tag.team", true));
  }

  private void tag(int reading, String domain, String object, String value, Instant dropped) {
    Origin origin = new Origin(Writer.POLLER, "p", 0, Instant.ofEpochSecond(reading), false, false);
    ObjectTagRow row = new ObjectTagRow(domain, object, "GOV.TAGS.TEAM", value, dropped);
    fixture.store(
        Topics.METADATA,
        Map.of(
            RecordKeys.of(domain, object, dropped), new MetadataRow(fixture.account, origin, row)));
  }

  private List<String> owners() {
    return lines(fixture.report(ReportName.COSTS, by("owner")), "owner", "queries");
  }

  @Test
  void todaysTagsDecideThePastAndARemovedTagNamesNobody() {
    tag(1, "USER", "ANA", "finance", null);
    tag(1, "WAREHOUSE", "ETL", "platform", null);
    tag(1, "DATABASE", "BI", "sales", null);
    assertThat(owners()).containsExactlyInAnyOrder("cfo|1", "platform|1", "unowned|1");

    tag(2, "WAREHOUSE", "ETL", "data", null);
    assertThat(owners()).containsExactlyInAnyOrder("data|2", "unowned|1");
  }

  @Test
  void aDroppedWarehouseKeepsItsOwnerUnlessANewOneOfItsNameHasTheTag() {
    tag(1, "WAREHOUSE", "BI", "analysts", Instant.EPOCH);
    tag(1, "WAREHOUSE", "ETL", "platform", null);
    tag(1, "WAREHOUSE", "ETL", "old", Instant.EPOCH);

    assertThat(owners()).containsExactlyInAnyOrder("platform|2", "analysts|1");
  }

  @Test
  void anotherAccountsTagsDoNotApply() {
    fixture.account = "other";
    tag(1, "WAREHOUSE", "ETL", "platform", null);

    assertThat(owners()).containsExactly("unowned|3");
  }
}
