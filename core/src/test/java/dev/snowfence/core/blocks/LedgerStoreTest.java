package dev.snowfence.core.blocks;

import static dev.snowfence.core.TestRows.at;
import static dev.snowfence.core.TestRows.attribution;
import static dev.snowfence.core.TestRows.query;
import static dev.snowfence.core.TestRows.user;
import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.CoreFixture;
import dev.snowfence.core.InMemoryByteStore;
import dev.snowfence.core.encoding.EncodedTables;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.events.Origin;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.Writer;
import dev.snowfence.topics.Topics;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class LedgerStoreTest {
  private static final ScopeKey ETL = new ScopeKey("acme", "ETL");
  private static final Origin POLL = CoreFixture.origin(Writer.POLLER, at(1, 0), false);

  private final InMemoryByteStore bytes = new InMemoryByteStore();
  private final Random random = new Random(5);

  private static String idAt(Instant start, int number) {
    return "%08x-0804-c60c-000d-3783%08x".formatted(start.getEpochSecond() / 60, number);
  }

  private LedgerStore reopened() {
    return new LedgerStore(new EncodedTables(bytes, ""));
  }

  @Test
  void anEntryIsFoundWhateverItsIdSaysOfItsTime() {
    Map<String, LedgerEntry> expected = new HashMap<>();
    LedgerStore store = reopened();
    for (int step = 0; step < 1_500; step++) {
      int number = random.nextInt(300);
      String id = number % 5 == 0 ? "q/" + number : idAt(at(0, number % 4), number);
      QueryRow row = query(id, user("U" + step % 7), at(0, random.nextInt(5)), 0.1).build();
      LedgerStore.Slot slot = store.find(ETL, id);
      assertThat(slot.entry()).isEqualTo(expected.getOrDefault(id, LedgerEntry.NOTHING));

      LedgerEntry entry =
          switch (random.nextInt(3)) {
            case 0 -> slot.entry().withQuery(new Seen<>(POLL, row)).withPolledDue(step);
            case 1 ->
                slot.entry()
                    .withAttribution(List.of(new Seen<>(POLL, attribution(row, 1).build())));
            default -> slot.entry().withChildren();
          };
      store.store(slot, entry, EpochHours.of(row.getStartedAt()));
      expected.put(id, entry);
      if (random.nextInt(10) == 0) {
        store.save();
        store = random.nextInt(5) == 0 ? reopened() : store;
      }
    }
  }

  @Test
  void anHourThatIsPolledOftenHasFewSegmentsAndNoIndex() {
    LedgerStore store = reopened();
    for (int number = 0; number < 1_000; number++) {
      QueryRow row = query(idAt(at(0, 3), number), user("ANA"), at(0, 3), 0.1).build();
      LedgerStore.Slot slot = store.find(ETL, row.getQueryId());
      store.store(slot, slot.entry().withQuery(new Seen<>(POLL, row)), EpochHours.of(at(0, 3)));
      store.save();
    }

    assertThat(bytes.values).hasSizeLessThan(10);
    assertThat(reopened().under(ETL, EpochHours.of(at(0, 3)))).hasSize(1_000);
  }

  /** As in the import of a busy account, whose batches take turns. */
  @Test
  void twoBusyWarehousesDoNotReadTheirHoursAgainForEachBatch() {
    LedgerStore store = reopened();
    for (int batch = 0; batch < 20; batch++) {
      ScopeKey warehouse = new ScopeKey("acme", "WH" + batch % 2);
      for (int number = batch * 1_200; number < (batch + 1) * 1_200; number++) {
        LedgerStore.Slot slot = store.find(warehouse, idAt(at(0, 3), number));
        store.store(slot, slot.entry().withChildren(), EpochHours.of(at(0, 3)));
      }
      store.save();
    }

    // One look for the hour's filter of addresses, and one for each warehouse's first segment.
    assertThat(bytes.reads).isEqualTo(3);
  }

  @Test
  void costsAreTheSameWhetherOrNotIdsNameTheirMinute() {
    assertThat(costs(number -> number)).isNotEmpty().isEqualTo(costs(number -> "q" + number));
  }

  /** Queries cross hours, wait into the next, and are revised into other hours. */
  private static Map<String, ?> costs(UnaryOperator<String> renaming) {
    Random random = new Random(9);
    CoreFixture core = CoreFixture.encoded();
    for (int poll = 0; poll < 12; poll++) {
      Object[] rows = new Object[30];
      for (int i = 0; i < rows.length; i++) {
        int number = random.nextInt(100);
        Instant submitted = at(0, number / 20.0);
        Instant start = submitted.plusSeconds(random.nextLong(3) * random.nextInt(5_000));
        String id = renaming.apply(idAt(submitted, number));
        rows[i] = query(id, user("U" + number % 3), start, random.nextDouble() * 12).build();
      }
      core.poll(Writer.BACKFILL, at(1, poll), rows);
      core.restart();
    }
    return core.latest(Topics.COSTS);
  }
}
