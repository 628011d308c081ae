package dev.snowfence.streams.topology;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Named values that share a record, because RocksDB and Kafka charge more by the record than by the
 * byte. They are stored as names and values in turn, each after its length.
 */
final class Page {
  private final List<byte[]> parts = new ArrayList<>();
  private int length;

  static Page of(byte[] bytes) {
    Page page = new Page();
    for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
      byte[] part = new byte[rest.getInt()];
      rest.get(part);
      page.parts.add(part);
    }
    page.length = bytes.length;
    return page;
  }

  int size() {
    return parts.size() / 2;
  }

  /** Negative if no value has the name. */
  int indexOf(byte[] name) {
    int index = size() - 1;
    while (index >= 0 && !Arrays.equals(parts.get(2 * index), name)) {
      index--;
    }
    return index;
  }

  byte[] value(int index) {
    return parts.get(2 * index + 1);
  }

  void add(byte[] name, byte[] value) {
    parts.add(name);
    parts.add(value);
    length += 2 * Integer.BYTES + name.length + value.length;
  }

  void set(int index, byte[] value) {
    length += value.length - parts.set(2 * index + 1, value).length;
  }

  /** Of its bytes. */
  int length() {
    return length;
  }

  byte[] bytes() {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    parts.forEach(part -> bytes.putInt(part.length).put(part));
    return bytes.array();
  }
}
