package dev.snowfence.cli.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.cli.Terminal;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.reporting.database.Database;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.service.broker.SharedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
@Timeout(300)
@ExtendWith(SharedBroker.class)
class CloseTest {
  private static final String RULES = "prices: {per_credit: 3}\nowners: [{owner: %s}]\n";

  @TempDir Path folder;

  @Test
  void aClosingOutlivesTheDatabaseAReplayARenameAndItsOwnerRules(KafkaCluster cluster)
      throws IOException {
    Terminal terminal = Terminal.on(cluster, folder, RULES.formatted("sales"));
    terminal.succeed("import", meter("2026-02-01", "2026-03-04", 1));
    assertThat(view()).containsExactly("2026-02-01 sales open 84", "2026-03-01 sales open 9");

    assertThat(terminal.succeed("close", "2026-02", "--who", "ana"))
        .contains("84.00 USD", "closed by ana");
    assertThat(terminal.run("close", "2026-02").err()).contains("closed only once");

    terminal = Terminal.on(cluster, folder, RULES.formatted("platform"));
    terminal.succeed("import", meter("2026-02-28", "2026-03-01", 2));
    Files.delete(database());
    terminal.succeed("accounts", "rename", "default", "prod");

    assertThat(terminal.report("chargeback --by month,account,owner"))
        .map(
            row -> Stream.of("month", "account", "owner", "cost", "adjusts").map(row::get).toList())
        .containsExactly(
            List.of("2026-02", "prod", "sales", "84", ""),
            List.of("2026-03", "prod", "platform", "9", ""),
            List.of("2026-03", "prod", "sales", "3", "2026-02"));
    assertThat(view())
        .containsExactly(
            "2026-02-01 sales closed 84", "2026-03-01 platform open 9", "2026-03-01 sales open 3");
  }

  /** One hour on each day, up to but not including the last. */
  private Path meter(String from, String until, int credits) throws IOException {
    StringBuilder csv =
        new StringBuilder(
            "START_TIME,END_TIME,WAREHOUSE_ID,WAREHOUSE_NAME,CREDITS_USED,CREDITS_USED_COMPUTE,CREDITS_USED_CLOUD_SERVICES\n");
    LocalDate.parse(from)
        .datesUntil(LocalDate.parse(until))
        .forEach(
            day ->
                csv.append(
                    "%1$sT00:00:00Z,%1$sT01:00:00Z,1,ETL,%2$d,%2$d,0\n".formatted(day, credits)));
    return Files.writeString(folder.resolve(from + ".csv"), csv);
  }

  private Path database() throws IOException {
    try (Stream<Path> files = Files.walk(folder, 2)) {
      return files.filter(file -> file.endsWith("snowfence.db")).findAny().orElseThrow();
    }
  }

  private List<String> view() throws IOException {
    Sql sums =
        Sql.of(
            "SELECT billing_month, owner, month_state, SUM(cost) FROM chargeback GROUP BY 1, 2, 3 ORDER BY 1, 2");
    return new Database(database())
        .read(
            session ->
                session.list(
                    sums,
                    row ->
                        String.join(
                            " ",
                            row.getString(1),
                            row.getString(2),
                            row.getString(3),
                            row.getString(4))));
  }
}
