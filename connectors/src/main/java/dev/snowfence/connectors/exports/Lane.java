package dev.snowfence.connectors.exports;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The data lines of some files, one file after another. */
final class Lane implements AutoCloseable {
  private static final int BYTES_A_STRETCH = 64 << 20;

  /** A file that is being read. */
  record Open(ExportFile file, Lines lines, RepeatedHours repeatedHours) {}

  private final Iterator<ExportFile> files;
  private final Consumer<Rejection> breaks;
  private final Runnable afterStretch;
  private @Nullable Open open;
  private long stretchStart;
  private long bytesClosed;

  /**
   * @param breaks is told of each file that cannot be read to its end
   * @param afterStretch is run after each file, and now and then within a long one
   */
  Lane(List<ExportFile> files, Consumer<Rejection> breaks, Runnable afterStretch) {
    this.files = files.iterator();
    this.breaks = breaks;
    this.afterStretch = afterStretch;
  }

  /** Null after the last file's last line. */
  @Nullable Line next() {
    while (open != null || files.hasNext()) {
      Open reading = open;
      ExportFile file = reading == null ? files.next() : reading.file;
      try {
        Line line = nextIn(reading == null ? open(file) : reading);
        if (line != null) {
          return line;
        }
      } catch (IOException e) {
        String reason = "and the rest of the file cannot be read: " + e.getMessage();
        long line = open == null ? 1 : open.lines.lineNumber();
        breaks.accept(new Rejection(file.table().path(), line, null, reason));
      }
      close();
      bytesClosed += file.size();
      afterStretch.run();
    }
    return null;
  }

  /** The file of the latest line. */
  Open current() {
    return requireNonNull(open);
  }

  /** How many of the files' bytes on disk have been read. */
  long position() {
    return bytesClosed + (open == null ? 0 : open.lines.position());
  }

  private Open open(ExportFile file) throws IOException {
    stretchStart = 0;
    open = new Open(file, file.table().open(), new RepeatedHours());
    return open;
  }

  private @Nullable Line nextIn(Open reading) throws IOException {
    Line line;
    do {
      if (reading.lines.unpacked() - stretchStart >= BYTES_A_STRETCH) {
        stretchStart = reading.lines.unpacked();
        afterStretch.run();
      }
      line = reading.lines.next();
    } while (line != null && !reading.file.table().isData(line));
    return line;
  }

  @Override
  public void close() {
    Open closing = open;
    open = null;
    if (closing != null) {
      try {
        closing.lines.close();
      } catch (IOException ignored) {
        // The file was only read, so nothing is lost.
      }
    }
  }
}
