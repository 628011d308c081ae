package dev.snowfence.reporting.advice.usage;

import static dev.snowfence.reporting.filter.UtcDays.DAY_MS;

import com.google.common.base.Ascii;
import dev.snowfence.reporting.database.DatabaseSession;
import dev.snowfence.reporting.database.ResultCursor;
import dev.snowfence.reporting.database.Sql;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** What ACCESS_HISTORY and TABLE_STORAGE_METRICS say of one account's tables. */
public final class TableUse {
  /** A read this long ago still counts, so that a quarter's end does. */
  private static final long LOOK_BACK_MS = 100 * DAY_MS;

  /** A long weekend may pass with no table in use. More is a hole between two exports. */
  private static final long LONGEST_SILENCE_MS = 3 * DAY_MS;

  /** One name, under all the ids that it has had. */
  public static final class Table {
    public final String name;
    private final Set<String> ids = new HashSet<>();
    private boolean read;
    private long since = Long.MAX_VALUE;
    private long lastWritten;
    private long bytes;

    private Table(String name) {
      this.name = name;
    }

    /** 0 if no write is known. */
    public long lastWritten() {
      return lastWritten;
    }

    /** 0 unless it is large, and shares nothing with a clone. */
    public long bytes() {
      return bytes;
    }

    /** Without its database and schema, in lower case, as dbt names a model. */
    public String shortName() {
      return Ascii.toLowerCase(name.substring(name.lastIndexOf('.') + 1).replace("\"", ""));
    }
  }

  private final Map<String, Table> tables = new TreeMap<>();
  private final Set<String> idsRead = new HashSet<>();
  private final long lastDay;
  private long firstDay;

  private TableUse(long lastDay) {
    this.lastDay = lastDay;
    firstDay = lastDay;
  }

  /** Of the latest history, whatever period is asked about. Empty if none is stored. */
  public static Optional<TableUse> read(DatabaseSession session, String account) {
    long lastDay =
        session.number(Sql.of("SELECT MAX(day_ms) FROM table_days WHERE account = ?", account));
    if (lastDay == 0) {
      return Optional.empty();
    }
    TableUse use = new TableUse(lastDay);
    session.scan(
        Sql.of("SELECT table_name, table_id, day_ms, reads, writes FROM table_days")
            .then("WHERE account = ? AND day_ms >= ?", account, lastDay - LOOK_BACK_MS)
            .then("ORDER BY day_ms DESC"),
        use::addDay);
    session.scan(
        Sql.of("SELECT table_name, table_id, created_at_ms, table_bytes FROM table_sizes")
            .then("WHERE account = ? AND observed_at_ms =", account)
            .then("(SELECT MAX(observed_at_ms) FROM table_sizes WHERE account = ?)", account)
            // A reading that finds no large table leaves the one before it in place.
            .then("AND observed_at_ms >= ?", lastDay - LONGEST_SILENCE_MS),
        row -> use.table(row).bytes = row.number(4));
    return Optional.of(use);
  }

  private void addDay(ResultCursor row) {
    Table table = table(row);
    long day = row.number(3);
    if (firstDay - day <= LONGEST_SILENCE_MS + DAY_MS) {
      firstDay = day;
    }
    if (row.number(4) > 0) {
      table.read = true;
      Optional.ofNullable(row.text(2)).ifPresent(idsRead::add);
    }
    if (row.number(5) > 0) {
      table.lastWritten = Math.max(table.lastWritten, day);
    }
  }

  /** The row begins with a name, an id and a time at which the table was there. */
  private Table table(ResultCursor row) {
    Table table = tables.computeIfAbsent(row.textOrEmpty(1), Table::new);
    Optional.ofNullable(row.text(2)).ifPresent(table.ids::add);
    table.since = Math.min(table.since, row.number(3));
    return table;
  }

  public long lastDay() {
    return lastDay;
  }

  /** The whole days before the last one, back to the first hole. */
  public long days() {
    return (lastDay - firstDay) / DAY_MS;
  }

  /** Those of them on which the table was there. */
  public long daysOf(Table table) {
    return (lastDay - Math.max(firstDay, table.since)) / DAY_MS;
  }

  public Collection<Table> tables() {
    return tables.values();
  }

  /** A replaced table keeps its name, and one that is renamed or swapped keeps its id. */
  public boolean isRead(Table table) {
    return table.read || table.ids.stream().anyMatch(idsRead::contains);
  }
}
