package dev.snowfence.reporting.http;

import static dev.snowfence.reporting.http.CookieClient.location;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.BaseEncoding;
import io.javalin.http.Context;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Against a real provider, with each step of a sign-in at another of two instances. */
@Tag("programs")
@Tag("slow")
class OpenIdSignInTest {
  private static final People ON_CALL = new People(List.of(), List.of("on-call"));
  private static final String SESSION = "__Host-snowfence-session";
  @AutoClose private static final TestProvider provider = TestProvider.start();

  private volatile Instant now = Instant.now();
  private WebServer first;
  private WebServer second;
  private CookieClient browser;

  @BeforeEach
  void serve() throws IOException {
    first = serve(provider, ON_CALL, TestProvider.SECRET);
    second = serve(provider, ON_CALL, TestProvider.SECRET);
    browser = new CookieClient(provider, first, second);
  }

  @AfterEach
  void stop() {
    first.close();
    second.close();
  }

  private WebServer serve(TestProvider by, People operators, String secret) throws IOException {
    WebServer.Routes routes =
        router -> {
          router.get("/", request -> request.result(who(request)));
          router.get("/page", request -> request.result(who(request)));
          router.post("/page", request -> request.result("changed"));
          router.get(
              "/token", request -> request.result(Visitor.of(request).orElseThrow().formToken()));
        };
    return new WebServer(by.access(operators, secret, () -> now), 0, List.of(routes));
  }

  private static String who(Context request) {
    return Visitor.of(request)
        .map(visitor -> (visitor.operator() ? "operator " : "viewer ") + visitor.name())
        .orElse("a program");
  }

  private HttpResponse<String> signInAnew(String login, String address) throws Exception {
    return new CookieClient(provider, first, second).signIn(login, address);
  }

  @Test
  void aLinkLeadsThroughTheProviderAndBackToItsPage() throws Exception {
    HttpResponse<String> page = browser.signIn("dana", "/page?tag=a%20b%26c&by=day");

    assertThat(page.body()).isEqualTo("operator dana@example.com");
    assertThat(page.uri()).hasPath("/page").asString().endsWith("?tag=a%20b%26c&by=day");
    assertThat(browser.cookies.keySet())
        .filteredOn(name -> name.contains("snowfence"))
        .containsExactly(SESSION);
  }

  @Test
  void onlyAListedGroupOrAVerifiedAddressLetsAnyoneIn() throws Exception {
    assertThat(signInAnew("vic", "/").body()).isEqualTo("viewer Vic@Example.com");
    assertThat(browser.signIn("gus", "/").body()).isEqualTo("operator the-cfo (gus)");
    assertThat(browser.cookies.get(SESSION)).as("with 500 groups").hasSizeLessThan(1000);
    for (String outsider : List.of("una", "sam")) {
      HttpResponse<String> refusal = signInAnew(outsider, "/");
      assertThat(refusal.statusCode()).isEqualTo(403);
      assertThat(refusal.body()).contains("neither a viewer nor an operator");
    }
    assertThat(signInAnew("unknown to the provider", "/").body()).contains("The sign-in failed");
  }

  @Test
  void aSessionEndsWithItsTimeItsSecretOrThePersonsRole() throws Exception {
    browser.signIn("gus", "/");
    try (WebServer otherSecret = serve(provider, ON_CALL, TestProvider.SECRET + "2");
        WebServer noOperators =
            serve(provider, new People(List.of(), List.of()), TestProvider.SECRET)) {
      assertThat(browser.get(otherSecret.url().toString()).statusCode()).isEqualTo(303);
      assertThat(browser.get(noOperators.url().toString()).statusCode()).isEqualTo(303);
    }
    Map<String, String> form = Map.of("token", browser.get("/token").body());

    now = now.plus(Duration.ofHours(8)).minusSeconds(1);
    assertThat(browser.get("/").statusCode()).isEqualTo(200);
    now = now.plusSeconds(1);
    assertThat(browser.get("/").statusCode()).isEqualTo(303);
    assertThat(browser.post("/page", form).body())
        .contains("Your session has ended", "next=%2Fpage");
  }

  @Test
  void afterSigningOutTheProviderAsksWhoItIs() throws Exception {
    browser.signIn("dana", "/");

    assertThat(browser.post("/sign-out", Map.of("token", browser.get("/token").body())).body())
        .contains("You are signed out");
    assertThat(browser.follow(browser.get("/")).body()).contains("name=\"login\"");
  }

  @Test
  void aDamagedCookieOrOneOfAnotherKindIsNoSession() throws Exception {
    browser.get("/sign-in");
    String attempt = List.copyOf(browser.cookies.values()).get(0);
    for (String value : List.of("", "x", "a.b.c.d.e", "bnVsbA....", attempt)) {
      browser.cookies.put(SESSION, value);
      assertThat(browser.get("/").statusCode()).as(value).isEqualTo(303);
    }
  }

  @Test
  void theAnswerMustBeToThisBrowsersOwnQuestion() throws Exception {
    for (String parameter : List.of("state", "nonce", "code_challenge")) {
      CookieClient client = new CookieClient(provider, first, second);
      String question = location(client.get("/sign-in"));
      assertThat(question).contains(parameter + "=");
      String altered =
          question.replaceFirst(parameter + "=[^&]+", parameter + "=" + "A".repeat(43));

      HttpResponse<String> end =
          client.follow(client.logIn("dana", client.follow(client.get(altered))));

      assertThat(end.statusCode()).as(parameter).isEqualTo(parameter.equals("state") ? 400 : 502);
      assertThat(client.cookies).doesNotContainKey(SESSION);
    }
  }

  @Test
  void aSignInNeverEndsAtAnotherSite() throws Exception {
    for (String next :
        List.of(provider.issuer.toString(), "@" + provider.issuer.getAuthority(), "/\r\nX: y")) {
      assertThat(signInAnew("vic", "/sign-in?next=" + URLEncoder.encode(next, UTF_8)).body())
          .isEqualTo("viewer Vic@Example.com");
    }
  }

  @Test
  void aFormNeedsItsOwnSessionsToken() throws Exception {
    browser.signIn("dana", "/");
    String anothers = signInAnew("dana", "/token").body();

    for (String path : List.of("/page", "/sign-out")) {
      assertThat(browser.post(path, Map.of()).statusCode()).isEqualTo(403);
      assertThat(browser.post(path, Map.of("token", anothers)).statusCode()).isEqualTo(403);
    }
    assertThat(browser.post("/page", Map.of("token", browser.get("/token").body())).body())
        .isEqualTo("changed");
  }

  @Test
  void programsReadWithThePasswordAndChangeNothing() throws Exception {
    String basic =
        "Basic "
            + BaseEncoding.base64().encode(("snowfence:" + TestProvider.SECRET).getBytes(UTF_8));

    HttpResponse<String> without = browser.send(browser.request("/").setHeader("Accept", "*/*"));
    assertThat(without.statusCode()).isEqualTo(401);
    assertThat(without.headers().firstValue("WWW-Authenticate")).isPresent();
    assertThat(browser.send(browser.request("/").header("Authorization", basic)).body())
        .isEqualTo("a program");
    assertThat(
            browser
                .send(
                    browser
                        .request("/page")
                        .header("Authorization", basic)
                        .POST(HttpRequest.BodyPublishers.noBody()))
                .statusCode())
        .isEqualTo(405);
  }

  @Test
  void sessionsOutliveTheProviderAndNewcomersAreToldOfIt() throws Exception {
    TestProvider failing = TestProvider.start();
    try (WebServer before = serve(failing, ON_CALL, TestProvider.SECRET);
        WebServer after = serve(failing, ON_CALL, TestProvider.SECRET)) {
      CookieClient early = new CookieClient(failing, before);
      try (failing) {
        early.signIn("dana", "/");
      }

      assertThat(early.get(after.url().toString()).body()).isEqualTo("operator dana@example.com");
      assertThat(new CookieClient(failing, after).get("/sign-in").body())
          .contains("The sign-in failed");
    }
  }
}
