package dev.snowfence.connectors.exports.csv;

import com.google.common.io.CountingInputStream;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.jspecify.annotations.Nullable;

/** A file's bytes, unpacked if it is gzip, whatever its name. */
public final class FileBytes extends FilterInputStream {
  static final int BUFFER = 64 * 1024;
  private static final int MOST_EXPANSION = 500;
  private static final long FREE_EXPANSION = 16L << 20;
  private static final int MOST_EMPTY_MEMBERS = 500;
  private static final String DAMAGED = "its gzip data is damaged or cut short; copy it again";

  private final CountingInputStream stored;
  private @Nullable GzipCompressorInputStream gzip;
  private @Nullable IOException damage;
  private int emptyMembers;

  public FileBytes(Path file) throws IOException {
    super(null);
    stored = new CountingInputStream(new BufferedInputStream(Files.newInputStream(file), BUFFER));
    try {
      stored.mark(2);
      byte[] signature = stored.readNBytes(2);
      stored.reset();
      if (GzipCompressorInputStream.matches(signature, signature.length)) {
        gzip =
            GzipCompressorInputStream.builder()
                .setInputStream(new HeaderLimit(stored))
                .setDecompressConcatenated(true)
                .setOnMemberEnd(this::afterMember)
                .get();
      }
    } catch (IOException e) {
      stored.close();
      throw new IOException(DAMAGED, e);
    }
    in = gzip == null ? stored : gzip;
  }

  private void afterMember(GzipCompressorInputStream member) throws IOException {
    emptyMembers = member.getMetaData().getTrailerISize() == 0 ? emptyMembers + 1 : 0;
    // Tape and block tools fill a file up with zeros, which the gzip program accepts.
    stored.mark(1);
    int next = stored.read();
    while (next == 0) {
      next = stored.read();
    }
    if (next > 0) {
      stored.reset(); // Not padding: the next member, or damage.
    }
    if (emptyMembers >= MOST_EMPTY_MEMBERS) {
      throw new IOException("Too many empty members in a row");
    }
  }

  /** How much of the file on disk has been read. */
  long position() {
    return stored.getCount();
  }

  /** How much of its content has been read. */
  long unpacked() {
    return gzip == null ? position() : gzip.getBytesRead();
  }

  /** Damage is thrown only after the bytes before it are handed over, so that their rows load. */
  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (damage != null) {
      throw damage;
    }
    long before = unpacked();
    int read;
    try {
      read = in.read(buffer, offset, length);
    } catch (IOException e) {
      damage = gzip == null ? e : new IOException(DAMAGED, e);
      return unpacked() > before ? (int) (unpacked() - before) : read(buffer, offset, length);
    }
    if (unpacked() > FREE_EXPANSION && unpacked() > MOST_EXPANSION * position()) {
      throw new IOException(
          "it unpacks to over %d times its size; if it is a real export, unpack it first"
              .formatted(MOST_EXPANSION));
    }
    return read;
  }

  /** Commons Compress holds a header's name and comment whole, and reads them a byte at a time. */
  private static final class HeaderLimit extends FilterInputStream {
    private static final int MOST_BYTES = 1 << 20;

    private int singleReads;

    HeaderLimit(InputStream in) {
      super(in);
    }

    @Override
    public int read() throws IOException {
      if (++singleReads > MOST_BYTES) {
        throw new IOException("The header has no end");
      }
      return in.read();
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      singleReads = 0;
      return in.read(buffer, offset, length);
    }
  }
}
