package dev.snowfence.reporting.bill;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import dev.snowfence.core.owners.SpendScope;
import dev.snowfence.core.snowflake.ServiceNames;
import dev.snowfence.events.Source;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.Sql;
import dev.snowfence.reporting.filter.SpendFilter;
import dev.snowfence.reporting.filter.UtcDays;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/**
 * The bytes that a database held on average, or that a route carried, on one UTC day.
 *
 * @param scope has neither object nor database for the difference between the two storage views
 * @param bytes that difference is negative where the databases' view says more
 */
public record ByteUsage(
    String account, LocalDate day, SpendScope scope, long bytes, Source source) {
  private static final SpendScope STAGES =
      new SpendScope("", ServiceNames.STORAGE, "internal stages", null);
  private static final SpendScope UNNAMED = new SpendScope("", ServiceNames.STORAGE, null, null);

  /** The whole days that the filter touches. The parts of a day do not overlap. */
  public static List<ByteUsage> read(DatabaseSession session, SpendFilter filter) {
    List<ByteUsage> usage = new ArrayList<>(databases(session, filter));
    Table<String, LocalDate, Long> itemised = HashBasedTable.create();
    usage.forEach(part -> itemised.row(part.account).merge(part.day, part.bytes, Long::sum));
    session.forEach(
        Sql.of("SELECT account, day_ms, table_bytes, stage_bytes FROM storage_days WHERE")
            .then(filter.onWholeDays("day_ms")),
        row -> {
          String account = row.getString(1);
          LocalDate day = UtcDays.of(row.getLong(2));
          long rest = row.getLong(3) - itemised.row(account).getOrDefault(day, 0L);
          usage.add(new ByteUsage(account, day, UNNAMED, rest, Source.STORAGE_USAGE));
          usage.add(new ByteUsage(account, day, STAGES, row.getLong(4), Source.STORAGE_USAGE));
        });
    usage.addAll(transfers(session, filter));
    return usage;
  }

  private static List<ByteUsage> databases(DatabaseSession session, SpendFilter filter) {
    return session.list(
        Sql.of("SELECT account, day_ms, database_name, SUM(table_bytes) FROM database_days WHERE")
            .then(filter.onWholeDays("day_ms"))
            .then("GROUP BY 1, 2, 3"),
        row ->
            new ByteUsage(
                row.getString(1),
                UtcDays.of(row.getLong(2)),
                new SpendScope("", ServiceNames.STORAGE, null, row.getString(3)),
                row.getLong(4),
                Source.DATABASE_STORAGE_USAGE_HISTORY));
  }

  /** What stays in its region is not billed as DATA_TRANSFER. */
  private static List<ByteUsage> transfers(DatabaseSession session, SpendFilter filter) {
    return session.list(
        Sql.of(
                "SELECT account, started_at_ms / "
                    + UtcDays.DAY_MS
                    + ", transfer_type, from_region,")
            .then("to_region, SUM(sent_bytes) FROM transfers WHERE from_region <> to_region AND")
            .then(filter.onWholeDays("started_at_ms"))
            .then("GROUP BY 1, 2, 3, 4, 5"),
        row -> {
          String route =
              "%s from %s to %s".formatted(row.getString(3), row.getString(4), row.getString(5));
          return new ByteUsage(
              row.getString(1),
              LocalDate.ofEpochDay(row.getLong(2)),
              new SpendScope("", ServiceNames.DATA_TRANSFER, route, null),
              row.getLong(6),
              Source.DATA_TRANSFER_HISTORY);
        });
  }
}
