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
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedBroker.class)
@Timeout(180)
@Tag("slow")
class NeverReadAdviceTest {
  private static final Instant START = Instant.parse("2026-03-02T00:00:00Z");
  private static final int DAYS = 37;
  private static final int COMPARED_DAYS = 6;

  private final SimulatedClock clock = new SimulatedClock(START);

  @Test
  void disablingAnUnreadModelSavesWhatWasPredicted(KafkaCluster cluster, @TempDir Path folder)
      throws Exception {
    try (Sandbox sandbox = Sandbox.start(clock)) {
      sandbox.createWarehouse("ETL", WarehouseSize.MEDIUM);
      sandbox.admin("ALTER WAREHOUSE ETL SET AUTO_SUSPEND = 60");
      List<String> models = new ArrayList<>(List.of("orders", "old_scores"));
      runDbt(sandbox, models, 0, DAYS);
      sandbox.submit(
          day(30).plusSeconds(9 * 3600), work(1).reading("DB.S.ORDERS", id("orders", 30)));
      Terminal terminal =
          Terminal.on(
              cluster,
              folder.resolve("a"),
              PollingTest.account(sandbox, sandbox.createReader(), folder)
                  + "polling: {backfill_days: %d}".formatted(DAYS));
      double before = -burnedBy(sandbox, DAYS - COMPARED_DAYS) + burnedBy(sandbox, DAYS);
      PollingTest.poll(
          Configuration.read(folder.resolve("a/snowfence.yaml")), clock, 1, Duration.ZERO);

      List<Map<String, String>> advice =
          terminal.report("advice").stream()
              .filter(row -> row.get("kind").equals("never_read"))
              .toList();
      assertThat(advice)
          .extracting(row -> row.get("subject") + " " + row.get("change"))
          .containsExactly("old_scores {{ config(enabled=false) }}");
      assertThat(terminal.report("patterns --where model=orders").get(0))
          .containsEntry("runs", "37")
          .containsEntry("insights", "exploding join (37 runs)");

      models.remove(advice.get(0).get("subject"));
      runDbt(sandbox, models, DAYS, DAYS + COMPARED_DAYS);
      double after = -burnedBy(sandbox, DAYS) + burnedBy(sandbox, DAYS + COMPARED_DAYS);
      double saved = (before - after) * 30 / COMPARED_DAYS;
      double predicted = Double.parseDouble(advice.get(0).get("monthly_credits_saved"));
      System.out.printf(
          "never_read predicted %.1f credits a month, and saved %.1f%n", predicted, saved);
      assertThat(saved).isCloseTo(predicted, withinPercentage(10));
    }
  }

  /** Each night, each model replaces its table from its last one, and is tested. */
  private static void runDbt(Sandbox sandbox, List<String> models, int from, int to) {
    for (int day = from; day < to; day++) {
      Instant at = day(day).plusSeconds(3600);
      for (String model : models) {
        String table = "DB.S." + model.toUpperCase(Locale.ROOT);
        String comment = " /* {\"app\": \"dbt\", \"node_id\": \"%s.shop." + model + "\"} */";
        sandbox.submit(
            at,
            work(30)
                .text(
                    "create or replace table "
                        + table
                        + " as select 1"
                        + comment.formatted("model"))
                .reading(table, id(model, day - 1))
                .writing(table, id(model, day))
                .withInsight("QUERY_INSIGHT_EXPLODING_JOIN", "a = b"));
        sandbox.submit(
            at.plusSeconds(30 * 60),
            work(1)
                .text("select 1 from (select 1) dbt_internal_test" + comment.formatted("test"))
                .reading(table, id(model, day)));
        at = at.plusSeconds(31 * 60);
      }
    }
  }

  private static SubmittedStatement work(int minutes) {
    return SubmittedStatement.on("ETL", Duration.ofMinutes(minutes));
  }

  private static long id(String model, int day) {
    return 1000L * model.length() + day;
  }

  private static Instant day(int day) {
    return START.plus(Duration.ofDays(day));
  }

  private double burnedBy(Sandbox sandbox, int day) {
    clock.moveTo(day(day));
    return sandbox.creditsBurned("ETL").doubleValue();
  }
}
