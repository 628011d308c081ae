package dev.snowfence.connectors.notifier;

import static dev.snowfence.events.AlertEvent.OPENED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.connectors.receivers.DigestMessage;
import dev.snowfence.connectors.receivers.Teams;
import dev.snowfence.events.Labels;
import java.net.URI;
import java.time.LocalDate;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TeamsAndDigestTest extends NotifierFixture {
  private static final String MARKUP =
      "<at>all</at> <!channel> [pay](https://x.test) {{{DATE(2026-01-01T00:00:00Z)}}\r\n";

  private final FakeReceiver teams = new FakeReceiver(ServiceRules.teams(() -> now));
  private final RoutedReceiver toTeams =
      new RoutedReceiver("teams", new Teams(teams.url()), List.of(), false);

  @AfterEach
  void closeTeams() {
    teams.close();
  }

  @Test
  void aCardHasThePagesFactsAndItsLink() {
    dashboard = Optional.of(URI.create("https://costs.example"));
    start(toTeams, toSlack());
    alert(OPENED, incident("i"));

    assertThat(teams.last().findValuesAsText("text"))
        .startsWith(slackTitles().get(0))
        .containsSequence("Excess: ", "51 credits (153.00 USD)");
    assertThat(teams.taken("/attachments/0/content/actions/0/url"))
        .containsExactly("https://costs.example/incidents/i");
  }

  @Test
  void aBurstKeepsWithinWhatAWorkflowMayPost() {
    start(toTeams);
    for (int i = 0; i < 30; i++) {
      publish(OPENED, incident("i" + i));
    }
    for (int i = 0; i < 90; i++) {
      pass("4s");
    }

    assertThat(outcomes()).hasSize(30).containsOnly("OPENED DELIVERED");
  }

  @ParameterizedTest
  @ValueSource(strings = {MARKUP, "表", "\"", "😀", ""})
  void anyTagOfAnyLengthFitsACardAsHarmlessText(String piece) {
    String tag = piece.repeat(5000);
    start(toTeams);
    Labels labels = Labels.newBuilder().setDag(tag).setDagRun(tag).build();
    alert(OPENED, incident("i").setCulprit(tag).setWarehouse(tag).setCause(tag).setLabels(labels));

    assertThat(outcomes()).containsExactly("OPENED DELIVERED");
    assertThat(teams.taken.get(0).text())
        .contains("51 credits")
        .doesNotContain("<", "](", "{{", "\\r", "\\n", "?");
  }

  @ParameterizedTest
  @ValueSource(strings = {MARKUP, "表", "&"})
  void theLargestDigestKeepsEachServicesFormat(String piece) throws Exception {
    String name = piece.repeat(5000);
    Map<String, List<String>> sections = new LinkedHashMap<>();
    for (String heading : List.of("Spend", "Movers", "Budgets", "Savings", "Best advice")) {
      sections.put(heading, Collections.nCopies(5, name));
    }
    LocalDate monday = LocalDate.parse("2026-02-23");
    DigestMessage digest =
        new DigestMessage("d", "a", monday, name, sections, Optional.of("https://a.test"), now);

    for (RoutedReceiver to : List.of(toTeams, toSlack(), toWebhook())) {
      var answer = ((DigestMessage.Recipient) to.receiver()).prepare(digest).send().join();
      assertThat(answer.accepted()).as(to.name() + answer).isTrue();
    }

    assertThat(List.of(teams, slack, webhook))
        .allSatisfy(
            receiver ->
                assertThat(receiver.taken.get(0).text())
                    .contains("Best advice", "https://a.test")
                    .doesNotContain("<!", "<at>", "]("));
    assertThat(slack.taken.get(0).text()).hasSizeLessThan(13_000);
    assertThat(webhook.taken("/type")).containsExactly("digest.weekly");
    assertThat(webhook.taken("/data/week")).containsExactly("2026-02-23");
    assertThat(webhook.last().at("/data/sections/Movers")).hasSize(5);
  }
}
