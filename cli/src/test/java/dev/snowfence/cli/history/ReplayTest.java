package dev.snowfence.cli.history;

import static dev.snowfence.cli.history.RunawayEvents.USUAL;
import static dev.snowfence.cli.history.RunawayEvents.history;
import static dev.snowfence.cli.history.RunawayEvents.poll;
import static dev.snowfence.kafka.KafkaFutures.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.snowfence.cli.Terminal;
import dev.snowfence.events.AlertEvent;
import dev.snowfence.events.Replay;
import dev.snowfence.events.ReplayPhase;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.kafka.TopicSetup.StreamsTopic;
import dev.snowfence.reporting.tables.ReportNotices;
import dev.snowfence.service.broker.SharedBroker;
import dev.snowfence.service.history.Rebuild;
import dev.snowfence.streams.StreamsApp;
import dev.snowfence.streams.store.ScratchStore;
import dev.snowfence.streams.topology.CostTopology;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.RulesVersion;
import dev.snowfence.topics.Topics;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ReplayTest extends DeploymentFixture {
  private List<?> alerts;
  private List<?> commands;

  @BeforeEach
  void aRunawayHasPaged() throws Exception {
    service.start();
    service.send(history("ETL"));
    service.send(history("BI"));
    service.settle(poll("ETL", 45, USUAL));
    alerts = service.read(Topics.ALERTS);
    commands = service.read(Topics.COMMANDS);
    assertThat(alerts).hasSize(1);
    assertThat(commands).hasSize(1);
  }

  @Test
  void aRunningServiceFollowsAReplayAndNeitherLosesNorRepeatsItsNews() throws Exception {
    var incident = service.terminal.report("incidents").get(0);
    Terminal elsewhere = Terminal.on(service.cluster, folder.resolve("elsewhere"), "");

    var replay = CompletableFuture.runAsync(() -> elsewhere.succeed("replay"));
    for (int minutes = 46; minutes < 50 || !replay.isDone(); minutes++) {
      service.settle(poll("BI", Math.min(minutes, 50), USUAL, "poll-" + minutes));
    }
    replay.join();

    assertThat(service.read(Topics.ALERTS))
        .extracting(
            alert -> alert.value().getIncident().getWarehouse(), alert -> alert.value().getEvent())
        .containsExactly(tuple("ETL", AlertEvent.OPENED), tuple("BI", AlertEvent.OPENED));
    assertThat(service.read(Topics.COMMANDS))
        .extracting(command -> command.value().getWarehouse())
        .containsExactly("ETL", "BI");
    assertThat(elsewhere.report("incidents"))
        .hasSize(2)
        .anyMatch(row -> row.get("id").equals(incident.get("id")));
    assertThat(service.terminal.succeed("audit")).contains("The audit agrees");
  }

  @Test
  void twoInstancesThatFindOlderRulesRebuildOnce() throws Exception {
    service.stop();
    forgeGeneration(0, RulesVersion.VERSION - 1, ReplayPhase.FINISHED);

    try (Deployment other = new Deployment(service.cluster, folder.resolve("other"))) {
      service.start();
      other.start();
      other.settle(poll("ETL", 46, USUAL));
      new Rebuild(other.installation, status -> {}).await();

      assertThat(service.read(Topics.REPLAYS))
          .filteredOn(entry -> entry.value().getGeneration() > 0)
          .extracting(entry -> entry.value().getPhase())
          .containsExactly(ReplayPhase.values());
      assertNothingNewAndAllAgreed();
    }
  }

  @Test
  void reportsSayThatARebuildIsUnderWayAndANewerReleasesIsLeftAlone() throws Exception {
    forgeGeneration(1, RulesVersion.VERSION + 1, ReplayPhase.REQUESTED);

    assertThat(service.installation.failure().get()).hasMessageContaining("A newer Snowfence");
    while (service.installation.folder().database().read(ReportNotices::read).isEmpty()) {
      Thread.onSpinWait();
    }
    assertThat(service.terminal.run("report", "costs", "--format", "json").err())
        .contains("not whole");
    assertThat(service.terminal.run("replay").err()).contains("A newer Snowfence");
  }

  private void forgeGeneration(int generation, int rules, ReplayPhase phase) {
    Replay first = service.read(Topics.REPLAYS).get(0).value();
    Replay forged =
        Replay.newBuilder(first)
            .setGeneration(generation)
            .setRulesVersion(rules)
            .setPhase(phase)
            .build();
    service.forge(
        Topics.REPLAYS, null, RecordKeys.of(generation), Topics.REPLAYS.serde().encode(forged));
  }

  @Test
  void aReplayLeavesUnsentNewsToTheService() throws Exception {
    service.stop();
    service.send(poll("BI", 46, USUAL));

    service.terminal.succeed("replay");

    assertNothingNewAndAllAgreed();
    assertThat(service.terminal.report("incidents")).hasSize(2);
    try (Admin admin = service.cluster.admin()) {
      assertThat(await(admin.listTopics().names()))
          .filteredOn(name -> name.startsWith(application(0)))
          .containsExactlyInAnyOrderElementsOf(
              CostTopology.ownTopics(application(1), 4).stream().map(StreamsTopic::name).toList());
    }

    service.start();
    service.settle(poll("BI", 47, USUAL));

    assertThat(service.read(Topics.ALERTS))
        .filteredOn(alert -> alert.value().getEvent() == AlertEvent.OPENED)
        .extracting(alert -> alert.value().getIncident().getWarehouse())
        .containsExactly("ETL", "BI");
    assertThat(service.read(Topics.COMMANDS))
        .extracting(command -> command.value().getWarehouse())
        .containsExactly("ETL", "BI");
    assertThat(service.terminal.succeed("audit"))
        .containsPattern("commands +1 +0")
        .contains("1 compared, 0 differing");
  }

  @Test
  void theServiceFinishesAKilledReplayInSilence() throws Exception {
    service.stop();
    Process replay = service.terminal.start(folder.resolve("replay.log"), "replay");
    try (TopicReader<Replay> begun = service.cluster.reader(Topics.REPLAYS)) {
      while (replay.isAlive()
          && begun.readAvailable().stream()
              .noneMatch(entry -> entry.value().getGeneration() == 1)) {
        Thread.sleep(10);
      }
    } finally {
      replay.destroyForcibly().waitFor();
    }
    assertThat(service.terminal.run("audit").err()).contains("is being rebuilt");

    service.start();
    service.settle(poll("ETL", 46, USUAL));

    assertNothingNewAndAllAgreed();
  }

  @Test
  void losingTheOffsetsAndThenTheStateTooDoublesNothing() throws Exception {
    loseOffsets();
    service.start();
    service.settle(poll("ETL", 46, USUAL));
    assertNothingNewAndAllAgreed();

    loseOffsets();
    SharedBroker.deleteTopics(service.cluster, List.of(application(0) + "-warehouses-changelog"));
    ScratchStore.remove(service.installation.folder().streamsState().resolve(application(0)));
    service.start();
    service.settle(poll("ETL", 47, USUAL));
    assertNothingNewAndAllAgreed();
  }

  private void loseOffsets() {
    service.stop();
    try (Admin admin = service.cluster.admin()) {
      await(
          admin
              .removeMembersFromConsumerGroup(
                  application(0), new RemoveMembersFromConsumerGroupOptions())
              .all());
      await(admin.deleteConsumerGroups(List.of(application(0))).all());
    }
  }

  private String application(int generation) {
    return StreamsApp.applicationId(service.cluster.prefix(), generation);
  }

  private void assertNothingNewAndAllAgreed() {
    assertThat(service.read(Topics.ALERTS)).isEqualTo(alerts);
    assertThat(service.read(Topics.COMMANDS)).isEqualTo(commands);
    assertThat(service.read(Topics.POLLS)).doesNotHaveDuplicates();
    Terminal.Result audit = service.terminal.run("audit");
    assertThat(audit.status()).as(audit.toString()).isZero();
  }
}
