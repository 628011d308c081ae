package dev.snowfence.connectors.snowflake;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.snowfence.core.rows.BadRowException;
import dev.snowfence.core.rows.ViewColumn;
import dev.snowfence.core.rows.ViewRow;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A copy of one row of a result. Columns go by upper-case name, and an absent one is null. */
public final class ResultRow implements ViewRow {
  private final Map<String, Integer> columns;
  private final @Nullable Object[] cells;

  private ResultRow(Map<String, Integer> columns, @Nullable Object[] cells) {
    this.columns = columns;
    this.cells = cells;
  }

  static void forEach(ResultSet result, Consumer<ResultRow> handler) throws SQLException {
    ResultSetMetaData shape = result.getMetaData();
    Map<String, Integer> columns = new HashMap<>();
    boolean[] isTime = new boolean[shape.getColumnCount()];
    for (int i = 0; i < isTime.length; i++) {
      columns.put(Ascii.toUpperCase(shape.getColumnLabel(i + 1)), i);
      isTime[i] = shape.getColumnTypeName(i + 1).startsWith("TIMESTAMP");
    }
    while (result.next()) {
      @Nullable Object[] cells = new Object[isTime.length];
      for (int i = 0; i < cells.length; i++) {
        cells[i] = isTime[i] ? instant(result.getTimestamp(i + 1)) : result.getString(i + 1);
      }
      handler.accept(new ResultRow(columns, cells));
    }
  }

  public @Nullable String text(String column) {
    Object cell = cell(column);
    return cell == null ? null : cell.toString();
  }

  public String textOrEmpty(String column) {
    return Strings.nullToEmpty(text(column));
  }

  /** SHOW writes a missing value as NULL, as blanks or as the word "null". */
  public @Nullable String shown(String column) {
    String text = textOrEmpty(column).strip();
    return text.isEmpty() || text.equals("null") ? null : text;
  }

  /** A value of SHOW in upper case. Empty if it is missing. */
  public String keyword(String column) {
    return Ascii.toUpperCase(Strings.nullToEmpty(shown(column)));
  }

  @Override
  public @Nullable String text(ViewColumn column) {
    return text(column.name());
  }

  private static @Nullable Instant instant(@Nullable Timestamp time) {
    return time == null ? null : time.toInstant();
  }

  public @Nullable Instant instant(String column) {
    return cell(column) instanceof Instant time ? time : null;
  }

  @Override
  public @Nullable Instant instant(ViewColumn column) {
    return instant(column.name());
  }

  @Override
  public @Nullable BigDecimal decimal(ViewColumn column) {
    String text = text(column);
    try {
      return text == null ? null : new BigDecimal(text);
    } catch (NumberFormatException e) {
      throw new BadRowException(column, "is not a number");
    }
  }

  private @Nullable Object cell(String column) {
    Integer index = columns.get(column);
    return index == null ? null : cells[index];
  }
}
