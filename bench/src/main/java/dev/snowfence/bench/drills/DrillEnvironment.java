package dev.snowfence.bench.drills;

import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.reader.CsvReader;
import dev.snowfence.events.PollSettled;
import dev.snowfence.events.Source;
import dev.snowfence.events.Writer;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.TopicReader;
import dev.snowfence.reporting.sink.SinkProgress;
import dev.snowfence.sandbox.Identity;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.account.SimulatedAccount;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** All that Snowfence's processes talk to in a drill. */
record DrillEnvironment(
    Drill drill,
    LocalKafkaCluster brokers,
    TopicWatcher topicWatcher,
    SandboxLoad load,
    WebhookServer webhook) {
  static final String READER = "SNOWFENCE_READER";
  static final String ACTUATOR = "SNOWFENCE_ACTUATOR";

  /** No cooldown or cap is left to stop an action that is repeated. */
  private static final String CONFIGURATION =
      """
      data_dir: %s
      accounts:
        - url: jdbc:snowflake://127.0.0.1:%d/
          driver: {ssl: off, account: %s, disablePlatformDetection: true}
          warehouse: %s
          user: %s
          token: {file: %5$s.token}
          actuator:
            user: %s
            token: {file: %6$s.token}
            cooldown: 0s
            most_per_hour: 1000
            warehouses: {%s}
      policy: [{actions: [cancel_queries]}]
      polling: {view_interval: 1m, backfill_days: %d}
      kafka:
        bootstrap_servers: %s
        replication: %d
      """;

  static DrillEnvironment start(Drill drill, int brokerCount, int waves) throws Exception {
    LocalKafkaCluster brokers = LocalKafkaCluster.start(drill, brokerCount);
    SandboxLoad load = new SandboxLoad(drill.seed(), waves);
    WebhookServer webhook = new WebhookServer(drill.freePort());
    webhook.writeSecrets(drill.path(""));
    webhook.start();
    TopicWatcher topicWatcher = new TopicWatcher(brokers.cluster());
    drill.await(
        "the brokers are up",
        () -> topicWatcher.admin().describeCluster().nodes().get().size() == brokerCount);
    return new DrillEnvironment(drill, brokers, topicWatcher, load, webhook);
  }

  /** Each name has its own data folder and users, so the account can tell who sent a statement. */
  Path configure(String name, String moreSections) throws IOException {
    String text =
        CONFIGURATION.formatted(
            name,
            load.sandbox().port(),
            SimulatedAccount.NAME,
            Sandbox.POLLING_WAREHOUSE,
            createUser(READER, name),
            createUser(ACTUATOR, name),
            load.armed().stream().map(each -> each + ": automatic").collect(joining(", ")),
            SandboxLoad.DAYS,
            brokers.bootstrapServers(),
            brokers.nodes().size());
    return Files.writeString(
        drill.path(name + ".yaml"), text + WebhookServer.SECTION + moreSections);
  }

  static String user(String role, String name) {
    return role + "_" + name.toUpperCase(Locale.ROOT);
  }

  private String createUser(String role, String name) throws IOException {
    Identity identity =
        load.sandbox().createUser(user(role, name), role, Sandbox.POLLING_WAREHOUSE);
    Files.writeString(drill.path(identity.user() + ".token"), identity.accessToken());
    return identity.user();
  }

  /** How many times the poller has asked for the running queries, and so begun a live poll. */
  int livePolls() {
    return load.received("INFORMATION_SCHEMA.QUERY_HISTORY(END_TIME").size();
  }

  boolean hasPagedForAll() {
    return load.runaways().stream().allMatch(name -> webhook.count(WebhookServer.OPENED, name) > 0);
  }

  /** Each runaway has paged, and the dashboard shows what came of its command. */
  boolean isCaughtUp(ServiceInstance web) throws InterruptedException {
    return hasPagedForAll()
        && CsvReader.builder().ofNamedCsvRecord(web.get("/api/actions.csv")).stream()
            .filter(action -> !action.getField("outcome").equals("started"))
            .map(action -> action.getField("target"))
            .toList()
            .containsAll(load.runaways());
  }

  /** Once the load has finished, waits until a poll has brought all of it to the database. */
  void awaitLastRows(Path config) throws Exception {
    KafkaCluster cluster = brokers.cluster();
    try (TopicReader<PollSettled> polls = cluster.reader(Topics.POLLS);
        SinkProgress sink =
            new SinkProgress(cluster, Configuration.read(config).folder().database())) {
      List<PollSettled> whole = new ArrayList<>();
      drill.await(
          "the last rows are read",
          () ->
              whole.addAll(
                  polls.readAvailable().stream()
                      .map(each -> each.value())
                      .filter(this::sawAll)
                      .toList()));
      drill.await(
          "the last rows are stored",
          sink.complete(whole.get(0).getOrigin().getPoll())::getAsBoolean);
    }
  }

  private boolean sawAll(PollSettled poll) {
    return poll.getOrigin().getWriter() == Writer.POLLER
        && poll.getReads().stream()
            .filter(read -> read.getSource() == Source.QUERY_ATTRIBUTION_HISTORY)
            .anyMatch(read -> read.getTo().isAfter(load.end()));
  }
}
