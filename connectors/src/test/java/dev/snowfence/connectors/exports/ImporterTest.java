package dev.snowfence.connectors.exports;

import static dev.snowfence.connectors.exports.Folder.METER;
import static dev.snowfence.connectors.exports.Folder.NOW;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.sources.UsageView;
import dev.snowfence.events.AttributionRow;
import dev.snowfence.events.ImportState;
import dev.snowfence.events.ImportStatus;
import dev.snowfence.events.Origin;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.Settings;
import dev.snowfence.events.Source;
import dev.snowfence.events.SourceRead;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.Writer;
import dev.snowfence.kafka.UsageWriter;
import dev.snowfence.topics.Topic;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImporterTest {
  private static final String HISTORY = "QUERY_ID,WAREHOUSE_NAME,START_TIME,TOTAL_ELAPSED_TIME\n";
  private static final String ATTRIBUTION =
      "QUERY_ID,WAREHOUSE_NAME,START_TIME,CREDITS_ATTRIBUTED_COMPUTE\n";

  private static final class Transactions implements UsageWriter {
    final List<List<UsageEvent>> committed = new ArrayList<>();
    final Map<Integer, ImportState> statesByCommit = new HashMap<>();
    private final List<UsageEvent> open = new ArrayList<>();

    @Override
    public void send(UsageEvent event) {
      open.add(event);
    }

    @Override
    public <V extends SpecificRecord> void send(Topic<V> topic, String key, V value) {
      statesByCommit.put(committed.size(), ((ImportStatus) value).getState());
    }

    @Override
    public void commit() {
      committed.add(List.copyOf(open));
      open.clear();
    }

    @Override
    public void close() {}
  }

  @Test
  void anImportIsOnePollThatSaysWhatItCovered(@TempDir Path path) throws IOException {
    new Folder(path)
        .with("1.csv", METER + "ETL,2026-10-02 17:00:00 Z,1\n".repeat(52_000))
        .with("2.csv", METER + "BI,2026-10-05 18:00:00 Z,1\nETL,2026-10-13 09:00:00 Z,1\n");
    Transactions writer = new Transactions();
    Settings settings = Settings.newBuilder().setSensitivity(2).build();
    List<ImportProgress> progress = new ArrayList<>();

    ImportSummary summary =
        new Importer(writer, "test", Folder.READER, settings)
            .run(
                Exports.open(List.of(path, path.resolve("2.csv")), null), "eu", NOW, progress::add);

    String poll = summary.origin().getPoll();
    assertThat(writer.statesByCommit)
        .isEqualTo(Map.of(0, ImportState.READING, writer.committed.size() - 1, ImportState.SENT));
    writer.committed.removeIf(List::isEmpty);
    assertThat(writer.committed).extracting(List::size).containsExactly(50_000, 2_000, 2, 1);
    assertThat(
            writer.committed.stream().flatMap(List::stream).map(UsageEvent::getOrigin).distinct())
        .containsExactly(
            new Origin(Writer.IMPORT, poll, 1, NOW, false, true),
            new Origin(Writer.IMPORT, poll, 2, NOW, false, false),
            new Origin(Writer.IMPORT, poll, 2, NOW, false, true),
            new Origin(Writer.IMPORT, poll, 0, NOW, false, false));
    List<SourceRead> weekendBridgedButNotTheWeek =
        List.of(metered("10-02T17", "10-05T19"), metered("10-13T09", "10-13T10"));
    assertThat(writer.committed.get(3).get(0).getFact())
        .isEqualTo(new PollEnd(weekendBridgedButNotTheWeek, List.of(), settings));
    assertThat(summary.rows()).isEqualTo(Map.of(UsageView.WAREHOUSE_METERING_HISTORY, 52_002L));
    assertThat(summary.days())
        .extracting(day -> day.getDayOfMonth())
        .containsExactly(2, 3, 4, 5, 13);
    assertThat(progress).extracting(ImportProgress::fraction).isSorted().endsWith(1.0);
  }

  @Test
  void queriesAreSentBeforeTheirAttribution(@TempDir Path path) throws IOException {
    String query = "q,ETL,2026-10-02 17:00:00 Z,1\n";
    Folder folder =
        new Folder(path)
            .with("a.csv", "QUERY_ID,WAREHOUSE_NAME,END_TIME,CREDITS_ATTRIBUTED_COMPUTE\n" + query)
            .with("b.csv", "QUERY_ID,WAREHOUSE_NAME,END_TIME,EXECUTION_TIME\n" + query);

    assertThat(folder.read().facts())
        .hasExactlyElementsOfTypes(QueryRow.class, AttributionRow.class);
  }

  @Test
  void filesInTimeOrderAreReadSideBySide(@TempDir Path path) throws IOException {
    Folder folder =
        new Folder(path)
            .with("a1.csv", ATTRIBUTION + queries(0, 1, 3))
            .with("a2.csv", ATTRIBUTION + queries(4, 6))
            .with("h1.csv", HISTORY + queries(1, 2))
            .with("h2.csv", HISTORY + queries(3, 4, 5));

    assertThat(names(folder.read()))
        .containsExactly("a0", "h1", "a1", "h2", "h3", "a3", "h4", "a4", "h5", "a6");
  }

  @Test
  void noOrderOfRowsLosesOne(@TempDir Path path) throws IOException {
    Folder folder =
        new Folder(path)
            .with("a.csv", ATTRIBUTION + queries(5, 1, 9, 0, 3))
            .with("h.csv", HISTORY + queries(3, 9, 0, 7, 1));

    assertThat(names(folder.read()))
        .containsExactlyInAnyOrder("a0", "a1", "a3", "a5", "a9", "h0", "h1", "h3", "h7", "h9");
  }

  @Test
  void aFileThatBreaksOffHoldsUpNoOther(@TempDir Path path) throws IOException {
    Folder.Result result =
        new Folder(path)
            .with("a.csv", ATTRIBUTION + queries(1, 2, 3))
            .with("h1.csv", HISTORY + queries(1) + "\"never closed," + queries(2))
            .with("h2.csv", HISTORY + queries(3))
            .read();

    assertThat(names(result)).containsExactly("h1", "a1", "a2", "h3", "a3");
    assertThat(result.rejections()).singleElement().asString().contains("h1.csv, line 3");
  }

  /** Each is named for the minute in which it starts. */
  private static String queries(int... minutes) {
    return Arrays.stream(minutes)
        .mapToObj(minute -> "%1$d,ETL,2026-10-02 17:0%1$d:00 Z,1\n".formatted(minute))
        .collect(joining());
  }

  private static List<String> names(Folder.Result result) {
    return result.facts().stream()
        .map(
            fact ->
                fact instanceof QueryRow query
                    ? "h" + query.getQueryId()
                    : "a" + ((AttributionRow) fact).getQueryId())
        .toList();
  }

  private static SourceRead metered(String from, String to) {
    return new SourceRead(
        Source.WAREHOUSE_METERING_HISTORY,
        Instant.parse("2026-" + from + ":00:00Z"),
        Instant.parse("2026-" + to + ":00:00Z"));
  }
}
