package dev.snowfence.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Stopwatch;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import dev.snowfence.cli.broker.EmbeddedBroker;
import dev.snowfence.connectors.kafka.Cluster;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Amount;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/** Runs each stage on the same generated account, checks its totals, and prints the figures. */
public final class Bench {
  private static final String COST_PER_MODEL =
      """
      SELECT model, SUM(CAST(CREDITS_ATTRIBUTED_COMPUTE AS DECIMAL(38, 9))) FROM (
        SELECT QUERY_ID, regexp_extract(QUERY_TEXT, '"node_id": "[^.]*\\.[^.]*\\.([^."]*)', 1) AS model
        FROM read_csv(?, all_varchar = true))
      JOIN read_csv(?, all_varchar = true) USING (QUERY_ID) WHERE model <> '' GROUP BY model""";

  private final String launcher;
  private final Path folder;
  private final Path exports;
  private final Account.Totals truth;
  private final Map<String, Object> figures = new LinkedHashMap<>();
  private long peakMegabytes;

  private Bench(String launcher, Path folder, int queries) throws IOException {
    this.launcher = launcher;
    this.folder = folder;
    exports = folder.resolve("exports");
    truth = Account.write(exports, queries);
  }

  /** Takes the launcher, an empty folder, and the number of queries. */
  public static void main(String[] arguments) throws Exception {
    new Bench(arguments[0], Path.of(arguments[1]), Integer.parseInt(arguments[2])).run();
  }

  private void run() throws Exception {
    note("queries", truth.queries());
    note("rows", truth.rows());
    Duration copy;
    Duration topology;
    int port = EmbeddedBroker.freePort(0);
    String address = EmbeddedBroker.address(port);
    Cluster cluster = new Cluster(Map.of("bootstrap.servers", address), Topics.DEFAULT_PREFIX);
    try (EmbeddedBroker unused = EmbeddedBroker.start(folder.resolve("kafka"), port);
        OnBroker broker = new OnBroker(cluster)) {
      broker.fill(exports);
      copy = copy(broker, address);
      topology = topology(broker, cluster, address);
    }
    Duration imported = importAll();
    noteRate("duckdb", duckDb());
    note("topology_to_copy", ratio(copy, topology));
    note("import_to_copy", ratio(copy, imported));
    note("peak_rss_mb", peakMegabytes);
    System.out.println(new ObjectMapper().writeValueAsString(figures));
  }

  private Duration copy(OnBroker broker, String address) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classpath = System.getProperty("java.class.path");
    String state = folder.resolve("copy").toString();
    List<String> command =
        List.of(java, "-Xmx1g", "-cp", classpath, Copy.class.getName(), address, state);
    try (Child copier = new Child(folder.resolve("copy.log"), command)) {
      return noteRate("copy", broker.copy(copier));
    }
  }

  private Duration topology(OnBroker broker, Cluster cluster, String address) throws Exception {
    Path config = folder.resolve("topology.yaml");
    Files.writeString(config, "data_dir: topology\nkafka:\n  bootstrap_servers: " + address + "\n");
    String port = Integer.toString(EmbeddedBroker.freePort(0));
    try (Child service =
        snowfence(
            "topology",
            "run",
            "--only",
            "streams",
            "--port",
            port,
            "--config",
            config.toString())) {
      Duration took = noteRate("topology", broker.topology(service));
      Amount published = broker.published();
      check("The topology's queries", published.getQueries(), truth.queries());
      check("The topology's nanocredits", published.getNanocredits(), truth.nanocredits());
      peakMegabytes = Math.max(peakMegabytes, service.peakMegabytes());
      long[] latencies = LiveLoad.latencies(cluster);
      note("alert_median_ms", latencies[latencies.length / 2]);
      note("alert_p99_ms", latencies[latencies.length * 99 / 100 - 1]);
      return took;
    }
  }

  private Duration importAll() throws Exception {
    Path data = folder.resolve("import");
    Stopwatch clock = Stopwatch.createStarted();
    try (Child importer =
        snowfence("import", "import", exports.toString(), "--data-dir", data.toString())) {
      importer.finish();
      peakMegabytes = Math.max(peakMegabytes, importer.peakMegabytes());
    }
    Duration took = noteRate("import", clock.elapsed());
    note("disk_mb", megabytes(data));

    clock.reset().start();
    try (Child report =
        snowfence(
            "report",
            "report",
            "costs",
            "--by",
            "model",
            "--format",
            "csv",
            "--data-dir",
            data.toString())) {
      String csv = report.finish();
      note("report_ms", clock.elapsed().toMillis());
      long queries = 0;
      long credits = 0;
      for (NamedCsvRecord row : CsvReader.builder().ofNamedCsvRecord(csv)) {
        queries += Long.parseLong(row.getField("queries"));
        credits += Credits.toNano(new BigDecimal(row.getField("credits")));
      }
      check("The report's queries", queries, truth.queries());
      check("The report's nanocredits", credits, truth.nanocredits());
    }
    return took;
  }

  private Duration duckDb() throws Exception {
    Properties offline = new Properties();
    offline.put("autoinstall_known_extensions", "false");
    Stopwatch clock = Stopwatch.createStarted();
    long credits = 0;
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:", offline);
        PreparedStatement statement = connection.prepareStatement(COST_PER_MODEL)) {
      statement.setString(1, exports.resolve("query_history.csv").toString());
      statement.setString(2, exports.resolve("attribution.csv").toString());
      try (ResultSet models = statement.executeQuery()) {
        while (models.next()) {
          credits += Credits.toNano(models.getBigDecimal(2));
        }
      }
    }
    check("DuckDB's nanocredits", credits, truth.modelNanocredits());
    return clock.elapsed();
  }

  private Child snowfence(String stage, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(launcher));
    command.addAll(List.of(arguments));
    return new Child(folder.resolve(stage + ".log"), command);
  }

  private Duration noteRate(String stage, Duration took) {
    note(stage + "_rows_per_s", truth.rows() * 1000 / took.toMillis());
    return took;
  }

  private void note(String name, Object figure) {
    figures.put(name, figure);
    System.err.println(name + " " + figure);
  }

  private static BigDecimal ratio(Duration copy, Duration other) {
    return BigDecimal.valueOf(copy.toMillis())
        .divide(BigDecimal.valueOf(other.toMillis()), 3, RoundingMode.DOWN);
  }

  private static void check(String what, long found, long expected) {
    if (found != expected) {
      throw new IllegalStateException("%s come to %d, not %d".formatted(what, found, expected));
    }
  }

  private static long megabytes(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.mapToLong(file -> file.toFile().length()).sum() >> 20;
    }
  }
}
