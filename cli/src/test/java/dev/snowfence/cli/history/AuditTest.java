package dev.snowfence.cli.history;

import static dev.snowfence.cli.history.RunawayEvents.USUAL;
import static dev.snowfence.cli.history.RunawayEvents.history;
import static dev.snowfence.cli.history.RunawayEvents.poll;
import static dev.snowfence.credits.Credits.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.snowfence.cli.Terminal;
import dev.snowfence.events.Amount;
import dev.snowfence.events.Command;
import dev.snowfence.events.DeadLetter;
import dev.snowfence.events.HourlyCost;
import dev.snowfence.events.MeterRow;
import dev.snowfence.events.Settings;
import dev.snowfence.kafka.KafkaUsageWriter;
import dev.snowfence.kafka.UsageWriter;
import dev.snowfence.topics.Topics;
import dev.snowfence.topics.UsageEvents;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class AuditTest extends DeploymentFixture {

  @Test
  @Tag("slow")
  void anAlteredAMissingAndAnExtraFigureAreFoundAndAReplayMendsThem() throws Exception {
    Terminal terminal = service.terminal;
    terminal.succeed("import", Terminal.EXPORTS.resolve("spike"));
    var report = terminal.report("costs --by workload,hour");
    assertThat(terminal.succeed("audit"))
        .contains("The audit agrees")
        .containsPattern("query-costs +66 +0");
    assertThat(service.read(Topics.COMMANDS)).isEmpty();
    assertThat(terminal.report("actions")).isEmpty();

    var cost = service.read(Topics.COSTS).get(0);
    Amount amount = cost.value().getAmount();
    Amount more = Amount.newBuilder(amount).setNanocredits(amount.getNanocredits() + 1).build();
    byte[] altered =
        Topics.COSTS.serde().encode(HourlyCost.newBuilder(cost.value()).setAmount(more).build());
    service.forge(Topics.COSTS, null, cost.key(), altered);
    service.forge(Topics.COSTS, null, "invented", altered);
    service.forge(Topics.QUERY_COSTS, null, service.read(Topics.QUERY_COSTS).get(0).key(), null);
    service.forge(
        Topics.MODEL_DAYS, null, service.read(Topics.MODEL_DAYS).get(0).key(), new byte[3]);
    Files.writeString(folder.resolve("data/snowfence.db"), "This is no database. ".repeat(100));

    Terminal.Result found = terminal.run("audit");

    assertThat(found.status()).isEqualTo(4);
    assertThat(found.out())
        .containsSubsequence(
            "topic      costs",
            "key        " + cost.key(),
            "field      amount.nanocredits",
            "published  " + more.getNanocredits(),
            "derived    " + amount.getNanocredits())
        .containsPattern("(?m)^costs +\\d+ +2$")
        .containsPattern("query-costs +66 +1")
        .containsPattern("model-days +\\d+ +1");

    assertThat(terminal.succeed("replay")).contains("Stale keys deleted: 1.");
    assertThat(terminal.succeed("audit")).contains("The audit agrees");
    assertThat(terminal.report("costs --by workload,hour")).isEqualTo(report);
  }

  @Test
  @Tag("slow")
  void itAgreesBesideABusyServiceAcrossARestartAndNewSettings() throws Exception {
    service.start();
    service.send(history("ETL"));
    service.send(history("BI"));
    service.settle(poll("ETL", 40, Settings.newBuilder().setFloorNanocredits(50 * ONE).build()));
    assertThat(service.read(Topics.COMMANDS)).isEmpty();
    service.stop();
    service.start();
    service.settle(poll("ETL", 45, USUAL));
    AtomicBoolean auditing = new AtomicBoolean(true);
    var polling =
        CompletableFuture.runAsync(
            () -> {
              for (int minutes = 46; auditing.get(); minutes++) {
                service.send(poll(minutes % 2 == 0 ? "ETL" : "BI", minutes, USUAL));
              }
            });

    Terminal.Result beside = service.terminal.run("audit");
    auditing.set(false);
    polling.join();

    assertThat(beside.status()).as(beside.toString()).isZero();
    assertThat(beside.out())
        .containsPattern("commands +[1-9] +0")
        .containsPattern("query-costs +(28|29|30) +0");
  }

  @Test
  @Tag("slow")
  void itAgreesOnWarehousesInEveryPartitionWithTwoWritersAtOnce() throws Exception {
    List<String> warehouses = IntStream.range(0, 8).mapToObj(i -> "WH" + i).toList();
    int partitions = service.installation.usage().partitions();
    assertThat(
            warehouses.stream()
                .map(name -> UsageEvents.partition("acme/" + name, partitions))
                .distinct())
        .hasSize(partitions);
    service.start();
    warehouses.forEach(name -> service.send(history(name)));

    AtomicBoolean polling = new AtomicBoolean(true);
    var backfilling =
        CompletableFuture.runAsync(
            () -> {
              try (UsageWriter other = new KafkaUsageWriter(service.cluster, "other")) {
                for (int i = 0; polling.get(); i++) {
                  history("OLD" + i).forEach(other::send);
                  other.commit();
                }
              }
            });
    for (int i = 0; i < 2 * warehouses.size(); i++) {
      service.send(poll(warehouses.get(i % warehouses.size()), 40 + i, USUAL));
    }
    polling.set(false);
    backfilling.join();
    service.settle(poll("WH0", 60, USUAL));
    service.stop();

    assertThat(service.read(Topics.COMMANDS))
        .extracting(entry -> entry.value().getWarehouse())
        .containsExactlyInAnyOrderElementsOf(warehouses);
    assertThat(service.terminal.succeed("audit"))
        .containsPattern("incidents +8 +0")
        .containsPattern("commands +8 +0");
  }

  @Test
  @Tag("slow")
  void aCommandSentTwiceIsNamed() throws Exception {
    service.start();
    service.send(history("ETL"));
    service.settle(poll("ETL", 45, USUAL));
    service.stop();
    Command command = service.read(Topics.COMMANDS).get(0).value();
    service.forge(Topics.COMMANDS, null, command.getId(), Topics.COMMANDS.serde().encode(command));
    Terminal.Result found = service.terminal.run("audit");

    assertThat(found.status()).isEqualTo(4);
    assertThat(found.out())
        .contains("topic      commands", "key        " + command.getId(), "derived    (missing)");
    assertThat(service.terminal.succeed("audit", command.getId()))
        .startsWith("Incident " + command.getIncidentId() + ": orders on ETL")
        .containsSubsequence(
            "row       query endless: running (live)",
            "settings  sensitivity 1.0, floor 5 credits",
            "judged    dbt:model.etl.orders spent 12 credits in one run, past its limit of 7",
            "Expected 2; usual up to 2.",
            "8 to 14 days before:       2       2",
            "alert     opened",
            "command   " + command.getId() + " cancel_queries");
    assertThat(service.terminal.run("audit", "nothing").err()).contains("report incidents");
  }

  @Test
  @Tag("slow")
  void theDemosRunawayIsStoppedAndTheAuditAgrees() {
    Terminal terminal = Terminal.in(folder.resolve("demo"));
    terminal.succeed("demo", "--scenario", "runaway", "--exit");

    var action = terminal.report("actions").get(0);

    assertThat(terminal.succeed("audit")).containsPattern("commands +[1-9] +0");
    assertThat(action).containsEntry("outcome", "done");
    assertThat(terminal.succeed("audit", action.get("incident_id")))
        .containsSubsequence(
            "  row  ",
            "  judged  ",
            "  alert  ",
            "  command  ",
            ": started",
            ": done",
            "  resolved  ");
  }

  @Test
  void unusableRecordsGoToTheDeadLettersAndBlockNothing() throws Exception {
    byte[] absurd =
        Topics.USAGE
            .serde()
            .encode(
                RunawayEvents.event(
                    "ETL",
                    history("ETL").get(0).getOrigin(),
                    new MeterRow(Instant.ofEpochMilli(Long.MAX_VALUE), ONE, 0L, null)));
    service.forge(Topics.USAGE, 1, "stranger", new byte[] {1, 2, 3});
    service.forge(Topics.USAGE, 1, null, null);
    service.forge(Topics.USAGE, 1, "absurd", absurd);
    service.forge(Topics.USAGE, 1, "long", new byte[1_040_000]);

    service.start();
    service.settle(history("ETL"));

    List<DeadLetter> letters =
        service.read(Topics.DEAD_LETTERS).stream().map(entry -> entry.value()).toList();
    assertThat(letters)
        .extracting(DeadLetter::getTopic, DeadLetter::getPartition)
        .containsOnly(tuple(service.cluster.name(Topics.USAGE), 1));
    assertThat(letters)
        .extracting(DeadLetter::getOffset, DeadLetter::getCutShort)
        .containsExactly(tuple(0L, false), tuple(1L, false), tuple(2L, false), tuple(3L, true));
    assertThat(letters)
        .extracting(DeadLetter::getValue)
        .startsWith(ByteBuffer.wrap(new byte[] {1, 2, 3}), null, ByteBuffer.wrap(absurd));
    assertThat(service.terminal.report("costs --by model").get(0)).containsEntry("queries", "14");
    assertThat(service.terminal.succeed("audit")).contains("count for nothing: 4.");
    assertThat(service.terminal.succeed("backtest")).contains("No incident");
  }
}
