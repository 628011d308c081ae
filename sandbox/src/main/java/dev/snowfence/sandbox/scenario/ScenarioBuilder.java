package dev.snowfence.sandbox.scenario;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.snowfence.sandbox.account.SimulatedAccount;
import dev.snowfence.sandbox.warehouse.SimulatedWarehouse;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/**
 * What scenarios are built from: warehouses, and work that has recurred for weeks.
 *
 * @param hurried someone is watching on the real clock, so schedules are moved to bring the trouble
 *     forward
 */
record ScenarioBuilder(SimulatedAccount account, Instant now, Duration history, boolean hurried) {
  static final Duration HOUR = Duration.ofHours(1);
  static final Duration DAY = Duration.ofDays(1);
  private static final double NOISE = 0.04;

  ScenarioBuilder(SimulatedAccount account, Duration history, boolean hurried) {
    this(account, account.timeline().now(), history, hurried);
  }

  Instant historyStart() {
    return now.minus(history).truncatedTo(ChronoUnit.DAYS);
  }

  /** Leaves a watcher time to start before anything goes wrong. */
  Instant soon() {
    return now.truncatedTo(ChronoUnit.MINUTES).plus(Duration.ofMinutes(hurried ? 3 : 10));
  }

  /** The usual offset from midnight or, in a hurry, one that starts a run at the wanted time. */
  Duration offset(Duration period, Duration usual, Instant wanted) {
    return hurried ? Duration.ofMillis(wanted.toEpochMilli() % period.toMillis()) : usual;
  }

  /** The first of a schedule's times that is not before {@link #soon}. */
  Instant next(Duration period, Duration offset) {
    Instant first = historyStart().plus(offset);
    return first.plus(
        period.multipliedBy(Duration.between(first, soon()).minusMillis(1).dividedBy(period) + 1));
  }

  @CanIgnoreReturnValue
  SimulatedWarehouse warehouse(String name, WarehouseSize size) {
    return account.createWarehouse(name, size);
  }

  void at(Instant time, Runnable event) {
    account.timeline().at(time, event);
  }

  /** The job, a few percent longer or shorter each time. */
  Supplier<SubmittedStatement> noisy(SubmittedStatement job) {
    Random noise = account.noise(job.warehouse() + job.user() + job.columns().get("QUERY_TEXT"));
    return () -> vary(job, noise);
  }

  static SubmittedStatement vary(SubmittedStatement job, Random noise) {
    return job.lasting(
        Duration.ofMillis(
            Math.round(job.duration().toMillis() * noise.nextDouble(1 - NOISE, 1 + NOISE))));
  }

  /** The offset is from midnight UTC. */
  void every(Duration period, Duration offset, SubmittedStatement job) {
    Supplier<SubmittedStatement> jobs = noisy(job);
    account.timeline().every(period, historyStart().plus(offset), () -> account.submit(jobs.get()));
  }

  /** Three analysts on one warehouse, each with a query an hour at no fixed minute. */
  void addAnalysts(String warehouse, Duration queryTime) {
    for (String analyst : List.of("ANALYST_FINANCE", "ANALYST_GROWTH", "ANALYST_SUPPLY")) {
      Supplier<SubmittedStatement> jobs =
          noisy(
              SubmittedStatement.on(warehouse, queryTime)
                  .by(analyst)
                  .as("ANALYST")
                  .text(
                      "select region, sum(total) from analytics.dbt_tpch.orders_enriched group by 1")
                  .scanning(40, 4000));
      Random minute = account.noise(analyst);
      account
          .timeline()
          .every(
              HOUR,
              historyStart(),
              () ->
                  account
                      .timeline()
                      .after(
                          Duration.ofSeconds(minute.nextInt(3600)),
                          () -> account.submit(jobs.get())));
    }
  }

  /** About three credits a day that have nothing to do with any story. */
  void addBackgroundWork() {
    warehouse("LOADING_XS", WarehouseSize.XSMALL);
    every(
        HOUR,
        Duration.ofMinutes(7),
        SubmittedStatement.on("LOADING_XS", Duration.ofMinutes(3))
            .by("LOADER")
            .as("LOADER")
            .tagged("ingest_orders")
            .text("copy into raw.tpch.orders from @raw.tpch.landing")
            .with("QUERY_TYPE", "COPY"));
    warehouse("FINANCE_S", WarehouseSize.SMALL);
    every(
        Duration.ofHours(6),
        Duration.ofMinutes(20),
        SubmittedStatement.on("FINANCE_S", Duration.ofMinutes(9))
            .by("FINANCE_APP")
            .as("REPORTER")
            .tagged("ledger_export")
            .text("select * from analytics.finance.ledger")
            .scanning(150, 900));
  }
}
