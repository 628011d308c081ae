package dev.snowfence.service.imports;

import dev.snowfence.connectors.exports.Exports;
import dev.snowfence.connectors.exports.ImportProgress;
import dev.snowfence.connectors.exports.ImportSummary;
import dev.snowfence.connectors.exports.Importer;
import dev.snowfence.errors.UserError;
import dev.snowfence.events.ImportState;
import dev.snowfence.events.ImportStatus;
import dev.snowfence.kafka.UsageWriter;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.sink.SinkProgress;
import dev.snowfence.reporting.spend.StoredUsageLookup;
import dev.snowfence.service.config.AccountSection;
import dev.snowfence.service.config.Configuration;
import dev.snowfence.service.folder.DataFolder;
import dev.snowfence.service.folder.DiskSpace;
import dev.snowfence.service.folder.FolderPurpose;
import dev.snowfence.service.folder.ProcessLock;
import dev.snowfence.service.history.DefaultAccountRename;
import dev.snowfence.service.history.Rebuild;
import dev.snowfence.service.history.StoredAccounts;
import dev.snowfence.service.history.StoredImports;
import dev.snowfence.service.roles.ChargebackRole;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.service.roles.RoleSupervisor;
import dev.snowfence.service.roles.SinkRole;
import dev.snowfence.service.roles.StreamsRole;
import dev.snowfence.streams.replay.StoredUsage;
import dev.snowfence.text.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;

/**
 * Sends exports through Kafka, and waits for the reports. It stands by to run the topology and the
 * sink, so it finishes whether another process runs them, does not, or stops halfway.
 */
public record ImportJob(
    Configuration configuration, Installation installation, StatusLine status, PrintWriter err) {

  public static ImportSummary run(
      Configuration configuration,
      DataFolder folder,
      Exports exports,
      AccountSection account,
      PrintWriter err)
      throws IOException, InterruptedException {
    DiskSpace disk = new DiskSpace(folder.path());
    // Imports into a folder take turns, so the last to start is the last to be observed.
    try (ProcessLock unused = folder.awaitTurn("import", "import", err);
        Installation installation =
            new Installation(folder, disk, configuration.kafka(), FolderPurpose.REAL_DATA);
        UsageWriter writer = StoredImports.writer(installation);
        RoleSupervisor supervisor = new RoleSupervisor(installation.failure());
        StatusLine status = new StatusLine(err)) {
      folder.database().checkFilledFrom(installation.usage().id());
      supervisor.start("topology", () -> StreamsRole.openUnlessServed(installation));
      supervisor.start("sink", () -> SinkRole.open(installation));
      // Caught here, since closing the topology may free the room that it lacked.
      try {
        return new ImportJob(configuration, installation, status, err)
            .run(exports, account, writer, supervisor);
      } catch (KafkaException e) {
        if (configuration.kafka().isEmbedded()) {
          disk.checkRoom(); // If that is why the broker is away, it is the better message.
        }
        throw e;
      }
    }
  }

  private ImportSummary run(
      Exports exports, AccountSection account, UsageWriter writer, RoleSupervisor supervisor)
      throws IOException, InterruptedException {
    StoredImports imports = new StoredImports(installation);
    Rebuild rebuild = new Rebuild(installation, status::show);
    takeBackStopped(imports, rebuild);
    rebuild.await(supervisor);
    DefaultAccountRename unnamed =
        new DefaultAccountRename(
            configuration, new StoredAccounts(installation, rebuild), this::tell);
    unnamed.followConfiguration();
    ImportSummary summary;
    try (DatabaseSession session = installation.folder().database().write()) {
      StoredUsageLookup stored = new StoredUsageLookup(session);
      StoredOverlap overlap = examine(exports, account, stored);
      if (!overlap.otherAccounts().isEmpty()) {
        if (!unnamed.followQueries(overlap.otherAccounts(), account.name())) {
          throw countedTwice(overlap.otherAccounts(), account);
        }
        overlap = examine(exports, account, stored);
      }
      summary = send(exports, account, overlap, writer);
    }
    List<ImportStatus> sent = imports.own(ImportState.SENT);
    try (SinkProgress sink = installation.sinkProgress()) {
      BooleanSupplier complete = sink.complete(summary.origin().getPoll());
      supervisor.await(
          () -> {
            status.show("Working out costs and filling the reports");
            return complete.getAsBoolean();
          });
      // The ends of this folder's earlier imports were settled before this one's.
      sent.forEach(imports::finish);
      supervisor.await(sink.caughtUp());
      ChargebackRole.publisher(configuration, installation).publish();
      supervisor.await(sink.caughtUp());
    }
    return summary;
  }

  /** Its rows would be settled with this import's, as if someone had meant to load a part. */
  private void takeBackStopped(StoredImports imports, Rebuild rebuild)
      throws IOException, InterruptedException {
    for (ImportStatus stopped : imports.own(ImportState.READING)) {
      tell(
          "An earlier import of %s was stopped halfway, so its rows are taken back."
              .formatted(String.join(", ", stopped.getFiles())));
      imports.remove(stopped, rebuild);
    }
  }

  /** Reads the files once without sending, unless nothing can overlap. */
  private StoredOverlap examine(Exports exports, AccountSection account, StoredUsageLookup stored) {
    StoredOverlap overlap = new StoredOverlap(stored, account.name());
    if (!stored.accounts().isEmpty() || exports.mayHideARename()) {
      exports.examine(configuration.rowReader(account), overlap::examine, showing("Compared"));
    }
    return overlap;
  }

  private static UserError countedTwice(Set<String> holders, AccountSection account) {
    return new UserError(
        ("These queries are stored under account %1$s, so under %2$s they would count twice. Nothing was imported."
                + " Import them with --account %1$s, or move that history with: snowfence accounts rename %1$s %2$s --merge")
            .formatted(holders.iterator().next(), account.name()));
  }

  private ImportSummary send(
      Exports exports, AccountSection account, StoredOverlap overlap, UsageWriter writer)
      throws IOException {
    overlap
        .storedNames()
        .forEach(
            (name, stored) ->
                tell(
                    "Warehouse %s is also known as %s. Work that is stored under that name stays there."
                        .formatted(name, stored)));
    return new Importer(
            writer,
            StoredImports.importer(installation),
            configuration
                .rowReader(account)
                .rejectingBefore(
                    StoredUsage.closedBefore(installation, account.name()).orElse(null)),
            configuration.settings())
        .run(exports.named(overlap::nameOf), account.name(), Instant.now(), showing("Read"));
  }

  private Consumer<ImportProgress> showing(String done) {
    return progress ->
        status.show(
            "%s %,d rows, %.0f%%".formatted(done, progress.rows(), 100 * progress.fraction()));
  }

  private void tell(String news) {
    status.close();
    err.println(Text.printable(news));
  }
}
