package dev.snowfence.connectors.actuator;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.snowfence.connectors.actions.WarehousePermission.Mode;
import dev.snowfence.events.Action;
import dev.snowfence.events.Outcome;
import dev.snowfence.events.Silence;
import dev.snowfence.events.SuspendCommand;
import dev.snowfence.events.SuspensionRecord;
import dev.snowfence.topics.Topics;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class IdleSuspensionTest extends ActuatorFixture {
  @BeforeEach
  void aMinuteHasPassed() {
    for (String name : List.of("ETL", ODD_NAME, "VAULT_1", "ADAPTIVE", "INTERACTIVE")) {
      suspendIdle.put(name, Mode.AUTOMATIC);
    }
    pass(60);
  }

  private void pass(int seconds) {
    account.moveTo(account.instant().plusSeconds(seconds));
  }

  /** Its expiry claims far more than the actuator allows. */
  private void issue(String warehouse) {
    Instant now = account.instant();
    log.add(
        Topics.SUSPEND_COMMANDS,
        new SuspendCommand(
            "s" + now,
            "acme",
            warehouse,
            now,
            now.plusSeconds(900),
            now.minusSeconds(60),
            null,
            1L,
            ""));
  }

  private void expect(Outcome outcome, String reason) {
    run();
    SuspensionRecord last = Iterables.getLast(log.values(Topics.SUSPENSIONS));
    assertThat(last.getReason()).contains(reason);
    assertThat(last.getOutcome()).isEqualTo(outcome);
  }

  private void expectRefusal(String warehouse, String reason) {
    issue(warehouse);
    expect(Outcome.REFUSED, reason);
    assertNothingWasChanged();
  }

  @Test
  void itStaysOutOfTheAuditTrailAndTheCap() {
    mostPerHour = 1;
    issue(ODD_NAME);
    expect(Outcome.DONE, "Suspended.");
    assertThat(log.values(Topics.ACTIONS)).isEmpty();
    assertThat(log.values(Topics.USAGE)).isEmpty();
    assertThat(account.statementsWith("QUERY_HISTORY")).isEmpty();

    check(send(cancel("ETL", runaway("ETL"))), Outcome.DONE);
    issue("ETL");
    expect(Outcome.DONE, "Suspended.");

    assertThat(isStarted(ODD_NAME) || isStarted("ETL")).isFalse();
  }

  @Test
  void aCommandThatIsReadAgainAfterAResumeDoesNothing() {
    issue("ETL");
    expect(Outcome.DONE, "Suspended.");
    sandbox.arrange(it -> it.warehouse("ETL").resume());

    expect(Outcome.REFUSED, "billed minute");
    assertThat(isStarted("ETL")).isTrue();
  }

  @Test
  void itNeedsItsOwnSetting() {
    suspendIdle.remove("ETL");
    expectRefusal("ETL", "actuator.suspend_idle");

    suspendIdle.put("ETL", Mode.DRY_RUN);
    expect(Outcome.DRY_RUN, "would be suspended");
    assertNothingWasChanged();
  }

  @Test
  void theLastLookSparesWhatCouldBeHarmed() {
    expectRefusal("VAULT_1", "protected");
    expectRefusal("ADAPTIVE", "adaptive");
    expectRefusal("INTERACTIVE", "interactive");
    runaway("ETL");
    expectRefusal("ETL", "busy");
    sandbox.arrange(it -> it.warehouse(ODD_NAME).set(Map.of("AUTO_RESUME", "FALSE")));
    expectRefusal(ODD_NAME, "auto-resume");
  }

  @Test
  void theStopSwitchApplies() {
    ask(request(Action.STOP, null));

    expectRefusal("ETL", "sam");
  }

  @Test
  void aSilenceOnTheWarehousePausesIt() {
    log.add(
        Topics.SILENCES,
        Silence.newBuilder()
            .setId("s1")
            .setWarehouse("ETL")
            .setFrom(account.instant())
            .setUntil(account.instant().plusSeconds(600))
            .setWho("sam")
            .setWhy("a demo")
            .build());

    expectRefusal("ETL", "Silence s1");
  }

  @Test
  void aHeldWarehouseIsLeftToItsHold() {
    check(send(hold("ETL")), Outcome.DONE);
    int statements = account.statementsWith("ALTER").size();

    issue("ETL");

    expect(Outcome.REFUSED, "auto-resume");
    assertThat(account.statementsWith("ALTER")).hasSize(statements);
  }

  @Test
  void aStaleCommandIsDroppedAndAnOldOneIsNotRecordedAgain() {
    issue("ETL");
    pass(30);
    expect(Outcome.REFUSED, "expired");
    pass(600);
    run();

    assertThat(log.values(Topics.SUSPENSIONS)).hasSize(1);
    assertNothingWasChanged();
  }

  @Test
  void aWarehouseThatCannotBeSeenIsAFailureThatNamesTheGrant() {
    suspendIdle.put("GONE", Mode.AUTOMATIC);
    issue("GONE");

    expect(Outcome.FAILED, "GRANT OPERATE");
    assertThat(trouble).startsWith("Early suspension of GONE: FAILED.");
  }
}
