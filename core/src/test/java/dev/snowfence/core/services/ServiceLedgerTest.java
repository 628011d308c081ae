package dev.snowfence.core.services;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.CoreFixture;
import dev.snowfence.credits.Credits;
import dev.snowfence.events.Itemisation;
import dev.snowfence.events.ServiceHourRow;
import dev.snowfence.events.Source;
import dev.snowfence.events.Writer;
import dev.snowfence.topics.Topics;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ServiceLedgerTest {
  private static final Instant NOON = Instant.parse("2026-03-13T12:00:00Z");

  @Test
  void partsOfAnExportThatAreImportedApartAddUp() {
    assertShares(List.of(byId("1", "ORDERS", 2), byId("2", "CARTS", 3)), "ORDERS 2", "CARTS 3");
  }

  @Test
  void aStoredSumIsNotCountedBesideItsObjects() {
    assertShares(List.of(row(null, 5).build(), byId("1", "ORDERS", 2)), "ORDERS 2", "null 3");
    assertShares(
        List.of(row(null, 5).build(), byId("1", "ORDERS", 2), byId("2", "CARTS", 3)),
        "ORDERS 2",
        "CARTS 3");
  }

  @Test
  void anExportByNameIsNotAddedToOneById() {
    assertShares(List.of(byName("ORDERS", 2).build(), byId("1", "ORDERS", 2)), "ORDERS 2");
  }

  @Test
  void anObjectsOwnViewNamesCreditsAndAddsNone() {
    assertShares(List.of(ofPipes("ORDERS", 2)));
    assertShares(List.of(byId("", null, 5), ofPipes("ORDERS", 2)), "ORDERS 2", "null 3");
    assertShares(
        List.of(byId("", null, 4), ofPipes("ORDERS", 2), ofPipes("CARTS", 6)),
        "ORDERS 1",
        "CARTS 3");
    assertShares(
        List.of(byId("", null, 3), byId("1", "ORDERS", 2), ofPipes("ORDERS", 2)),
        "ORDERS 2",
        "null 3");
  }

  @Test
  void creditsThatHaveASchemaButNoNameAreNamedWithinThatSchema() {
    assertShares(
        List.of(
            in("SALES", byId("1", null, 2)),
            in("LAKE", byId("2", null, 5)),
            in("SALES", ofPipes("ORDERS", 2)),
            in("LAKE", ofPipes("EVENTS", 4))),
        "ORDERS 2",
        "EVENTS 4",
        "null 1");
    assertShares(List.of(in("SALES", byId("1", null, 2)), ofPipes("ORDERS", 2)), "ORDERS 2");
    assertShares(
        List.of(in("SALES", byId("1", null, 2)), in("LAKE", ofPipes("EVENTS", 2))), "null 2");
  }

  private static ServiceHourRow in(String database, ServiceHourRow row) {
    return ServiceHourRow.newBuilder(row).setDatabase(database).setSchemaName("RAW").build();
  }

  /** Each row is an import of its own, in several orders. */
  private static void assertShares(List<ServiceHourRow> rows, String... shares) {
    List<ServiceHourRow> shuffled = new ArrayList<>(rows);
    Random random = new Random(1);
    for (int round = 0; round < 6; round++) {
      Collections.shuffle(shuffled, random);
      CoreFixture pipeline = new CoreFixture();
      Instant now = NOON.plusSeconds(86_400);
      for (ServiceHourRow row : shuffled) {
        now = now.plusSeconds(60);
        pipeline.poll(Writer.IMPORT, now, row);
      }
      assertThat(pipeline.latest(Topics.BILLING).values())
          .map(row -> (ServiceHourRow) row.getRow())
          .map(row -> row.getObject() + " " + row.getComputeNanocredits() / Credits.ONE)
          .containsExactlyInAnyOrder(shares);
    }
  }

  private static ServiceHourRow.Builder row(String object, long credits) {
    return ServiceHourRow.newBuilder()
        .setService("PIPE")
        .setHour(NOON)
        .setObject(object)
        .setComputeNanocredits(credits * Credits.ONE);
  }

  private static ServiceHourRow byId(String id, String object, long credits) {
    return row(object, credits).setItemisedBy(Itemisation.ENTITY_ID).setEntity(id).build();
  }

  private static ServiceHourRow.Builder byName(String object, long credits) {
    return row(object, credits).setItemisedBy(Itemisation.NAME).setEntity(object);
  }

  private static ServiceHourRow ofPipes(String object, long credits) {
    return byName(object, credits).setSource(Source.PIPE_USAGE_HISTORY).build();
  }
}
