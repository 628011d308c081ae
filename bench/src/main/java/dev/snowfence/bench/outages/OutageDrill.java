package dev.snowfence.bench.outages;

import com.google.common.collect.ImmutableMap;
import dev.snowfence.bench.drills.Drill;
import dev.snowfence.bench.drills.PostgresServer;
import dev.snowfence.bench.drills.WebhookServer;
import dev.snowfence.service.broker.EmbeddedBroker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Each outage has a service of its own. They mostly wait, so they are played side by side. */
public final class OutageDrill {
  private static final ImmutableMap<String, OutageScenario> SCENARIOS =
      ImmutableMap.of(
          "snowflake-cut",
          OutageDrill::pageBreaksOff,
          "snowflake-hang",
          OutageDrill::snowflakeHangs,
          "kafka",
          OutageDrill::kafka,
          "database",
          OutageDrill::databaseAndReceiver,
          "disk-low",
          OutageDrill::diskRunsLow,
          "disk-full",
          OutageDrill::diskFillsAtOnce);

  @FunctionalInterface
  private interface OutageScenario {
    void play(ServiceUnderTest service) throws Exception;
  }

  private OutageDrill() {}

  /** Takes what a {@link Drill} does, and then the names of the scenarios, or none for all. */
  public static void main(String[] arguments) {
    Drill drill = new Drill(arguments);
    List<String> chosen = List.of(arguments).subList(3, arguments.length);
    drill.run(
        () -> {
          List<Drill.Part> parts = new ArrayList<>();
          for (String name : chosen.isEmpty() ? SCENARIOS.keySet() : Set.copyOf(chosen)) {
            OutageScenario scenario = SCENARIOS.get(name);
            if (scenario == null) {
              throw new IllegalArgumentException("Choose from " + SCENARIOS.keySet());
            }
            parts.add(() -> scenario.play(new ServiceUnderTest(drill, name)));
          }
          drill.together(parts);
        });
  }

  private static void pageBreaksOff(ServiceUnderTest service) throws Exception {
    TcpProxy network = service.network();
    network.set(TcpProxy.Mode.CUTTING);
    service.start("");
    service.awaitFailing("A page breaks off", "poller", "QUERY_HISTORY", "QUERY_HISTORY");
    network.set(TcpProxy.Mode.OPEN);
    service.awaitRecovery("Pages come whole again");
  }

  private static void snowflakeHangs(ServiceUnderTest service) throws Exception {
    TcpProxy network = service.network();
    service.start("");
    service.awaitWork();

    network.set(TcpProxy.Mode.HANGING);
    service.awaitFailing("Snowflake times out", "poller", "timed out", "timed out");
    service.account().expireLogins();
    network.set(TcpProxy.Mode.OPEN);
    service.awaitRecovery("Snowflake answers again, with the login expired");
  }

  private static void kafka(ServiceUnderTest service) throws Exception {
    int port = service.drill().freePort();
    Path data = service.path("kafka");
    service.start("kafka: {bootstrap_servers: '%s'}".formatted(EmbeddedBroker.address(port)));
    service.awaitFailing(
        "Kafka is absent at the start", "startup", "does not answer", "Waiting to start");
    try (EmbeddedBroker unused = EmbeddedBroker.start(data, port, Map.of())) {
      service.awaitWork();
    }
    service.awaitFailing("Kafka goes down", "Kafka monitor", "Timeout", "Kafka monitor");
    try (EmbeddedBroker unused = EmbeddedBroker.start(data, port, Map.of())) {
      service.awaitRecovery("Kafka is back");
    }
  }

  private static void databaseAndReceiver(ServiceUnderTest service) throws Exception {
    Drill drill = service.drill();
    PostgresServer postgres = PostgresServer.start(drill);
    Files.copy(drill.path("postgres.password"), service.path("postgres.password"));
    WebhookServer receiver = new WebhookServer(drill.freePort());
    receiver.writeSecrets(service.path(""));
    service.start(postgres.section() + WebhookServer.SECTION);
    service.awaitWork();

    postgres.control("stop");
    service.raiseAlert();
    service.awaitFailing(
        "PostgreSQL goes down", "sink", "Cannot use the database", "The sink will try again");
    service.awaitFailing("A receiver is down", "notifier", "hook", "hook");

    postgres.control("start");
    receiver.start();
    service.await(
        "the alert arrives",
        () -> receiver.count(WebhookServer.FOUND, ServiceUnderTest.WAREHOUSE) > 0);
    service.awaitRecovery("PostgreSQL and the receiver are back");
  }

  private static void diskRunsLow(ServiceUnderTest service) throws Exception {
    SmallDisk disk = SmallDisk.mount(service.drill(), service.path("data"));
    disk.fillUntilFree(0);
    service.start("");
    service.awaitFailing("The disk is full at the start", "startup", "is full", "is full");
    disk.makeRoom();
    service.awaitWork();

    disk.fillUntilFree(SmallDisk.BYTES / 40);
    service.awaitFailing("The disk runs low", "disk monitor", "is full", "broker is stopping");
    service.awaitFailing("The broker has stopped", "Kafka monitor", "Timeout", "Kafka monitor");
    disk.makeRoom();
    service.awaitRecovery("The disk has room again");
  }

  private static void diskFillsAtOnce(ServiceUnderTest service) throws Exception {
    SmallDisk disk = SmallDisk.mount(service.drill(), service.path("data"));
    service.start("");
    service.awaitWork();

    // While the process is paused it cannot see it coming, as when another program is quicker.
    service.signal("STOP");
    disk.fillUntilFree(0);
    service.signal("CONT");
    service.awaitFailing(
        "The disk fills to its last byte", "disk monitor", "is full", "No space left on device");
    service.awaitFailing("The broker has stopped", "Kafka monitor", "Timeout", "Kafka monitor");
    disk.makeRoom();
    service.awaitRecovery("The disk has room again");
  }
}
