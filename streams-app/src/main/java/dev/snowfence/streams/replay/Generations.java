package dev.snowfence.streams.replay;

import static dev.snowfence.kafka.KafkaFutures.await;

import dev.snowfence.errors.UserError;
import dev.snowfence.events.ExpiredAccount;
import dev.snowfence.events.Replay;
import dev.snowfence.events.ReplayPhase;
import dev.snowfence.events.Retraction;
import dev.snowfence.events.Stage;
import dev.snowfence.kafka.TopicScanner;
import dev.snowfence.streams.StreamsApp;
import dev.snowfence.streams.store.ScratchStore;
import dev.snowfence.streams.topology.StoredProgress;
import dev.snowfence.topics.ExpiredDetail;
import dev.snowfence.topics.RulesVersion;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replaces the topology's state by giving it a new application id. One record requests that, and
 * whoever runs the topology takes it through its phases. Each phase ends in one transaction, so a
 * kill leaves nothing half done, and no host can reuse the files that it still has.
 */
public final class Generations implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Generations.class);

  private final TopologyEnvironment environment;
  private final CurrentGenerationTracker generationReader;
  private final TopicScanner scanner;
  private final Admin admin;
  private final GenerationStorage storage;
  private final ReplayLog log;
  private final UsageLossCheck usage;

  public Generations(TopologyEnvironment environment) {
    this.environment = environment;
    generationReader = new CurrentGenerationTracker(environment);
    scanner = new TopicScanner(environment.cluster());
    admin = environment.cluster().admin();
    storage = new GenerationStorage(environment, admin);
    log = new ReplayLog(environment.cluster(), generationReader);
    usage = new UsageLossCheck(environment, scanner);
  }

  public GenerationStorage storage() {
    return storage;
  }

  public Replay current() {
    return generationReader.lastReplay();
  }

  /**
   * Takes the next step toward a generation that may run, and gives its progress once there is one.
   * The caller holds the folder's topology lock, and has stopped its topology.
   */
  public Optional<StoredProgress> prepare() throws IOException {
    Replay last = current();
    StoredProgress storedProgress = generationReader.soFar();
    if (generationReader.replays().isEmpty()
        && storedProgress.progress().isEmpty()
        && !storage.hasTopics(0)) {
      log.append(last, producer -> next(0).setPhase(ReplayPhase.FINISHED).build());
    } else if (isOutdated(last)
        || (last.getPhase() != ReplayPhase.REQUESTED && hasLostState(storedProgress))) {
      if (request(last, List.of(), false)) {
        LOG.info(
            "The topology's state is {}, so it is rebuilt from usage. No alert or command is repeated.",
            isOutdated(last) ? "an earlier release's" : "lost");
      }
    } else if (last.getPhase() == ReplayPhase.REQUESTED) {
      if (!isServedElsewhere()) {
        start(last);
      }
    } else if (storedProgress.replay().equals(last)) {
      usage.checkEnds(storedProgress);
      storage.prepare(last.getGeneration());
      return Optional.of(generationReader.withAlerted(storedProgress));
    }
    return Optional.empty();
  }

  /** Whether the generation follows this release's rules, and has derived all that it must. */
  public boolean isFinished() {
    Replay last = current();
    return !isOutdated(last) && last.getPhase() == ReplayPhase.FINISHED;
  }

  /** Throws if new rows would land at offsets that the topology has already passed. */
  public void checkUsageEnds() {
    if (current().getPhase() != ReplayPhase.REQUESTED) {
      usage.checkEnds(generationReader.soFar());
    }
  }

  private boolean isOutdated(Replay replay) {
    return replay.getRulesVersion() < RulesVersion.VERSION
        || !generationReader.isOfThisTopic(replay);
  }

  private boolean hasLostState(StoredProgress storedProgress) {
    return partitions().anyMatch(partition -> storedProgress.done(Stage.SUM, partition) > 0)
        && !storage.hasTopics(storedProgress.generation());
  }

  /** Requests a generation, unless usage has lost records and that is not accepted. */
  public void request(List<Retraction> retractions, boolean acceptLoss) {
    while (!request(current(), retractions, acceptLoss)) {
      LOG.debug("Another instance wrote to the replays topic meanwhile.");
    }
  }

  private boolean request(Replay last, List<Retraction> more, boolean acceptLoss) {
    if (acceptLoss) {
      usage.abortHangingTransactions(admin);
      usage.checkReadable();
    } else {
      checkUsage();
    }
    Replay kept = generationReader.ofThisTopic();
    Replay.Builder next = after(kept);
    if (acceptLoss) {
      next.setCheckpoint(usage.surviving(kept));
    }
    ExpiredDetail expired = new ExpiredDetail(kept.getExpired());
    ExpiredDetail closed = new ExpiredDetail(kept.getClosed());
    // A rename is over once either name is taken back.
    Map<String, String> renames = new HashMap<>(last.getUnfinishedRenames());
    for (Retraction retraction : more) {
      expired
          .of(retraction.getAccount())
          .ifPresent(account -> refuseIfExpired(retraction, account));
      closed.of(retraction.getAccount()).ifPresent(account -> refuseIfExpired(retraction, account));
      expired = expired.after(retraction);
      closed = closed.after(retraction);
      if (retraction.getPoll() == null) {
        renames.remove(retraction.getAccount());
        renames.values().removeIf(retraction.getAccount()::equals);
      }
    }
    next.setRetractions(Stream.concat(kept.getRetractions().stream(), more.stream()).toList())
        .setExpired(expired.accounts())
        .setClosed(closed.accounts())
        .setUnfinishedRenames(renames);
    return log.append(last, producer -> next.build());
  }

  private static void refuseIfExpired(Retraction retraction, ExpiredAccount account) {
    if (account.getImports().stream().anyMatch(id -> id.equals(retraction.getPoll()))) {
      throw new UserError(
          "Import %s has queries from before %s, and those days are closed by retention. Their totals are final, so it cannot be taken back. To correct a later day, import it again."
              .formatted(retraction.getPoll(), account.getHorizon()));
    }
  }

  /**
   * Requests a generation that starts from the proposed checkpoint, which has been audited. False
   * if the one that it was made from is no longer the last.
   */
  public boolean requestFrom(Replay proposed, Replay madeFrom) {
    return log.append(madeFrom, producer -> after(proposed).build());
  }

  /** Throws if a rebuild would delete figures that usage can no longer give. It reads the log. */
  public void checkUsage() {
    usage.checkWhole(generationReader.soFar(), generationReader.isOfThisTopic(current()));
  }

  /** Records that both names may have the account's rows, until one of them is retracted. */
  public void beginRename(String from, String to) {
    while (!beginRename(current(), from, to)) {
      LOG.debug("Another instance wrote to the replays topic meanwhile.");
    }
  }

  private boolean beginRename(Replay last, String from, String to) {
    Map<String, String> renames = new HashMap<>(last.getUnfinishedRenames());
    renames.put(from, to);
    return amend(last, Replay.newBuilder(last).setUnfinishedRenames(renames).build());
  }

  /** Records a change within the generation. False if the last record is another by now. */
  public boolean amend(Replay last, Replay amended) {
    return log.append(last, producer -> amended);
  }

  private Replay.Builder after(Replay last) {
    return next(last.getGeneration() + 1)
        .setRetractions(last.getRetractions())
        .setCheckpoint(last.getCheckpoint())
        .setExpired(last.getExpired())
        .setClosed(last.getClosed());
  }

  private Replay.Builder next(int generation) {
    return Replay.newBuilder()
        .setGeneration(generation)
        .setAt(Instant.now())
        .setPhase(ReplayPhase.REQUESTED)
        .setRulesVersion(RulesVersion.VERSION)
        .setUsageTopic(environment.usage().id())
        .setTold(List.of())
        .setCommandsEnd(0);
  }

  /** Ends the earlier generations for good, and only then notes what they have announced. */
  private void start(Replay requested) {
    storage.removeTopicsBefore(requested.getGeneration());
    abortOpenTransactions();

    StoredProgress before = generationReader.latest();
    List<Long> goals = usage.pastLastRecords(before);
    Replay deriving =
        Replay.newBuilder(requested)
            .setPhase(ReplayPhase.DERIVING)
            .setGoals(goals)
            .setTold(upToGoals(before::announced, goals))
            .setPollsTold(upToGoals(partition -> before.told(Stage.SUM, partition), goals))
            .setCommandsEnd(scanner.ends(Topics.COMMANDS).get(0))
            .setSuspendCommandsEnd(scanner.ends(Topics.SUSPEND_COMMANDS).get(0))
            .setDerivedEnds(
                Topics.DERIVED.stream().collect(Collectors.toMap(Topic::shortName, scanner::ends)))
            .build();
    AlertedIncidents alerted =
        new AlertedIncidents(environment, scanner, before.replay(), deriving);
    log.append(
        requested,
        producer -> {
          alerted.send(producer);
          return deriving;
        });
  }

  /** Never past the goals: in a log that lost its end, new records will have those offsets. */
  private List<Long> upToGoals(IntToLongFunction offset, List<Long> goals) {
    return partitions()
        .mapToObj(partition -> Math.min(offset.applyAsLong(partition), goals.get(partition)))
        .toList();
  }

  /** No later generation would fence a killed one, whose transaction holds back every reader. */
  private void abortOpenTransactions() {
    ListTransactionsOptions ongoing =
        new ListTransactionsOptions().filterStates(List.of(TransactionState.ONGOING));
    List<String> ours =
        await(admin.listTransactions(ongoing).all()).stream()
            .map(TransactionListing::transactionalId)
            .filter(id -> id.startsWith(storage.applicationId(0) + "-"))
            .toList();
    await(admin.fenceProducers(ours).all());
  }

  /** How much of usage the current generation has derived, from 0 to 1. */
  public double derivedShare() {
    StoredProgress now = generationReader.soFar();
    long all = partitions().mapToLong(now::goal).sum();
    long done =
        partitions()
            .mapToLong(partition -> Math.min(now.goal(partition), now.done(Stage.SUM, partition)))
            .sum();
    return now.isDerived() ? 1 : (double) done / (all + 1);
  }

  /**
   * Once the generation has derived all, deletes the stale keys and what its checkpoint replaces.
   * The sink fills its tables only afterwards. The caller holds the lock.
   */
  public void finishIfDerived(Replay deriving) throws IOException {
    if (derivedShare() < 1 || !current().equals(deriving)) {
      return;
    }
    try (ScratchStore scratch =
        new ScratchStore(environment.stateDirectory().resolve("stale-keys"))) {
      StaleKeyCleaner stale =
          new StaleKeyCleaner(environment.cluster(), scanner, scratch, deriving);
      log.append(
          deriving,
          producer -> {
            long deleted = stale.delete(producer);
            new TopicTrimmer(environment.cluster(), admin).trim(deriving);
            return Replay.newBuilder(deriving)
                .setStaleKeys(deleted)
                .setPhase(ReplayPhase.FINISHED)
                .build();
          });
    }
  }

  /** A member stays listed for a while after it stops, so this folder's own do not count. */
  public boolean isServedElsewhere() {
    if (environment.isEmbedded()) {
      return false;
    }

    String instance = StreamsApp.instanceId(environment.stateDirectory());
    String group = storage.applicationId(generationReader.lastStarted().getGeneration());
    try {
      return await(admin.describeConsumerGroups(List.of(group)).all()).values().stream()
          .flatMap(described -> described.members().stream())
          .anyMatch(member -> !member.groupInstanceId().orElse("").startsWith(instance));
    } catch (GroupIdNotFoundException e) {
      return false;
    }
  }

  private IntStream partitions() {
    return IntStream.range(0, environment.usage().partitions());
  }

  @Override
  public void close() {
    try (generationReader;
        scanner) {
      admin.close();
    }
  }
}
