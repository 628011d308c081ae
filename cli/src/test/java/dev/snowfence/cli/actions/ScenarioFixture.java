package dev.snowfence.cli.actions;

import com.google.common.collect.Comparators;
import dev.snowfence.connectors.actions.ArmingSettings;
import dev.snowfence.connectors.actions.ProtectedObjects;
import dev.snowfence.connectors.actions.WarehousePermission;
import dev.snowfence.connectors.actions.WarehousePermission.Mode;
import dev.snowfence.connectors.actuator.Actuator;
import dev.snowfence.connectors.actuator.ActuatorSettings;
import dev.snowfence.connectors.labels.LabelKeys;
import dev.snowfence.connectors.labels.LabelReader;
import dev.snowfence.connectors.poller.Poller;
import dev.snowfence.connectors.poller.PollerSettings;
import dev.snowfence.connectors.snowflake.Credential;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.core.UsageEngine;
import dev.snowfence.core.snowflake.WarehouseRates;
import dev.snowfence.core.sources.RowReader;
import dev.snowfence.core.store.InMemoryStateTables;
import dev.snowfence.core.store.Publisher;
import dev.snowfence.events.ActionRecord;
import dev.snowfence.events.Alert;
import dev.snowfence.events.Incident;
import dev.snowfence.events.PolicyRule;
import dev.snowfence.events.Settings;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.kafka.MemoryReader;
import dev.snowfence.kafka.TopicClients;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.kafka.UsageWriter;
import dev.snowfence.sandbox.Identity;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.scenario.RunningScenario;
import dev.snowfence.sandbox.scenario.Scenario;
import dev.snowfence.secrets.Secret;
import dev.snowfence.topics.Topic;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.AfterEach;

/** The real poller, rules and actuator against the sandbox's stories, joined in memory. */
abstract class ScenarioFixture {
  Mode mode = Mode.AUTOMATIC;
  volatile Instant now = Instant.parse("2026-06-29T01:00:00Z");
  final Sandbox sandbox = Sandbox.start(() -> now);
  final Wiring log = new Wiring();
  final List<ActionRecord> outcomes = new ArrayList<>();
  Map<String, Mode> suspendIdle = Map.of();
  RunningScenario story;
  Poller poller;
  Actuator actuator;

  @AfterEach
  void close() {
    poller.close();
    actuator.close();
    sandbox.close();
  }

  void begin(String scenario, PolicyRule... policy) {
    begin(Scenario.named(scenario).setUp(sandbox), policy);
  }

  void begin(RunningScenario told, PolicyRule... policy) {
    story = told;
    Settings settings =
        Settings.newBuilder()
            .setPolicy(List.of(policy))
            .setSuspendIdle(List.copyOf(suspendIdle.keySet()))
            .build();
    poller =
        new Poller(
            new PollerSettings(
                "acme",
                signIn(story.reader()),
                15,
                true,
                true,
                PollerSettings.DEFAULT_PAGE_SIZE,
                settings,
                Optional.empty(),
                List.of()),
            new RowReader(new LabelReader(LabelKeys.DEFAULT)::read, WarehouseRates.LIST),
            log,
            () -> now);
    arm(mode);
  }

  /** Starts the actuator, as a restart with a new configuration does. */
  void arm(Mode mode) {
    if (actuator != null) {
      actuator.close();
    }
    ArmingSettings arming =
        new ArmingSettings(
            Map.of(story.plot().warehouse(), new WarehousePermission(mode, true, null)),
            Map.of(),
            suspendIdle,
            ProtectedObjects.NONE,
            ArmingSettings.DRY_RUN.cooldown(),
            ArmingSettings.DRY_RUN.mostPerHour());
    actuator =
        new Actuator(
            new ActuatorSettings("acme", signIn(story.actuator()), arming, null), log, () -> now);
  }

  private SnowflakeLogin signIn(Identity who) {
    Credential token = Credential.accessToken(Secret.of(who.accessToken()));
    return new SnowflakeLogin(
        sandbox.jdbcUrl(), who.user(), token, null, who.warehouse(), Map.of());
  }

  List<String> watchUntil(int actions) {
    while (outcomes.size() < actions && now.isBefore(story.plot().trouble().orElseThrow().end())) {
      now = Comparators.max(now, poller.nextDue());
      poller.pollDue();
      outcomes.addAll(actuator.catchUp());
    }
    return outcomes.stream().map(step -> step.getAction() + " " + step.getOutcome()).toList();
  }

  double burnedInTheNextHour() {
    BigDecimal before = sandbox.creditsBurned(story.plot().warehouse());
    now = now.plusSeconds(3600);
    return sandbox.creditsBurned(story.plot().warehouse()).subtract(before).doubleValue();
  }

  /** Usage goes straight to the rules, and every other topic is a list. */
  static final class Wiring implements TopicClients, UsageWriter, Publisher {
    private final UsageEngine core = new UsageEngine(new InMemoryStateTables(), this, change -> {});
    private final Map<Topic<?>, List<Map.Entry<String, byte[]>>> topics = new HashMap<>();

    final List<Alert> alerts = new ArrayList<>();

    List<Map.Entry<String, byte[]>> records(Topic<?> topic) {
      return topics.computeIfAbsent(topic, unused -> new ArrayList<>());
    }

    @Override
    public <V extends SpecificRecord> void publish(Topic<V> topic, String key, V value) {
      if (topic.keeping() == Topic.RetentionPolicy.WHOLE || value instanceof Incident) {
        records(topic).add(Map.entry(key, topic.serde().encode(value)));
      }
      if (value instanceof Alert alert) {
        alerts.add(alert);
      }
    }

    @Override
    public void send(UsageEvent event) {
      core.accept(event);
    }

    @Override
    public <V extends SpecificRecord> void send(Topic<V> topic, String key, V value) {
      publish(topic, key, value);
    }

    @Override
    public UsageWriter writer(String name) {
      return this;
    }

    @Override
    public <V extends SpecificRecord> TopicReader<V> reader(Topic<V> topic) {
      return new MemoryReader<>() {
        private int next;

        @Override
        public void readToEnd(Handler<V> handler) {
          while (next < records(topic).size()) {
            Map.Entry<String, byte[]> record = records(topic).get(next++);
            handler.accept(record.getKey(), topic.serde().decode(record.getValue()));
          }
        }
      };
    }

    @Override
    public void commit() {}

    @Override
    public void close() {}
  }
}
