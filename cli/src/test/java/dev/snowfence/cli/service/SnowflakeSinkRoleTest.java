package dev.snowfence.cli.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.cli.Terminal;
import dev.snowfence.connectors.snowflakesink.SnowflakeSink;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.service.broker.SharedBroker;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.service.folder.FolderPurpose;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.service.roles.Role;
import dev.snowfence.service.roles.SnowflakeSinkRole;
import dev.snowfence.service.sink.SnowflakeSinkFixture;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedBroker.class)
@Timeout(240)
class SnowflakeSinkRoleTest {
  private static final String SECTION =
      """
      snowflake_sink:
        url: jdbc:snowflake://127.0.0.1:%d/
        driver: {ssl: off, account: SANDBOX}
        user: WRITER
        warehouse: LOAD
        token: {file: token}
        database: finops
        schema: public
      """;

  @Test
  @Tag("slow")
  void theSinkRoleFillsEveryDocumentedTableAsTheReportsHaveIt(
      KafkaCluster cluster, @TempDir Path folder) throws Exception {
    try (Sandbox sandbox = Sandbox.start(InstantSource.system())) {
      SnowflakeSinkFixture finops = SnowflakeSinkFixture.in(sandbox);
      Files.writeString(folder.resolve("token"), finops.writer().accessToken());
      Terminal terminal = Terminal.on(cluster, folder, SECTION.formatted(sandbox.port()));
      terminal.succeed("import", Terminal.EXPORTS.resolve("spike"));

      FutureTask<Terminal.Result> run = new FutureTask<>(() -> terminal.run("run", "--only=sink"));
      Thread service = new Thread(run);
      service.start();
      try {
        while (!run.isDone() && !hasIncident(finops)) {
          service.join(100);
        }
      } finally {
        service.interrupt();
      }
      assertThat(run.get().status()).as(run.get().err()).isZero();

      String credits = terminal.report("costs --by account").get(0).get("credits");
      String manual = Files.readString(Path.of("../docs/snowflake-sink.md"));
      for (String table :
          List.of("HOURLY_COSTS", "WAREHOUSE_HOURS", "TAG_HOURS", "DAG_RUNS", "MODEL_DAYS")) {
        assertThat(new BigDecimal(finops.select("SUM(credits)", table).get(0)))
            .as(table)
            .isEqualByComparingTo(credits);
      }
      for (String table : finops.select("table_name", "sink_progress")) {
        assertThat(sandbox.admin("DESCRIBE TABLE finops.public." + table).rows())
            .allSatisfy(column -> assertThat(manual).contains("`" + column.get(0) + "`"));
      }
      assertThat(finops.select("model, usage_date", "model_days WHERE credits = 61"))
          .containsExactly("orders_enriched 2026-06-29");
      assertThat(finops.select("culprit, warehouse_name", "incidents"))
          .containsExactly("orders_enriched TRANSFORM_L");
    }
  }

  @Test
  void aSecondSinkOfTheSchemaStandsByUntilTheFirstHasGone(
      KafkaCluster cluster, @TempDir Path folder) throws Exception {
    try (Sandbox sandbox = Sandbox.start(InstantSource.system())) {
      Files.writeString(
          folder.resolve("token"), SnowflakeSinkFixture.in(sandbox).writer().accessToken());
      Terminal.on(cluster, folder, SECTION.formatted(sandbox.port()));
      Configuration configuration = Configuration.read(folder.resolve("snowfence.yaml"));
      SnowflakeSink.Settings sink = configuration.snowflakeSink().orElseThrow();
      try (Installation installation =
          new Installation(
              configuration.folder(), configuration.kafka(), FolderPurpose.REAL_DATA)) {
        Role first = SnowflakeSinkRole.open(sink, installation).orElseThrow();
        Role second = SnowflakeSinkRole.open(sink, installation).orElseThrow();
        try (AutoCloseable unused = second.resources()) {
          try (AutoCloseable leaving = first.resources()) {
            stepUntilElected(first);
            int sent = sandbox.statements().size();

            assertThat(second.step().get()).isPositive();

            assertThat(second.standsBy().getAsBoolean()).isTrue();
            assertThat(sandbox.statements()).isNotEmpty().hasSize(sent);
          }
          stepUntilElected(second);
          assertThat(second.trouble().get()).isEmpty();
        }
      }
    }
  }

  private static void stepUntilElected(Role role) throws InterruptedException {
    while (role.standsBy().getAsBoolean()) {
      Thread.sleep(role.step().get().toMillis());
    }
  }

  private static boolean hasIncident(SnowflakeSinkFixture finops) {
    try {
      return !finops.select("culprit", "incidents").isEmpty();
    } catch (SqlError notCreatedYet) {
      return false;
    }
  }
}
