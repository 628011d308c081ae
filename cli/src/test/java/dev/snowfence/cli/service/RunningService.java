package dev.snowfence.cli.service;

import dev.snowfence.cli.Terminal;
import dev.snowfence.kafka.KafkaCluster;
import dev.snowfence.kafka.KafkaFutures;
import dev.snowfence.sandbox.Identity;
import dev.snowfence.sandbox.Sandbox;
import dev.snowfence.sandbox.account.SimulatedAccount;
import dev.snowfence.sandbox.warehouse.WarehouseSize;
import dev.snowfence.service.metrics.HttpProcess;
import dev.snowfence.topics.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Every role, on an account with a Large warehouse running, after one record of junk in usage. */
record RunningService(Sandbox sandbox, HttpProcess service) implements AutoCloseable {
  static RunningService start(KafkaCluster cluster, Path folder) throws IOException {
    try (var producer = cluster.producer()) {
      KafkaFutures.await(
          producer.send(new ProducerRecord<>(cluster.name(Topics.USAGE), "junk", new byte[] {7})));
    }
    Sandbox sandbox = Sandbox.start(InstantSource.system());
    sandbox.createWarehouse("ETL", WarehouseSize.LARGE);
    sandbox.admin("ALTER WAREHOUSE ETL SET AUTO_SUSPEND = 0; ALTER WAREHOUSE ETL RESUME");
    Identity reader = sandbox.createReader();
    Files.writeString(folder.resolve("reader.p8"), reader.privateKeyPem());
    Files.writeString(folder.resolve("slack"), "http://127.0.0.1:" + sandbox.port() + "/slack");
    String yaml =
        """
        polling: {backfill_days: 0}
        alerts: {receivers: {team: {type: slack, url: {file: slack}}}}
        accounts:
          - name: prod
            url: jdbc:snowflake://127.0.0.1:%d/
            driver: {ssl: off, account: %s}
            user: %s
            warehouse: %s
            private_key: {file: reader.p8}
        """
            .formatted(sandbox.port(), SimulatedAccount.NAME, reader.user(), reader.warehouse());
    Path log = folder.resolve("log");
    Process process =
        Terminal.on(cluster, folder, yaml).start(log, "run", "--port", "0", "--json-logs");
    return new RunningService(sandbox, new HttpProcess(process, log));
  }

  /** Once all that the first polls found has been through the topology and the sink. */
  String settledMetrics() throws Exception {
    return service.await(
        "/metrics",
        text ->
            text.contains("snowfence_burn_credits_per_hour{account=\"prod\",warehouse=\"ETL\"} 8.0")
                && text.contains(
                    "snowfence_source_interval_seconds{account=\"prod\",source=\"show_warehouses\"} 300.0")
                && text.contains("snowfence_dead_letters_total 1.0")
                && text.contains("snowfence_lag_records{consumer=\"topology\"} 0.0")
                && text.contains("snowfence_lag_records{consumer=\"sink\"} 0.0"));
  }

  @Override
  public void close() throws IOException {
    try (sandbox) {
      service.close();
    }
  }
}
