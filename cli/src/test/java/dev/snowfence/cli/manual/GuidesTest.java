package dev.snowfence.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.sun.net.httpserver.HttpServer;
import dev.snowfence.cli.Snowfence;
import dev.snowfence.cli.Terminal;
import dev.snowfence.cli.demo.SimulatedClock;
import dev.snowfence.cli.manual.GuideRunner.Figures;
import dev.snowfence.cli.sandbox.SandboxSetup;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.sandbox.Identity;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.scenario.Scenario;
import dev.snowfence.sandbox.views.SimulatedView;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import dev.snowfence.service.broker.SharedBroker;
import dev.snowfence.service.config.Configuration;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Runs the commands in docs/guides, and compares what they print with what the guides show. */
@ExtendWith(SharedBroker.class)
@Timeout(300)
class GuidesTest {
  private static final List<String> ON_EXPORTS =
      List.of("load-exports", "arm", "chargeback", "budgets", "cut-waste", "fix-history");
  private static final List<String> AFTER_THE_REHEARSAL =
      List.of("paged", "audit", "expect", "connect", "get-alerts", "snowflake-sink");

  @TempDir Path folder;

  /** Long enough for the runaway to have proof for a command before the service starts. */
  private volatile Duration sandboxIsBehind = Duration.ofMinutes(9);

  @Test
  @Tag("slow")
  void exportsLeadToLastMonthsChargeback(KafkaCluster cluster) throws IOException {
    SimulatedClock clock = new SimulatedClock(Instant.parse("2026-03-05T01:00:00Z"));
    try (Sandbox sandbox = Sandbox.start(clock)) {
      exportFiveWeeks(sandbox, clock);
      GuideRunner reader = new GuideRunner(folder, Figures.EXACT);
      Terminal.on(cluster, folder, accountWithTwoEqualTables(sandbox));

      for (String guide : ON_EXPORTS) {
        reader.follow(guide);
      }

      assertThat(reader.terminal().report("costs")).isEmpty();
    }
  }

  @Test
  @Tag("slow")
  void theRehearsalLeadsToACancelledQuery(KafkaCluster cluster) throws Exception {
    GuideRunner reader = new GuideRunner(folder, Figures.ANY);
    FutureTask<Terminal.Result> run =
        new FutureTask<>(() -> reader.terminal().run("run", "--port=0"));
    Thread service = new Thread(run);
    HttpServer slack = startSlack();
    try (Sandbox sandbox = Sandbox.start(() -> Instant.now().minus(sandboxIsBehind))) {
      SandboxSetup.prepare(
          sandbox, Scenario.RUNAWAY, folder.resolve("snowfence.yaml"), Path.of("data"));
      sandboxIsBehind = Duration.ZERO;
      reader.configure(
          "kafka: {bootstrap_servers: '%s', prefix: %s}\n"
              .formatted(cluster.clientSettings().get("bootstrap.servers"), cluster.prefix()));
      createSinkUser(sandbox);
      try {
        for (MarkdownFile.CodeBlock block : MarkdownFile.guide("rehearse").blocks()) {
          reader.follow(block);
          if (block.text().equals("snowfence run\n")) {
            service.start();
            while (service.isAlive() && !hasACommandAndItsIncident(reader.terminal())) {
              service.join(500);
            }
            assertThat(service.isAlive() ? null : run.get()).as("How run ended").isNull();
          }
        }
        for (String guide : AFTER_THE_REHEARSAL) {
          reader.follow(guide);
        }
      } finally {
        service.interrupt();
        service.join();
      }

      assertThat(run.get().status()).as(run.get().err()).isZero();
      assertThat(sandbox.statements())
          .filteredOn(sent -> sent.sql().contains("SYSTEM$CANCEL_QUERY"))
          .hasSize(1);
    } finally {
      slack.stop(0);
    }
  }

  @Test
  void everyGuideThatShowsASessionIsFollowed() throws IOException {
    assertThat(MarkdownFile.in("docs/guides"))
        .filteredOn(page -> !page.blocks("console").isEmpty())
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(ON_EXPORTS, List.of("rehearse"), AFTER_THE_REHEARSAL)
                .flatMap(List::stream)
                .map(MarkdownFile::guide)
                .toList());
  }

  @Test
  void theOtherCommandsAndConfigurationsAreValid() throws IOException {
    List<MarkdownFile> pages = new ArrayList<>(MarkdownFile.in("docs/guides"));
    pages.add(new MarkdownFile(MarkdownFile.ROOT.resolve("README.md")));
    CommandLine parser = new CommandLine(new Snowfence()).setCaseInsensitiveEnumValuesAllowed(true);
    for (MarkdownFile page : pages) {
      for (String line : String.join("", page.blocks("sh")).lines().toList()) {
        if (line.matches("(\\./)?snowfence .*")) {
          List<String> arguments = GuideRunner.arguments(line.replaceFirst(" [#>].*", ""));
          assertThatCode(() -> parser.parseArgs(arguments.toArray(String[]::new)))
              .as("%s: %s", page, line)
              .doesNotThrowAnyException();
        }
      }
      for (String yaml : page.blocks("yaml")) {
        Path file = Files.writeString(folder.resolve("example.yaml"), yaml);
        assertThatCode(() -> Configuration.read(file)).as("%s", page).doesNotThrowAnyException();
      }
    }
  }

  /** The demo's account, with a dashboard that keeps its warehouse awake. */
  private void exportFiveWeeks(Sandbox sandbox, SimulatedClock clock) throws IOException {
    Instant end = clock.instant().plus(Duration.ofDays(1));
    Instant start = Scenario.REGRESSION.setUp(sandbox).historyStart();
    sandbox.createWarehouse("BI_S", WarehouseSize.SMALL);
    sandbox.admin("ALTER WAREHOUSE BI_S SET AUTO_SUSPEND = 600");
    SubmittedStatement refresh =
        SubmittedStatement.on("BI_S", Duration.ofSeconds(40))
            .by("BI_APP")
            .tagged("sales_dashboard");
    Stream.iterate(start, end::isAfter, at -> at.plus(Duration.ofHours(1)))
        .forEach(at -> sandbox.submit(at, refresh));
    clock.moveTo(end);
    Path exports = Files.createDirectory(folder.resolve("exports"));
    for (SimulatedView view :
        List.of(
            SimulatedView.QUERY_HISTORY,
            SimulatedView.QUERY_ATTRIBUTION_HISTORY,
            SimulatedView.WAREHOUSE_METERING_HISTORY)) {
      sandbox.writeCsv(view, exports.resolve(view + ".csv"));
    }
  }

  /** Returns the configuration of the account that parity signs in to. */
  private String accountWithTwoEqualTables(Sandbox sandbox) throws IOException {
    sandbox.createWarehouse("CI_WH", WarehouseSize.XSMALL);
    Identity ci = sandbox.createUser("DBT_CI", "CI", "CI_WH");
    Files.writeString(folder.resolve("ci.p8"), ci.privateKeyPem());
    sandbox.admin("CREATE DATABASE analytics; GRANT USAGE ON DATABASE analytics TO ROLE ci");
    for (String schema : List.of("analytics.prod", "analytics.dev")) {
      sandbox.admin(
          """
          CREATE SCHEMA %1$s;
          CREATE TABLE %1$s.orders_enriched (id INT, total NUMBER(10,2));
          INSERT INTO %1$s.orders_enriched VALUES (1, 9.50), (2, 12), (3, NULL);
          GRANT USAGE ON SCHEMA %1$s TO ROLE ci;
          GRANT SELECT ON TABLE %1$s.orders_enriched TO ROLE ci
          """
              .formatted(schema));
    }
    return """
        accounts:
          - url: jdbc:snowflake://127.0.0.1:%d/
            driver: {ssl: off, account: SANDBOX}
            user: SNOWFENCE_READER
            warehouse: SNOWFENCE_WH
            private_key: {file: reader.p8}
        """
        .formatted(sandbox.port());
  }

  private void createSinkUser(Sandbox sandbox) throws IOException {
    Identity keys = sandbox.createUser("KEY_PAIR", "KEY_PAIR", "");
    Files.writeString(folder.resolve("sink.p8"), keys.privateKeyPem());
    String sql = MarkdownFile.guide("snowflake-sink").blocks("sql").get(0);
    sandbox.admin(sql.replace("MIIB...", keys.publicKeyBase64()));
  }

  private HttpServer startSlack() throws IOException {
    HttpServer slack =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    slack.createContext(
        "/",
        request -> {
          request.sendResponseHeaders(200, -1);
          request.close();
        });
    slack.start();
    Files.writeString(
        folder.resolve("slack.url"), "http://127.0.0.1:" + slack.getAddress().getPort() + "/");
    return slack;
  }

  private static boolean hasACommandAndItsIncident(Terminal terminal) {
    return terminal.run("report", "actions").out().contains("cancel_queries")
        && terminal.run("report", "incidents").out().contains("ANALYST_GROWTH");
  }
}
