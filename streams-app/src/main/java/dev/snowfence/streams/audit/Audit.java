package dev.snowfence.streams.audit;

import com.google.common.base.Strings;
import dev.snowfence.core.encoding.ByteStore;
import dev.snowfence.errors.UserError;
import dev.snowfence.events.QueryCost;
import dev.snowfence.events.Replay;
import dev.snowfence.events.ReplayPhase;
import dev.snowfence.kafka.TopicScanner;
import dev.snowfence.streams.replay.CurrentGenerationTracker;
import dev.snowfence.streams.replay.LatestRecords;
import dev.snowfence.streams.replay.TopologyEnvironment;
import dev.snowfence.streams.replay.UsageLog;
import dev.snowfence.streams.topology.StoredProgress;
import dev.snowfence.topics.ExpiredDetail;
import dev.snowfence.topics.RulesVersion;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Compares what the topology published with what follows from usage. It writes to no topic. */
public record Audit(TopologyEnvironment environment, ByteStore scratch, Consumer<String> status) {
  public AuditResult run() {
    return run(null);
  }

  /**
   * Derives the figures from a checkpoint that no generation has used yet. Incidents and commands
   * are left out, since a generation takes those over from the record.
   */
  public Optional<String> firstDifferenceFrom(Replay proposed) {
    return run(proposed).firstDifference();
  }

  private AuditResult run(@Nullable Replay proposed) {
    try (TopicScanner scanner = new TopicScanner(environment.cluster());
        CurrentGenerationTracker generationReader = new CurrentGenerationTracker(environment)) {
      Replay generation = generationReader.lastCommittedReplay();
      StoredProgress before = generationReader.withAlerted(generationReader.latest());
      refuseUnlessWhole(generation, before);
      List<Topic<?>> topics = new ArrayList<>(Topics.DERIVED);
      List<CommandCheck> commands = List.of();
      if (proposed == null) {
        commands = CommandCheck.all(firstAlike(generationReader, generation), generation);
      } else {
        topics.remove(Topics.INCIDENTS);
        before =
            new StoredProgress(
                before.usageTopic(),
                before.partitions(),
                proposed,
                before.progress(),
                before.alerted());
      }
      LatestRecords published = readPublished(scanner, commands);
      StoredProgress after = generationReader.latest();
      refuseUnlessWhole(generationReader.lastReplay(), before);

      UsageDerivation derivation = new UsageDerivation(scratch, commands, before);
      derivation.play(
          new UsageLog(environment.cluster(), scanner, before.replay()), after, this::showProgress);
      generationReader.checkStillReads(generation);

      List<TopicComparison> tallies = new ArrayList<>();
      for (Topic<?> topic : topics) {
        status.accept("Comparing " + topic.shortName());
        tallies.add(compare(topic, published, derivation, before.expired()));
      }
      commands.forEach(check -> tallies.add(check.sinceLastReplay()));
      return new AuditResult(
          derivation.events,
          derivation.passedOver,
          tallies,
          commands.stream().map(CommandCheck::beforeLastReplay).toList(),
          commands.stream().mapToLong(CommandCheck::underEarlierRules).sum());
    }
  }

  private void showProgress(long events) {
    status.accept("Played %,d usage events".formatted(events));
  }

  private static void refuseUnlessWhole(Replay last, StoredProgress storedProgress) {
    if (last.getPhase() != ReplayPhase.FINISHED
        || last.getGeneration() != storedProgress.generation()) {
      throw new UserError(
          "The topology's state is being rebuilt, so there is nothing whole to compare yet. Let that finish, or if it was stopped, run: snowfence replay");
    }
    if (last.getRulesVersion() != RulesVersion.VERSION && !storedProgress.progress().isEmpty()) {
      throw new UserError(
          "The figures follow an earlier release's rules, which this release cannot check. The next run or import works them out again, and so does: snowfence replay");
    }
  }

  /** The first with today's rules and the same horizons. Earlier decisions had other inputs. */
  private static Replay firstAlike(CurrentGenerationTracker generationReader, Replay generation) {
    return generationReader.replays().stream()
        .filter(
            replay ->
                replay.getRulesVersion() == RulesVersion.VERSION
                    && replay.getExpired().equals(generation.getExpired())
                    && replay.getPhase() != ReplayPhase.REQUESTED)
        .findFirst()
        .orElse(generation);
  }

  private LatestRecords readPublished(TopicScanner scanner, List<CommandCheck> commands) {
    LatestRecords published = new LatestRecords(scratch, "published");
    for (Topic<?> topic : Topics.DERIVED) {
      status.accept("Reading " + topic.shortName());
      scanner.read(
          topic, record -> published.put(topic, Strings.nullToEmpty(record.key()), record.value()));
    }
    for (CommandCheck check : commands) {
      scanner.read(
          check.topic,
          record -> {
            if (record.value() != null) {
              check.published(record.offset(), Strings.nullToEmpty(record.key()), record.value());
            }
          });
    }
    return published;
  }

  private static TopicComparison compare(
      Topic<?> topic, LatestRecords published, UsageDerivation derivation, ExpiredDetail expired) {
    TopicComparison tally = new TopicComparison(topic);
    derivation.moving.forEach(topic, (key, unused) -> tally.moving++);
    derivation.derived.forEach(
        topic,
        (key, value) -> {
          if (derivation.moving.get(topic, key) == null) {
            tally.compare(key, published.get(topic, key), value);
          }
        });
    published.forEach(
        topic,
        (key, value) -> {
          if (derivation.derived.get(topic, key) == null
              && derivation.moving.get(topic, key) == null
              && !isExpired(topic, value, expired)) {
            tally.compare(key, value, null);
          }
        });
    return tally;
  }

  private static boolean isExpired(Topic<?> topic, byte[] value, ExpiredDetail expired) {
    // The comparison reports one that cannot be read.
    return topic.serde().tryDecode(value) instanceof QueryCost cost && expired.covers(cost);
  }
}
