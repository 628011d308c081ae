package dev.snowfence.connectors.poller.position;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.hash.Hashing;
import dev.snowfence.events.PublishedRows;
import dev.snowfence.events.Source;
import dev.snowfence.topics.RecordKeys;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which rows have been published, and with what content, at 16 bytes a row. */
public final class RowFingerprints {
  private static final int ROW_BYTES = 2 * Long.BYTES;
  private static final int ROWS_PER_RECORD = 10_000;

  private final PositionCache<PublishedRows> positionCache;
  private @Nullable CachedMinute nearby;

  private record CachedMinute(Source source, Range<Instant> minute, List<PublishedRows> records) {}

  /** The time is the one that its source is ordered by. */
  public record RowFingerprint(Instant time, long identity, long content) {}

  RowFingerprints(PositionCache<PublishedRows> positionCache) {
    this.positionCache = positionCache;
  }

  public static long hash(@Nullable Object... parts) {
    return Hashing.farmHashFingerprint64().hashString(RecordKeys.of(parts), UTF_8).asLong();
  }

  /** Whether the row's latest published version has this content. */
  public boolean has(Source source, RowFingerprint fingerprint) {
    boolean same = false;
    for (PublishedRows rows : near(source, fingerprint.time())) {
      Long content = content(rows.getHashes(), fingerprint.identity());
      same = content == null ? same : content == fingerprint.content();
    }
    return same;
  }

  /** Rows come in order of time, so one search of the cache serves a whole minute of them. */
  private List<PublishedRows> near(Source source, Instant time) {
    if (nearby == null || nearby.source() != source || !nearby.minute().contains(time)) {
      Instant start = time.truncatedTo(ChronoUnit.MINUTES);
      Range<Instant> minute = Range.closedOpen(start, start.plus(1, ChronoUnit.MINUTES));
      nearby = new CachedMinute(source, minute, touching(source, minute).toList());
    }
    return nearby.records();
  }

  private Stream<PublishedRows> touching(Source source, Range<Instant> stretch) {
    return positionCache.all().stream()
        .filter(rows -> rows.getSource() == source && span(rows).isConnected(stretch));
  }

  private static @Nullable Long content(ByteBuffer hashes, long identity) {
    int low = 0;
    int high = hashes.limit() / ROW_BYTES - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      long found = hashes.getLong(middle * ROW_BYTES);
      if (found == identity) {
        return hashes.getLong(middle * ROW_BYTES + Long.BYTES);
      } else if (found < identity) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return null;
  }

  public void add(Source source, List<RowFingerprint> fingerprints) {
    nearby = null;
    List<RowFingerprint> byTime =
        fingerprints.stream().sorted(Comparator.comparing(RowFingerprint::time)).toList();
    for (List<RowFingerprint> part : Lists.partition(byTime, ROWS_PER_RECORD)) {
      ByteBuffer hashes = ByteBuffer.allocate(part.size() * ROW_BYTES);
      part.stream()
          .sorted(Comparator.comparingLong(RowFingerprint::identity))
          .forEach(
              fingerprint -> hashes.putLong(fingerprint.identity()).putLong(fingerprint.content()));
      // Avro keeps milliseconds, so the end is rounded up.
      Instant last = part.get(part.size() - 1).time().plusMillis(1);
      positionCache.put(
          UUID.randomUUID().toString(),
          new PublishedRows(source, part.get(0).time(), last, hashes.flip()));
    }
  }

  /** About how far the published rows reach into a stretch. */
  public Optional<Instant> reach(Source source, Range<Instant> stretch) {
    return touching(source, stretch).map(PublishedRows::getLast).max(Comparator.naturalOrder());
  }

  /** Drops the rows of each span of time that will not be read again. */
  public void forget(Source source, Predicate<Range<Instant>> isFinal) {
    nearby = null;
    positionCache.removeIf(rows -> rows.getSource() == source && isFinal.test(span(rows)));
  }

  private static Range<Instant> span(PublishedRows rows) {
    return Range.closedOpen(rows.getFirst(), rows.getLast());
  }
}
