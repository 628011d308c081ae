package dev.snowfence.streams.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.snowfence.core.InMemoryByteStore;
import dev.snowfence.core.encoding.ByteStore;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoredBytesTest {
  private static final int PART = ChunkingStore.PART_BYTES;

  private final Random random = new Random(7);
  private final InMemoryByteStore store = new InMemoryByteStore();

  @ParameterizedTest(name = "packed: {0}")
  @ValueSource(booleans = {false, true})
  void valuesOfAnyLengthComeBackWholeThoughNoRecordIsLong(boolean packed) {
    int[] lengths = {0, 1, 300, PART - 1, PART, PART + 1, 2 * PART, 3 * PART + 5};
    ByteStore split = new ChunkingStore(store);
    ByteStore layers = packed ? new CompressingStore(split, 512) : split;
    InMemoryByteStore plain = new InMemoryByteStore();

    for (int step = 0; step < 200; step++) {
      String key = "k" + random.nextInt(8);
      byte[] value = random.nextInt(5) == 0 ? null : new byte[lengths[random.nextInt(8)]];
      if (value != null && step % 2 == 0) {
        random.nextBytes(value); // So that packing leaves it long.
      } else if (value != null && value.length > 0) {
        value[random.nextInt(value.length)] = (byte) step;
      }
      layers.put(key, value);
      plain.put(key, value);

      String asked = "k" + random.nextInt(8);
      assertThat(layers.get(asked)).isEqualTo(plain.get(asked));
      if (step % 25 == 0) {
        assertThat(scanned(layers)).isEqualTo(scanned(plain));
      }
    }

    assertThat(store.values.values()).isNotEmpty().allMatch(record -> record.length <= PART);
  }

  @Test
  void deletingALongValueLeavesNoPart() {
    ByteStore split = new ChunkingStore(store);
    split.put("k", new byte[3 * PART]);
    split.put("k", new byte[PART]);

    split.put("k", null);

    assertThat(store.values).isEmpty();
  }

  private static Map<String, ByteBuffer> scanned(ByteStore bytes) {
    Map<String, ByteBuffer> rows = new TreeMap<>();
    bytes.scan("k", "l", (key, value) -> rows.put(key, ByteBuffer.wrap(value)));
    return rows;
  }
}
