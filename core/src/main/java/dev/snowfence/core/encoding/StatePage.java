package dev.snowfence.core.encoding;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.snowfence.topics.AvroSerde;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * Named values that share a record, because RocksDB and Kafka charge more by the record than by the
 * byte. They are stored as names and values in turn, each after its length.
 */
final class StatePage<V extends SpecificRecord> {
  /** A new value is encoded only when it is stored, since its next version may come first. */
  private final class Cell {
    final byte[] name;
    @Nullable V unstored;
    byte @Nullable [] encoded;

    Cell(byte[] name, @Nullable V unstored, byte @Nullable [] encoded) {
      this.name = name;
      this.unstored = unstored;
      this.encoded = encoded;
    }

    byte[] encoded() {
      if (encoded == null) {
        encoded = serde.encode(requireNonNull(unstored));
        unstored = null;
      }
      return encoded;
    }

    int length() {
      return 2 * Integer.BYTES + name.length + encoded().length;
    }
  }

  private final AvroSerde<V> serde;
  private final List<Cell> cells = new ArrayList<>();

  /** Of each name, so that a search seldom looks at a cell. */
  private int[] endings = new int[16];

  /** Blank, if nothing is stored. */
  StatePage(AvroSerde<V> serde, byte @Nullable [] stored) {
    this.serde = serde;
    ByteBuffer rest = stored == null ? ByteBuffer.allocate(0) : ByteBuffer.wrap(stored);
    while (rest.hasRemaining()) {
      append(new Cell(part(rest), null, part(rest)));
    }
  }

  int size() {
    return cells.size();
  }

  /** Negative if no value has the name. */
  int indexOf(byte[] name) {
    int ending = endingOf(name);
    int index = size() - 1;
    while (index >= 0
        && !(endings[index] == ending && Arrays.equals(cells.get(index).name, name))) {
      index--;
    }
    return index;
  }

  V get(int index) {
    Cell cell = cells.get(index);
    return cell.unstored != null ? cell.unstored : serde.decode(cell.encoded());
  }

  Stream<V> values() {
    return IntStream.range(0, size()).mapToObj(this::get);
  }

  void add(byte[] name, V value) {
    append(new Cell(name, value, null));
  }

  void set(int index, V value) {
    cells.set(index, new Cell(cells.get(index).name, value, null));
  }

  /** Of its bytes, judging by the first value. */
  int roughLength() {
    return size() * cells.get(0).length();
  }

  byte[] bytes() {
    ByteBuffer bytes = ByteBuffer.allocate(cells.stream().mapToInt(Cell::length).sum());
    for (Cell cell : cells) {
      byte[] value = cell.encoded();
      bytes.putInt(cell.name.length).put(cell.name).putInt(value.length).put(value);
    }
    return bytes.array();
  }

  private void append(Cell cell) {
    endings = Ints.ensureCapacity(endings, size() + 1, size());
    endings[size()] = endingOf(cell.name);
    cells.add(cell);
  }

  /** The names on a page start alike, so their last bytes tell them apart. */
  private static int endingOf(byte[] name) {
    return name.length < Integer.BYTES
        ? 0
        : ByteBuffer.wrap(name).getInt(name.length - Integer.BYTES);
  }

  private static byte[] part(ByteBuffer rest) {
    byte[] part = new byte[rest.getInt()];
    rest.get(part);
    return part;
  }
}
