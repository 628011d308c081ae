package dev.snowfence.columns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import dev.snowfence.events.AiUsageRow;
import dev.snowfence.events.AttributionRow;
import dev.snowfence.events.Origin;
import dev.snowfence.events.PollEnd;
import dev.snowfence.events.QueryBatch;
import dev.snowfence.events.QueryMeterRow;
import dev.snowfence.events.QueryRow;
import dev.snowfence.events.Settings;
import dev.snowfence.events.UsageEvent;
import dev.snowfence.events.Writer;
import dev.snowfence.kafka.UsageBatcher;
import dev.snowfence.topics.Topics;
import dev.snowfence.topics.UsageValidator;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.junit.jupiter.api.Test;

class QueryBatchTest {
  private static final Instant NOON = Instant.parse("2026-03-02T12:00:00Z");
  private static final Origin IMPORT = new Origin(Writer.IMPORT, "one", 1, NOON, false, false);
  private static final List<Schema> KINDS =
      List.of(
          QueryRow.getClassSchema(),
          AttributionRow.getClassSchema(),
          QueryMeterRow.getClassSchema(),
          AiUsageRow.getClassSchema());

  private final Random random = new Random(3);

  /** The rows are made from their schemas, so a field that has no column fails here. */
  @Test
  void everyFieldOfEveryKindOfRowComesBack() {
    for (int rows : new int[] {0, 1, 2, 500}) {
      List<QueryFact> facts = Stream.generate(this::fact).limit(rows).toList();

      assertThat(BatchReader.read(BatchWriter.write(facts)))
          .isEqualTo(facts.stream().sorted(Comparator.comparing(QueryFact::id)).toList());
    }
  }

  /** Batches are kept for ever. This may change only by a column that is added at the end. */
  @Test
  void theCellsAreAsTheyWereAlwaysWritten() {
    var hash = Hashing.sha256().newHasher();
    QueryBatch batch = BatchWriter.write(Stream.generate(this::fact).limit(50).toList());
    Iterables.concat(batch.getColumns(), batch.getDictionaries())
        .forEach(column -> hash.putInt(column.remaining()).putBytes(column));

    assertThat(hash.hash().toString()).startsWith("a10bde52cbf8b3f8");
  }

  @Test
  void aBatchWithAColumnCutShortIsRefusedWhole() {
    QueryBatch batch = BatchWriter.write(Stream.generate(this::fact).limit(20).toList());
    batch.getColumns().set(List.of(Column.values()).indexOf(Column.START), ByteBuffer.allocate(3));
    byte[] record = Topics.USAGE.serde().encode(new UsageEvent("acme", "ETL", IMPORT, batch));

    assertThatThrownBy(() -> UsageValidator.admit(record))
        .isInstanceOf(SerializationException.class)
        .hasMessage("Not a readable QueryBatch");
  }

  @Test
  void rowsArePackedIntoRecordsThatFitAndAllComeBeforeTheirPollsEnd() {
    List<UsageEvent> rows =
        IntStream.range(0, 6_000)
            .mapToObj(i -> new UsageEvent("acme", "WH" + i % 2, IMPORT, fact().row()))
            .toList();
    PollEnd end = new PollEnd(List.of(), List.of(), Settings.newBuilder().build());
    List<byte[]> records = new ArrayList<>();
    UsageBatcher batcher = new UsageBatcher((event, bytes) -> records.add(bytes));

    rows.forEach(batcher::add);
    batcher.add(new UsageEvent("acme", "", IMPORT, end));

    List<UsageEvent> read =
        records.stream().flatMap(record -> UsageValidator.admit(record).stream()).toList();
    assertThat(records).hasSizeBetween(4, 20);
    assertThat(read).hasSize(rows.size() + 1).last().extracting(UsageEvent::getFact).isEqualTo(end);
    assertThat(Set.copyOf(read.subList(0, rows.size())).equals(Set.copyOf(rows))).isTrue();
  }

  /** A size's rate times a warehouse's factor, as the configuration allows, may be too high. */
  @Test
  void aRowThatIsRefusedTakesNoOtherWithIt() {
    List<QueryRow> rows =
        Stream.generate(() -> (QueryRow) any(QueryRow.getClassSchema())).limit(9).toList();
    rows.get(4).put("nanocredits_per_hour", Long.MAX_VALUE);
    List<byte[]> records = new ArrayList<>();
    UsageBatcher batcher = new UsageBatcher((event, bytes) -> records.add(bytes));

    rows.forEach(row -> batcher.add(new UsageEvent("acme", "ETL", IMPORT, row)));
    batcher.flush();

    assertThat(records).hasSize(2);
    assertThatThrownBy(() -> UsageValidator.admit(records.get(0)))
        .hasMessageContaining("nanocredits_per_hour");
    assertThat(UsageValidator.admit(records.get(1))).hasSize(8);
  }

  @Test
  void aBatchWhoseLabelsRepeatATextPastTheLimitOfARowIsRefused() {
    QueryFact row = fact();
    String text = "x".repeat(UsageValidator.MOST_ROW_BYTES / 2);
    row.labels().put("extra", Map.of("a", text, "b", text));
    QueryBatch batch = BatchWriter.write(List.of(row));
    byte[] record = Topics.USAGE.serde().encode(new UsageEvent("acme", "ETL", IMPORT, batch));

    assertThatThrownBy(() -> UsageValidator.admit(record)).hasMessageContaining("labels' length");
  }

  @Test
  void aRowHasTheSameTextAloneAsInABatch() {
    QueryFact row = fact();
    row.labels().put("extra", Map.of("team", "a", "source", "b", "owner", "c", "zone", "d"));

    List<String> texts =
        Stream.of(row.row(), BatchWriter.write(List.of(row)))
            .map(fact -> Topics.USAGE.serde().encode(new UsageEvent("acme", "ETL", IMPORT, fact)))
            .map(record -> UsageValidator.admit(record).toString())
            .toList();

    assertThat(texts.get(0)).isEqualTo(texts.get(1));
  }

  private QueryFact fact() {
    return QueryFact.of(IMPORT, any(KINDS.get(random.nextInt(KINDS.size()))));
  }

  /** Ids and hashes are packed, and what only looks like one is not. */
  private String text() {
    String id =
        new UUID(random.nextInt(30), random.nextInt(3) * -0x0123_4567_89ab_cdefL).toString();
    return switch (random.nextInt(6)) {
      case 0 -> id;
      case 1 -> id.replace("-", "");
      case 2 -> id.toUpperCase(Locale.ROOT);
      case 3 -> id.replace("-0", random.nextBoolean() ? "0-" : "-é");
      default -> "é".repeat(random.nextInt(3)) + random.nextInt(30);
    };
  }

  private Object any(Schema schema) {
    return switch (schema.getType()) {
      case NULL -> null;
      case BOOLEAN -> random.nextBoolean();
      case INT -> random.nextInt(9);
      case LONG -> schema.getLogicalType() == null ? (Object) (long) random.nextInt(9_999) : NOON;
      case STRING -> text();
      case MAP -> Map.of("team", any(schema.getValueType()));
      case UNION -> any(schema.getTypes().get(random.nextInt(2)));
      case ENUM ->
          SpecificData.get().createEnum(schema.getEnumSymbols().get(random.nextInt(5)), schema);
      default -> {
        Topics.USAGE.serde(); // Lets Avro make our classes.
        var record = (SpecificRecord) SpecificData.get().newRecord(null, schema);
        for (Schema.Field field : schema.getFields()) {
          Object value = any(field.schema());
          int later = random.nextInt(1_000) + (field.name().equals("ended_at") ? 1_000 : 0);
          record.put(field.pos(), value instanceof Instant time ? time.plusMillis(later) : value);
        }
        yield record;
      }
    };
  }
}
