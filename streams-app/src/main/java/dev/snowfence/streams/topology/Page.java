package dev.snowfence.streams.topology;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Some named values. They are stored as names and values in turn, each after its length. */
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

  byte[] name(int index) {
    return parts.get(2 * index);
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
