package dev.snowfence.core.expiry;

import com.google.common.primitives.Bytes;
import dev.snowfence.core.ledger.DirtyHours;
import dev.snowfence.core.store.EpochHours;
import dev.snowfence.core.store.ScopeKey;
import dev.snowfence.core.store.SparseTable;
import dev.snowfence.core.store.StateTable;
import dev.snowfence.core.store.StateTables;
import dev.snowfence.events.ExpiredHour;
import dev.snowfence.events.ExpiredHourPart;
import dev.snowfence.events.Origin;
import dev.snowfence.state.FinalEstimates;
import dev.snowfence.topics.AvroSerde;
import dev.snowfence.topics.UsageValidator;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The expired hours that a checkpoint has stated. Nothing prices those from the ledger again. */
public final class ExpiredHours {
  private static final AvroSerde<ExpiredHour> HOURS = new AvroSerde<>(ExpiredHour.class);
  private static final int PART_BYTES = UsageValidator.MOST_ROW_BYTES / 2;

  /** Until their hour is priced. The table is named to sort after those that are scanned. */
  private final StateTable<ExpiredHourPart> parts;

  private final SparseTable<FinalEstimates> estimates;
  private final DirtyHours marks;

  public ExpiredHours(StateTables tables, DirtyHours marks) {
    parts = tables.open("work-expired", ExpiredHourPart.class);
    estimates = new SparseTable<>(tables, "expired", FinalEstimates.class);
    this.marks = marks;
  }

  public static List<ExpiredHourPart> split(long hour, ExpiredHour facts) {
    byte[] whole = HOURS.encode(facts);
    List<ExpiredHourPart> split = new ArrayList<>();
    for (int from = 0; from < whole.length; from += PART_BYTES) {
      int length = Math.min(PART_BYTES, whole.length - from);
      split.add(
          new ExpiredHourPart(
              EpochHours.start(hour),
              split.size(),
              from + length == whole.length,
              ByteBuffer.wrap(whole, from, length).slice()));
    }
    return split;
  }

  /** An hour's parts come in order. False if they do not join up to one. */
  public boolean add(ScopeKey warehouse, Origin origin, ExpiredHourPart part) {
    long hour = EpochHours.of(part.getHour());
    parts.put(key(warehouse, hour, part.getNumber()), part);
    if (!part.getLast()) {
      return true;
    }
    ExpiredHour whole = join(warehouse, hour);
    if (whole != null) {
      estimates.put(
          warehouse.account(), hour, warehouse.name(), new FinalEstimates(whole.getEstimates()));
      marks.mark(origin.getWriter(), warehouse, hour, DirtyHours.EVERY_MINUTE);
    }
    return whole != null;
  }

  /** As {@link ExpiredHour#getEstimates}. Null for an hour that has not been stated. */
  public @Nullable Map<String, Long> estimates(ScopeKey warehouse, long hour) {
    FinalEstimates known = estimates.get(warehouse.account(), hour, warehouse.name());
    return known == null ? null : known.getNanocredits();
  }

  /** Gives an hour once, and null after that. */
  public @Nullable ExpiredHour take(ScopeKey warehouse, long hour) {
    ExpiredHour whole = join(warehouse, hour);
    for (int number = 0;
        whole != null && parts.get(key(warehouse, hour, number)) != null;
        number++) {
      parts.delete(key(warehouse, hour, number));
    }
    return whole;
  }

  /** Null if a part is missing or damaged. */
  private @Nullable ExpiredHour join(ScopeKey warehouse, long hour) {
    List<byte[]> whole = new ArrayList<>();
    for (int number = 0; ; number++) {
      ExpiredHourPart part = parts.get(key(warehouse, hour, number));
      if (part == null) {
        return null;
      }
      byte[] content = new byte[part.getContent().remaining()];
      part.getContent().duplicate().get(content);
      whole.add(content);
      if (part.getLast()) {
        return HOURS.tryDecode(Bytes.concat(whole.toArray(byte[][]::new)));
      }
    }
  }

  private static String key(ScopeKey warehouse, long hour, int number) {
    return warehouse.key(hour, Integer.toString(number));
  }
}
