package dev.snowfence.service.doctor;

import dev.snowfence.connectors.notifier.NotifierSettings;
import dev.snowfence.connectors.notifier.TestAlert;
import dev.snowfence.connectors.receivers.SendResult;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;

/** Checks that each receiver's secrets are there and, on request, that it takes an alert. */
record AlertsCheck(NotifierSettings settings, Checklist list) {

  void checkSecrets() {
    List<String> problems = test().problems();
    problems.forEach(list::fail);
    if (settings.destinations().isEmpty()) {
      list.note("No receiver is configured, so nobody is told of incidents. See docs/alerts.md.");
    } else if (problems.isEmpty()) {
      list.ok("Every receiver has its secrets. To page them, add --test-alert.");
    }
  }

  /** The alert is resolved after a while, even on Ctrl-C, so that it leaves no incident open. */
  void page(Duration openFor) throws InterruptedException {
    if (settings.destinations().isEmpty()) {
      list.fail("There is no receiver to send a test alert to. See docs/alerts.md.");
      return;
    }
    TestAlert test = test();
    Map<String, SendResult> fired = test.fire();
    fired.forEach((receiver, answer) -> report(receiver, "the test alert", answer));
    if (fired.values().stream().noneMatch(SendResult::accepted)) {
      return;
    }
    list.note("Resolving it in %d s.".formatted(openFor.toSeconds()));
    try {
      Thread.sleep(openFor.toMillis());
    } finally {
      test.resolve()
          .forEach(
              (receiver, answer) -> {
                if (fired.getOrDefault(receiver, answer).accepted()) {
                  report(receiver, "its resolution", answer);
                }
              });
    }
  }

  private void report(String receiver, String what, SendResult answer) {
    if (answer.accepted()) {
      list.ok("Receiver %s took %s.".formatted(receiver, what));
    } else {
      list.fail("Receiver %s did not take %s. %s".formatted(receiver, what, answer.detail()));
    }
  }

  private TestAlert test() {
    return new TestAlert(settings, InstantSource.system());
  }
}
