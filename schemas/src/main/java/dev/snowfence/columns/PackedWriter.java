package dev.snowfence.columns;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbers and texts in as few bytes as they need. A {@link PackedReader} reads them back. Batches
 * in usage are written with it and kept for ever, so no method may change its bytes.
 */
public final class PackedWriter {
  /** A text starts with a number, whose lowest bits give its form. */
  static final int FORM_BITS = 2;

  static final int PLAIN = 0;
  static final int UUID = 1;
  static final int HASH = 2;

  static final byte[] ZEROS = new byte[HexForm.BYTES];

  private static final int LONGEST_NUMBER = 10;

  private byte[] bytes = new byte[32];
  private int length;
  private byte[] lastHex = ZEROS;
  private int lastChanged;

  public void putLong(long value) {
    putUnsigned(zigzag(value));
  }

  /** Takes one byte if the value is 0, or close to the guess. */
  public void putNear(long value, long guess) {
    putUnsigned(value == 0 ? 0 : zigzag(value - guess) + 1);
  }

  public void putOptional(@Nullable Long value) {
    putUnsigned(value == null ? 0 : zigzag(value) + 1);
  }

  public void putText(String text) {
    byte[] uuid = HexForm.UUID.parse(text);
    byte[] hex = uuid == null ? HexForm.HASH.parse(text) : uuid;
    if (hex != null) {
      putHex(hex, uuid == null ? HASH : UUID);
      return;
    }
    byte[] encoded = text.getBytes(UTF_8);
    putUnsigned((long) encoded.length << FORM_BITS | PLAIN);
    putBytes(encoded, 0, encoded.length);
  }

  /**
   * Only the bytes that differ from the last id's or hash's, after a bit for each that says so. The
   * same bytes mostly differ each time, so those bits are in turn compared with the last ones.
   */
  private void putHex(byte[] hex, int form) {
    int changed = 0;
    for (int i = 0; i < hex.length; i++) {
      changed |= hex[i] == lastHex[i] ? 0 : 1 << i;
    }
    putUnsigned((changed ^ lastChanged) << FORM_BITS | form);
    reserve(hex.length);
    for (int left = changed; left != 0; left &= left - 1) {
      bytes[length++] = hex[Integer.numberOfTrailingZeros(left)];
    }
    lastHex = hex;
    lastChanged = changed;
  }

  /** With its length, so that a reader can skip it. */
  public void putColumn(PackedWriter other) {
    putColumn(other.bytes, 0, other.length);
  }

  void putColumn(byte[] source, int from, int count) {
    putUnsigned(count);
    putBytes(source, from, count);
  }

  private void putBytes(byte[] source, int from, int count) {
    reserve(count);
    System.arraycopy(source, from, bytes, length, count);
    length += count;
  }

  public void clear() {
    length = 0;
    lastHex = ZEROS;
    lastChanged = 0;
  }

  public ByteBuffer toBytes() {
    return ByteBuffer.wrap(Arrays.copyOf(bytes, length));
  }

  private void putUnsigned(long value) {
    reserve(LONGEST_NUMBER);
    for (; (value & ~0x7FL) != 0; value >>>= 7) {
      bytes[length++] = (byte) (value | 0x80);
    }
    bytes[length++] = (byte) value;
  }

  private void reserve(int more) {
    if (length + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (length + more));
    }
  }

  private static long zigzag(long value) {
    return (value << 1) ^ (value >> 63);
  }
}
