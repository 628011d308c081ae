package dev.snowfence.connectors.notifier;

import static dev.snowfence.events.AlertEvent.ESCALATED;
import static dev.snowfence.events.AlertEvent.OPENED;
import static dev.snowfence.events.AlertEvent.RESOLVED;
import static dev.snowfence.events.AlertEvent.UPDATED;
import static dev.snowfence.events.Severity.CRITICAL;
import static dev.snowfence.events.Severity.WARNING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.owners.Owners;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Alert;
import dev.snowfence.events.AlertEvent;
import dev.snowfence.events.DbtNodeRow;
import dev.snowfence.events.Finding;
import dev.snowfence.events.Labels;
import dev.snowfence.events.MetadataRow;
import dev.snowfence.events.ObjectTagRow;
import dev.snowfence.events.Origin;
import dev.snowfence.events.Writer;
import dev.snowfence.topics.Topics;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("replaces System.err")
class NotificationRulesTest extends NotifierFixture {
  @Test
  void anIncidentPagesOnceThenOnEscalationAndReminderAndResolves() {
    start(toSlack(), toPagerDuty(), toWebhook());

    alert(OPENED, incident("i"));
    alert(UPDATED, incident("i").setExcessNanocredits(102 * Credits.ONE));
    alert(ESCALATED, incident("i").setSeverity(CRITICAL));
    assertThat(openInPagerDuty).containsExactly("snowfence-i-2");
    pass("3h59m59s");
    assertThat(slackTitles()).hasSize(2);
    pass("1s");
    alert(RESOLVED, incident("i").setSeverity(CRITICAL));
    pass("24h");

    assertThat(slackTitles())
        .containsExactly(
            "No action taken. Warning: orders on ETL",
            "No action taken. Critical, escalated: orders on ETL",
            "No action taken. Critical, still open: orders on ETL",
            "Resolved: orders on ETL");
    assertThat(rung).containsExactly("warning", "critical");
    assertThat(openInPagerDuty).isEmpty();
    assertThat(webhook.taken("/type"))
        .containsExactly(
            "incident.opened",
            "incident.updated",
            "incident.escalated",
            "incident.reminder",
            "incident.resolved");
  }

  @Test
  void everyReminderSaysWhatIsInForce() {
    String hold = "ETL is held until 2026-03-06T03:00:00Z (snowfence undo i-2)";
    start(toSlack(), toPagerDuty(), toWebhook());
    alert(OPENED, incident("i"));
    alert(ESCALATED, incident("i").setActiveActions(List.of(hold)));
    pass("4h");

    assertThat(slackTitles()).last().asString().contains("still open");
    assertThat(slack.last().findValuesAsText("text")).contains("Active actions: " + hold);
    assertThat(pagerDuty.last().at("/payload/custom_details/Active actions").asText())
        .isEqualTo(hold);
    assertThat(webhook.last().at("/data/active_actions/0").asText()).isEqualTo(hold);
  }

  @Test
  void aSetbackPagesAgainAtTheSameSeverity() {
    start(toPagerDuty());
    alert(OPENED, incident("i").setSeverity(CRITICAL));
    alert(ESCALATED, incident("i").setSeverity(CRITICAL).setSetback("the cancel failed"));

    assertThat(rung).containsExactly("critical", "critical");
    assertThat(pagerDuty.taken("/payload/custom_details/Setback")).contains("the cancel failed");
  }

  @Test
  void routesChooseByWarehouseLabelAndSeverity() {
    start(
        toSlack(
            new AlertRoute(WARNING, Map.of("warehouse", List.of("bi_*"))),
            new AlertRoute(WARNING, Map.of("team", List.of("ops", "growth")))),
        toPagerDuty(new AlertRoute(CRITICAL, Map.of("team", List.of("finance")))));

    alert(OPENED, incident("a"));
    alert(OPENED, incident("b").setWarehouse("BI_WH"));
    alert(
        OPENED,
        incident("c")
            .setSeverity(CRITICAL)
            .setLabels(Labels.newBuilder().setExtra(Map.of("team", "ops")).build()));
    assertThat(openInPagerDuty).isEmpty();
    alert(ESCALATED, incident("a").setSeverity(CRITICAL));

    assertThat(slackTitles())
        .containsExactly(
            "No action taken. Warning: orders on BI_WH",
            "No action taken. Critical: orders on ETL");
    assertThat(openInPagerDuty).containsExactly("snowfence-a-1");
  }

  @Test
  void anExtraLabelCalledServiceCanBeRoutedBy() {
    start(toSlack(new AlertRoute(WARNING, Map.of("service", List.of("shop")))));

    alert(OPENED, incident("a"));
    alert(
        OPENED,
        incident("b")
            .setWarehouse("BI_WH")
            .setLabels(Labels.newBuilder().setExtra(Map.of("service", "shop")).build()));

    assertThat(slackTitles()).containsExactly("No action taken. Warning: orders on BI_WH");
  }

  @Test
  void theOwnerIsNamedAndCanBeRoutedBy() {
    owners =
        new Owners(
            List.of(new Owners.Rule(Map.of("warehouse", List.of("bi_*")), "analysts", false)));
    start(toSlack(new AlertRoute(WARNING, Map.of("owner", List.of("analysts")))), toWebhook());

    alert(OPENED, incident("a"));
    alert(OPENED, incident("b").setWarehouse("BI_WH"));

    assertThat(slackTitles()).containsExactly("No action taken. Warning: orders on BI_WH");
    assertThat(slack.last().toString()).contains("Owner: analysts");
    assertThat(webhook.taken("/data/labels/owner")).containsExactly("unowned", "analysts");
  }

  @Test
  void anOwnerFromATagFollowsTheLatestReading() {
    owners = new Owners(List.of(new Owners.Rule(Map.of(), "warehouse_tag.team", true)));
    start(toWebhook());

    tag(1, "ETL", "platform");
    alert(OPENED, incident("a"));
    tag(2, "BI_WH", "analysts");
    alert(OPENED, incident("b").setWarehouse("BI_WH"));
    alert(OPENED, incident("c"));

    assertThat(webhook.taken("/data/labels/owner"))
        .containsExactly("platform", "analysts", "unowned");
  }

  @Test
  void aManifestNamesTheOwnerWithNoRule() {
    start(toWebhook());
    Origin origin = new Origin(Writer.IMPORT, "i", 0, Instant.EPOCH, false, false);
    DbtNodeRow node =
        new DbtNodeRow("shop", "model.shop.orders", null, "sales", null, List.of(), List.of());
    log.add(Topics.METADATA, new MetadataRow(incident("a").getAccount(), origin, node));

    Labels model = Labels.newBuilder(incident("a").getLabels()).setModel("orders").build();
    alert(OPENED, incident("a").setLabels(model));

    assertThat(webhook.taken("/data/labels/owner")).containsExactly("sales");
  }

  private void tag(int reading, String warehouse, String team) {
    Origin origin = new Origin(Writer.POLLER, "p", 0, Instant.ofEpochSecond(reading), false, false);
    ObjectTagRow row = new ObjectTagRow("WAREHOUSE", warehouse, "GOV.TAGS.TEAM", team, null);
    log.add(Topics.METADATA, new MetadataRow(incident("a").getAccount(), origin, row));
  }

  @Test
  void itResolvesWhereItPagedThoughSilencedAndRoutedElsewhereLongAgo() {
    start(toPagerDuty());
    alert(OPENED, incident("i"));
    assertThat(openInPagerDuty).hasSize(1);
    stop();
    log.add(Topics.SILENCES, silence("100h").setWarehouse("*").build());
    alert(RESOLVED, incident("i"));
    pass("72h");

    start(toPagerDuty(new AlertRoute(WARNING, Map.of("warehouse", List.of("OTHER")))), toSlack());

    assertThat(openInPagerDuty).isEmpty();
    assertThat(slack.seen).isEmpty();
  }

  @Test
  void aFirstStartPagesOnlyForWhatIsStillOpen() {
    alert(OPENED, incident("old").setCulprit("old"));
    alert(RESOLVED, incident("old").setCulprit("old"));
    alert(OPENED, incident("open"));
    alert(ESCALATED, incident("open").setSeverity(CRITICAL));
    pass("2h");
    alert(OPENED, incident("brief").setCulprit("brief"));
    alert(RESOLVED, incident("brief").setCulprit("brief"));

    start(toSlack(), toPagerDuty());
    pass("1s");
    start(toSlack(), toPagerDuty());

    assertThat(slackTitles())
        .containsExactly("No action taken. Critical: orders on ETL", "Resolved: brief on ETL");
    assertThat(rung).containsExactly("critical");
  }

  @Test
  void anIncidentStillOpenWhenItsSilenceEndsPagesThen() {
    start(toSlack());
    log.add(Topics.SILENCES, silence("1h").setCulprit("ORD*").build());
    alert(OPENED, incident("lasts"));
    alert(OPENED, incident("passes"));
    alert(RESOLVED, incident("passes"));
    pass("59m56s");
    assertThat(slack.seen).isEmpty();

    pass("1s");
    pass("1s");

    assertThat(slackTitles()).containsExactly("No action taken. Warning: orders on ETL");
    assertThat(deliveries().get(0).getDetail()).isEqualTo("Silence s1 by ana: a backfill");
  }

  @Test
  void anEscalationDuringASilencePagesWhenSomeoneEndsIt() {
    start(toPagerDuty());
    alert(OPENED, incident("i"));
    log.add(Topics.SILENCES, silence("8h").setIncidentId("i").build());
    alert(ESCALATED, incident("i").setSeverity(CRITICAL));
    pass("5h");
    assertThat(pagerDuty.seen).hasSize(1);

    log.add(Topics.SILENCES, silence("0s").setIncidentId("i").build());
    pass("1s");

    assertThat(rung).containsExactly("warning", "critical");
  }

  @Test
  void aSilenceMutesOnlyWhatAllItsMatchersFit() {
    start(toWebhook());
    log.add(
        Topics.SILENCES,
        silence("1h").setAccount("prod").setWarehouse("etl").setCulprit("nightly").build());

    alert(OPENED, incident("muted"));
    alert(OPENED, incident("account").setAccount("dev"));
    alert(OPENED, incident("warehouse").setWarehouse("ETL_2"));
    alert(
        OPENED, incident("culprit").setLabels(Labels.newBuilder().setWorkload("user:BO").build()));
    finding(OPENED, "80% of the budget");

    assertThat(webhook.taken("/data/id")).containsExactly("account", "warehouse", "culprit", "f");
  }

  @Test
  void aNewReceiverHearsOfAFindingHoweverLongItHasLasted() {
    finding(OPENED, "80%");
    pass("1000h");
    start(toSlack());

    assertThat(slackTitles()).hasSize(1);
  }

  @Test
  void aFindingPagesForItsNewsAndWhenItComesBackButNeverReminds() {
    start(toSlack());

    finding(OPENED, "80%");
    finding(OPENED, "80%");
    pass("48h");
    finding(UPDATED, "90%");
    finding(RESOLVED, "90%");
    finding(RESOLVED, "90%");
    finding(OPENED, "80%");

    assertThat(slackTitles())
        .containsExactly(
            "Warning: 80%", "Warning, escalated: 90%", "Resolved: 90%", "Warning: 80%");
  }

  @Test
  void aFindingIsRoutedAndSilencedByWhatItIsAbout() {
    start(
        toSlack(new AlertRoute(WARNING, Map.of("owner", List.of("growth")))),
        toWebhook(new AlertRoute(WARNING, Map.of("warehouse", List.of("etl")))),
        toPagerDuty(new AlertRoute(WARNING, Map.of("warehouse", List.of("bi")))));
    var about =
        Map.of(
            "owner",
            List.of("finance", "growth"),
            "warehouse",
            List.of("ETL"),
            "model",
            List.of("orders"));
    log.add(Topics.SILENCES, silence("1h").setWarehouse("ETL").setCulprit("orders").build());
    finding(OPENED, "80%", about);
    assertThat(outcomes()).containsExactly("OPENED SILENCED", "OPENED SILENCED");

    pass("1h");
    finding(RESOLVED, "80%");

    assertThat(slackTitles()).containsExactly("Warning: 80%", "Resolved: 80%");
    assertThat(webhook.taken("/data/labels/owner"))
        .containsExactly("finance, growth", "finance, growth");
    assertThat(pagerDuty.seen).isEmpty();
  }

  @Test
  void whatMatchesNoRouteIsLoggedOnceForEachPageThatItMisses() {
    PrintStream usual = System.err;
    ByteArrayOutputStream logged = new ByteArrayOutputStream();
    System.setErr(new PrintStream(logged, true, UTF_8));
    try {
      start(toSlack(new AlertRoute(WARNING, Map.of("warehouse", List.of("BI")))));
      alert(OPENED, incident("routed").setWarehouse("BI"));
      alert(OPENED, incident("lost"));
      alert(UPDATED, incident("lost"));
      alert(ESCALATED, incident("lost").setSeverity(CRITICAL));
      alert(RESOLVED, incident("lost"));
    } finally {
      System.setErr(usual);
    }

    assertThat(logged.toString(UTF_8).lines().filter(line -> line.contains("Nobody is told")))
        .hasSize(2)
        .allMatch(line -> line.contains("of lost,"));
  }

  private void finding(AlertEvent event, String subject) {
    finding(event, subject, Map.of());
  }

  private void finding(AlertEvent event, String subject, Map<String, List<String>> labels) {
    Finding finding = new Finding("f", "budget", subject, now, "It has crossed " + subject, labels);
    log.add(
        Topics.ALERTS,
        Alert.newBuilder()
            .setSubjectId("f")
            .setEvent(event)
            .setSeverity(WARNING)
            .setAt(now)
            .setSummary(finding.getDetail())
            .setFinding(finding)
            .build());
    pass("1s");
  }
}
