package dev.snowfence.cli;

import static dev.snowfence.cli.Terminal.EXPORTS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.reporting.database.TestDatabases;
import dev.snowfence.reporting.reports.ReportName;
import dev.snowfence.service.broker.SharedBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedBroker.class)
@Tag("programs")
@Timeout(300)
class OnPostgresTest {
  @TempDir Path folder;

  @Test
  void aTeamMovesToPostgresAndItsReportsStayTheSame(KafkaCluster cluster, KafkaCluster other)
      throws IOException {
    Terminal onSqlite = Terminal.on(cluster, folder.resolve("ours"), "");
    onSqlite.succeed("import", EXPORTS.resolve("traps/first"));
    onSqlite.succeed("import", EXPORTS.resolve("traps/second"));
    List<?> expected = everyReport(onSqlite);

    Terminal onPostgres =
        Terminal.on(cluster, folder.resolve("ours"), TestDatabases.postgresSection(folder));
    assertThat(onPostgres.succeed("report", "costs")).contains("no database at postgresql://");
    onPostgres.succeed("replay");
    assertThat(everyReport(onPostgres)).isEqualTo(expected);

    Terminal stranger =
        Terminal.on(other, folder.resolve("theirs"), TestDatabases.postgresSection(folder));
    assertThat(stranger.run("import", EXPORTS.resolve("spike")).err())
        .contains("filled from other Kafka topics");
    assertThat(stranger.run("replay").err()).contains("filled from other Kafka topics");
    assertThat(stranger.run("doctor").out())
        .containsIgnoringWhitespaces("filled from other Kafka topics");
    assertThat(everyReport(stranger)).isEqualTo(expected);
  }

  private static List<?> everyReport(Terminal terminal) {
    return List.of(
        ImportTest.everyReport(terminal),
        Stream.of(ReportName.values()).map(name -> terminal.report(name.name())).toList());
  }
}
