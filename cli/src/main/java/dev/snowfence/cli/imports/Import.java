package dev.snowfence.cli.imports;

import dev.snowfence.cli.config.Account;
import dev.snowfence.cli.config.Configuration;
import dev.snowfence.cli.folder.DataFolder;
import dev.snowfence.cli.folder.Disk;
import dev.snowfence.cli.folder.ProcessLock;
import dev.snowfence.cli.folder.Purpose;
import dev.snowfence.cli.folder.Site;
import dev.snowfence.cli.roles.Crew;
import dev.snowfence.cli.roles.SinkRole;
import dev.snowfence.cli.roles.StreamsRole;
import dev.snowfence.connectors.exports.Exports;
import dev.snowfence.connectors.exports.ImportSummary;
import dev.snowfence.connectors.exports.Importer;
import dev.snowfence.connectors.kafka.KafkaUsageWriter;
import dev.snowfence.connectors.kafka.UsageWriter;
import dev.snowfence.connectors.sink.SinkProgress;
import dev.snowfence.topics.Keys;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.KafkaException;

/**
 * Sends exports through Kafka, and waits for the reports. It stands by to run the topology and the
 * sink, so it finishes whether another process runs them, does not, or stops halfway.
 */
public record Import(Configuration configuration, DataFolder folder, PrintWriter err) {

  public ImportSummary run(Exports exports, Account account)
      throws IOException, InterruptedException {
    Disk disk = new Disk(folder.path());
    // Imports into a folder take turns, so the last to start is the last to be observed.
    try (ProcessLock unused = folder.awaitTurn("import", "import", err);
        Site site = new Site(folder, disk, configuration.kafka(), Purpose.REAL_DATA);
        Crew crew = new Crew(site.failure());
        SinkProgress sink = new SinkProgress(site.cluster(), folder.database());
        StatusLine status = new StatusLine(err)) {
      folder.database().checkFilledFrom(site.usage().id());
      crew.start("topology", () -> StreamsRole.openUnlessServed(site));
      crew.start("sink", () -> SinkRole.open(site));
      // Caught here, since closing the topology may free the room that it lacked.
      try {
        ImportSummary summary = send(exports, account, site, status);
        BooleanSupplier complete = sink.complete(summary.origin().getPoll());
        crew.await(
            () -> {
              status.show("Working out costs and filling the reports");
              return complete.getAsBoolean();
            });
        return summary;
      } catch (KafkaException e) {
        if (configuration.kafka().isEmbedded()) {
          disk.checkRoom(); // If that is why the broker is away, it is the better message.
        }
        throw e;
      }
    }
  }

  private ImportSummary send(Exports exports, Account account, Site site, StatusLine status)
      throws IOException {
    // The folder's next import has the same name, which aborts what a killed one left open.
    String name = "import-" + Keys.digest(folder.path().toRealPath());
    try (UsageWriter writer = new KafkaUsageWriter(site.cluster(), name)) {
      return new Importer(writer, configuration.rowReader(account), configuration.settings())
          .run(
              exports,
              account.name(),
              Instant.now(),
              progress ->
                  status.show(
                      "Read %,d rows, %.0f%%"
                          .formatted(progress.rows(), 100 * progress.fraction())));
    }
  }
}
