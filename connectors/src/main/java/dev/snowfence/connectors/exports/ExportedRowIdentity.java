package dev.snowfence.connectors.exports;

import static java.time.temporal.ChronoUnit.HOURS;

import dev.snowfence.core.rows.UsageFact;
import dev.snowfence.events.AiUsageRow;
import dev.snowfence.events.AttributionRow;
import dev.snowfence.events.MeterRow;
import dev.snowfence.events.QueryMeterRow;
import dev.snowfence.events.QueryRow;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What an exported row is about: a warehouse in an hour, and a query or else the meter.
 *
 * @param file its number in the import
 * @param hour the last in which the row is charged
 * @param start the query's, if the row has it
 */
public record ExportedRowIdentity(
    int file,
    String warehouse,
    @Nullable String warehouseId,
    Instant hour,
    @Nullable String queryId,
    @Nullable Instant start) {
  /** Null for a row that is about no warehouse. An AI function's row has its id, but no name. */
  static @Nullable ExportedRowIdentity of(int file, UsageFact fact, @Nullable String id) {
    String name = fact.warehouse();
    if (fact.value() instanceof AiUsageRow row) {
      return new ExportedRowIdentity(file, name, id, row.getHour(), row.getQueryId(), null);
    } else if (name.isEmpty()) {
      return null;
    } else if (fact.value() instanceof QueryRow row) {
      Instant hour = lastHour(row.getStartedAt(), row.getEndedAt());
      return new ExportedRowIdentity(file, name, id, hour, row.getQueryId(), row.getStartedAt());
    } else if (fact.value() instanceof AttributionRow row) {
      Instant hour = lastHour(row.getStartedAt(), row.getEndedAt());
      return new ExportedRowIdentity(file, name, id, hour, row.getQueryId(), row.getStartedAt());
    } else if (fact.value() instanceof QueryMeterRow row) {
      return new ExportedRowIdentity(file, name, id, row.getHour(), row.getQueryId(), null);
    } else if (fact.value() instanceof MeterRow row) {
      return new ExportedRowIdentity(file, name, id, row.getHour(), null, null);
    }
    return null;
  }

  private static Instant lastHour(Instant start, Instant end) {
    return (end.isAfter(start) ? end.minusMillis(1) : end).truncatedTo(HOURS);
  }

  public ExportedRowIdentity withName(String name) {
    return new ExportedRowIdentity(file, name, warehouseId, hour, queryId, start);
  }

  public ExportedRowIdentity withId(@Nullable String id) {
    return new ExportedRowIdentity(file, warehouse, id, hour, queryId, start);
  }
}
