package dev.snowfence.service.history;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.snowfence.events.ExpiredHourPart;
import dev.snowfence.events.ImportState;
import dev.snowfence.events.ImportStatus;
import dev.snowfence.events.Origin;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.kafka.TopicScanner;
import dev.snowfence.kafka.UsageWriter;
import dev.snowfence.service.roles.Installation;
import dev.snowfence.streams.replay.StoredUsage;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topics;
import dev.snowfence.topics.UsageEvents;
import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lists imports, and takes them back. */
public record StoredImports(Installation installation) {
  /** An import whose rows count. Snowfence 0.1.0 recorded no files. */
  public record StoredImport(ImportStatus status, long rows) {}

  /** The name under which all of a folder's imports write. */
  public static String importer(Installation installation) throws IOException {
    return "import-" + RecordKeys.digest(installation.folder().path().toRealPath());
  }

  /** Aborts what a killed import left open. The caller holds the folder's turn to import. */
  public static UsageWriter writer(Installation installation) throws IOException {
    return installation.cluster().withZstd().writer(importer(installation));
  }

  /** Oldest first. It reads all of usage, which alone has every release's imports. */
  public List<StoredImport> list() {
    Map<String, ImportStatus> statuses = new HashMap<>();
    Multiset<String> rows = HashMultiset.create();
    StoredUsage.read(
        installation,
        event -> {
          String id = event.getOrigin().getPoll();
          // Not by the writer, since a renamed account's rows are a backfill.
          if (!id.startsWith(UsageEvents.IMPORT_PREFIX)) {
            return;
          }
          statuses.computeIfAbsent(id, unused -> statusOf(event, ImportState.READING));
          if (event.getFact() instanceof PollEnd) {
            statuses.put(id, statusOf(event, ImportState.FINISHED));
          } else if (!UsageEvents.concernsAccount(event)
              && !(event.getFact() instanceof ExpiredHourPart)) {
            rows.add(id);
          }
        });
    statuses().forEach(status -> statuses.put(status.getId(), status));
    return statuses.values().stream()
        .sorted(Comparator.comparing(ImportStatus::getStartedAt))
        .map(status -> new StoredImport(status, rows.count(status.getId())))
        .toList();
  }

  private static ImportStatus statusOf(UsageEvent event, ImportState state) {
    Origin origin = event.getOrigin();
    return new ImportStatus(
        origin.getPoll(), event.getAccount(), origin.getObservedAt(), List.of(), "", state);
  }

  /** How far each import has come, as the imports topic has it. */
  private Collection<ImportStatus> statuses() {
    try (TopicScanner scanner = new TopicScanner(installation.cluster())) {
      return scanner.latest(Topics.IMPORTS).values();
    }
  }

  /** This folder's imports that have come just so far. */
  public List<ImportStatus> own(ImportState state) throws IOException {
    String importer = importer(installation);
    return statuses().stream()
        .filter(status -> status.getState() == state && status.getImporter().equals(importer))
        .toList();
  }

  public void finish(ImportStatus sent) {
    ImportStatus finished = ImportStatus.newBuilder(sent).setState(ImportState.FINISHED).build();
    installation.cluster().write(Topics.IMPORTS, sent.getId(), finished);
  }

  /** Returns once the reports are as they would be without it. */
  public void remove(ImportStatus status, Rebuild rebuild) throws InterruptedException {
    rebuild.run(List.of(rebuild.retraction(status.getAccount(), status.getId())));
    installation.cluster().write(Topics.IMPORTS, status.getId(), null);
    rebuild.await();
  }
}
