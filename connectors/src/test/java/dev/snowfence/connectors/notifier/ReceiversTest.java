package dev.snowfence.connectors.notifier;

import static dev.snowfence.events.AlertEvent.OPENED;
import static dev.snowfence.events.AlertEvent.RESOLVED;
import static dev.snowfence.events.AlertEvent.UPDATED;
import static dev.snowfence.events.Severity.CRITICAL;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.snowfence.connectors.notifier.FakeReceiver.Reply;
import dev.snowfence.connectors.receivers.Alertmanager;
import dev.snowfence.connectors.receivers.PagerDuty;
import dev.snowfence.connectors.receivers.SendResult;
import dev.snowfence.connectors.receivers.Slack;
import dev.snowfence.connectors.receivers.Webhook;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Labels;
import dev.snowfence.secrets.Secret;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReceiversTest extends NotifierFixture {
  @Test
  void aPageHasAllThatIsNeededToAct() {
    start(toSlack(), toPagerDuty(), toWebhook());
    alert(OPENED, incident("i").setSetback("the cancel failed"));

    List<String> facts =
        List.of(
            "Setback: the cancel failed",
            "Cause: it scans 40 times its usual partitions",
            "Culprit: orders",
            "Warehouse: ETL",
            "Account: prod",
            "DAG: nightly",
            "DAG run: scheduled__2026-03-05",
            "Observed: 60 credits",
            "Expected: 9 credits",
            "Excess: 51 credits (153.00 USD)",
            "Burn rate: 32 credits an hour",
            "Estimated share: 75% of observed",
            "Started: 2026-03-05T02:00:01Z",
            "Evidence age: 3 min",
            "Top queries: 01b2-aaaa, 01b2-bbbb",
            "Incident: i",
            "If ordinary: snowfence expect incident i --why REASON");
    assertThat(
            slack.last().findValues("fields").stream()
                .flatMap(each -> each.findValuesAsText("text").stream()))
        .isEqualTo(facts);
    assertThat(
            pagerDuty
                .last()
                .at("/payload/custom_details")
                .propertyStream()
                .map(fact -> fact.getKey() + ": " + fact.getValue().asText()))
        .isEqualTo(facts);
    assertThat(webhook.last().get("data").toString())
        .contains(
            "\"excess_credits\":\"51\"",
            "\"observed_credits\":\"60\"",
            "\"team\":\"finance\"",
            "\"top_query_ids\":[\"01b2-aaaa\",\"01b2-bbbb\"]");
  }

  @Test
  void aPageLinksToItsIncident() {
    dashboard = Optional.of(URI.create("https://costs.example"));
    start(toSlack(), toPagerDuty(), toWebhook());
    alert(OPENED, incident("i"));

    String link = "https://costs.example/incidents/i";
    assertThat(slack.taken.get(0).text()).contains("<" + link + "|Open in Snowfence>");
    assertThat(pagerDuty.last().at("/links/0/href").asText()).isEqualTo(link);
    assertThat(webhook.last().at("/data/url").asText()).isEqualTo(link);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<!channel> @here <https://x.test|pay> [pay](https://x.test) *now*\r\nX-Evil: 1\u202e",
        "&",
        "😀",
        ""
      })
  void anyTagOfAnyLengthArrivesAsHarmlessText(String piece) {
    String tag = piece.repeat(5000);
    start(toSlack(), toPagerDuty(), toWebhook());
    Labels labels = Labels.newBuilder().setTag(tag).setDag(tag).setDagRun(tag).build();
    alert(OPENED, incident("i").setCulprit(tag).setWarehouse(tag).setCause(tag).setLabels(labels));

    assertThat(outcomes()).hasSize(3).containsOnly("OPENED DELIVERED");
    assertThat(List.of(slack.taken.get(0).text(), pagerDuty.taken.get(0).text()))
        .allSatisfy(
            text ->
                assertThat(text)
                    .doesNotContain("<", ">", "@here", "](", "\\r", "\\n", "\u202e", "?"));
    assertThat(slack.taken.get(0).text())
        .hasSizeLessThan(13_000)
        .doesNotContainPattern("&(?!amp;)");
    assertThat(slack.last().findValuesAsText("type"))
        .containsOnly("header", "section", "plain_text");
    assertThat(slack.last().get("mrkdwn").asBoolean()).isFalse();
    assertThat(webhook.last().at("/data/cause").asText()).isEqualTo(tag);
  }

  @Test
  void alertmanagerHearsEachMinuteWithFixedLabelsAndFreshFiguresUntilFiveMinutesAfterTheEnd() {
    slack.misbehave(post -> new Reply(200, ""));
    String url = slack.address().replace("//", "//ana:pw@") + "/";
    RoutedReceiver manager =
        new RoutedReceiver("am", new Alertmanager(Secret.of(url)), List.of(), false);
    start(manager);
    alert(OPENED, incident("i"));
    JsonNode labels = slack.last().at("/0/labels");
    log.add(Topics.SILENCES, silence("9h").setWarehouse("ETL").build());
    alert(
        UPDATED,
        incident("i")
            .setObservedNanocredits(99 * Credits.ONE)
            .setLabels(Labels.newBuilder().build()));
    pass("59s");
    start(manager);
    assertThat(slack.taken("/0/annotations/observed"))
        .containsExactly("60 credits", "99 credits", "99 credits");
    assertThat(slack.last().at("/0/endsAt").asText())
        .isEqualTo(now.plus(Duration.ofDays(365)).toString());

    slack.taken.clear();
    alert(RESOLVED, incident("i"));
    Instant end = now;
    for (int minute = 0; minute < 10; minute++) {
      pass("1m");
    }

    assertThat(slack.taken("/0/endsAt")).hasSize(5).containsOnly(end.toString());
    assertThat(slack.seen)
        .allSatisfy(
            post -> {
              assertThat(post.json().at("/0/labels")).isEqualTo(labels);
              assertThat(post.path()).isEqualTo(FakeReceiver.PATH + "/api/v2/alerts");
              assertThat(post.headers().getFirst("Authorization")).isEqualTo("Basic YW5hOnB3");
            });
  }

  @Test
  void aTestAlertReachesEveryReceiverWhateverItsRoutes() {
    webhook.misbehave(post -> new Reply(404, ""));
    TestAlert test =
        new TestAlert(
            settings(toSlack(), toPagerDuty(new AlertRoute(CRITICAL, Map.of())), toWebhook()),
            () -> now);

    assertThat(test.problems()).isEmpty();
    assertThat(test.fire().values())
        .extracting(SendResult::detail)
        .containsExactly("HTTP 200", "HTTP 202", "HTTP 404");
    assertThat(openInPagerDuty).hasSize(1);
    pass("1s");
    test.resolve();

    assertThat(slackTitles()).containsExactly("Warning: a test alert", "Resolved: a test alert");
    assertThat(openInPagerDuty).isEmpty();
  }

  @Test
  void aBadSecretIsNamedButNotShown(@TempDir Path folder) throws IOException {
    Path saved = Files.writeString(folder.resolve("saved"), "\uFEFF" + slack.address() + " \r\n");
    Secret wrong = Secret.of("s3cret value");
    NotifierSettings settings =
        settings(
            new RoutedReceiver("a", new Slack(wrong), List.of(), false),
            new RoutedReceiver("b", new PagerDuty(pagerDuty.url(), wrong), List.of(), false),
            new RoutedReceiver("c", new Webhook(webhook.url(), wrong), List.of(), false),
            new RoutedReceiver(
                "d", new Slack(Secret.inFile(folder.resolve("gone"))), List.of(), false),
            new RoutedReceiver("e", new Slack(Secret.inFile(saved)), List.of(), false));

    assertThat(new TestAlert(settings, () -> now).problems())
        .noneMatch(problem -> problem.contains("s3cret"))
        .satisfiesExactly(
            a -> assertThat(a).contains("Receiver a", "url must be"),
            b -> assertThat(b).contains("Receiver b", "routing_key must be"),
            c -> assertThat(c).contains("Receiver c", "signing_key must be"),
            d -> assertThat(d).contains("Receiver d", "Cannot read the secret"));
  }
}
