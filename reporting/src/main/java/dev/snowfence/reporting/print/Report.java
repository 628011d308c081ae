package dev.snowfence.reporting.print;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A report as a value, ready for any format.
 *
 * @param rows have one value for each column, of that column's type
 * @param notes are for a person: what was left out or, when there are no rows, what to do next
 */
public record Report(
    List<ReportColumn> columns, List<List<@Nullable Object>> rows, List<String> notes) {

  public Report withNote(String note) {
    return withNotes(List.of(note));
  }

  public Report withNotes(List<String> more) {
    return new Report(columns, rows, ImmutableList.copyOf(Iterables.concat(notes, more)));
  }

  public Report withNoteIf(boolean applies, String note) {
    return applies ? withNote(note) : this;
  }

  public Report whenEmpty(String note) {
    return withNoteIf(rows.isEmpty(), note);
  }

  public List<@Nullable Object> values(ReportColumn column) {
    int index = columns.indexOf(column);
    return Lists.<List<@Nullable Object>, @Nullable Object>transform(rows, row -> row.get(index));
  }

  /** Those that a table for people has. */
  public List<ReportColumn> shownColumns() {
    return columns.stream().filter(column -> column.isShown(values(column))).toList();
  }
}
