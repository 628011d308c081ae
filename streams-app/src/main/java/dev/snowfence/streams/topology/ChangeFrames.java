package dev.snowfence.streams.topology;

import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.core.store.StoredQueue;
import dev.snowfence.state.ChangeFrame;
import dev.snowfence.state.PartitionChange;
import dev.snowfence.state.Place;
import dev.snowfence.topics.AvroSerde;
import dev.snowfence.topics.RecordKeys;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Utils;

/** Carries changes of any size between the stages, each once however often its records come. */
final class ChangeFrames {
  private static final int FRAME_BYTES = 512 * 1024;
  private static final AvroSerde<PartitionChange> CHANGES = new AvroSerde<>(PartitionChange.class);
  private static final AvroSerde<ChangeFrame> FRAMES = new AvroSerde<>(ChangeFrame.class);
  private static final Comparator<Place> ORDER =
      Comparator.comparingLong(Place::getOffset).thenComparingInt(Place::getSequence);

  private final StateTable<Place> latest;
  private final List<StoredQueue<ChangeFrame>> incomplete;

  ChangeFrames(StateTables tables, int partitions) {
    latest = tables.open("place", Place.class);
    incomplete =
        IntStream.range(0, partitions)
            .mapToObj(
                partition -> new StoredQueue<>(tables, "frames-" + partition, ChangeFrame.class))
            .toList();
  }

  /** The sequence must rise within each usage record. */
  static List<byte[]> split(PartitionChange change, IntSupplier sequence) {
    byte[] whole = CHANGES.encode(change);
    List<byte[]> frames = new ArrayList<>();
    for (int from = 0; from < whole.length; from += FRAME_BYTES) {
      int length = Math.min(FRAME_BYTES, whole.length - from);
      Place place = new Place(change.getPartition(), change.getOffset(), sequence.getAsInt());
      ByteBuffer content = ByteBuffer.wrap(whole, from, length);
      frames.add(FRAMES.encode(new ChangeFrame(place, content, from + length < whole.length)));
    }
    return frames;
  }

  /** The change that this record completes, if it does. */
  Optional<PartitionChange> join(byte[] value) {
    ChangeFrame frame = FRAMES.decode(value);
    Place place = frame.getPlace();
    String key = RecordKeys.of(place.getPartition());
    Place last = latest.get(key);
    if (last != null && ORDER.compare(place, last) <= 0) {
      return Optional.empty();
    }
    latest.put(key, place);
    StoredQueue<ChangeFrame> earlier = incomplete.get(place.getPartition());
    if (frame.getMore()) {
      earlier.add(frame);
      return Optional.empty();
    }
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    while (!earlier.isEmpty()) {
      whole.writeBytes(Utils.toArray(earlier.removeFirst().getContent()));
    }
    whole.writeBytes(Utils.toArray(frame.getContent()));
    return Optional.of(CHANGES.decode(whole.toByteArray()));
  }
}
