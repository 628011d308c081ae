package dev.snowfence.connectors.exports;

import com.google.common.io.CountingInputStream;
import java.io.IOException;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/**
 * Gzip that is sound to the file's end. A file may be many parts joined together, and the JDK takes
 * a damaged start of a part for the end, and recurses for each part that is empty.
 */
final class WholeGzip extends GZIPInputStream {
  private static final int TRAILER_BYTES = 8;
  private static final int MOST_EMPTY_PARTS = 500;

  private final CountingInputStream stored;
  private final long size;
  private long filledTo;
  private int depth;

  WholeGzip(CountingInputStream stored, long size) throws IOException {
    super(stored, FileBytes.BUFFER);
    this.stored = stored;
    this.size = size;
  }

  @Override
  protected void fill() throws IOException {
    super.fill();
    filledTo = stored.getCount();
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (++depth > MOST_EMPTY_PARTS) {
      throw new ZipException("Too many empty parts in a row");
    }
    int read = super.read(buffer, offset, length);
    depth--;
    if (read < 0 && filledTo - inf.getRemaining() + TRAILER_BYTES < size) {
      throw new ZipException("Something follows the last sound part");
    }
    return read;
  }
}
