package dev.snowfence.bench;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Ascii;
import dev.snowfence.streams.store.ScratchStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Measures how the work grows with rows, with history, and with an account's shape. */
public final class GrowthBenchmark {
  private static final int FEWER_QUERIES = 250_000;
  private static final int QUERIES_A_DAY = 1_200;
  private static final int POLLS = 100;

  /** A minute's queries on the warehouse that runs half of an account's ten million a day. */
  private static final int BUSY_POLL = 3_500;

  private final String launcher;
  private final Path folder;
  private final BenchmarkResults figures = new BenchmarkResults();

  private GrowthBenchmark(String launcher, Path folder) {
    this.launcher = launcher;
    this.folder = folder;
  }

  /** Takes the launcher, an empty folder, and the parts to run if not all. */
  public static void main(String[] arguments) throws Exception {
    GrowthBenchmark growth = new GrowthBenchmark(arguments[0], Path.of(arguments[1]));
    List<String> parts =
        arguments.length == 2
            ? List.of("rows", "shuffled", "history", "busy", "reading", "shapes", "running")
            : Arrays.asList(arguments).subList(2, arguments.length);
    for (String part : parts) {
      switch (part) {
        case "rows" -> growth.rows();
        case "shuffled" -> growth.shuffled();
        case "history" -> growth.history();
        case "busy" -> growth.busy();
        case "reading" -> growth.reading();
        case "running" -> growth.running();
        case "shapes" -> growth.shapes();
        default -> growth.shape(AccountShape.valueOf(Ascii.toUpperCase(part)));
      }
    }
    growth.figures.print();
  }

  private void rows() throws Exception {
    Duration fewer = account("rows", FEWER_QUERIES);
    Duration more = account("ten_times_rows", 10 * FEWER_QUERIES);
    figures.note("ten_times_rows_time_ratio", BenchmarkResults.ratio(more, fewer));
  }

  private Duration account(String name, int queries) throws Exception {
    BenchmarkFolder benchmarkFolder = benchmarkFolder(name);
    Duration took =
        measure(
            name,
            benchmarkFolder,
            GeneratedAccount.write(benchmarkFolder.exports(), GeneratedAccount.DAYS, queries));
    ScratchStore.remove(benchmarkFolder.folder());
    return took;
  }

  private void shuffled() throws Exception {
    BenchmarkFolder benchmarkFolder = benchmarkFolder("shuffled");
    ExportWriter.Totals truth =
        GeneratedAccount.write(benchmarkFolder.exports(), GeneratedAccount.DAYS, FEWER_QUERIES);
    ExportWriter.shuffle(benchmarkFolder.exports());
    var unused = measure("shuffled", benchmarkFolder, truth);
    ScratchStore.remove(benchmarkFolder.folder());
  }

  private void shapes() throws Exception {
    for (AccountShape shape : AccountShape.values()) {
      shape(shape);
    }
  }

  private void shape(AccountShape shape) throws Exception {
    String name = Ascii.toLowerCase(shape.name());
    BenchmarkFolder benchmarkFolder = benchmarkFolder(name);
    var unused = measure(name, benchmarkFolder, shape.write(benchmarkFolder.exports()));
    figures.noteSlowest(name + "_", ReportBenchmark.time(benchmarkFolder));
    ScratchStore.remove(benchmarkFolder.folder());
  }

  private Duration measure(String name, BenchmarkFolder benchmarkFolder, ExportWriter.Totals truth)
      throws Exception {
    BenchmarkFolder.Imported imported = benchmarkFolder.importAndCheck(truth);
    figures.note(name + "_queries", truth.queries());
    figures.note(name + "_import_ms", imported.took().toMillis());
    figures.note(name + "_peak_rss_mb", imported.peakMegabytes());
    figures.note(name + "_disk_mb", imported.diskMegabytes());
    return imported.took();
  }

  private void history() throws Exception {
    // Detection judges nothing until it has a week, and reads back five.
    polls("week", 8);
    polls("year", 365);
  }

  /**
   * The same days' work, with more and more history behind it. Pages open on three months at most.
   */
  private void reading() throws Exception {
    readers("week", 7);
    readers("quarter", 100);
    readers("year", 365);
  }

  private void readers(String name, int days) throws Exception {
    BenchmarkFolder benchmarkFolder = benchmarkFolder(name + "_read");
    var unused =
        benchmarkFolder.importAndCheck(
            GeneratedAccount.write(benchmarkFolder.exports(), days, days * QUERIES_A_DAY));
    Map<String, Long> pages = ReportBenchmark.timePages(benchmarkFolder);
    figures.note(name + "_all_pages_ms", pages.values().stream().mapToLong(Long::longValue).sum());
    figures.note(name + "_slowest_page_ms", Collections.max(pages.values()));
    ReportBenchmark.timeRoutineReads(benchmarkFolder)
        .forEach((read, millis) -> figures.note(name + "_" + read + "_ms", millis));
    ScratchStore.remove(benchmarkFolder.folder());
  }

  /** Each round of polls is taken by a new process, so that neither gains by a warmer compiler. */
  private void polls(String name, int days) throws Exception {
    BenchmarkFolder benchmarkFolder = benchmarkFolder(name);
    ExportWriter.Totals truth =
        GeneratedAccount.write(benchmarkFolder.exports(), days, days * QUERIES_A_DAY);
    try (TopologyBenchmark broker = new TopologyBenchmark(benchmarkFolder)) {
      broker.fill(benchmarkFolder.exports());
      try (MeasuredProcess service = broker.startTopology("history")) {
        var unused = broker.topology(service);
        broker.check(truth);
      }
      try (MeasuredProcess service = broker.startTopology("polls");
          LiveLoad load = new LiveLoad(broker.cluster)) {
        var unused = load.latencies(POLLS / 2, Duration.ZERO);
        Duration before = service.cpu();
        figures.note(name + "_poll_median_ms", load.latencies(POLLS, Duration.ZERO)[POLLS / 2]);
        figures.note(name + "_poll_cpu_ms", service.cpu().minus(before).toMillis() / POLLS);
      }
    }
    ScratchStore.remove(benchmarkFolder.folder());
  }

  /** Each poll prices its warehouse's whole hour, so the hour's last polls are its slowest. */
  private void busy() throws Exception {
    BenchmarkFolder benchmarkFolder = benchmarkFolder("busy");
    var unused = GeneratedAccount.write(benchmarkFolder.exports(), 8, 8 * QUERIES_A_DAY);
    try (TopologyBenchmark broker = new TopologyBenchmark(benchmarkFolder)) {
      broker.fill(benchmarkFolder.exports());
      try (MeasuredProcess unusedService = broker.startTopology("busy");
          LiveLoad load = new LiveLoad(broker.cluster, BUSY_POLL)) {
        var unusedEarly = load.latencies(50, Duration.ZERO);
        long[] last = load.latencies(9, Duration.ZERO);
        figures.note("busy_poll_median_ms", last[last.length / 2]);
        figures.note("busy_poll_slowest_ms", last[last.length - 1]);
      }
    }
    ScratchStore.remove(benchmarkFolder.folder());
  }

  /** A query is watched for two days, with a poll each minute. An alert shows that all is done. */
  private void running() throws Exception {
    BenchmarkFolder benchmarkFolder = benchmarkFolder("running");
    var unused = GeneratedAccount.write(benchmarkFolder.exports(), 8, 8 * QUERIES_A_DAY);
    try (TopologyBenchmark broker = new TopologyBenchmark(benchmarkFolder);
        LiveLoad load = new LiveLoad(broker.cluster)) {
      broker.fill(benchmarkFolder.exports());
      load.watchOneQuery(Duration.ofDays(2));
      try (MeasuredProcess unusedService = broker.startTopology("running")) {
        figures.note("two_days_of_polls_ms", load.raiseAlert().toMillis());
        long credits = broker.costOf(LiveLoad.MARATHON);
        checkState(credits == 48 * LiveLoad.RATE, "Two days cost %s nanocredits", credits);
      }
    }
    ScratchStore.remove(benchmarkFolder.folder());
  }

  private BenchmarkFolder benchmarkFolder(String name) throws IOException {
    return new BenchmarkFolder(launcher, Files.createDirectories(folder.resolve(name)));
  }
}
