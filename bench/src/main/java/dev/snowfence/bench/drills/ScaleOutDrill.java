package dev.snowfence.bench.drills;

import static dev.snowfence.bench.drills.DrillEnvironment.ACTUATOR;
import static dev.snowfence.bench.drills.DrillEnvironment.READER;
import static dev.snowfence.topics.Topics.QUERY_COSTS;
import static dev.snowfence.topics.Topics.USAGE;
import static java.time.Duration.ofMillis;

import com.google.common.collect.ImmutableList;
import dev.snowfence.bench.drills.Drill.Part;
import dev.snowfence.sandbox.protocol.StatementRequests.Received;
import dev.snowfence.streams.StreamsApp;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.common.GroupState;

/** Two instances with every role, on three brokers and PostgreSQL. One of each is killed. */
public final class ScaleOutDrill {
  private static final ImmutableList<String> ELECTED =
      ImmutableList.of("poller", "actuator", "notifier");
  private static final int BROKERS = 3;
  private static final int WAVES = 4;

  private final Drill drill;
  private final DrillEnvironment deployment;
  private final SandboxLoad load;
  private final TopicWatcher topicWatcher;
  private final Admin admin;

  private ScaleOutDrill(Drill drill) throws Exception {
    this.drill = drill;
    deployment = DrillEnvironment.start(drill, BROKERS, WAVES);
    load = deployment.load();
    topicWatcher = deployment.topicWatcher();
    admin = topicWatcher.admin();
  }

  /** Takes the launcher, an empty folder, and the seed. */
  public static void main(String[] arguments) {
    Drill drill = new Drill(arguments);
    drill.run(() -> new ScaleOutDrill(drill).play());
  }

  private void play() throws Exception {
    String database = PostgresServer.start(drill).section();
    load.launchWave();
    ServiceInstance first =
        ServiceInstance.start(
            drill, "first", deployment.configure("first", database), ServiceInstance.ALL_ROLES);
    for (String role : ELECTED) {
      drill.await("the first instance is the " + role, () -> first.isWorkingAs(role));
    }
    Path config = deployment.configure("second", database);
    ServiceInstance second =
        ServiceInstance.start(drill, "second", config, ServiceInstance.ALL_ROLES);
    drill.await("the second instance is ready", second::isReady);
    drill.await("the first wave is dealt with", () -> deployment.isCaughtUp(second));
    drill.await("both instances run the topology", this::bothRunTheTopology);
    checkReplicas();

    Instant killed = killInstance(first, second);
    killBroker(second);

    load.finish();
    deployment.awaitLastRows(config);
    checkOneAtATime("poller", READER, killed);
    checkOneAtATime("actuator", ACTUATOR, killed);
    DrillVerification.checkAll(deployment, config);
  }

  private boolean bothRunTheTopology() throws Exception {
    List<String> group = List.of(StreamsApp.applicationId(Topics.DEFAULT_PREFIX, 0));
    var found = admin.describeConsumerGroups(group).all().get().values().iterator().next();
    String second = StreamsApp.instanceId(drill.path("second").resolve("streams"));
    return found.groupState() == GroupState.STABLE
        && found.members().stream()
                .map(member -> member.groupInstanceId().orElseThrow().startsWith(second))
                .distinct()
                .count()
            == 2;
  }

  private void checkReplicas() throws Exception {
    var names = admin.listTopics(new ListTopicsOptions().listInternal(true)).names().get();
    drill.check(
        "Each of %d topics has %d replicas".formatted(names.size(), BROKERS),
        admin.describeTopics(names).allTopicNames().get().values().stream()
            .filter(topic -> topic.partitions().get(0).replicas().size() != BROKERS)
            .map(topic -> topic.name())
            .toList());
  }

  /** Returns a time by which it was dead. */
  private Instant killInstance(ServiceInstance first, ServiceInstance second) throws Exception {
    awaitNextWaveIn(QUERY_COSTS);
    first.program().kill();
    Instant killed = Instant.now();
    // Readers must wait until Kafka aborts an open one, which is then most of the failover.
    boolean open = topicWatcher.committed(QUERY_COSTS) < topicWatcher.written(QUERY_COSTS);
    drill.say("kill -9 the first instance, for good" + (open ? ", with a transaction open" : ""));
    int polls = deployment.livePolls();
    load.launchWave();
    drill.together(
        List.of(
            timed("Until the second polls", () -> deployment.livePolls() > polls),
            timed("Until it is the actuator", () -> second.isWorkingAs("actuator")),
            timed("Until it is the notifier", () -> second.isWorkingAs("notifier")),
            timed("Until every runaway has paged", deployment::hasPagedForAll),
            timed("Until it has caught up", () -> deployment.isCaughtUp(second))));
    return killed;
  }

  /** The controller is the worst to lose: its successor must be elected before any leader. */
  private void killBroker(ServiceInstance second) throws Exception {
    awaitNextWaveIn(USAGE);
    Thread.sleep(drill.upTo(ofMillis(300)).toMillis());
    int controller = admin.describeMetadataQuorum().quorumInfo().get().leaderId();
    deployment.brokers().nodes().get(controller).kill();
    drill.say("kill -9 broker " + controller + ", the controller, for good");
    drill.together(
        List.of(
            timed("Until Kafka answers for all of usage", () -> topicWatcher.written(USAGE) > 0),
            timed("Until the instance has caught up", () -> deployment.isCaughtUp(second))));
  }

  /** Launches a wave, and returns as the next live poll is being written to the topic. */
  private void awaitNextWaveIn(Topic<?> topic) throws Exception {
    load.launchWave();
    int polls = deployment.livePolls();
    long end = topicWatcher.written(topic);
    drill.await(
        "a live poll is under way",
        () -> deployment.livePolls() > polls && topicWatcher.written(topic) > end);
  }

  private Part timed(String what, Callable<Boolean> condition) {
    return () -> drill.time(what, drill.await(what, condition));
  }

  /** By the users whose statements the account received, in their order. */
  private void checkOneAtATime(String role, String userPrefix, Instant killed) {
    String first = DrillEnvironment.user(userPrefix, "first");
    String second = DrillEnvironment.user(userPrefix, "second");
    List<Received> sent = load.sandbox().statements();
    List<Received> byFirst = sent.stream().filter(each -> each.user().equals(first)).toList();
    List<Received> bySecond = sent.stream().filter(each -> each.user().equals(second)).toList();
    drill.check(
        "Each instance was the %s in its turn".formatted(role),
        byFirst.isEmpty() || bySecond.isEmpty() ? List.of("One sent no statement") : List.of());
    drill.check(
        "One %s at a time: %d statements from the first instance, then %d from the second"
            .formatted(role, byFirst.size(), bySecond.size()),
        bySecond.stream()
            .filter(each -> each.at().isBefore(killed))
            .map(each -> "While the first lived, the second sent one at " + each.at())
            .toList());
  }
}
