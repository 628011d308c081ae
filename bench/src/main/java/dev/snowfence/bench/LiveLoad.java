package dev.snowfence.bench;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Alert;
import dev.snowfence.events.Labels;
import dev.snowfence.events.Origin;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.RunNotes;
import dev.snowfence.events.Settings;
import dev.snowfence.events.Source;
import dev.snowfence.events.SourceRead;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.WorkloadKind;
import dev.snowfence.events.Writer;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.KafkaUsageWriter;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.kafka.UsageWriter;
import dev.snowfence.topics.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Live polls at a steady rate, each of which shows a new runaway among ordinary queries. */
final class LiveLoad implements AutoCloseable {
  static final String MARATHON = "MARATHON";
  static final long RATE = 8 * Credits.ONE;

  private static final Duration TIMEOUT = Duration.ofMinutes(5);

  private final UsageWriter writer;
  private final TopicReader<Alert> alerts;
  private final int queriesAPoll;
  private final Random random = new Random(3);
  private Instant now = GeneratedAccount.END;
  private int polls;

  LiveLoad(KafkaCluster cluster) {
    this(cluster, 100);
  }

  LiveLoad(KafkaCluster cluster, int queriesAPoll) {
    this.queriesAPoll = queriesAPoll;
    writer = new KafkaUsageWriter(cluster, "live");
    alerts = cluster.reader(Topics.ALERTS);
  }

  /** The milliseconds from each poll's commit to reading its alert, in ascending order. */
  long[] latencies(int count, Duration gap) throws InterruptedException {
    long[] millis = new long[count];
    for (int poll = 0; poll < count; poll++) {
      Stopwatch began = Stopwatch.createStarted();
      millis[poll] = raiseAlert().toMillis();
      Thread.sleep(Math.max(0, gap.minus(began.elapsed()).toMillis()));
    }
    Arrays.sort(millis);
    return millis;
  }

  /** Returns how long the alert took from the poll's commit. */
  Duration raiseAlert() throws InterruptedException {
    Origin origin = nextPoll();
    String culprit = "RUNAWAY_" + polls + "_";
    for (int i = 0; i < queriesAPoll; i++) {
      Instant end = now.minusMillis(i * 50_000L / queriesAPoll);
      QueryRow row =
          row(ExportWriter.queryId(end.minusMillis(300), random), "LOADER", end, 300).build();
      writer.send(new UsageEvent("default", GeneratedAccount.HOT, origin, row));
    }
    sendRunning(origin, "TRANSFORM_" + polls % 8, culprit, Duration.ofHours(3), 10 + polls % 900);
    end(origin);

    Stopwatch waited = Stopwatch.createStarted();
    while (alerts.readAvailable().stream()
        .noneMatch(e -> e.value().getSummary().startsWith(culprit))) {
      checkState(waited.elapsed().compareTo(TIMEOUT) < 0, "No alert came for %s", culprit);
      Thread.sleep(2);
    }
    return waited.elapsed();
  }

  /** One poll a minute sees the same query run on. It waits for nothing. */
  void watchOneQuery(Duration length) {
    for (int minute = 1; minute <= length.toMinutes(); minute++) {
      Origin origin = nextPoll();
      sendRunning(origin, "TRANSFORM_0", MARATHON, Duration.ofMinutes(minute), 9);
      end(origin);
    }
  }

  private Origin nextPoll() {
    now = now.plus(Duration.ofMinutes(1));
    return new Origin(Writer.POLLER, "live-" + ++polls, 0, now, true, false);
  }

  private void sendRunning(
      Origin origin, String warehouse, String user, Duration soFar, int cluster) {
    QueryRow.Builder running =
        row(user, user, now, soFar.toMillis()).setStatus(QueryStatus.RUNNING);
    writer.send(new UsageEvent("default", warehouse, origin, running.setCluster(cluster).build()));
  }

  private void end(Origin origin) {
    List<SourceRead> reads =
        List.of(new SourceRead(Source.LIVE_QUERIES, GeneratedAccount.END, now));
    writer.send(
        new UsageEvent(
            "default", "", origin, new PollEnd(reads, List.of(), Settings.newBuilder().build())));
    writer.commit();
  }

  @Override
  public void close() {
    try (alerts) {
      writer.close();
    }
  }

  private static QueryRow.Builder row(String id, String user, Instant end, long millis) {
    return QueryRow.newBuilder()
        .setQueryId(id)
        .setLabels(
            Labels.newBuilder()
                .setWorkloadKind(WorkloadKind.USER)
                .setWorkload("user:" + user)
                .setWorkloadName(user)
                .setUser(user)
                .build())
        .setNotes(RunNotes.newBuilder().build())
        .setStatus(QueryStatus.SUCCEEDED)
        .setQueryType("SELECT")
        .setStartedAt(end.minusMillis(millis))
        .setEndedAt(end)
        .setExecutionMs(millis)
        .setNanocreditsPerHour(RATE);
  }
}
