package dev.snowfence.cli.actions;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Comparators;
import com.sun.net.httpserver.HttpServer;
import dev.snowfence.connectors.actions.WarehousePermission.Mode;
import dev.snowfence.connectors.notifier.Notifier;
import dev.snowfence.connectors.notifier.NotifierSettings;
import dev.snowfence.connectors.notifier.RoutedReceiver;
import dev.snowfence.connectors.operations.Requester;
import dev.snowfence.connectors.receivers.Slack;
import dev.snowfence.core.owners.Owners;
import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.Outcome;
import dev.snowfence.secrets.Secret;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What Slack shows in each mode. The notifier restarts at every look, and must repeat nothing. */
@Tag("slow")
class PagedPersonTest extends ScenarioFixture {
  private final List<JsonNode> messages = new CopyOnWriteArrayList<>();
  private HttpServer slack;

  @BeforeEach
  void listen() throws IOException {
    slack = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    slack.createContext(
        "/",
        exchange -> {
          messages.add(new ObjectMapper().readTree(exchange.getRequestBody()));
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    slack.start();
  }

  @AfterEach
  void stopListening() {
    slack.stop(0);
  }

  @Test
  void aRunawayWaitsForApprovalAndIsCancelledUnderAVerifiedName() {
    mode = Mode.APPROVAL;
    begin("runaway");

    String command = watchForAnOutcome().getCommandId();
    assertThat(lastMessage())
        .startsWith("Waits for approval until ")
        .contains("`snowfence approve " + command + "`", "A cancel cannot be undone.");
    int before = messages.size();

    ask(Action.APPROVE, command);

    assertThat(messages).hasSize(before + 1);
    assertThat(lastMessage())
        .startsWith("Cancelled queries on ADHOC_4XL at ")
        .contains("No longer burning.", "A cancel cannot be undone.")
        .doesNotContain("approve");
    assertThat(messages.get(before).toString()).contains("Approved by ana (verified).");
    assertThat(outcomes.get(1).getArming())
        .isEqualTo("mode approval, hold until_undone, cooldown 10 min, most_per_hour 6");
  }

  @Test
  void aDryRunIsToldOnceAndArmingInMidIncidentCancelsAtTheNextPoll() {
    mode = Mode.DRY_RUN;
    begin("runaway");

    String command = watchForAnOutcome().getCommandId();
    assertThat(lastMessage())
        .startsWith("Would have cancelled queries on ADHOC_4XL. This is a dry run");
    assertThat(ask(Action.RETRY, command).getReason()).contains("is in dry run");
    arm(Mode.DRY_RUN);
    pollFor(Duration.ofMinutes(5));
    assertThat(log.records(Topics.COMMANDS)).hasSize(1);
    assertThat(messages)
        .filteredOn(message -> message.get("text").asText().startsWith("Would have"))
        .hasSize(1);

    arm(Mode.AUTOMATIC);
    assertThat(actuator.catchUp())
        .extracting(ActionRecord::getAction)
        .containsExactly(Action.RETRY);
    pollFor(Duration.ofMinutes(2));

    assertThat(lastMessage()).startsWith("Cancelled queries on ADHOC_4XL");
    assertThat(log.records(Topics.COMMANDS)).hasSize(2);
  }

  @Test
  void aCommandThatAStopRefusedIsAskedForAgain() {
    begin("runaway");
    ask(Action.STOP, null);
    assertThat(lastMessage()).startsWith("Actions are stopped in account acme.");

    ActionRecord refused = watchForAnOutcome();
    assertThat(lastMessage())
        .startsWith("Refused to cancel queries on ADHOC_4XL.")
        .contains("`snowfence retry " + refused.getIncidentId() + "`");
    assertThat(ask(Action.RETRY, refused.getCommandId()).getOutcome()).isEqualTo(Outcome.REFUSED);
    ask(Action.RESUME, null);
    assertThat(lastMessage()).startsWith("Actions are allowed again in account acme.");

    assertThat(ask(Action.RETRY, refused.getCommandId()).getOutcome()).isEqualTo(Outcome.DONE);
    pollFor(Duration.ofMinutes(2));
    assertThat(lastMessage()).startsWith("Cancelled queries on ADHOC_4XL");
  }

  @Test
  void aHoldIsToldWithItsUndoAndSoIsTheUndo() {
    begin("retry-loop");

    watchForAnOutcome();
    ActionRecord hold = watchForAnOutcome();
    assertThat(messages)
        .extracting(message -> message.get("text").asText())
        .anyMatch(text -> text.matches("Cancelled queries .*Last seen still burning.*"))
        .noneMatch(text -> text.matches("Cancelled queries .*No longer burning.*"));
    assertThat(lastMessage())
        .startsWith(hold.getTarget() + " is held until ")
        .containsOnlyOnce("snowfence undo " + hold.getCommandId());

    ask(Action.UNDO, hold.getCommandId());
    assertThat(lastMessage())
        .startsWith("Undid the action on " + hold.getTarget())
        .doesNotContain("is held");
  }

  private ActionRecord watchForAnOutcome() {
    int known = outcomes.size();
    while (outcomes.size() == known) {
      assertThat(now).isBefore(story.plot().trouble().orElseThrow().end());
      poll();
    }
    return outcomes.get(known);
  }

  private void pollFor(Duration time) {
    Instant end = now.plus(time);
    while (poller.nextDue().isBefore(end)) {
      poll();
    }
  }

  private void poll() {
    now = Comparators.max(now, poller.nextDue());
    poller.pollDue();
    actAndTell();
  }

  private ActionRecord ask(Action action, String command) {
    now = now.plusSeconds(5);
    Requester ana = new Requester("ana", true, () -> Long.toHexString(now.toEpochMilli()));
    log.publish(Topics.REQUESTS, "", ana.request(action, null, now).setCommandId(command).build());
    actAndTell();
    return outcomes.get(outcomes.size() - 1);
  }

  private void actAndTell() {
    outcomes.addAll(actuator.catchUp());
    Slack receiver = new Slack(Secret.of("http://127.0.0.1:" + slack.getAddress().getPort()));
    NotifierSettings settings =
        new NotifierSettings(
            List.of(new RoutedReceiver("slack", receiver, List.of(), false)),
            NotifierSettings.USUAL_REMINDER,
            Owners.NONE,
            Optional.empty());
    try (Notifier notifier = new Notifier(settings, List.of("acme"), log, () -> now)) {
      notifier.catchUp();
    }
  }

  private String lastMessage() {
    return messages.get(messages.size() - 1).get("text").asText();
  }
}
