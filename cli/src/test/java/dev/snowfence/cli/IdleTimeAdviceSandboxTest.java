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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The same days of work before and after the advice, which is applied as it is printed. */
@ExtendWith(SharedBroker.class)
@Timeout(180)
@Tag("slow")
class IdleTimeAdviceSandboxTest {
  private static final Instant START = Instant.parse("2026-03-02T00:00:00Z");
  private static final int DAYS = 2;
  private static final int MINUTES = DAYS * 24 * 60;

  private final SimulatedClock clock = new SimulatedClock(START);
  private final Random random = new Random(1);
  private final Map<String, Double> before = new HashMap<>();
  private List<Map<String, String>> advice = List.of();
  private Sandbox sandbox;

  @Test
  void eachChangeSavesWhatItPredicted(KafkaCluster cluster, @TempDir Path folder) throws Exception {
    try (Sandbox started = Sandbox.start(clock)) {
      sandbox = started;
      createWarehouses();
      Terminal terminal =
          Terminal.on(
              cluster,
              folder.resolve("a"),
              PollingTest.account(sandbox, sandbox.createReader(), folder)
                  + "polling: {backfill_days: 3}");
      work(START, "*/5 * * * *", "30 * * * *");
      PollingTest.poll(
          Configuration.read(folder.resolve("a/snowfence.yaml")), clock, 1, Duration.ofDays(DAYS));
      advice = terminal.report("advice");
      Stream.of("BI", "APP", "PING", "JOBS", "SALES", "FINANCE")
          .forEach(name -> before.put(name, sandbox.creditsBurned(name).doubleValue()));

      Map<String, String> moved = apply("keeps_awake", "CATALOG_SYNC");
      Map<String, String> plain = apply("auto_suspend", "APP");
      Map<String, String> first = apply("keeps_awake", "PROBE_A");
      Map<String, String> second = apply("keeps_awake", "PROBE_B");
      Map<String, String> merged = apply("merge_warehouses", "SALES");
      Map<String, String> spaced = row("keeps_awake", "MONITOR");
      Map<String, String> aligned = row("align_schedule", "EXPORT");
      work(clock.instant(), spaced.get("change"), aligned.get("change"));
      clock.moveTo(START.plus(Duration.ofDays(2 * DAYS)));

      assertSaves("Moving alone", alone(moved), "BI", "BI_XSMALL");
      assertSaves(
          "Three rows together", saved(plain) + saved(first) + saved(second), "APP", "APP_XSMALL");
      assertSaves("Spacing", saved(spaced), "PING");
      assertSaves("Lining up", saved(aligned), "JOBS");
      assertSaves("Merging", saved(merged), "SALES", "FINANCE");
      assertThat(alone(moved)).isGreaterThan(2 * saved(moved));
      assertQueueing(merged);
    }
  }

  private void createWarehouses() {
    Stream.of("BI", "APP", "JOBS", "SALES", "FINANCE")
        .forEach(name -> sandbox.createWarehouse(name, WarehouseSize.MEDIUM));
    sandbox.createWarehouse("PING", WarehouseSize.XSMALL);
    Stream.of("BI", "APP")
        .forEach(name -> sandbox.admin("ALTER WAREHOUSE " + name + " SET AUTO_SUSPEND = 600"));
    Stream.of("JOBS", "SALES", "FINANCE", "PING")
        .forEach(name -> sandbox.admin("ALTER WAREHOUSE " + name + " SET AUTO_SUSPEND = 60"));
    Map.of(
            "CATALOG_SYNC",
            "BI",
            "ANA",
            "BI",
            "PROBE_A",
            "APP",
            "PROBE_B",
            "APP",
            "MONITOR",
            "PING",
            "LOADER",
            "JOBS",
            "EXPORT",
            "JOBS",
            "SELLER",
            "SALES",
            "CLERK",
            "FINANCE")
        .forEach(
            (user, warehouse) ->
                sandbox.admin("CREATE USER %s DEFAULT_WAREHOUSE = %s".formatted(user, warehouse)));
  }

  private void work(Instant from, String monitorCron, String exportCron) {
    Random people = new Random(2);
    for (int minute = 0; minute < MINUTES; minute++) {
      Instant at = from.plus(Duration.ofMinutes(minute));
      runIf(minute % 4 == 0, "CATALOG_SYNC", at, 60);
      runIf(minute % 1440 == 540, "ANA", at, 3_600_000);
      runIf(minute % 5 == 0, "PROBE_A", at, 100);
      runIf(minute % 6 == 2, "PROBE_B", at, 100);
      runIf(fires(monitorCron, minute), "MONITOR", at, 200);
      runIf(minute % 60 == 10, "LOADER", at, 45_000);
      runIf(fires(exportCron, minute), "EXPORT", at, 20_000);
      boolean bothLook = people.nextInt(12) == 0;
      int tiles = people.nextInt(40) == 0 ? 5 : 2;
      for (int tile = 0; tile < tiles; tile++) {
        runIf(bothLook, "SELLER", at, 10_000);
        runIf(bothLook, "CLERK", at, 15_000);
      }
    }
  }

  private static boolean fires(String cron, int minute) {
    assertThat(cron).endsWith(" * * * *");
    String field = cron.substring(0, cron.indexOf(' '));
    return field.startsWith("*/")
        ? minute % Integer.parseInt(field.substring(2)) == 0
        : minute % 60 == Integer.parseInt(field);
  }

  /** On the user's default warehouse, a little after the minute as a scheduler would. */
  private void runIf(boolean due, String user, Instant at, long millis) {
    if (due) {
      String warehouse =
          sandbox.read(
              it -> it.access().user(user).orElseThrow().properties().get("DEFAULT_WAREHOUSE"));
      Instant start = at.plusMillis(user.matches("SELLER|CLERK") ? 0 : random.nextInt(30_000));
      sandbox.submit(start, SubmittedStatement.on(warehouse, Duration.ofMillis(millis)).by(user));
    }
  }

  private Map<String, String> row(String kind, String subject) {
    List<Map<String, String>> rows =
        advice.stream()
            .filter(row -> row.get("kind").equals(kind) && row.get("subject").equals(subject))
            .toList();
    assertThat(rows).as("%s for %s in %s", kind, subject, advice).hasSize(1);
    return rows.get(0);
  }

  private Map<String, String> apply(String kind, String subject) {
    Map<String, String> row = row(kind, subject);
    Stream.of(row.get("setup_sql"), row.get("change"))
        .filter(sql -> sql != null && !sql.isEmpty())
        .forEach(sandbox::admin);
    return row;
  }

  private static double saved(Map<String, String> row) {
    return Double.parseDouble(row.get("monthly_credits_saved"));
  }

  private static double alone(Map<String, String> row) {
    return Double.parseDouble(row.get("monthly_credits_saved_alone"));
  }

  private void assertSaves(String change, double predicted, String... warehouses) {
    double measured = 0;
    for (String name : warehouses) {
      double earlier = before.getOrDefault(name, 0.0);
      measured += (earlier - (sandbox.creditsBurned(name).doubleValue() - earlier)) * 30 / DAYS;
    }
    System.out.printf(
        "%s: predicted %.1f credits a month, saved %.1f%n", change, predicted, measured);
    assertThat(measured).as(change).isCloseTo(predicted, withinPercentage(10));
  }

  private void assertQueueing(Map<String, String> merged) {
    clock.moveTo(clock.instant().plus(Duration.ofHours(1)));
    Matcher predicted =
        Pattern.compile("adds (\\d+) s of queueing a day").matcher(merged.get("evidence"));
    assertThat(predicted.find()).as(merged.get("evidence")).isTrue();
    Object waitMs =
        sandbox
            .admin(
                "SELECT SUM(QUEUED_OVERLOAD_TIME) FROM SNOWFLAKE.ACCOUNT_USAGE.QUERY_HISTORY WHERE WAREHOUSE_NAME = 'FINANCE'")
            .rows()
            .get(0)
            .get(0);
    double measured = Double.parseDouble(waitMs.toString()) / 1000 / DAYS;
    System.out.printf(
        "Queueing: predicted %s s a day, measured %.0f%n", predicted.group(1), measured);
    assertThat(measured).isCloseTo(Double.parseDouble(predicted.group(1)), withinPercentage(20));
  }
}
