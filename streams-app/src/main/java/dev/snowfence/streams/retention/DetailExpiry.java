package dev.snowfence.streams.retention;

import dev.snowfence.core.checkpoint.ExpiryPlanner;
import dev.snowfence.core.checkpoint.PartitionCheckpoint;
import dev.snowfence.core.encoding.EncodedTables;
import dev.snowfence.errors.UserError;
import dev.snowfence.events.CheckpointRange;
import dev.snowfence.events.ExpiredAccount;
import dev.snowfence.events.ImportState;
import dev.snowfence.events.ImportStatus;
import dev.snowfence.events.Replay;
import dev.snowfence.events.Stage;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.kafka.RecordDecoder;
import dev.snowfence.kafka.TopicScanner;
import dev.snowfence.streams.audit.Audit;
import dev.snowfence.streams.replay.CurrentGenerationTracker;
import dev.snowfence.streams.replay.Generations;
import dev.snowfence.streams.replay.StoredUsage;
import dev.snowfence.streams.replay.TopicTrimmer;
import dev.snowfence.streams.replay.TopologyEnvironment;
import dev.snowfence.streams.replay.UsageLog;
import dev.snowfence.streams.store.ScratchStore;
import dev.snowfence.streams.topology.StoredProgress;
import dev.snowfence.topics.ExpiredDetail;
import dev.snowfence.topics.Retractions;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;

/**
 * Expires queries' detail: it closes their days, writes a checkpoint, audits that, and requests a
 * generation that starts from it. Only that generation deletes, once it has derived everything. So
 * a kill before the request loses nothing, and after it whoever runs the topology finishes the job.
 */
public record DetailExpiry(TopologyEnvironment environment, Consumer<String> status) {
  /** Returns once the condition holds. Some process runs the topology meanwhile. */
  @FunctionalInterface
  public interface Waiter {
    void await(BooleanSupplier condition) throws InterruptedException;
  }

  /** Changes nothing. It reads all of usage. */
  public List<ExpiryPlanner.DueDays> plan(Duration keep, Instant settledBy) {
    status.accept("Looking for detail that is due to expire");
    ExpiryPlanner planner = new ExpiryPlanner(keep, settledBy, StoredUsage.expired(environment));
    StoredUsage.read(environment, planner::add);
    return planner.due();
  }

  /** Returns once the generation is requested. Only one process in a folder may call it at once. */
  public void run(List<ExpiryPlanner.DueDays> due, Waiter waiter)
      throws IOException, InterruptedException {
    try (Generations generations = new Generations(environment);
        CurrentGenerationTracker tracker = new CurrentGenerationTracker(environment);
        TopicScanner scanner = new TopicScanner(environment.cluster());
        Admin admin = environment.cluster().admin()) {
      Replay last = tracker.lastCommittedReplay();
      if (!generations.isFinished() || !last.getUnfinishedRenames().isEmpty()) {
        throw new UserError("A rebuild or a rename has not finished, so nothing has expired.");
      }
      status.accept("Checking usage");
      generations.checkUsage();
      new TopicTrimmer(environment.cluster(), admin).prepare();
      refuseDuringImports(scanner);

      // First, so that no import takes a row that the topology would refuse.
      Replay current =
          Replay.newBuilder(last).setClosed(with(last.getClosed(), due).accounts()).build();
      if (!generations.amend(last, current)) {
        throw overtaken();
      }
      Replay proposed =
          checkpoint(new UsageLog(environment.cluster(), scanner, current), due, tracker, waiter);
      try (ScratchStore scratch = scratch()) {
        Optional<String> difference =
            new Audit(environment, scratch, status).firstDifferenceFrom(proposed);
        if (difference.isPresent()) {
          throw new UserError(
              "The checkpoint does not give the published figures, so nothing was deleted. If `snowfence audit` disagrees too, run `snowfence replay` first. The first difference:%n%s"
                  .formatted(difference.get()));
        }
      }
      if (!generations.requestFrom(proposed, current)) {
        throw overtaken();
      }
    }
  }

  private static UserError overtaken() {
    return new UserError(
        "Another rebuild began meanwhile, so nothing was deleted. Try again after it.");
  }

  private static ExpiredDetail with(List<ExpiredAccount> known, List<ExpiryPlanner.DueDays> due) {
    ExpiredDetail all = new ExpiredDetail(known);
    for (ExpiryPlanner.DueDays days : due) {
      all = all.with(new ExpiredAccount(days.account(), days.horizon(), days.imports()));
    }
    return all;
  }

  /** Its rows would be final before the last of them had come. */
  private static void refuseDuringImports(TopicScanner scanner) {
    for (ImportStatus each : scanner.latest(Topics.IMPORTS).values()) {
      if (each.getState() == ImportState.READING) {
        throw new UserError(
            "Import %1$s has not finished, so nothing has expired. If it was stopped, run: snowfence imports remove %1$s"
                .formatted(each.getId()));
      }
    }
  }

  /** Returns the current generation as it would be with the new checkpoint. */
  private Replay checkpoint(
      UsageLog usage,
      List<ExpiryPlanner.DueDays> due,
      CurrentGenerationTracker tracker,
      Waiter waiter)
      throws IOException, InterruptedException {
    ExpiredDetail expired = with(usage.generation().getExpired(), due);
    List<CheckpointRange> ranges = new ArrayList<>();
    try (CheckpointWriter writer = new CheckpointWriter(environment)) {
      List<Long> cuts = writer.sendExpiries(due, Instant.now());
      status.accept("Waiting for the topology");
      waiter.await(() -> hasPassed(tracker.soFar(), cuts));

      for (int partition = 0; partition < cuts.size(); partition++) {
        status.accept(
            "Writing the checkpoint, part %d of %d".formatted(partition + 1, cuts.size()));
        try (ScratchStore scratch = scratch()) {
          PartitionCheckpoint checkpoint =
              new PartitionCheckpoint(new EncodedTables(scratch, ""), expired);
          study(usage, partition, cuts.get(partition), checkpoint);
          for (var imports : checkpoint.finishStudy().asMap().entrySet()) {
            String account = imports.getKey();
            expired =
                expired.with(
                    new ExpiredAccount(
                        account,
                        expired.horizon(account).orElseThrow(),
                        List.copyOf(imports.getValue())));
          }
          ranges.add(writer.write(usage, partition, cuts.get(partition), checkpoint));
        }
      }
    }
    return Replay.newBuilder(usage.generation())
        .setCheckpoint(ranges)
        .setExpired(expired.accounts())
        .build();
  }

  private static boolean hasPassed(StoredProgress progress, List<Long> cuts) {
    return IntStream.range(0, cuts.size())
        .allMatch(partition -> progress.done(Stage.SUM, partition) > cuts.get(partition));
  }

  private static void study(
      UsageLog usage, int partition, long cut, PartitionCheckpoint checkpoint) {
    Retractions retractions = new Retractions(usage.generation().getRetractions());
    usage.read(
        partition,
        0,
        cut,
        record -> {
          List<UsageEvent> events = RecordDecoder.valuesOf(Topics.USAGE, record);
          if (!events.isEmpty() && !retractions.cover(partition, record.offset(), events.get(0))) {
            checkpoint.study(record.offset(), events);
          }
        });
  }

  private ScratchStore scratch() throws IOException {
    return new ScratchStore(environment.stateDirectory().resolve("checkpoint"));
  }
}
