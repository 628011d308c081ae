package dev.snowfence.cli.actions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.snowfence.core.UsageEngine;
import dev.snowfence.core.store.InMemoryStateTables;
import dev.snowfence.core.store.Publisher;
import dev.snowfence.core.suspension.SuspendCommands;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Labels;
import dev.snowfence.events.Origin;
import dev.snowfence.events.Outcome;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.PollSettled;
import dev.snowfence.events.QueryCost;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.RunNotes;
import dev.snowfence.events.Settings;
import dev.snowfence.events.Source;
import dev.snowfence.events.SourceRead;
import dev.snowfence.events.SuspendCommand;
import dev.snowfence.events.SuspensionRecord;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.WarehouseRow;
import dev.snowfence.events.WarehouseState;
import dev.snowfence.events.Writer;
import dev.snowfence.reporting.DatabaseFixture;
import dev.snowfence.reporting.reports.ReportName;
import dev.snowfence.reporting.reports.request.ReportRequest;
import dev.snowfence.sandbox.account.SimulatedAccount;
import dev.snowfence.sandbox.warehouse.SimulatedQuery;
import dev.snowfence.sandbox.warehouse.SimulatedWarehouse;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The same seeded week with and without early suspension. The sandbox's account, the engines and
 * the report are real. A loop stands in for the poller and the actuator.
 */
@Tag("slow")
class EarlySuspensionWeekTest {
  private static final Instant START = Instant.parse("2026-06-08T00:00:00Z");
  private static final Duration HISTORY = Duration.ofDays(2);

  @TempDir Path folder;

  /** Bursts of queries, with ranges in seconds. */
  enum Load {
    /** A job about every ten minutes. */
    JOBS(1, 0, 0, 20, 90, 480, 720, 24),
    /** People who ask, think and go away, in office hours. */
    AD_HOC(6, 2, 40, 1, 20, 120, 2400, 10),
    /** One-second queries, which SHOW WAREHOUSES mostly misses. */
    DASHBOARDS(12, 3, 25, 1, 2, 300, 3000, 10),
    /** Never idle for a minute. */
    STEADY(1, 0, 0, 30, 120, 20, 55, 24);

    final int burst;
    final int leastPause;
    final int mostPause;
    final int leastRun;
    final int mostRun;
    final int leastGap;
    final int mostGap;
    final int hoursADay;

    Load(
        int burst,
        int leastPause,
        int mostPause,
        int leastRun,
        int mostRun,
        int leastGap,
        int mostGap,
        int hoursADay) {
      this.burst = burst;
      this.leastPause = leastPause;
      this.mostPause = mostPause;
      this.leastRun = leastRun;
      this.mostRun = mostRun;
      this.leastGap = leastGap;
      this.mostGap = mostGap;
      this.hoursADay = hoursADay;
    }
  }

  @ParameterizedTest
  @CsvSource({"JOBS, 600", "JOBS, 60", "DASHBOARDS, 300"})
  void theReportIsWithinFivePercentOfTheMeter(Load load, int autoSuspend) {
    Week without = new Week(load, autoSuspend, 0).run(false, false);
    Week with = new Week(load, autoSuspend, 0).run(true, true);

    List<String> row = with.report();
    System.out.printf(
        "%s at %d s: %.2f without, %.2f with: %s%n",
        load, autoSuspend, without.credits, with.credits, row);
    assertThat(with.credits).isLessThan(without.credits);
    assertThat(Double.valueOf(row.get(0)))
        .isCloseTo(without.credits - with.credits, withinPercentage(5));
  }

  @Test
  void aSteadyLoadIsLeftAlone() {
    Week with = new Week(Load.STEADY, 600, 0).run(true, true);

    System.out.printf("STEADY at 600 s: %.2f%n", with.credits);
    assertThat(with.records).isEmpty();
    assertThat(with.credits).isEqualTo(new Week(Load.STEADY, 600, 0).run(false, false).credits);
  }

  @Test
  void aDryRunChangesNothingAndPredictsWhatArmingSaves() {
    double without = new Week(Load.AD_HOC, 600, 0).run(false, false).credits;
    double atSixty = new Week(Load.AD_HOC, 60, 0).run(false, false).credits;
    Week armed = new Week(Load.AD_HOC, 600, 0).run(true, true);
    Week dry = new Week(Load.AD_HOC, 600, 0).run(true, false);

    List<String> row = dry.report();
    System.out.printf("Dry run, %.2f at 60 s: %s%n", atSixty, row);
    List<String> done = armed.report();
    System.out.printf(
        "AD_HOC at 600 s: %.2f without, %.2f with: %s%n", without, armed.credits, done);
    assertThat(Double.valueOf(done.get(0))).isCloseTo(without - armed.credits, withinPercentage(5));
    assertThat(dry.credits).isEqualTo(without);
    assertThat(row.get(0)).isEmpty();
    assertThat(figure(row, "would have saved"))
        .isCloseTo(without - armed.credits, withinPercentage(5));
    assertThat(figure(done, "= 60 is")).isCloseTo(atSixty - armed.credits, withinPercentage(10));
  }

  @Test
  void theAdvicePredictsTheSavingOverThePresentSettingAndOverSixtySeconds() {
    Week watched = new Week(Load.JOBS, 600, 0).run(true, false);
    double overPresent = watched.credits - new Week(Load.JOBS, 600, 0).run(true, true).credits;
    double overSixty =
        new Week(Load.JOBS, 60, 0).run(false, false).credits
            - new Week(Load.JOBS, 60, 0).run(true, true).credits;

    List<Double> predicted = watched.advice();
    List<Double> measured = List.of(overPresent * 30 / 7, overSixty * 30 / 7);
    System.out.printf("Advice predicted %s credits a month, and saved %s%n", predicted, measured);
    assertThat(predicted.get(0)).isCloseTo(measured.get(0), withinPercentage(10));
    assertThat(predicted.get(1)).isCloseTo(measured.get(1), withinPercentage(10));
  }

  @Test
  void itStopsOnceAColdCacheIsSeenToEatTheGain() {
    Week week = new Week(Load.JOBS, 900, 600);
    week.length = Duration.ofDays(1);

    assertThat(week.run(true, true).records.values())
        .isNotEmpty()
        .allMatch(record -> record.getAt().isBefore(START.plus(Duration.ofHours(4))));
  }

  private static double figure(List<String> row, String after) {
    Matcher figure = Pattern.compile(after + " ([\\d.]+) credits").matcher(row.get(1));
    assertThat(figure.find()).as(row.get(1)).isTrue();
    return Double.parseDouble(figure.group(1));
  }

  private final class Week implements Publisher {
    final Map<String, SuspensionRecord> records = new LinkedHashMap<>();
    double credits;
    Duration length = Duration.ofDays(7);

    private Instant now = START.minus(HISTORY);
    private final SimulatedAccount account = new SimulatedAccount(() -> now, 1);
    private final SimulatedWarehouse warehouse =
        account.createWarehouse("WH", WarehouseSize.XSMALL);
    private final UsageEngine engine =
        new UsageEngine(new InMemoryStateTables(), this, change -> {});
    private final Random random = new Random(7);
    private final List<SimulatedQuery> unread = new ArrayList<>();
    private final Map<String, QueryCost> costs = new HashMap<>();
    private final List<SuspendCommand> commands = new ArrayList<>();
    private final Load load;
    private final long autoSuspend;
    private final int coldSeconds;
    private WarehouseRow shown;
    private PollSettled lastRead;

    /** The first query after a resume takes {@code coldSeconds} longer. */
    Week(Load load, int autoSuspend, int coldSeconds) {
      this.load = load;
      this.autoSuspend = autoSuspend;
      this.coldSeconds = coldSeconds;
      warehouse.set(Map.of("AUTO_SUSPEND", Integer.toString(autoSuspend)));
      account.timeline().at(now, () -> submit(1));
    }

    private Duration between(int least, int most) {
      return Duration.ofMillis(random.nextLong(least * 1000L, most * 1000L + 1));
    }

    private void submit(int left) {
      Instant at = account.timeline().now();
      if (!at.isBefore(START.plus(length))) {
        return;
      }
      if (at.getEpochSecond() / 3600 % 24 >= load.hoursADay) {
        account.timeline().after(between(600, 1200), () -> submit(left));
        return;
      }
      Duration run =
          between(load.leastRun, load.mostRun)
              .plusSeconds(warehouse.status().started() ? 0 : coldSeconds);
      account
          .submit(SubmittedStatement.on("WH", run))
          .whenEnded(
              query -> {
                assertThat(query.error()).isEmpty();
                assertThat(query.executionTime())
                    .isEqualTo(Duration.between(at, query.end().orElseThrow()));
                unread.add(query);
                int next = left > 1 ? left - 1 : 1 + random.nextInt(load.burst);
                account
                    .timeline()
                    .after(
                        left > 1
                            ? between(load.leastPause, load.mostPause)
                            : between(load.leastGap, load.mostGap),
                        () -> submit(next));
              });
    }

    Week run(boolean optedIn, boolean armed) {
      Settings settings = Settings.newBuilder().setSuspendIdle(List.of("WH")).build();
      moveTo(START);
      double before = warehouse.creditsBurned().doubleValue();
      Instant end = START.plus(length).plus(Duration.ofHours(3));
      // The poller's ticks keep no step with Snowflake's own checks.
      for (int tick = 0; optedIn && now.isBefore(end); tick++) {
        if (tick % 240 == 0) {
          readQueries(settings);
        }
        showWarehouses(settings);
        commands.forEach(command -> carryOut(command, armed));
        commands.clear();
        moveTo(now.plusMillis(15_010));
      }
      moveTo(end);
      credits = warehouse.creditsBurned().doubleValue() - before;
      return this;
    }

    private void moveTo(Instant time) {
      now = time;
      account.timeline().catchUp();
    }

    private void readQueries(Settings settings) {
      Origin origin = new Origin(Writer.POLLER, "views" + now, 0, now, false, false);
      Instant arrived = now.minus(Duration.ofMinutes(45));
      List<SimulatedQuery> due =
          unread.stream().filter(query -> query.end().orElseThrow().isBefore(arrived)).toList();
      unread.subList(0, due.size()).clear();
      for (SimulatedQuery query : due) {
        QueryRow row =
            QueryRow.newBuilder()
                .setQueryId(query.id())
                .setLabels(Labels.newBuilder().build())
                .setNotes(RunNotes.newBuilder().build())
                .setStatus(QueryStatus.SUCCEEDED)
                .setStartedAt(query.start())
                .setEndedAt(query.end().orElseThrow())
                .setExecutionMs(query.executionTime().toMillis())
                .setSize("X-Small")
                .setNanocreditsPerHour(Credits.ONE)
                .setQueryHash("pattern")
                .build();
        engine.accept(new UsageEvent("default", "WH", origin, row));
      }
      List<SourceRead> reads =
          List.of(new SourceRead(Source.QUERY_HISTORY, START.minus(HISTORY), arrived));
      engine.accept(new UsageEvent("default", "", origin, new PollEnd(reads, List.of(), settings)));
      lastRead = new PollSettled("default", 0, origin, reads, List.of(), 0);
    }

    private void showWarehouses(Settings settings) {
      SimulatedWarehouse.Status status = warehouse.status();
      WarehouseRow row =
          WarehouseRow.newBuilder()
              .setState(status.started() ? "STARTED" : "SUSPENDED")
              .setNanocreditsPerHour(Credits.ONE)
              .setStartedClusters(status.clusters())
              .setRunning(status.running())
              .setAutoSuspendSeconds(autoSuspend)
              .setResumedAt(status.resumedOn())
              .build();
      Origin origin = new Origin(Writer.POLLER, "live" + now, 0, now, true, false);
      if (!row.equals(shown)) {
        engine.accept(new UsageEvent("default", "WH", origin, row));
      }
      if (!row.equals(shown) || SuspendCommands.isIdleAndSuspendable(row)) {
        List<SourceRead> reads = List.of(new SourceRead(Source.SHOW_WAREHOUSES, START, now));
        engine.accept(
            new UsageEvent("default", "", origin, new PollEnd(reads, List.of(), settings)));
      }
      shown = row;
    }

    private void carryOut(SuspendCommand command, boolean armed) {
      assertThat(now).isAfterOrEqualTo(warehouse.status().resumedOn().plusSeconds(60));
      if (armed) {
        warehouse.suspend();
      }
      records.put(
          command.getId(),
          new SuspensionRecord(command, now, armed ? Outcome.DONE : Outcome.DRY_RUN, "", 1));
    }

    @Override
    public <V extends SpecificRecord> void publish(Topic<V> topic, String key, V value) {
      if (value instanceof SuspendCommand command) {
        commands.add(command);
      } else if (value instanceof QueryCost cost) {
        costs.put(key, cost);
      }
    }

    /** What early suspension would save in a month: alone, and after AUTO_SUSPEND = 60. */
    List<Double> advice() {
      DatabaseFixture data = new DatabaseFixture(folder.resolve("advice"));
      data.store(Topics.QUERY_COSTS, costs);
      data.store(
          Topics.WAREHOUSES,
          Map.of("WH", new WarehouseState("default", "WH", shown, now, null, null, List.of())));
      return DatabaseFixture.lines(
              data.report(ReportName.ADVICE, ReportRequest.EVERYTHING),
              "kind",
              "monthly_credits_saved_alone",
              "monthly_credits_saved")
          .stream()
          .filter(line -> line.startsWith("early_suspend|"))
          .flatMap(line -> Arrays.stream(line.split("\\|")).skip(1).map(Double::valueOf))
          .toList();
    }

    /** The saved_credits and basis of the one row of report savings. */
    List<String> report() {
      DatabaseFixture data = new DatabaseFixture(folder.resolve("report" + records.size()));
      data.store(Topics.QUERY_COSTS, costs);
      data.store(Topics.SUSPENSIONS, records);
      data.store(Topics.POLLS, Map.of("", lastRead));
      List<String> lines =
          DatabaseFixture.lines(
              data.report(ReportName.SAVINGS, ReportRequest.EVERYTHING),
              "kind",
              "saved_credits",
              "basis");
      assertThat(lines).singleElement().asString().startsWith("early_suspension|");
      return List.of(lines.get(0).split("\\|")).subList(1, 3);
    }
  }
}
