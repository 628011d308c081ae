package dev.snowfence.service;

import static java.util.stream.Collectors.joining;

import dev.snowfence.connectors.notifier.RoutedReceiver;
import dev.snowfence.connectors.notifier.TestAlert;
import dev.snowfence.connectors.snowflake.SnowflakeLogin;
import dev.snowfence.errors.ErrorMessages;
import dev.snowfence.errors.UserError;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.reporting.database.DatabaseException;
import dev.snowfence.reporting.http.WebServer;
import dev.snowfence.reporting.sink.SinkProgress;
import dev.snowfence.reporting.web.Dashboard;
import dev.snowfence.service.config.AccountSection;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.service.folder.DataFolder;
import dev.snowfence.service.folder.DiskSpace;
import dev.snowfence.service.folder.FolderPurpose;
import dev.snowfence.service.health.HealthChecks;
import dev.snowfence.service.health.RoleHealth;
import dev.snowfence.service.history.DefaultAccountRename;
import dev.snowfence.service.history.ImportCompletionRole;
import dev.snowfence.service.history.Rebuild;
import dev.snowfence.service.history.RetentionRole;
import dev.snowfence.service.history.StoredAccounts;
import dev.snowfence.service.metrics.DatabaseMetrics;
import dev.snowfence.service.metrics.DeadLetterCount;
import dev.snowfence.service.metrics.DeliveryCounts;
import dev.snowfence.service.metrics.Metrics;
import dev.snowfence.service.metrics.MetricsRefresher;
import dev.snowfence.service.metrics.SinkLag;
import dev.snowfence.service.metrics.TopologyLag;
import dev.snowfence.service.roles.ActuatorRole;
import dev.snowfence.service.roles.ChargebackRole;
import dev.snowfence.service.roles.DigestRole;
import dev.snowfence.service.roles.FindingsRole;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.service.roles.NotifierRole;
import dev.snowfence.service.roles.PollerRole;
import dev.snowfence.service.roles.RetryableFaults;
import dev.snowfence.service.roles.RoleName;
import dev.snowfence.service.roles.RoleSupervisor;
import dev.snowfence.service.roles.SinkRole;
import dev.snowfence.service.roles.SnowflakeSinkRole;
import dev.snowfence.service.roles.StreamsRole;
import dev.snowfence.service.web.KafkaControls;
import dev.snowfence.service.yaml.SecretSettings;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The chosen roles, on the real clock. */
public record Service(Configuration configuration, DataFolder folder, Set<RoleName> roles) {
  private static final Logger LOG = LoggerFactory.getLogger(Service.class);

  /** Ends only by an interrupt or a role's death. */
  public void run(Optional<Integer> port) throws IOException, InterruptedException {
    SecretSettings.check(logins());
    if (configuration.polledAccounts().isEmpty() && roles.contains(RoleName.POLLER)) {
      reportIdleRole(
          "No account has a user to sign in as, so there is nothing to poll. Add one under accounts, as docs/configuration.md shows.");
    }
    if (roles.contains(RoleName.NOTIFIER)) {
      checkReceivers();
    }
    Metrics metrics =
        new Metrics(
            folder.path(),
            configuration.polledAccounts().stream().map(AccountSection::name).toList());
    HealthChecks health = new HealthChecks(metrics.registry(), InstantSource.system());
    boolean web = roles.contains(RoleName.WEB);
    KafkaControls controls = new KafkaControls();
    Dashboard dashboard = configuration.dashboard(folder, controls);
    List<WebServer.Routes> routes =
        web ? List.of(metrics, health, dashboard) : List.of(metrics, health);
    try (WebServer server = HttpServerOpener.open(configuration.web().access(web), port, routes)) {
      LOG.info(web ? "The dashboard is at {}" : "Listening on {}", server.url());
      if (web && roles.size() == 1 && configuration.web().signIn().isEmpty()) {
        serveAlone(dashboard, metrics, health);
      } else {
        work(metrics, health, controls);
      }
    }
  }

  /** Finds out at the start, and not at the first incident, that nobody would be told. */
  private void checkReceivers() {
    if (configuration.alerts().destinations().isEmpty()) {
      reportIdleRole(
          "No receiver is configured, so nobody is told of incidents. Add one under alerts, as docs/alerts.md shows.");
    }
    List<String> problems =
        new TestAlert(configuration.alerts(), InstantSource.system()).problems();
    if (!problems.isEmpty()) {
      throw new UserError(String.join("\n", problems));
    }
  }

  /** A role with nothing to do is an error only if it is the process's only one. */
  private void reportIdleRole(String problem) {
    if (roles.size() == 1) {
      throw new UserError(problem);
    }
    LOG.warn(problem);
  }

  private void serveAlone(Dashboard dashboard, Metrics metrics, HealthChecks health)
      throws InterruptedException {
    try (MetricsRefresher monitors = new MetricsRefresher(metrics, health)) {
      monitorDatabase(monitors);
      health.complete();
      dashboard.warmUp();
      Thread.currentThread().join();
    }
  }

  private void work(Metrics metrics, HealthChecks health, KafkaControls controls)
      throws IOException, InterruptedException {
    // Even with no poller here, a demo's commands and costs must never reach a real account.
    boolean real =
        !configuration.polledAccounts().isEmpty()
            || configuration.snowflakeSink().isPresent()
            || !configuration.kafka().isEmbedded();
    DiskSpace disk = new DiskSpace(folder.path());
    Startup startup = new Startup(folder, disk, configuration.kafka(), health.add("startup"));
    try (Installation installation =
            startup.await(real ? FolderPurpose.REAL_DATA : FolderPurpose.NOTHING_NEW);
        RoleSupervisor supervisor = new RoleSupervisor(installation.failure());
        MetricsRefresher monitors = new MetricsRefresher(metrics, health)) {
      if ((roles.contains(RoleName.POLLER) || roles.contains(RoleName.SINK))
          && !folder.holdsDemo()) {
        followAccountName(installation);
      }
      if (!folder.holdsDemo()) {
        controls.connect(installation.cluster());
      }
      roles.forEach(role -> start(role, installation, supervisor, metrics, health));
      monitors.start(
          "disk",
          () -> {
            disk.checkRoom();
            return List.of();
          });
      monitor(installation, monitors);
      health.complete();
      LOG.info(
          "Running {} on {}, with data in {}",
          roles.stream().map(RoleName::toString).collect(joining(", ")),
          installation.cluster(),
          folder.path());
      supervisor.await(() -> false);
    }
  }

  /** The poller must not wait for the database. A finding tells of what is missed without it. */
  private void followAccountName(Installation installation)
      throws IOException, InterruptedException {
    StoredAccounts accounts =
        new StoredAccounts(installation, new Rebuild(installation, LOG::debug));
    try {
      new DefaultAccountRename(configuration, accounts, LOG::info).followConfiguration();
    } catch (RuntimeException e) {
      if (!(e instanceof DatabaseException || RetryableFaults.isRefusal(e))) {
        throw e;
      }
      LOG.warn(
          "Starting without a look for history that has no account name. {}", ErrorMessages.of(e));
    }
  }

  private void start(
      RoleName role,
      Installation installation,
      RoleSupervisor supervisor,
      Metrics metrics,
      HealthChecks health) {
    switch (role) {
      case POLLER -> {
        for (AccountSection account : configuration.polledAccounts()) {
          RoleHealth roleHealth = health.add("poller", account.name());
          supervisor.start(
              roleHealth,
              () -> PollerRole.open(configuration, account, installation, metrics, roleHealth));
        }
      }
      case STREAMS -> {
        supervisor.start(health.add("topology"), () -> StreamsRole.open(installation));
        configuration
            .retention()
            .ifPresent(
                keep ->
                    supervisor.start(
                        "retention",
                        () ->
                            Optional.of(
                                RetentionRole.open(keep, installation, InstantSource.system()))));
      }
      case SINK -> {
        supervisor.start(health.add("sink"), () -> SinkRole.open(installation));
        configuration
            .snowflakeSink()
            .ifPresent(
                section ->
                    supervisor.start(
                        health.add("Snowflake sink"),
                        () -> SnowflakeSinkRole.open(section, installation)));
        supervisor.start(
            health.add("findings publisher"), () -> FindingsRole.open(configuration, installation));
        supervisor.start(
            health.add("chargeback publisher"),
            () -> ChargebackRole.open(configuration, installation));
        supervisor.start(
            health.add("import monitor"),
            () -> Optional.of(ImportCompletionRole.open(installation)));
      }
      case NOTIFIER -> {
        if (!configuration.alerts().destinations().isEmpty()) {
          supervisor.start(
              health.add("notifier"), () -> NotifierRole.open(configuration, installation));
        }
        if (!configuration.alerts().digestReceivers().isEmpty()) {
          supervisor.start(
              health.add("digest"), () -> DigestRole.open(configuration, installation));
        }
      }
      case WEB -> {} // It has no thread of its own, and is served before Kafka is reached.
      case ACTUATOR -> {
        for (AccountSection account : configuration.polledAccounts()) {
          RoleHealth roleHealth = health.add("actuator", account.name());
          supervisor.start(roleHealth, () -> ActuatorRole.open(account, installation, roleHealth));
        }
      }
    }
  }

  /** Only what the chosen roles use, so a process needs no access that they do not. */
  private void monitor(Installation installation, MetricsRefresher monitors) {
    KafkaCluster cluster = installation.cluster().impatient();
    monitors.start("Kafka", new TopologyLag(cluster));
    if (roles.contains(RoleName.STREAMS)) {
      monitors.start("dead letters", new DeadLetterCount(cluster));
    }
    if (roles.contains(RoleName.SINK) || roles.contains(RoleName.WEB)) {
      monitorDatabase(monitors);
    }
    if (roles.contains(RoleName.SINK)) {
      monitors.start("sink lag", new SinkLag(new SinkProgress(cluster, folder.database())));
    }
    List<String> receivers =
        configuration.alerts().destinations().stream().map(RoutedReceiver::name).toList();
    if (roles.contains(RoleName.NOTIFIER) && !receivers.isEmpty()) {
      monitors.start("deliveries", new DeliveryCounts(cluster, receivers));
    }
  }

  private void monitorDatabase(MetricsRefresher monitors) {
    monitors.start(
        "database", new DatabaseMetrics(folder.database(), configuration, InstantSource.system()));
  }

  /** Only those that the chosen roles use, so each host needs only its own secrets. */
  private List<SnowflakeLogin> logins() {
    List<SnowflakeLogin> logins = new ArrayList<>();
    for (AccountSection account : configuration.polledAccounts()) {
      account.reader().filter(login -> roles.contains(RoleName.POLLER)).ifPresent(logins::add);
      account
          .actuator()
          .login()
          .filter(login -> roles.contains(RoleName.ACTUATOR))
          .ifPresent(logins::add);
    }
    if (roles.contains(RoleName.SINK)) {
      configuration.snowflakeSink().ifPresent(sink -> logins.add(sink.signIn()));
    }
    return logins;
  }
}
