package dev.snowfence.bench;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.toCollection;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.writer.CsvWriter;
import dev.snowfence.credits.Credits;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** Writes made-up queries and services as the exports that an account would give for them. */
final class ExportWriter implements Closeable {
  static final String HISTORY = "query_history.csv";
  static final String ATTRIBUTION = "attribution.csv";

  private static final Duration HOUR = Duration.ofHours(1);
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS Z", Locale.ROOT)
          .withZone(ZoneOffset.ofHours(-8));

  /** What any correct run must end with. */
  record Totals(long queries, long rows, long nanocredits, long modelNanocredits) {
    void check(String stage, long queriesFound, long nanocreditsFound) {
      checkState(
          queriesFound == queries && nanocreditsFound == nanocredits,
          "%s has %s queries and %s nanocredits, but should have %s",
          stage,
          queriesFound,
          nanocreditsFound,
          this);
    }

    void checkModels(String stage, long found) {
      checkState(
          found == modelNanocredits,
          "%s gives the models %s nanocredits, not %s",
          stage,
          found,
          modelNanocredits);
    }
  }

  record Sender(String warehouse, String user, String tag, String comment) {}

  /** Seeded, and shared with whoever makes up the queries. */
  final Random random = new Random(1);

  private final CsvWriter history;
  private final CsvWriter attribution;
  private final CsvWriter meter;
  private final CsvWriter services;
  private final CsvWriter tasks;
  private final Map<String, Long> burned = new TreeMap<>();
  private long queries;
  private long rows;
  private long nanocredits;
  private long modelNanocredits;

  private ExportWriter(Path folder) throws IOException {
    history =
        open(
            folder.resolve(HISTORY),
            "QUERY_ID WAREHOUSE_NAME USER_NAME ROLE_NAME QUERY_TAG START_TIME END_TIME QUERY_TEXT QUERY_TYPE WAREHOUSE_SIZE CLUSTER_NUMBER EXECUTION_STATUS EXECUTION_TIME BYTES_SCANNED PARTITIONS_SCANNED PARTITIONS_TOTAL QUERY_PARAMETERIZED_HASH CREDITS_USED_CLOUD_SERVICES");
    attribution =
        open(
            folder.resolve(ATTRIBUTION),
            "QUERY_ID WAREHOUSE_NAME USER_NAME QUERY_TAG START_TIME END_TIME CREDITS_ATTRIBUTED_COMPUTE");
    meter =
        open(
            folder.resolve("metering.csv"),
            "START_TIME END_TIME WAREHOUSE_NAME CREDITS_USED_COMPUTE");
    services =
        open(
            folder.resolve("services.csv"),
            "SERVICE_TYPE START_TIME END_TIME ENTITY_ID NAME CREDITS_USED_COMPUTE CREDITS_USED");
    tasks =
        open(folder.resolve("tasks.csv"), "QUERY_ID DATABASE_NAME SCHEMA_NAME NAME COMPLETED_TIME");
  }

  /**
   * Asks for the queries of each hour in turn, over some days up to {@link GeneratedAccount#END}.
   */
  static Totals write(Path folder, int days, BiConsumer<ExportWriter, Instant> hours)
      throws IOException {
    Files.createDirectories(folder);
    try (ExportWriter export = new ExportWriter(folder)) {
      Instant start = GeneratedAccount.END.minus(Duration.ofDays(days));
      for (Instant hour = start; hour.isBefore(GeneratedAccount.END); hour = hour.plus(HOUR)) {
        hours.accept(export, hour);
        export.meter(hour);
      }
      return new Totals(export.queries, export.rows, export.nanocredits, export.modelNanocredits);
    }
  }

  /** Puts the queries in one random order, and their attribution in another. */
  static void shuffle(Path folder) throws IOException {
    Random seeded = new Random(2);
    for (Path file : List.of(folder.resolve(HISTORY), folder.resolve(ATTRIBUTION))) {
      List<List<String>> lines;
      try (CsvReader<CsvRecord> reader = CsvReader.builder().ofCsvRecord(file)) {
        lines = reader.stream().map(CsvRecord::getFields).collect(toCollection(ArrayList::new));
      }
      Collections.shuffle(lines.subList(1, lines.size()), seeded);
      try (CsvWriter writer = CsvWriter.builder().build(file)) {
        lines.forEach(writer::writeRecord);
      }
    }
  }

  private static CsvWriter open(Path file, String columns) throws IOException {
    return CsvWriter.builder().build(file).writeRecord(columns.split(" ", -1));
  }

  private void meter(Instant hour) {
    burned.forEach(
        (warehouse, credits) ->
            meter.writeRecord(
                TIME.format(hour),
                TIME.format(hour.plus(HOUR)),
                warehouse,
                Credits.toDecimal(credits + credits / 5).toPlainString()));
    rows += burned.size();
    burned.clear();
  }

  /** One hour of a serverless service's object. */
  void service(String service, int object, Instant hour, long credits) {
    String used = Credits.toDecimal(credits).toPlainString();
    services.writeRecord(
        service,
        TIME.format(hour),
        TIME.format(hour.plus(HOUR)),
        Integer.toString(object),
        "OBJECT_" + object,
        used,
        used);
    rows++;
  }

  /** Says that a task ran the query. */
  void task(String queryId, String name, Instant completed) {
    tasks.writeRecord(queryId, "LAKE", "JOBS", name, TIME.format(completed));
    rows++;
  }

  /** An account's ids share their region and account digits, and start with the minute. */
  static String queryId(Instant start, Random random) {
    return "%08x-0804-%04x-000d-3783%08x"
        .formatted(start.getEpochSecond() / 60, random.nextInt(1 << 16), random.nextInt());
  }

  /** Returns its id. With no execution time, it uses no warehouse. */
  @CanIgnoreReturnValue
  String query(Sender sender, Instant start, String type, int millis) {
    String id = queryId(start, random);
    queries++;
    String from = TIME.format(start);
    String to = TIME.format(start.plusMillis(millis + 150L));
    history.writeRecord(
        id,
        sender.warehouse,
        sender.user,
        sender.user + "_ROLE",
        sender.tag,
        from,
        to,
        "select zone, sum(amount) from lake.marts.orders where day > '2026-01-01' group by 1"
            + sender.comment,
        type,
        millis == 0 ? "" : "Large",
        Integer.toString(1 + random.nextInt(2)),
        "SUCCESS",
        Integer.toString(millis),
        Long.toString(millis * 1_000_000L),
        Integer.toString(millis / 50),
        "40000",
        "%016x%016x".formatted(random.nextLong(), random.nextLong()),
        "0.000042");
    rows++;
    if (millis == 0) {
      return id;
    }
    long credits = millis * 1_500L + random.nextInt(100_000);
    attribution.writeRecord(
        id,
        sender.warehouse,
        sender.user,
        sender.tag,
        from,
        to,
        Credits.toDecimal(credits).toPlainString());
    rows++;
    nanocredits += credits;
    burned.merge(sender.warehouse, credits, Long::sum);
    modelNanocredits += sender.comment.contains("node_id") ? credits : 0;
    return id;
  }

  @Override
  public void close() throws IOException {
    try (history;
        attribution;
        meter;
        services) {
      tasks.close();
    }
  }
}
