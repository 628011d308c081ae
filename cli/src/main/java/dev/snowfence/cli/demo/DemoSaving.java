package dev.snowfence.cli.demo;

import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.credits.Credits;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.scenario.RunningScenario;
import dev.snowfence.sandbox.scenario.Scenario;
import java.time.Instant;

/**
 * What Snowfence changed, in nanocredits, found by playing the same story again without it.
 *
 * @param avoided how much more the story's warehouse burns when nobody watches
 * @param avoidedAi the same for the AI credits of its queries
 * @param watching what the poller's own warehouse burned
 */
record DemoSaving(long avoided, long avoidedAi, long watching) {
  static DemoSaving measure(
      Scenario scenario, RunningScenario story, Sandbox watched, Instant end) {
    SimulatedClock clock = new SimulatedClock(story.start());
    try (Sandbox unwatched = Sandbox.start(clock)) {
      scenario.setUp(unwatched);
      clock.moveTo(end);
      String warehouse = story.plot().warehouse();
      return new DemoSaving(
          burned(unwatched, warehouse) - burned(watched, warehouse),
          aiUsed(unwatched) - aiUsed(watched),
          burned(watched, story.reader().warehouse()));
    }
  }

  private static long aiUsed(Sandbox sandbox) {
    return Credits.toNano(
        sandbox.read(account -> account.bill().creditsUsed(ServiceNames.AI_FUNCTIONS)));
  }

  private static long burned(Sandbox sandbox, String warehouse) {
    return sandbox.creditsBurned(warehouse).movePointRight(9).longValue();
  }
}
