package dev.snowfence.columns;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.events.Labels;
import dev.snowfence.events.WorkloadKind;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LabelDictionaryTest {
  @Test
  void everyLabelIsReadAsItWasWrittenWhateverCameBefore() {
    Random random = new Random(1);
    List<Labels> distinct = Stream.generate(() -> labels(random)).limit(50).toList();
    List<Labels> written = random.ints(200, 0, distinct.size()).mapToObj(distinct::get).toList();
    LabelDictionary.Writer writer = new LabelDictionary.Writer();
    PackedWriter column = new PackedWriter();
    written.forEach(labels -> writer.putLabels(column, labels));
    PackedWriter block = new PackedWriter();
    writer.writeTo(block);

    LabelDictionary.Reader reader = new LabelDictionary.Reader(new PackedReader(block.toBytes()));
    PackedReader cells = new PackedReader(column.toBytes());

    written.forEach(labels -> assertThat(reader.getLabels(cells)).isEqualTo(labels));
    assertThat(cells.hasMore()).isFalse();
  }

  @Test
  void equalLabelsTakeNoMoreRoomThanOneObject() {
    Labels first = labels(new Random(1));
    Labels other = labels(new Random(2));

    assertThat(dictionaryOf(first, other, labels(new Random(1))))
        .isEqualTo(dictionaryOf(first, other, first));
  }

  private static ByteBuffer dictionaryOf(Labels... all) {
    LabelDictionary.Writer writer = new LabelDictionary.Writer();
    PackedWriter block = new PackedWriter();
    Stream.of(all).forEach(labels -> writer.putLabels(block, labels));
    writer.writeTo(block);
    return block.toBytes();
  }

  private static Labels labels(Random random) {
    Labels labels =
        Labels.newBuilder()
            .setWorkloadKind(random.nextBoolean() ? WorkloadKind.DBT_NODE : WorkloadKind.NONE)
            .setExtra(random.nextBoolean() ? Map.of() : Map.of("team", "a", "b", ""))
            .build();
    for (var field : labels.getSchema().getFields()) {
      if (field.schema().isNullable() && random.nextBoolean()) {
        labels.put(field.pos(), List.of("", "a", "é").get(random.nextInt(3)));
      }
    }
    return labels;
  }
}
