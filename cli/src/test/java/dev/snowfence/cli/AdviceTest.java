package dev.snowfence.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.snowfence.cli.demo.SimulatedClock;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import dev.snowfence.service.broker.SharedBroker;
import dev.snowfence.service.config.Configuration;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedBroker.class)
@Timeout(180)
@Tag("slow")
class AdviceTest {
  private static final Instant START = Instant.parse("2026-03-02T00:00:00Z");
  private static final int DAYS = 8;

  private final SimulatedClock clock = new SimulatedClock(START);

  @TempDir Path folder;

  @Test
  void anExportAloneGivesSizesAndLagsButPassesNoGateThatNeedsSettings(KafkaCluster cluster)
      throws IOException {
    Terminal terminal =
        Terminal.on(
            cluster,
            folder,
            "advice: {exempt: [{kind: dynamic_table_lag, subject: LAKE.*, reason: Sales watch it live}]}");
    terminal.succeed("import", Terminal.EXPORTS.resolve("advice"));

    ImportTest.assertExpected(terminal, "advice");
    assertThat(terminal.succeed("report", "advice", "--fail-on", "dynamic_table_lag,queueing"))
        .contains("Sales watch it live");
    Terminal.Result gate =
        terminal.run("report", "advice", "--top", 1, "--fail-on", "right_size,resource_monitor");
    assertThat(gate.status()).isEqualTo(4);
    assertThat(terminal.run("report", "advice", "--fail-on", "queue_timeout").status())
        .isEqualTo(5);
    assertThat(gate.err())
        .contains("right_size applies to barely_faster", "resource_monitor cannot be judged");
    assertThat(terminal.run("report", "costs", "--fail-on", "queueing").err())
        .contains("takes no --fail-on");
  }

  @Test
  void applyingTheAdviceSavesWhatItPredictedAndLeavesNoneToGive(KafkaCluster cluster)
      throws Exception {
    try (Sandbox sandbox = Sandbox.start(clock)) {
      addWork(sandbox);
      Terminal terminal =
          Terminal.on(
              cluster,
              folder.resolve("a"),
              PollingTest.account(sandbox, sandbox.createReader(), folder));
      Configuration configuration = Configuration.read(folder.resolve("a/snowfence.yaml"));
      double freshBefore = burnedBy(sandbox, "FRESH", DAYS - 1);
      PollingTest.poll(configuration, clock, 1, Duration.ofDays(1));
      double freshThen = burnedBy(sandbox, "FRESH", DAYS);
      double biThen = burnedBy(sandbox, "BI", DAYS);

      List<Map<String, String>> advice = inSql(terminal.report("advice"));
      assertThat(advice)
          .extracting(row -> row.get("kind") + " " + row.get("subject"))
          .startsWith(
              "dynamic_table_lag DB.S.SALES", "auto_suspend BI", "short_target_lag DB.S.SALES")
          .contains(
              "resource_monitor default",
              "resource_monitor BI",
              "statement_timeout BI",
              "queue_timeout BI");
      advice.forEach(row -> sandbox.admin(row.get("change")));
      sandbox.admin("GRANT MONITOR ON RESOURCE MONITOR ACCOUNT_MONTHLY TO ROLE SNOWFENCE_READER");

      double freshSaved =
          (freshThen - freshBefore) - (burnedBy(sandbox, "FRESH", DAYS + 1) - freshThen);
      double biSaved = (biThen - (burnedBy(sandbox, "BI", 2 * DAYS) - biThen)) / DAYS;
      assertSaves(advice.get(0), 30 * freshSaved);
      assertSaves(advice.get(1), 30 * biSaved);
      PollingTest.poll(configuration, clock, 1, Duration.ZERO);
      assertThat(
              inSql(
                  terminal.report(
                      "advice --where warehouse=BI --where warehouse=FRESH --where warehouse=")))
          .isEmpty();
    }
  }

  private static List<Map<String, String>> inSql(List<Map<String, String>> advice) {
    return advice.stream().filter(row -> row.get("change_format").equals("sql")).toList();
  }

  /** Dashboards at random in office hours, and from the seventh day a table on a minute's lag. */
  private static void addWork(Sandbox sandbox) {
    sandbox.createWarehouse("BI", WarehouseSize.MEDIUM);
    sandbox.createWarehouse("FRESH", WarehouseSize.MEDIUM);
    sandbox.admin("ALTER WAREHOUSE BI SET AUTO_SUSPEND = 600");
    Random random = new Random(1);
    for (int i = 0; i < 2 * DAYS * 40; i++) {
      Instant at = day(i / 40).plusSeconds(8 * 3600 + random.nextInt(10 * 3600));
      sandbox.submit(at, SubmittedStatement.on("BI", Duration.ofSeconds(1 + random.nextInt(60))));
    }
    SubmittedStatement refresh = SubmittedStatement.on("FRESH", Duration.ofSeconds(20));
    sandbox.arrange(
        it ->
            it.dynamicTables()
                .create("DB.S.SALES", Duration.ofMinutes(1), () -> refresh, day(DAYS - 1)));
  }

  private static Instant day(int day) {
    return START.plus(Duration.ofDays(day));
  }

  private double burnedBy(Sandbox sandbox, String warehouse, int day) {
    clock.moveTo(day(day));
    return sandbox.creditsBurned(warehouse).doubleValue();
  }

  private static void assertSaves(Map<String, String> row, double measured) {
    double predicted = Double.parseDouble(row.get("monthly_credits_saved"));
    System.out.printf(
        "%s predicted %.0f credits a month, and saved %.0f%n",
        row.get("kind"), predicted, measured);
    assertThat(measured).isCloseTo(predicted, withinPercentage(20));
  }
}
