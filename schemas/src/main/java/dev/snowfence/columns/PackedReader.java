package dev.snowfence.columns;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Reads a {@link PackedWriter}, in the order in which it was written. */
public final class PackedReader {
  private final byte[] bytes;
  private final int end;
  private int position;
  private byte[] lastHex = PackedWriter.ZEROS;
  private int lastChanged;

  /** Leaves the buffer's position as it is. */
  @SuppressWarnings("ByteBufferBackingArray") // Avro's buffers and ours all have one.
  public PackedReader(ByteBuffer buffer) {
    this(buffer.array(), buffer.arrayOffset() + buffer.position(), buffer.remaining());
  }

  private PackedReader(byte[] bytes, int from, int length) {
    this.bytes = bytes;
    position = from;
    end = from + length;
  }

  public boolean hasMore() {
    return position < end;
  }

  public long getLong() {
    return unzigzag(getUnsigned());
  }

  public int getInt() {
    return Math.toIntExact(getLong());
  }

  public long getNear(long guess) {
    long code = getUnsigned();
    return code == 0 ? 0 : unzigzag(code - 1) + guess;
  }

  public @Nullable Long getOptional() {
    long code = getUnsigned();
    return code == 0 ? null : unzigzag(code - 1);
  }

  public String getText() {
    long code = getUnsigned();
    int rest = Math.toIntExact(code >>> PackedWriter.FORM_BITS);
    return switch ((int) code & ((1 << PackedWriter.FORM_BITS) - 1)) {
      case PackedWriter.PLAIN -> getPlain(rest);
      case PackedWriter.UUID -> HexForm.UUID.format(getHex(rest));
      case PackedWriter.HASH -> HexForm.HASH.format(getHex(rest));
      default -> throw new IllegalArgumentException("An unknown form of text");
    };
  }

  private String getPlain(int length) {
    position += length;
    return new String(bytes, position - length, length, UTF_8);
  }

  private byte[] getHex(int toggled) {
    lastChanged ^= toggled;
    lastHex = lastHex.clone();
    for (int left = lastChanged; left != 0; left &= left - 1) {
      lastHex[Integer.numberOfTrailingZeros(left)] = bytes[position++];
    }
    return lastHex;
  }

  public PackedReader getColumn() {
    int length = (int) getUnsigned();
    position += length;
    return new PackedReader(bytes, position - length, length);
  }

  /** A cursor of its own at the same place, which must be before any text. */
  public PackedReader copy() {
    return new PackedReader(bytes, position, end - position);
  }

  /** Writes an unread column as {@link PackedWriter#putColumn} would, and leaves it unread. */
  public void copyTo(PackedWriter target) {
    target.putColumn(bytes, position, end - position);
  }

  private long getUnsigned() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[position++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  private static long unzigzag(long code) {
    return (code >>> 1) ^ -(code & 1);
  }
}
