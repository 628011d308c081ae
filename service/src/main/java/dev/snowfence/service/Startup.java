package dev.snowfence.service;

import dev.snowfence.errors.ErrorMessages;
import dev.snowfence.errors.OutageException;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.KafkaFutures;
import dev.snowfence.service.config.KafkaSection;
import dev.snowfence.service.folder.DataFolder;
import dev.snowfence.service.folder.DiskSpace;
import dev.snowfence.service.folder.FolderPurpose;
import dev.snowfence.service.health.RoleHealth;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.service.roles.RetryableFaults;
import dev.snowfence.service.signals.Signals;
import java.io.IOException;
import java.time.Duration;
import org.apache.kafka.clients.admin.Admin;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The service's wait for Kafka, and for room on its disk, before any role can start. */
record Startup(DataFolder folder, DiskSpace disk, KafkaSection kafka, RoleHealth roleHealth) {
  private static final Logger LOG = LoggerFactory.getLogger(Service.class);
  private static final Duration RETRY = Duration.ofSeconds(5);

  Installation await(FolderPurpose purpose) throws IOException, InterruptedException {
    String lastLogged = "";
    while (true) {
      try {
        disk.checkRoom();
        if (!kafka.isEmbedded()) {
          Installation.ask(kafka.cluster().impatient(), Startup::clusterId);
        }
        Installation installation = new Installation(folder, disk, kafka, purpose);
        roleHealth.working();
        return installation;
      } catch (RuntimeException fault) {
        if (Signals.caused(fault) || !mayPass(fault)) {
          throw fault;
        }
        String why = ErrorMessages.of(fault);
        if (!why.equals(lastLogged)) {
          LOG.warn("Waiting to start. {}", why);
          lastLogged = why;
        }
        roleHealth.troubled(why);
        Thread.sleep(RETRY.toMillis());
      }
    }
  }

  /** A cluster refuses much while it comes up. An embedded broker that cannot start is broken. */
  private boolean mayPass(RuntimeException fault) {
    return kafka.isEmbedded() ? fault instanceof OutageException : RetryableFaults.mayPass(fault);
  }

  private static String clusterId(KafkaCluster cluster) {
    try (Admin admin = cluster.admin()) {
      return KafkaFutures.await(admin.describeCluster().clusterId());
    }
  }
}
