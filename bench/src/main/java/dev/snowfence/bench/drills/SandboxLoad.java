package dev.snowfence.bench.drills;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.snowfence.credits.Credits;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.account.SimulatedAccount;
import dev.snowfence.sandbox.protocol.StatementRequests.Received;
import dev.snowfence.sandbox.views.SimulatedView;
import dev.snowfence.sandbox.warehouse.SubmittedStatement;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * A sandbox account on the real clock. It has a history and a steady stream of queries, and on
 * request a wave of runaways, each on a warehouse of its own.
 */
final class SandboxLoad {
  static final int DAYS = 9;

  private static final ImmutableList<String> STEADY =
      ImmutableList.of("LOADING", "MARTS", "SCORING", "STAGING", "FINANCE", "EVENTS");
  private static final Duration GAP_IN_HISTORY = Duration.ofSeconds(45);
  private static final Duration GAP_NOW = Duration.ofMillis(50);
  private static final int MODELS = 30;
  private static final int RUNAWAYS_A_WAVE = 4;

  /** A runaway has proof for a command when it is first seen. */
  private static final Duration HEAD_START = Duration.ofMinutes(10);

  /** It ends before its command expires, after which a second command would be right. */
  private static final Duration RUNAWAY = HEAD_START.plusMinutes(25);

  private volatile Duration ahead = Duration.ZERO;
  private final Sandbox sandbox = Sandbox.start(() -> Instant.now().plus(ahead));
  private final Random random;
  private final List<String> armed;
  private final Map<String, String> queryIds = new ConcurrentHashMap<>();
  private int launched;
  private volatile Instant stoppedAt = Instant.MAX;

  SandboxLoad(long seed, int waves) {
    random = new Random(seed);
    armed = IntStream.rangeClosed(1, waves * RUNAWAYS_A_WAVE).mapToObj(n -> "ADHOC_" + n).toList();
    STEADY.forEach(name -> sandbox.createWarehouse(name, WarehouseSize.XSMALL));
    armed.forEach(name -> sandbox.createWarehouse(name, WarehouseSize.X4LARGE));
    // The actuator leaves a finished query alone, which would hide a repeated action.
    sandbox.arrange(SimulatedAccount::ignoreCancels);
    sandbox.createReader();
    sandbox.createActuator();
    Instant now = Instant.now();
    Instant first = now.minus(Duration.ofDays(DAYS - 1));
    sandbox.arrange(account -> account.timeline().at(first, () -> work(account, now)));
  }

  private void work(SimulatedAccount account, Instant endOfHistory) {
    Instant now = account.timeline().now();
    if (now.isBefore(stoppedAt)) {
      int model = random.nextInt(MODELS);
      String tag =
          "{\"dbt_model\": \"model_%d\", \"dag_id\": \"shop_%d\", \"dag_run\": \"%s\"}"
              .formatted(model, model % 4, now.truncatedTo(ChronoUnit.HOURS));
      Duration time = Duration.ofMillis(random.nextInt(200, 2_000));
      account.submit(
          SubmittedStatement.on(STEADY.get(model % STEADY.size()), time).by("DBT").tagged(tag));
      Duration gap = now.isBefore(endOfHistory) ? GAP_IN_HISTORY : GAP_NOW;
      account.timeline().after(gap, () -> work(account, endOfHistory));
    }
  }

  void launchWave() {
    Instant now = Instant.now();
    for (String name : armed.subList(launched, launched + RUNAWAYS_A_WAVE)) {
      Instant start = now.minus(HEAD_START);
      SubmittedStatement runaway = SubmittedStatement.on(name, RUNAWAY).by("ANALYST_" + name);
      sandbox.arrange(
          account ->
              account.timeline().at(start, () -> queryIds.put(name, account.submit(runaway).id())));
    }
    launched += RUNAWAYS_A_WAVE;
  }

  /** How many cancels the account has received. */
  int cancels() {
    return received("SYSTEM$CANCEL_QUERY").size();
  }

  /** How many of them named this warehouse's runaway. */
  int cancels(String warehouse) {
    return received("SYSTEM$CANCEL_QUERY('" + queryIds.get(warehouse) + "'").size();
  }

  /** Starts no more queries, and moves the account's clock on until the views show them all. */
  void finish() {
    stoppedAt = Instant.now();
    ahead = Duration.ofHours(12);
  }

  /** After {@link #finish}, no query of this load ends later. */
  Instant end() {
    return stoppedAt.plus(RUNAWAY);
  }

  Sandbox sandbox() {
    return sandbox;
  }

  List<String> armed() {
    return armed;
  }

  /** The warehouses on which a runaway has been launched. */
  List<String> runaways() {
    return armed.subList(0, launched);
  }

  /** All but the one that Snowfence itself uses, whose work depends on the kills. */
  List<String> warehouses() {
    return ImmutableList.<String>builder().addAll(STEADY).addAll(armed).build();
  }

  /** The statements with this text in them that the account has received, oldest first. */
  List<Received> received(String text) {
    return sandbox.statements().stream().filter(each -> each.sql().contains(text)).toList();
  }

  /** Nanocredits of the account's own attribution, summed by one of its columns. */
  Map<String, Long> attributedBy(String column) {
    String sql =
        """
        SELECT %s, CREDITS_ATTRIBUTED_COMPUTE
        FROM SNOWFLAKE.ACCOUNT_USAGE.QUERY_ATTRIBUTION_HISTORY WHERE WAREHOUSE_NAME <> '%s'"""
            .formatted(column, Sandbox.POLLING_WAREHOUSE);
    Map<String, Long> credits = new HashMap<>();
    for (var row : sandbox.admin(sql).rows()) {
      credits.merge(
          String.valueOf(row.get(0)),
          Credits.toNano(new BigDecimal(requireNonNull(row.get(1)).toString())),
          Long::sum);
    }
    return credits;
  }

  Path export(Path folder) throws IOException {
    Files.createDirectories(folder);
    for (SimulatedView view :
        List.of(
            SimulatedView.QUERY_HISTORY,
            SimulatedView.QUERY_ATTRIBUTION_HISTORY,
            SimulatedView.WAREHOUSE_METERING_HISTORY)) {
      sandbox.writeCsv(view, folder.resolve(view + ".csv"));
    }
    return folder;
  }
}
