package dev.snowfence.cli.roles;

import dev.snowfence.cli.Messages;
import dev.snowfence.cli.Outage;
import dev.snowfence.cli.Signals;
import dev.snowfence.cli.config.KafkaSection;
import dev.snowfence.cli.folder.DataFolder;
import dev.snowfence.cli.folder.Disk;
import dev.snowfence.cli.folder.Purpose;
import dev.snowfence.cli.folder.Site;
import dev.snowfence.cli.health.Vitals;
import dev.snowfence.connectors.kafka.Answers;
import dev.snowfence.connectors.kafka.Cluster;
import java.io.IOException;
import java.time.Duration;
import org.apache.kafka.clients.admin.Admin;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The service's wait for Kafka, and for room on its disk, before any role can start. */
record Startup(DataFolder folder, Disk disk, KafkaSection kafka, Vitals vitals) {
  private static final Logger LOG = LoggerFactory.getLogger(Service.class);
  private static final Duration RETRY = Duration.ofSeconds(5);

  Site await(Purpose purpose) throws IOException, InterruptedException {
    String told = "";
    while (true) {
      try {
        disk.checkRoom();
        if (!kafka.isEmbedded()) {
          Site.ask(kafka.at(String.join(",", kafka.servers())).impatient(), Startup::greet);
        }
        Site site = new Site(folder, disk, kafka, purpose);
        vitals.working();
        return site;
      } catch (RuntimeException fault) {
        if (Signals.caused(fault) || !mayPass(fault)) {
          throw fault;
        }
        String why = Messages.of(fault);
        if (!why.equals(told)) {
          LOG.warn("Waiting to start. {}", why);
          told = why;
        }
        vitals.troubled(why);
        Thread.sleep(RETRY.toMillis());
      }
    }
  }

  /** A cluster refuses much while it comes up. An embedded broker that cannot start is broken. */
  private boolean mayPass(RuntimeException fault) {
    return kafka.isEmbedded() ? fault instanceof Outage : Faults.mayPass(fault);
  }

  private static String greet(Cluster cluster) {
    try (Admin admin = cluster.admin()) {
      return Answers.await(admin.describeCluster().clusterId());
    }
  }
}
