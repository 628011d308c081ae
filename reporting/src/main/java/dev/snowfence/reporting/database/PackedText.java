package dev.snowfence.reporting.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.snowfence.columns.HexForm;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A value for a column of the type PACKED. SQLite stores 32 lower-case hexadecimal digits there as
 * 16 bytes, and any other text as it is. PostgreSQL always stores the text.
 */
public final class PackedText implements Comparable<PackedText> {
  final String text;
  final byte @Nullable [] packed;

  private PackedText(String text, HexForm form) {
    this.text = DatabaseSession.storable(text);
    packed = form.parse(text);
  }

  /** For a column that is read with UUID_TEXT. */
  public static PackedText uuid(String text) {
    return new PackedText(text, HexForm.UUID);
  }

  /** For a column that is read with HASH_TEXT. */
  public static PackedText hash(String text) {
    return new PackedText(text, HexForm.HASH);
  }

  public boolean isPacked() {
    return packed != null;
  }

  /** SQLite's order, which has text before bytes. Within either, it is PostgreSQL's too. */
  @Override
  public int compareTo(PackedText other) {
    return isPacked() == other.isPacked()
        ? Arrays.compareUnsigned(bytes(), other.bytes())
        : Boolean.compare(isPacked(), other.isPacked());
  }

  private byte[] bytes() {
    return packed == null ? text.getBytes(UTF_8) : packed;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PackedText that && text.equals(that.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }
}
