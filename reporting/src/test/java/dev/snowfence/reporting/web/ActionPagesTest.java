package dev.snowfence.reporting.web;

import static dev.snowfence.reporting.DatabaseFixture.model;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.Outcome;
import dev.snowfence.reporting.http.CookieClient;
import dev.snowfence.reporting.http.People;
import dev.snowfence.reporting.http.TestProvider;
import dev.snowfence.reporting.http.WebServer;
import dev.snowfence.reporting.web.act.Controls;
import dev.snowfence.reporting.web.act.Operation;
import dev.snowfence.topics.Topics;
import java.net.http.HttpResponse;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("programs")
@Tag("slow")
class ActionPagesTest extends DashboardFixture {
  private static final String INCIDENT = "/incidents/abc123";
  private static final String APPROVE = "/act/approve?incident=abc123&command=abc123-1";
  private static final String SILENCE = "/act/silence?incident=abc123";
  @AutoClose private static final TestProvider provider = TestProvider.start();

  private final List<Controls.Submission> submitted = new CopyOnWriteArrayList<>();
  private WebServer withSignIn;
  private CookieClient browser;

  @BeforeEach
  void aCancelWaits() throws Exception {
    threeQuietWeeks();
    aBadNight(model("<b>orders</b>").build());
    cancelIs(Outcome.WAITING);
    People operators = new People(List.of("dana@example.com"), List.of());
    withSignIn =
        open(
            provider.access(operators, TestProvider.SECRET, InstantSource.system()),
            form -> {
              submitted.add(form);
              return new Controls.Result(Outcome.REFUSED, "<i>Protected</i>");
            });
    browser = new CookieClient(provider, withSignIn);
  }

  @AfterEach
  void stopSignIn() {
    withSignIn.close();
  }

  @Test
  void theButtonsFollowTheCommandsState() throws Exception {
    browser.signIn("dana", "/");
    assertThat(buttons("/")).containsExactlyInAnyOrder("Approve", "Turn down", "Stop all actions");
    assertThat(buttons(INCIDENT))
        .containsSubsequence("Approve", "Turn down", "Silence", "Mark as expected");
    assertThat(shown(APPROVE).text())
        .containsSubsequence("<b>orders</b>", "A cancel cannot be undone", "dana@example.com");

    cancelIs(Outcome.REFUSED);

    assertThat(buttons(INCIDENT)).contains("Ask again").doesNotContain("Approve", "Undo");
    assertThat(shown(APPROVE).text()).contains("Refused to cancel");
    assertThat(shown(APPROVE).select("form")).isEmpty();
  }

  @Test
  void nobodyButAnOperatorIsOfferedAnythingOrCanAskForIt() throws Exception {
    browser.signIn("vic", "/");
    Map<String, String> form =
        filled("/sign-out", Map.of("form", "1", "why", "x", "choice", "waste"));

    for (String path : List.of("/", INCIDENT)) {
      assertThat(buttons(path)).isEmpty();
      assertThat(page(path).select(".operations")).as("with no sign-in").isEmpty();
    }
    for (Operation operation : Operation.values()) {
      String address = operation.link("abc123", "abc123-1").href();
      assertThat(browser.get(address).statusCode()).isEqualTo(403);
      assertThat(browser.post(address, form).statusCode()).isEqualTo(403);
      assertThat(get(address).statusCode()).isEqualTo(403);
      assertThat(browser.post(server.url().resolve(address).toString(), form).statusCode())
          .isEqualTo(405);
    }
    assertThat(submitted).isEmpty();
  }

  @Test
  void aFormKeepsItsIdAndTakesItsNameFromTheSessionAlone() throws Exception {
    browser.signIn("dana", "/");
    Map<String, String> form = filled(APPROVE, Map.of("who", "the-cfo"));

    HttpResponse<String> answer = browser.post(APPROVE, form);
    browser.post(APPROVE, form);
    browser.post(APPROVE, filled(APPROVE, Map.of()));

    assertThat(Jsoup.parse(answer.body()).text()).contains("Not done", "<i>Protected</i>");
    assertThat(submitted).extracting(Controls.Submission::who).containsOnly("dana@example.com");
    assertThat(submitted.get(1)).isEqualTo(submitted.get(0));
    assertThat(submitted.get(2).id()).isNotEqualTo(submitted.get(0).id());
  }

  @Test
  void aSilenceNeedsAReasonAndOneOfTheLengthsOnOffer() throws Exception {
    browser.signIn("dana", "/");

    for (Map<String, String> fields :
        List.of(
            Map.of("why", "x"),
            Map.of("why", "x", "choice", "P999D"),
            Map.of("why", " \n", "choice", "PT1H"),
            Map.of("why", "x".repeat(201), "choice", "PT1H"))) {
      assertThat(browser.post(SILENCE, filled(SILENCE, fields)).statusCode()).isEqualTo(400);
    }
    assertThat(browser.get("/act/silence?incident=other").statusCode()).isEqualTo(404);
    assertThat(submitted).isEmpty();
  }

  private Document shown(String address) throws Exception {
    return Jsoup.parse(browser.get(address).body());
  }

  private List<String> buttons(String address) throws Exception {
    return shown(address).select(".operations a").eachText();
  }

  private Map<String, String> filled(String address, Map<String, String> fields) throws Exception {
    Map<String, String> form = new HashMap<>(fields);
    shown(address)
        .select("[type=hidden]")
        .forEach(field -> form.put(field.attr("name"), field.val()));
    return form;
  }

  private void cancelIs(Outcome outcome) {
    ActionRecord step =
        ActionRecord.newBuilder()
            .setCommandId("abc123-1")
            .setIncidentId("abc123")
            .setAccount("default")
            .setWarehouse("ETL")
            .setAction(Action.CANCEL_QUERIES)
            .setTarget("ETL")
            .setAt(now)
            .setEndsAt(now.plusSeconds(1800))
            .setActor("ACTUATOR")
            .setOutcome(outcome)
            .setReason("Cancels q22.")
            .build();
    fixture.store(Topics.ACTIONS, Map.of("abc123-1", step));
  }
}
