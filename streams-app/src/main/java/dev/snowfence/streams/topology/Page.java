package dev.snowfence.streams.topology;

import static java.util.Objects.requireNonNull;

import dev.snowfence.topics.AvroSerde;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * Named values that share a record, because RocksDB and Kafka charge more by the record than by the
 * byte. They are stored as names and values in turn, each after its length.
 */
final class Page<V extends SpecificRecord> {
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

  /** Blank, if nothing is stored. */
  Page(AvroSerde<V> serde, byte @Nullable [] stored) {
    this.serde = serde;
    ByteBuffer rest = stored == null ? ByteBuffer.allocate(0) : ByteBuffer.wrap(stored);
    while (rest.hasRemaining()) {
      cells.add(new Cell(part(rest), null, part(rest)));
    }
  }

  int size() {
    return cells.size();
  }

  /** Negative if no value has the name. */
  int indexOf(byte[] name) {
    int index = size() - 1;
    while (index >= 0 && !isSame(cells.get(index).name, name)) {
      index--;
    }
    return index;
  }

  V get(int index) {
    Cell cell = cells.get(index);
    return cell.unstored != null ? cell.unstored : serde.decode(cell.encoded());
  }

  void add(byte[] name, V value) {
    cells.add(new Cell(name, value, null));
  }

  void set(int index, V value) {
    cells.set(index, new Cell(cells.get(index).name, value, null));
  }

  /** Of its bytes, judging by the first value. */
  int roughLength() {
    return size() * cells.get(0).length();
  }

  byte[] bytes() {
    int length = 0;
    for (Cell cell : cells) {
      length += cell.length();
    }
    ByteBuffer bytes = ByteBuffer.allocate(length);
    for (Cell cell : cells) {
      byte[] value = cell.encoded();
      bytes.putInt(cell.name.length).put(cell.name).putInt(value.length).put(value);
    }
    return bytes.array();
  }

  /** The names on a page start alike, so their ends are compared first. */
  private static boolean isSame(byte[] one, byte[] other) {
    int last = one.length - 1;
    return one.length == other.length
        && (last < 0 || one[last] == other[last])
        && Arrays.equals(one, other);
  }

  private static byte[] part(ByteBuffer rest) {
    byte[] part = new byte[rest.getInt()];
    rest.get(part);
    return part;
  }
}
