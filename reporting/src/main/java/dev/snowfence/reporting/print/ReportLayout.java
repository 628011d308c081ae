package dev.snowfence.reporting.print;

import static com.google.common.collect.Comparators.least;

import dev.snowfence.core.prices.Money;
import dev.snowfence.reporting.print.ReportColumn.Content;
import dev.snowfence.reporting.print.ReportColumn.Place;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lays out a report: each column beside where its value comes from. */
public final class ReportLayout<T> {
  private final List<ReportColumn> columns = new ArrayList<>();
  private final List<Cell<T>> cells = new ArrayList<>();

  /** Gives a row's value in one column. */
  public interface Cell<T> {
    @Nullable Object of(T row);
  }

  /** For a column in which 0 means that there is nothing to say. */
  public static @Nullable Long ifAny(long amount) {
    return amount == 0 ? null : amount;
  }

  public ReportLayout<T> add(String name, Content content, Cell<T> cell) {
    return add(name, content, Place.MAIN, cell);
  }

  public ReportLayout<T> add(String name, Content content, Place place, Cell<T> cell) {
    return add(new ReportColumn(name, content, place, ReportColumn.Total.NONE), cell);
  }

  /** Adds a column whose sum means something. */
  public ReportLayout<T> total(String name, Content content, Cell<T> cell) {
    return total(name, content, content == Content.MONEY ? Place.IF_ANY : Place.MAIN, cell);
  }

  public ReportLayout<T> total(String name, Content content, Place place, Cell<T> cell) {
    return add(new ReportColumn(name, content, place, ReportColumn.Total.OF_ALL), cell);
  }

  /** Adds a column of money whose total leaves out the rows that have none. */
  public ReportLayout<T> totalOfKnown(String name, Cell<T> cell) {
    return add(
        new ReportColumn(name, Content.MONEY, Place.IF_ANY, ReportColumn.Total.OF_KNOWN), cell);
  }

  /** Adds the currency of a column of money, which a table shows beside each amount. */
  public ReportLayout<T> currency(Cell<T> money) {
    return add(
        "currency",
        Content.WORD,
        Place.NOWHERE,
        row -> money.of(row) instanceof Money known ? known.currency() : null);
  }

  private ReportLayout<T> add(ReportColumn column, Cell<T> cell) {
    columns.add(column);
    cells.add(cell);
    return this;
  }

  /** Keeps so many rows by one order, and shows them in another. */
  public Report top(List<T> rows, int count, Comparator<T> rank, Comparator<T> shown) {
    boolean cut = rows.size() > count;
    List<T> kept = cut ? rows.stream().collect(least(count, rank)) : rows;
    return report(kept.stream().sorted(shown).toList())
        .withNoteIf(cut, "Only the top %d are shown. Raise --top for more.".formatted(count));
  }

  public Report report(List<T> items) {
    List<List<@Nullable Object>> rows = new ArrayList<>(items.size());
    for (T item : items) {
      @Nullable Object[] row = new Object[cells.size()];
      for (int i = 0; i < row.length; i++) {
        row[i] = cells.get(i).of(item);
      }
      rows.add(Arrays.asList(row));
    }
    return new Report(List.copyOf(columns), Collections.unmodifiableList(rows), List.of());
  }
}
