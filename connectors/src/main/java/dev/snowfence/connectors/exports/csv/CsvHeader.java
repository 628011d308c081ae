package dev.snowfence.connectors.exports.csv;

import static com.google.common.collect.ImmutableSetMultimap.toImmutableSetMultimap;
import static dev.snowfence.core.rows.ViewColumn.DATE;
import static dev.snowfence.core.rows.ViewColumn.END_TIME;
import static dev.snowfence.core.rows.ViewColumn.EVENT_NAME;
import static dev.snowfence.core.rows.ViewColumn.QUERY_ID;
import static dev.snowfence.core.rows.ViewColumn.QUERY_METERING_HOUR;
import static dev.snowfence.core.rows.ViewColumn.START_TIME;
import static dev.snowfence.core.rows.ViewColumn.TIMESTAMP;
import static dev.snowfence.core.rows.ViewColumn.USAGE_DATE;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSetMultimap;
import dev.snowfence.core.rows.ViewColumn;
import dev.snowfence.core.sources.UsageView;
import dev.snowfence.core.sources.definition.ViewHeader;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A row of column names, which tells what view a file holds and where each column is. */
public final class CsvHeader implements ViewHeader {
  private static final CharMatcher LETTER = CharMatcher.inRange('A', 'Z');
  private static final ImmutableSetMultimap<String, ViewColumn> COLUMNS =
      Stream.of(UsageView.values())
          .flatMap(view -> view.exportColumns().stream())
          .collect(toImmutableSetMultimap(column -> plain(column.name()), column -> column));
  private static final int INDEXES =
      COLUMNS.values().stream().mapToInt(ViewColumn::index).max().orElseThrow() + 1;

  /** These mark usage views that are not read, and that share columns with those that are. */
  private static final ImmutableSet<String> OF_OTHER_VIEWS =
      ImmutableSet.of("NUMFILESSCANNED", "ELIGIBLEQUERYACCELERATIONTIME");

  private final CsvLine line;
  private final int width;

  /** By column index: a map would slow the reading of every cell. */
  private final int[] positions = new int[INDEXES];

  private final Set<ViewColumn> repeated = new LinkedHashSet<>();
  private final int keyPosition;
  private boolean ofOtherView;

  CsvHeader(CsvLine line) {
    this.line = line;
    width = line.width();
    Arrays.fill(positions, -1);
    for (int i = 0; i < line.fields().size(); i++) {
      String name = plain(line.fields().get(i));
      ofOtherView |= OF_OTHER_VIEWS.contains(name);
      for (ViewColumn column : COLUMNS.get(name)) {
        if (has(column)) {
          repeated.add(column);
        } else {
          positions[column.index()] = i;
        }
      }
    }
    keyPosition =
        Stream.of(START_TIME, END_TIME, QUERY_METERING_HOUR, USAGE_DATE, DATE, TIMESTAMP, QUERY_ID)
            .mapToInt(this::position)
            .filter(position -> position >= 0)
            .findFirst()
            .orElse(-1);
  }

  static boolean isColumn(String name) {
    return COLUMNS.containsKey(plain(name));
  }

  /** QUERY_ID, query_id, QueryId and "Query ID" are one name. */
  private static String plain(String name) {
    return LETTER.or(CharMatcher.inRange('0', '9')).retainFrom(Ascii.toUpperCase(name));
  }

  CsvLine line() {
    return line;
  }

  int width() {
    return width;
  }

  /** Negative for a column that the file lacks. */
  public int position(ViewColumn column) {
    return column.index() < INDEXES ? positions[column.index()] : -1;
  }

  @Override
  public boolean has(ViewColumn column) {
    return position(column) >= 0;
  }

  /** The columns that it has, of those that any view reads. */
  Stream<ViewColumn> columns() {
    return COLUMNS.values().stream().filter(this::has);
  }

  /** Where each row has a time, or else a query's id. Negative if it has neither. */
  int keyPosition() {
    return keyPosition;
  }

  boolean namesColumns() {
    return Arrays.stream(positions).filter(position -> position >= 0).distinct().count() >= 2;
  }

  public Set<ViewColumn> repeated() {
    return repeated;
  }

  /** The view that these columns plainly come from, even if some that are needed are missing. */
  Optional<UsageView> view() {
    if (ofOtherView || !namesColumns()) {
      return Optional.empty();
    }
    // Events and scheduled runs have a query id too, but are never query history.
    return UsageView.ofHeader(this)
        .filter(view -> !has(EVENT_NAME) || view == UsageView.WAREHOUSE_EVENTS_HISTORY)
        .filter(view -> !has(ViewColumn.SCHEDULED_TIME) || view == UsageView.TASK_HISTORY);
  }

  /** The columns to add before the file can be read as that view. */
  public List<ViewColumn> missing(UsageView view) {
    return view.definition().export().missing(this);
  }
}
