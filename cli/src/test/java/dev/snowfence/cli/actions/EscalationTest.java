package dev.snowfence.cli.actions;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Comparators;
import dev.snowfence.connectors.actions.WarehousePermission.Mode;
import dev.snowfence.connectors.operations.Requester;
import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.Alert;
import dev.snowfence.events.Outcome;
import dev.snowfence.events.PolicyRule;
import dev.snowfence.sandbox.scenario.RunningScenario;
import dev.snowfence.sandbox.scenario.ScenarioDescription;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import dev.snowfence.sandbox.warehouse.WarehouseType;
import dev.snowfence.topics.Topics;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What an armed Snowfence does about each of the sandbox's stories. */
class EscalationTest extends ScenarioFixture {
  @Test
  @Tag("slow")
  void aRunawayOnA4xLargeIsReportedWithinFiveMinutes() {
    begin("runaway");

    watchUntil(1);

    Instant start = story.plot().trouble().orElseThrow().start();
    assertThat(log.alerts).isNotEmpty();
    assertThat(log.alerts.get(0).getAt()).isBetween(start, start.plus(Duration.ofMinutes(5)));
  }

  @Test
  void aRunawayIsCancelledThoughThePolicyListsASuspendFirst() {
    begin(
        "runaway",
        PolicyRule.newBuilder()
            .setActions(List.of(Action.SUSPEND_WAREHOUSE, Action.CANCEL_QUERIES))
            .build());

    assertThat(watchUntil(1)).containsExactly("CANCEL_QUERIES DONE");
    assertThat(burnedInTheNextHour()).as("of 128 an hour").isLessThan(20);
  }

  @Test
  void anIdleWarehouseIsSuspended() {
    begin("idle");

    assertThat(watchUntil(1)).containsExactly("SUSPEND_WAREHOUSE DONE");
    assertThat(burnedInTheNextHour()).isZero();
  }

  @Test
  @Tag("slow")
  void anAiRunawayOnAnXsmallIsNamedAndCancelledWithinTwentyMinutes() {
    begin("ai-runaway");

    assertThat(watchUntil(1)).containsExactly("CANCEL_QUERIES DONE");

    Instant start = story.plot().trouble().orElseThrow().start();
    Alert first = log.alerts.get(0);
    System.out.printf(
        "Named after %s and cancelled after %s: %s%n",
        Duration.between(start, first.getAt()), Duration.between(start, now), first.getSummary());
    assertThat(now).isBefore(start.plus(Duration.ofMinutes(20)));
    assertThat(first.getSummary()).contains("ANALYST_GROWTH", "AI_COMPLETE", "AI credits an hour");
    assertThat(first.getIncident().getBurnNanocreditsPerHour() / 1e9).isBetween(450.0, 550.0);
    // The credits that Snowflake reports after the cancel must bring no hold, and no second
    // incident.
    assertThat(watchUntil(2)).hasSize(1);
    assertThat(log.alerts).extracting(Alert::getSubjectId).containsOnly(first.getSubjectId());
    assertThat(log.alerts).allMatch(alert -> alert.getIncident().getSetback() == null);
    assertThat(log.alerts.get(log.alerts.size() - 1).getIncident().getBurnNanocreditsPerHour())
        .isZero();
  }

  @Test
  @Tag("slow")
  void aTaskLoopIsNamedAndItsTaskAloneIsSuspended() {
    begin("task-loop");

    assertThat(watchUntil(1)).containsExactly("SUSPEND_TASK DONE");
    assertThat(log.alerts)
        .allMatch(alert -> alert.getIncident().getCulprit().equals("ANALYTICS.ETL.MERGE_EVENTS"));
    assertThat(now)
        .isBefore(story.plot().trouble().orElseThrow().start().plus(Duration.ofHours(1)));
    assertThat(burnedInTheNextHour()).as("of 16 an hour").isBetween(0.1, 1.5);
  }

  @Test
  @Tag("slow")
  void aRetryLoopOutlastsACancelAndEndsWithAHoldThatCanBeUndone() {
    begin("retry-loop");

    assertThat(watchUntil(2)).containsExactly("CANCEL_QUERIES DONE", "HOLD_WAREHOUSE DONE");
    assertThat(burnedInTheNextHour()).isZero();

    String hold = outcomes.get(1).getCommandId();
    log.publish(
        Topics.REQUESTS,
        "",
        Requester.unverified("sam").request(Action.UNDO, null, now).setCommandId(hold).build());
    assertThat(actuator.catchUp())
        .extracting(ActionRecord::getOutcome)
        .containsExactly(Outcome.DONE);
    assertThat(burnedInTheNextHour()).as("of 16 an hour").isGreaterThan(15);
  }

  @Test
  @Tag("slow")
  void aRestlessDynamicTableGetsALongerLagThoughItRefreshesAsAUser() {
    begin("dynamic-table");
    sandbox.arrange(
        it -> it.dynamicTables().named("ANALYTICS.MARTS.DAILY_SALES").executeAs("ETL_SVC"));

    assertThat(watchUntil(1)).containsExactly("RAISE_TARGET_LAG DONE");
    assertThat(burnedInTheNextHour()).as("of 8 an hour").isBetween(0.1, 1.0);
  }

  @Test
  @Tag("slow")
  void anAdaptiveRunawayIsCancelledAsSoonAsSnowflakeHasMeteredIt() {
    Instant first = now.minus(Duration.ofDays(15));
    Instant start = now.plus(Duration.ofMinutes(10));
    SubmittedStatement usual = SubmittedStatement.on("ADHOC", Duration.ofSeconds(15)).by("ANA");
    sandbox.arrange(
        it -> {
          it.createWarehouse("ADHOC", WarehouseType.ADAPTIVE)
              .set(Map.of("WAREHOUSE_SIZE", "X4LARGE"));
          it.timeline().every(Duration.ofHours(3), first, () -> it.submit(usual));
          it.timeline().at(start, () -> it.submit(usual.lasting(Duration.ofHours(6))));
        });
    ScenarioDescription.InjectedProblem trouble =
        new ScenarioDescription.InjectedProblem(start, start.plus(Duration.ofHours(3)));
    ScenarioDescription plot = new ScenarioDescription("", "ADHOC", Optional.of(trouble));
    begin(new RunningScenario(plot, first, now, sandbox.createReader(), sandbox.createActuator()));

    assertThat(watchUntil(1)).containsExactly("CANCEL_QUERIES DONE");
    assertThat(Duration.between(start, now))
        .as("the view is 70 minutes behind")
        .isLessThan(Duration.ofMinutes(85));

    assertThat(watchUntil(2)).hasSize(1);
    assertThat(log.alerts).isNotEmpty().allMatch(alert -> alert.getIncident().getSetback() == null);
  }

  @Test
  @Tag("slow")
  void aWarehouseThatOptedInIsSuspendedAfterEachJobWithNoAlertOrAction() {
    Instant first = now.minus(Duration.ofHours(6));
    Instant end = now.plus(Duration.ofMinutes(40));
    SubmittedStatement job = SubmittedStatement.on("JOBS", Duration.ofSeconds(20));
    sandbox.arrange(
        it -> {
          it.createWarehouse("JOBS", WarehouseSize.XSMALL).set(Map.of("AUTO_SUSPEND", "600"));
          it.timeline().every(Duration.ofMinutes(5), first, () -> it.submit(job));
        });
    suspendIdle = Map.of("JOBS", Mode.AUTOMATIC);
    ScenarioDescription plot = new ScenarioDescription("", "JOBS", Optional.empty());
    begin(new RunningScenario(plot, first, now, sandbox.createReader(), sandbox.createActuator()));
    BigDecimal before = sandbox.creditsBurned("JOBS");

    while (now.isBefore(end)) {
      now = Comparators.max(now, poller.nextDue());
      poller.pollDue();
      actuator.catchUp();
    }

    assertThat(sandbox.statements())
        .filteredOn(sent -> sent.sql().equals("ALTER WAREHOUSE \"JOBS\" SUSPEND"))
        .as("more than the cap of 6 an hour")
        .hasSize(8);
    assertThat(sandbox.creditsBurned("JOBS").subtract(before).doubleValue() * 60)
        .as("billed minutes of 40")
        .isBetween(7.5, 10.0);
    assertThat(log.alerts).isEmpty();
    assertThat(log.records(Topics.COMMANDS)).isEmpty();
    assertThat(log.records(Topics.ACTIONS)).isEmpty();
  }
}
