package dev.snowfence.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.snowfence.cli.demo.SimulatedClock;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.account.SimulatedAccount;
import dev.snowfence.sandbox.account.SimulatedDynamicTable;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import dev.snowfence.service.broker.SharedBroker;
import dev.snowfence.service.config.Configuration;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The same account with and without some changes. The ledger sees only the first. */
@ExtendWith(SharedBroker.class)
@Timeout(180)
@Tag("slow")
class SavingsTest {
  private static final Instant START = Instant.parse("2026-03-02T00:00:00Z");
  private static final Instant CHANGED = day(8).plus(Duration.ofHours(20));
  private static final int FIRST = 9;
  private static final int END = 17;

  /** Each row that is expected, with the warehouses whose meters it concerns. */
  private static final Map<String, List<String>> ROWS =
      Map.of(
          "auto_suspend BI", List.of("BI"),
          "resized BUILD", List.of("BUILD"),
          "merged SPARE", List.of("SPARE", "MAIN"),
          "moved poller", List.of("BIG", "TINY"),
          "pruned orders", List.of("SCAN"),
          "target_lag DB.S.SALES", List.of("FRESH"),
          "spaced health", List.of("APP"),
          "rescheduled second", List.of("CRON"),
          "retired unread", List.of("OLD"));

  private final SimulatedClock clock = new SimulatedClock(START);

  @Test
  void eachChangeIsNoticedAndMeasuredWhileTheLoadChanges(KafkaCluster cluster, @TempDir Path folder)
      throws Exception {
    try (Sandbox changed = Sandbox.start(clock);
        Sandbox unchanged = Sandbox.start(clock)) {
      changed.arrange(account -> new Load(account, CHANGED).add());
      unchanged.arrange(account -> new Load(account, day(2 * END)).add());
      Terminal terminal =
          Terminal.on(
              cluster,
              folder.resolve("a"),
              "polling: {live: false, backfill_days: 18}\n"
                  + PollingTest.account(changed, changed.createReader(), folder));
      clock.moveTo(day(FIRST));
      Map<String, Double> atFirst = differences(changed, unchanged);
      clock.moveTo(day(END));
      Map<String, Double> atEnd = differences(changed, unchanged);
      PollingTest.poll(
          Configuration.read(folder.resolve("a/snowfence.yaml")), clock, 1, Duration.ofHours(8));

      Map<String, Map<String, String>> rows = new TreeMap<>();
      for (Map<String, String> row : terminal.report("savings --from 2026-03-11 --to 2026-03-18")) {
        assertThat(rows.put(row.get("kind") + " " + row.get("subject"), row)).isNull();
      }
      rows.forEach(
          (name, row) ->
              System.out.printf(
                  "%s: %s, truly %.2f. %s%n",
                  name,
                  row.get("saved_credits"),
                  atEnd.getOrDefault(name, 0.0) - atFirst.getOrDefault(name, 0.0),
                  row.get("basis")));
      assertThat(rows).containsOnlyKeys(ROWS.keySet());
      rows.forEach(
          (name, row) ->
              assertThat(Double.valueOf(row.get("saved_credits")))
                  .as(name)
                  .isCloseTo(atEnd.get(name) - atFirst.get(name), withinPercentage(5)));
      assertThat(rows.get("resized BUILD").get("basis")).endsWith("The change made things worse.");
    }
  }

  private static Map<String, Double> differences(Sandbox changed, Sandbox unchanged) {
    Map<String, Double> saved = new TreeMap<>();
    ROWS.forEach(
        (row, warehouses) ->
            warehouses.forEach(
                name ->
                    saved.merge(
                        row,
                        unchanged
                            .creditsBurned(name)
                            .subtract(changed.creditsBurned(name))
                            .doubleValue(),
                        Double::sum)));
    return saved;
  }

  private static Instant day(int day) {
    return START.plus(Duration.ofDays(day));
  }

  private record Load(SimulatedAccount account, Instant change) {
    void add() {
      for (String name :
          List.of(
              "BI", "BUILD", "SPARE", "MAIN", "BIG", "SCAN", "FRESH", "APP", "CRON", "OLD",
              "QUIET")) {
        account.createWarehouse(name, WarehouseSize.MEDIUM).set(Map.of("AUTO_SUSPEND", "600"));
      }
      account.createWarehouse("TINY", WarehouseSize.XSMALL);
      addPeople("BI", 30, 60);
      addPeople("QUIET", 60, 10);
      alter("BI", "AUTO_SUSPEND", "60");
      every(24 * 60, 120, () -> job("BUILD", changed() ? 2880 : 3600, "build"));
      alter("BUILD", "WAREHOUSE_SIZE", "LARGE");
      every(60, 5, () -> job("MAIN", 300, "main"));
      every(60, 8, () -> job(changed() ? "MAIN" : "SPARE", 120, "spare"));
      every(30, 1, () -> job(changed() ? "TINY" : "BIG", 2, "poller"));
      every(6 * 60, 40, () -> job("BIG", 900, "heavy"));
      every(
          24 * 60,
          180,
          () ->
              job("SCAN", changed() ? 600 : 3600, "orders").scanning(changed() ? 40 : 4000, 4000));
      every(15, 0, () -> !changed() || minute() == 0 ? job("APP", 1, "health") : null);
      addPeople("APP", 10, 30);
      every(60, 0, () -> job("CRON", 180, "first"));
      every(60, 30, () -> changed() ? null : job("CRON", 120, "second"));
      every(60, 3, () -> changed() ? job("CRON", 120, "second") : null);
      every(24 * 60, 240, () -> changed() ? null : job("OLD", 1800, "unread"));
      SimulatedDynamicTable table =
          account
              .dynamicTables()
              .create(
                  "DB.S.SALES",
                  Duration.ofMinutes(10),
                  () -> SubmittedStatement.on("FRESH", Duration.ofSeconds(20)),
                  START);
      account.timeline().at(change, () -> table.setLag(Duration.ofHours(1)));
    }

    /** Their number of queries a day changes in both accounts. */
    private void addPeople(String warehouse, int before, int after) {
      Random random = new Random(1);
      for (int day = 0; day <= END; day++) {
        for (int i = 0; i < (day < FIRST ? before : after); i++) {
          SubmittedStatement query =
              SubmittedStatement.on(warehouse, Duration.ofSeconds(1 + random.nextInt(60)))
                  .by("ANA_" + warehouse + i % 4);
          account
              .timeline()
              .at(
                  day(day).plusSeconds(8 * 3600 + random.nextInt(10 * 3600)),
                  () -> account.submit(query));
        }
      }
    }

    private void alter(String warehouse, String property, String value) {
      account
          .timeline()
          .at(change, () -> account.warehouse(warehouse).set(Map.of(property, value)));
    }

    private void every(int minutes, int offset, Supplier<SubmittedStatement> job) {
      account
          .timeline()
          .every(
              Duration.ofMinutes(minutes),
              START.plus(Duration.ofMinutes(offset)),
              () -> Optional.ofNullable(job.get()).ifPresent(account::submit));
    }

    private static SubmittedStatement job(String warehouse, int seconds, String tag) {
      return SubmittedStatement.on(warehouse, Duration.ofSeconds(seconds)).tagged(tag);
    }

    private boolean changed() {
      return !account.timeline().now().isBefore(change);
    }

    private int minute() {
      return account.timeline().now().atOffset(ZoneOffset.UTC).getMinute();
    }
  }
}
