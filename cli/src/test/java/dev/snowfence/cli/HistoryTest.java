package dev.snowfence.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.snowfence.connectors.exports.Exports;
import dev.snowfence.connectors.exports.Importer;
import dev.snowfence.events.Position;
import dev.snowfence.events.WarehouseNames;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.kafka.UsageWriter;
import dev.snowfence.service.broker.SharedBroker;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.service.folder.FolderPurpose;
import dev.snowfence.service.history.StoredImports;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Accounts and imports, as a user names them, moves them and takes them back. */
@ExtendWith(SharedBroker.class)
@Timeout(300)
@Tag("slow")
class HistoryTest {
  @TempDir Path folder;

  @Test
  void historyFollowsItsAccountsNameAndCountsOnce(KafkaCluster cluster) throws IOException {
    Path export = export("export", "ETL", 1, 2);
    Terminal.on(cluster, folder, "").succeed("import", export);

    Terminal named = Terminal.on(cluster, folder, "accounts: [{name: prod}]");
    assertThat(named.run("import", export).err()).contains("now goes under the name prod");
    assertThat(totals(named, "account")).containsExactly("prod 2 8");

    Terminal two = Terminal.on(cluster, folder, "accounts: [{name: production}, {name: staging}]");
    Terminal.Result twice = two.run("import", export, "--account", "production");
    assertThat(twice.status()).isOne();
    assertThat(twice.err()).contains("Nothing was imported", "accounts rename prod production");

    two.succeed("import", export("other", "ETL", 3), "--account", "staging");
    assertThat(two.run("accounts", "rename", "prod", "staging").err()).contains("add --merge");
    two.succeed("accounts", "rename", "prod", "production");
    assertThat(totals(two, "account")).containsExactlyInAnyOrder("production 2 8", "staging 1 4");

    two.succeed("accounts", "remove", "staging");
    assertThat(totals(two, "account")).containsExactly("production 2 8");
    assertThat(two.succeed("imports", "list")).contains("production").doesNotContain("staging");
    two.succeed("audit");
  }

  @Test
  void aRenamedWarehouseDoublesNothingAndAnImportCanBeTakenBack(KafkaCluster cluster)
      throws IOException {
    Terminal terminal = Terminal.on(cluster, folder, "");
    terminal.succeed("import", export("before", "OLD", 1, 2));
    List<?> before = ImportTest.everyReport(terminal);

    Terminal.Result after = terminal.run("import", export("after", "NEW", 1, 2, 3));
    assertThat(after.err()).contains("Warehouse NEW is also known as OLD");
    assertThat(totals(terminal, "warehouse")).containsExactlyInAnyOrder("OLD 2 8", "NEW 1 4");

    String id = after.out().replaceAll("(?s).*(import-[0-9a-f-]{36}).*", "$1");
    assertThat(terminal.succeed("imports", "list")).contains(id);
    terminal.succeed("imports", "remove", id);
    assertThat(ImportTest.everyReport(terminal)).isEqualTo(before);
    assertThat(terminal.run("imports", "remove", id).err()).contains("There is no import");
  }

  @Test
  void anUnfinishedImportShowsWithItsFiguresAndTheNextOneDoesNotAdoptIt(KafkaCluster cluster)
      throws Exception {
    Terminal terminal = Terminal.on(cluster, folder, "");
    sendWithoutEnd(export("killed", "ETL", 1, 2));

    terminal.succeed("replay");
    assertThat(terminal.succeed("report", "costs")).contains("has not finished", "imports remove");
    assertThat(terminal.run("report", "costs", "--format", "csv").err())
        .contains("has not finished");
    assertThat(terminal.succeed("imports", "list")).contains("unfinished");

    assertThat(terminal.run("import", export("next", "ETL", 3)).err()).contains("taken back");
    assertThat(totals(terminal, "warehouse")).containsExactly("ETL 1 4");
    assertThat(terminal.succeed("report", "costs")).doesNotContain("has not finished");
  }

  @Test
  void aLessonSurvivesAReplayAndARename(KafkaCluster cluster) throws IOException {
    Terminal terminal = Terminal.on(cluster, folder, "");
    terminal.succeed("import", "src/test/resources/exports/spike");
    String id = terminal.report("incidents").get(0).get("id");
    assertThat(terminal.run("expect", "incident", "typo", "--why", "Close").err())
        .contains("nothing was marked");

    terminal.succeed("expect", "incident", id, "--why", "Close", "--who", "kim");
    terminal.succeed("replay");
    terminal.succeed("audit");
    assertThat(terminal.succeed("backtest")).contains("No incident would have been raised");
    terminal.succeed("accounts", "rename", "default", "prod");

    assertThat(terminal.report("incidents")).isEmpty();
    assertThat(terminal.succeed("expect", "list", "--format", "csv"))
        .contains(",active,prod,", id, "kim");
    terminal.succeed("accounts", "remove", "prod");
    assertThat(terminal.succeed("expect", "list")).contains("Nothing is expected");
  }

  @Test
  void aPolledAccountTakesItsPositionsToItsNewName(KafkaCluster cluster) throws IOException {
    Terminal terminal = Terminal.on(cluster, folder, "");
    terminal.succeed("import", export("export", "ETL", 1));
    Position position = new Position(new WarehouseNames("7", List.of()));
    try (UsageWriter writer = cluster.writer("poller")) {
      writer.send(Topics.POSITIONS, RecordKeys.of("default", "names", "7"), position);
      writer.commit();
    }

    terminal.succeed("accounts", "rename", "default", "prod");

    Set<String> keys = new HashSet<>();
    try (TopicReader<Position> reader = cluster.reader(Topics.POSITIONS)) {
      reader.readToEnd(
          (key, value) -> {
            if (value == null) {
              keys.remove(key);
            } else {
              keys.add(key);
            }
          });
    }
    assertThat(keys).containsExactly(RecordKeys.of("prod", "names", "7"));
    assertThat(totals(terminal, "account")).containsExactly("prod 1 4");
  }

  /** Leaves what a kill just before the import's end would. */
  private void sendWithoutEnd(Path export) throws Exception {
    Configuration configuration = Configuration.read(folder.resolve("snowfence.yaml"));
    try (Installation installation =
            new Installation(
                configuration.folder(), configuration.kafka(), FolderPurpose.REAL_DATA);
        UsageWriter writer = StoredImports.writer(installation)) {
      Importer importer =
          new Importer(
              writer,
              StoredImports.importer(installation),
              configuration.rowReader(configuration.account(null)),
              configuration.settings());
      Exports exports =
          Exports.open(List.of(export), null)
              .named(
                  work -> {
                    if (work.hour().equals(Instant.parse("2026-03-02T02:00:00Z"))
                        && work.queryId() != null) {
                      writer.commit();
                      throw new IllegalStateException("killed");
                    }
                    return work.warehouse();
                  });
      assertThatThrownBy(() -> importer.run(exports, "default", Instant.now(), progress -> {}))
          .hasMessage("killed");
    }
  }

  /** In each hour, one query and 4 metered credits. */
  private Path export(String name, String warehouse, int... hours) throws IOException {
    StringBuilder queries =
        new StringBuilder("QUERY_ID,WAREHOUSE_NAME,WAREHOUSE_SIZE,END_TIME,EXECUTION_TIME\n");
    StringBuilder meter =
        new StringBuilder("WAREHOUSE_ID,WAREHOUSE_NAME,START_TIME,CREDITS_USED_COMPUTE\n");
    for (int hour : hours) {
      queries.append("q%d,%s,Medium,2026-03-02T0%1$d:45:00Z,2700000\n".formatted(hour, warehouse));
      meter.append("7,%s,2026-03-02T0%d:00:00Z,4\n".formatted(warehouse, hour));
    }
    Path export = Files.createDirectories(folder.resolve(name));
    Files.writeString(export.resolve("queries.csv"), queries);
    Files.writeString(export.resolve("meter.csv"), meter);
    return export;
  }

  private static List<String> totals(Terminal terminal, String by) {
    return terminal.report("costs --by " + by).stream()
        .map(row -> String.join(" ", row.get(by), row.get("queries"), plain(row)))
        .toList();
  }

  private static String plain(Map<String, String> row) {
    return new BigDecimal(row.get("loaded_credits")).stripTrailingZeros().toPlainString();
  }
}
