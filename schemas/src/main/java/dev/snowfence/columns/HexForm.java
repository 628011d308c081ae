package dev.snowfence.columns;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The forms in which ids and hashes spell 16 bytes, as lower-case hexadecimal digits. */
public enum HexForm {
  UUID("00000000-0000-0000-0000-000000000000"),
  HASH("00000000000000000000000000000000");

  static final int BYTES = 16;

  private static final String DIGITS = "0123456789abcdef";

  /** By character. A random digit would have the processor mispredict every other comparison. */
  private static final byte[] VALUES = new byte[128];

  static {
    Arrays.fill(VALUES, (byte) -1);
    for (byte digit = 0; digit < DIGITS.length(); digit++) {
      VALUES[DIGITS.charAt(digit)] = digit;
    }
  }

  private final String zeros;

  HexForm(String zeros) {
    this.zeros = zeros;
  }

  /** The text of 16 zero bytes, which shows where the digits go. */
  public String zeros() {
    return zeros;
  }

  /** Null if the text is of another form. */
  public byte @Nullable [] parse(String text) {
    if (text.length() != zeros.length()) {
      return null;
    }
    byte[] bytes = new byte[BYTES];
    for (int i = 0, at = 0; i < BYTES; i++, at += 2) {
      if (zeros.charAt(at) == '-' && text.charAt(at++) != '-') {
        return null;
      }
      int value = valueOf(text.charAt(at)) << 4 | valueOf(text.charAt(at + 1));
      if (value < 0) {
        return null;
      }
      bytes[i] = (byte) value;
    }
    return bytes;
  }

  String format(byte[] bytes) {
    byte[] text = zeros.getBytes(ISO_8859_1);
    for (int i = 0, at = 0; i < BYTES; i++) {
      at += text[at] == '-' ? 1 : 0;
      text[at++] = (byte) DIGITS.charAt(bytes[i] >> 4 & 0xF);
      text[at++] = (byte) DIGITS.charAt(bytes[i] & 0xF);
    }
    return new String(text, ISO_8859_1);
  }

  private static int valueOf(char digit) {
    return digit < VALUES.length ? VALUES[digit] : -1;
  }
}
