package dev.snowfence.cli.simulation;

import com.google.common.collect.Multiset;
import dev.snowfence.connectors.actions.ArmingSettings;
import dev.snowfence.connectors.actions.ProtectedObjects;
import dev.snowfence.connectors.actions.WarehousePermission;
import dev.snowfence.connectors.actions.WarehousePermission.Mode;
import dev.snowfence.connectors.actuator.Actuator;
import dev.snowfence.connectors.actuator.ActuatorSettings;
import dev.snowfence.connectors.operations.Requester;
import dev.snowfence.connectors.snowflake.Credential;
import dev.snowfence.connectors.snowflake.SnowflakeException;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.connectors.snowflake.SnowflakeSession;
import dev.snowfence.core.CoreFixture;
import dev.snowfence.events.Action;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.ActionRequest;
import dev.snowfence.events.Command;
import dev.snowfence.events.Outcome;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.kafka.MemoryLog;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.sandbox.Identity;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.secrets.Secret;
import dev.snowfence.topics.Topics;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.TimeoutException;

/** The real actuator and driver against the sandbox, with the person on call and the faults. */
final class ActuatorSimulation implements AutoCloseable {
  private static final Duration HOLD = Duration.ofMinutes(8);

  private final Sandbox sandbox;
  private final InstantSource clock;
  private final Random random;
  private final Multiset<String> seen;
  private final ActuatorSettings settings;
  private final MemoryLog log = new MemoryLog();
  private final TopicReader<UsageEvent> outcomes = log.reader(Topics.USAGE);
  private final TopicReader<ActionRecord> steps = log.reader(Topics.ACTIONS);
  private final List<Command> delivered = new ArrayList<>();
  private final List<ActionRequest> requests = new ArrayList<>();
  private Actuator actuator;
  private int taken;

  /** How many statements the sandbox will have had once the last planned timeout has come. */
  private int timeoutsUntil;

  ActuatorSimulation(Sandbox sandbox, InstantSource clock, Random random, Multiset<String> seen) {
    this.sandbox = sandbox;
    this.clock = clock;
    this.random = random;
    this.seen = seen;
    sandbox.createReader();
    Identity who = sandbox.createActuator();
    Credential token = Credential.accessToken(Secret.of(who.accessToken()));
    SnowflakeLogin signIn =
        new SnowflakeLogin(sandbox.jdbcUrl(), who.user(), token, null, null, Map.of());
    Map<String, WarehousePermission> permits =
        Map.of(
            "LOAD", new WarehousePermission(Mode.AUTOMATIC, true, HOLD),
            "ADHOC", new WarehousePermission(Mode.APPROVAL, true, HOLD),
            "LATE", WarehousePermission.of(Mode.AUTOMATIC));
    // With no cooldown or cap, only the memory of what was handled can prevent a repeat.
    ArmingSettings arming =
        new ArmingSettings(
            permits, Map.of(), Map.of(), ProtectedObjects.NONE, Duration.ZERO, Integer.MAX_VALUE);
    settings = new ActuatorSettings(CoreFixture.ACCOUNT, signIn, arming, null);
    actuator = new Actuator(settings, log, clock);
  }

  /** Takes the commands that are new in the list, and gives every outcome back. */
  void work(List<Command> commands, Consumer<UsageEvent> core) {
    deliver(commands);
    actuator.catchUp();
    outcomes.readToEnd(TopicReader.values(core));
  }

  void workUnderFaults(List<Command> commands, Consumer<UsageEvent> core) {
    if (!oneIn(5)) {
      deliver(commands);
    }
    if (!delivered.isEmpty() && oneIn(2)) {
      seen.add("commands redelivered");
      log.add(Topics.COMMANDS, recent(delivered));
    }
    if (!requests.isEmpty() && oneIn(4)) {
      log.add(Topics.REQUESTS, recent(requests));
    }
    crashOrCatchUp();
    steps.readToEnd(TopicReader.values(this::react));
    if (!oneIn(4)) {
      outcomes.readToEnd(TopicReader.values(core));
    }
  }

  private void deliver(List<Command> commands) {
    for (Command command : commands.subList(taken, commands.size())) {
      // No warehouse here is left idle, so the policy sends no suspend of its own.
      if (oneIn(4)) {
        deliver(
            Command.newBuilder(command)
                .setId(command.getId() + "-suspend")
                .setAction(Action.SUSPEND_WAREHOUSE)
                .build());
      }
      deliver(command);
    }
    taken = commands.size();
  }

  private void deliver(Command command) {
    delivered.add(command);
    log.add(Topics.COMMANDS, command);
  }

  /**
   * Only commits and statements leave a trace, so a crash anywhere equals one just before or after
   * a commit. One between statements is a statement that never runs, and then a lost commit.
   */
  private void crashOrCatchUp() {
    log.failCommit(oneIn(3) ? random.nextInt(1, 5) : 0, random.nextBoolean());
    int sent = sandbox.statements().size();
    if (sent >= timeoutsUntil && oneIn(5)) {
      int nth = random.nextInt(1, 6);
      sandbox.timeOutStatement(nth);
      timeoutsUntil = sent + nth;
    }
    if (oneIn(20)) {
      sandbox.expireLogins();
    }
    try {
      actuator.catchUp();
    } catch (TimeoutException crash) {
      seen.add("crashes of the actuator");
      if (oneIn(2)) { // Or else the same process tries again.
        actuator.close();
        actuator = new Actuator(settings, log, clock);
      }
    }
  }

  /** A hold that is lifted by hand would show if it were made again. */
  private void react(ActionRecord step) {
    boolean held = step.getAction() == Action.HOLD_WAREHOUSE && step.getOutcome() == Outcome.DONE;
    if (step.getOutcome() == Outcome.WAITING && !oneIn(6)) {
      seen.add("approvals");
      ask(Action.APPROVE, step);
    } else if (held && oneIn(3)) {
      sandbox.admin("ALTER WAREHOUSE %s SET AUTO_RESUME = TRUE".formatted(step.getWarehouse()));
    } else if (oneIn(held ? 3 : 40)) {
      ask(Action.UNDO, step);
    }
  }

  private void ask(Action action, ActionRecord about) {
    ActionRequest request =
        Requester.unverified("sam")
            .request(action, null, clock.instant())
            .setId("request-" + requests.size())
            .setCommandId(about.getCommandId())
            .build();
    requests.add(request);
    log.add(Topics.REQUESTS, request);
  }

  /** A timeout that is still to come is used up. */
  void endFaults() {
    log.failCommit(0, false);
    try (SnowflakeSession session = new SnowflakeSession(settings.signIn(), "simulation")) {
      while (sandbox.statements().size() < timeoutsUntil) {
        session.now();
      }
    } catch (SnowflakeException planned) {
      timeoutsUntil = 0;
    }
  }

  void check() {
    AtMostOnceCheck trail = new AtMostOnceCheck(log.values(Topics.ACTIONS));
    trail.check(delivered, sandbox);
    trail.count(seen);
  }

  private <T> T recent(List<T> all) {
    return all.get(all.size() - 1 - random.nextInt(Math.min(4, all.size())));
  }

  private boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  @Override
  public void close() {
    actuator.close();
  }
}
