package dev.snowfence.service.imports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.connectors.exports.ExportedRowIdentity;
import dev.snowfence.credits.Amounts;
import dev.snowfence.events.Labels;
import dev.snowfence.events.QueryCost;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.QueryStatus;
import dev.snowfence.events.RunNotes;
import dev.snowfence.events.WarehouseHour;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.TestDatabases;
import dev.snowfence.reporting.spend.StoredUsageLookup;
import dev.snowfence.reporting.tables.LabelSetWriter;
import dev.snowfence.reporting.tables.MirroredRecord;
import dev.snowfence.reporting.tables.TopicMirror;
import dev.snowfence.topics.RecordKeys;
import dev.snowfence.topics.Topic;
import dev.snowfence.topics.Topics;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("database")
class StoredOverlapTest {
  private static final Labels LABELS = Labels.newBuilder().build();
  private static final RunNotes NOTES = RunNotes.newBuilder().build();

  private DatabaseSession session;

  @BeforeEach
  void open(@TempDir Path folder) {
    session = TestDatabases.in(folder).write();
  }

  @AfterEach
  void close() {
    session.close();
  }

  @Test
  void queryIdsShowARenameWhereNoWarehouseIdWasStored() {
    store("OLD", null, 1, "a");
    store("OLD", null, 2);

    assertThat(
            names(
                query("NEW", "a", 1),
                meter("NEW", "7", 1),
                meter("NEW", "7", 2),
                meter("NEW", "7", 3)))
        .containsExactly("OLD", "OLD", "OLD", "NEW");
  }

  @Test
  void aWarehouseIdShowsARenameInAnExportOfTheMeterAlone() {
    store("OLD", "7", 1);
    store("OTHER", "8", 1);

    assertThat(names(meter("NEW", "7", 1), meter("THIRD", "9", 1))).containsExactly("OLD", "THIRD");
  }

  @Test
  void warehousesThatSwappedNamesKeepTheirOwnWork() {
    store("BLUE", "1", 1, "a");
    store("GREEN", "2", 1, "b");

    assertThat(
            names(
                query("GREEN", "a", 1),
                query("BLUE", "b", 1),
                meter("GREEN", "1", 1),
                meter("BLUE", "2", 1)))
        .containsExactly("BLUE", "GREEN", "BLUE", "GREEN");
  }

  @Test
  void aNewWarehouseWithTheOldNameTakesNothingOfTheRenamedOne() {
    store("OLD", "7", 1, "a");
    store("OLD", "8", 2, "b");

    assertThat(names(query("NEW", "a", 1), meter("NEW", "7", 2), query("NEW", "c", 2)))
        .containsExactly("OLD", "NEW", "NEW");
  }

  @Test
  void filesFromBeforeAndAfterARenameInOneImportAgreeOnOneName() {
    assertThat(
            names(
                query("OLD", "a", 1),
                query("NEW", "a", 1),
                query("NEW", "b", 2),
                meter("NEW", "7", 1),
                meter("OLD", "7", 1)))
        .containsExactly("OLD", "OLD", "NEW", "OLD", "OLD");
  }

  @Test
  void queriesAndTheMeterFindEachOtherByIdWhenTheyComeInDifferentImports() {
    store("OLD", "7", 1);

    assertThat(names(query("NEW", "a", 1).withId("7"), query("NEW", "b", 2).withId("7")))
        .containsExactly("OLD", "NEW");
  }

  @Test
  void aWarehouseThatTookADroppedOnesNameLeavesItItsWork() {
    store("ETL", "5", 1, "a");
    store("ETL_NEXT", "7", 1, "b");

    assertThat(
            names(
                query("ETL", "a", 1),
                query("ETL", "b", 1),
                meter("ETL", "5", 1),
                meter("ETL", "7", 1)))
        .containsExactly("ETL", "ETL_NEXT", "ETL", "ETL_NEXT");
  }

  @Test
  void aQueryStaysWhereItIsStoredThoughThatHourHasAnotherWarehousesId() {
    store("OLD", "8", 1, "a");

    assertThat(names(query("NEW", "a", 1).withId("7"))).containsExactly("OLD");
  }

  private List<String> names(ExportedRowIdentity... rows) {
    StoredOverlap overlap = new StoredOverlap(new StoredUsageLookup(session), "prod");
    Stream.of(rows).forEach(overlap::examine);
    return Stream.of(rows).map(overlap::nameOf).toList();
  }

  private static Instant at(int hour) {
    return Instant.parse("2026-03-02T00:00:00Z").plusSeconds(hour * 3600L);
  }

  private static ExportedRowIdentity query(String warehouse, String id, int hour) {
    return new ExportedRowIdentity(1, warehouse, null, at(hour), id, at(hour));
  }

  private static ExportedRowIdentity meter(String warehouse, String id, int hour) {
    return new ExportedRowIdentity(2, warehouse, id, at(hour), null, null);
  }

  private void store(String warehouse, String warehouseId, int hour, String... queryIds) {
    store(
        Topics.WAREHOUSE_HOURS,
        RecordKeys.of("prod", warehouse, at(hour)),
        WarehouseHour.newBuilder()
            .setAccount("prod")
            .setWarehouse(warehouse)
            .setWarehouseId(warehouseId)
            .setHour(at(hour))
            .setAmount(Amounts.ZERO)
            .setMeteredNanocredits(1L)
            .build());
    for (String id : queryIds) {
      QueryRow row =
          QueryRow.newBuilder()
              .setQueryId(id)
              .setLabels(LABELS)
              .setNotes(NOTES)
              .setStatus(QueryStatus.SUCCEEDED)
              .setStartedAt(at(hour))
              .setEndedAt(at(hour).plusSeconds(60))
              .setExecutionMs(60_000)
              .build();
      store(
          Topics.QUERY_COSTS,
          RecordKeys.of("prod", warehouse, id),
          new QueryCost("prod", warehouse, row, Amounts.ZERO, List.of(), null));
    }
  }

  private <V extends SpecificRecord> void store(Topic<V> topic, String key, V value) {
    TopicMirror.of(topic)
        .apply(session, new LabelSetWriter(), List.of(new MirroredRecord<>(key, value, 0)));
  }
}
