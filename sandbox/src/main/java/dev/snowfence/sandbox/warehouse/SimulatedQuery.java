package dev.snowfence.sandbox.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import dev.snowfence.sandbox.access.SqlError;
import dev.snowfence.sandbox.views.SimulatedRow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One submission of a job, from queueing to its end. */
public final class SimulatedQuery {
  /** Cloud services: a little for any statement, more for one that is planned for a warehouse. */
  private static final long METADATA_NANOCREDITS = 5_000;

  private static final long PLANNING_NANOCREDITS = 80_000;
  private static final int TEXT_LIMIT = 100_000;

  private static final Map<String, Integer> ZERO_COUNTERS =
      Maps.toMap(
          List.of(
              "COMPILATION_TIME",
              "QUEUED_PROVISIONING_TIME",
              "QUEUED_REPAIR_TIME",
              "TRANSACTION_BLOCKED_TIME",
              "BYTES_SCANNED",
              "PARTITIONS_SCANNED",
              "PARTITIONS_TOTAL",
              "BYTES_SPILLED_TO_LOCAL_STORAGE",
              "BYTES_SPILLED_TO_REMOTE_STORAGE"),
          column -> 0);

  /** Where and from when a query executes. */
  public record Execution(Instant since, String size, int cluster) {}

  private final String id;
  private final SubmittedStatement job;
  private final Instant start;
  private final @Nullable SimulatedWarehouse warehouse;
  private final List<Consumer<SimulatedQuery>> listeners = new ArrayList<>();
  private @Nullable Execution execution;
  private @Nullable Instant end;
  private @Nullable SqlError error;
  private long nanocredits;

  public SimulatedQuery(
      String id, SubmittedStatement job, Instant start, @Nullable SimulatedWarehouse warehouse) {
    this.id = id;
    this.job = job;
    this.start = start;
    this.warehouse = warehouse;
  }

  public String id() {
    return id;
  }

  public SubmittedStatement job() {
    return job;
  }

  public Instant start() {
    return start;
  }

  public Optional<Instant> end() {
    return Optional.ofNullable(end);
  }

  public Optional<SqlError> error() {
    return Optional.ofNullable(error);
  }

  public void whenEnded(Consumer<SimulatedQuery> listener) {
    if (end == null) {
      listeners.add(listener);
    } else {
      listener.accept(this);
    }
  }

  public Optional<Execution> execution() {
    return Optional.ofNullable(execution);
  }

  void execute(Execution where) {
    execution = where;
  }

  void accrue(long share) {
    nanocredits += share;
  }

  public long cloudServices() {
    return execution == null ? METADATA_NANOCREDITS : PLANNING_NANOCREDITS;
  }

  public void finish(Instant at, @Nullable SqlError outcome) {
    end = at;
    error = outcome;
    listeners.forEach(listener -> listener.accept(this));
    listeners.clear();
  }

  public Duration executionTime() {
    return execution == null || end == null
        ? Duration.ZERO
        : Duration.between(execution.since(), end);
  }

  /** Its columns in QUERY_HISTORY and QUERY_ATTRIBUTION_HISTORY. */
  public SimulatedRow row() {
    String text = String.valueOf(job.columns().get("QUERY_TEXT"));
    long elapsed = Duration.between(start, end().orElse(start)).toMillis();
    return new SimulatedRow()
        .set("QUERY_ID", id)
        .set("SESSION_ID", Hashing.murmur3_128().hashString(id, UTF_8).asLong() >>> 12)
        .set("WAREHOUSE_ID", warehouse == null ? null : warehouse.id())
        .set("WAREHOUSE_NAME", warehouse == null ? null : warehouse.name())
        .set("WAREHOUSE_TYPE", warehouse == null ? null : warehouse.type().name())
        .set("WAREHOUSE_SIZE", execution == null ? null : execution.size())
        .set("CLUSTER_NUMBER", execution == null ? null : execution.cluster())
        .set("QUERY_LOAD_PERCENT", execution == null ? null : 100)
        .set("EXECUTION_STATUS", error == null ? "SUCCESS" : "FAIL")
        .set("ERROR_CODE", error == null ? null : error.code())
        .set("ERROR_MESSAGE", error == null ? null : error.getMessage())
        .set("START_TIME", start)
        .set("END_TIME", end)
        .set("TOTAL_ELAPSED_TIME", elapsed)
        .set("EXECUTION_TIME", executionTime().toMillis())
        .set("QUEUED_OVERLOAD_TIME", elapsed - executionTime().toMillis())
        .setAll(ZERO_COUNTERS)
        .set("IS_CLIENT_GENERATED_STATEMENT", false)
        .set("QUERY_HASH", hash(text))
        .set("QUERY_PARAMETERIZED_HASH", hash(text.replaceAll("'[^']*'|\\b\\d+\\b", "?")))
        .set("CREDITS_USED_CLOUD_SERVICES", CreditAccrual.credits(cloudServices()))
        .set("CREDITS_ATTRIBUTED_COMPUTE", CreditAccrual.credits(nanocredits))
        .setAll(job.columns())
        .set("QUERY_TEXT", text.substring(0, Math.min(text.length(), TEXT_LIMIT)));
  }

  private static String hash(String text) {
    return Hashing.murmur3_128().hashString(text, UTF_8).toString();
  }
}
