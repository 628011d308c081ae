package dev.snowfence.reporting.web.data;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.snowfence.core.prices.Money;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn;
import dev.snowfence.reporting.print.ReportColumn.Content;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Narrows and sorts the rows of a finished report. */
final class RowSelection {
  private static final String COLUMN = "column.";

  private RowSelection() {}

  static boolean takes(String parameter) {
    return parameter.equals("sort") || parameter.equals("find") || parameter.startsWith(COLUMN);
  }

  static Report of(Report report, PageUrl address) {
    List<List<@Nullable Object>> rows = new ArrayList<>(report.rows());
    for (String name : address.parameters().keySet()) {
      if (name.startsWith(COLUMN)) {
        int index = ReportRow.index(report.columns(), name.substring(COLUMN.length()));
        rows.removeIf(
            row -> !address.parameters().containsEntry(name, Objects.toString(row.get(index), "")));
      }
    }
    address
        .get("find")
        .map(RowSelection::lower)
        .ifPresent(text -> rows.removeIf(row -> lacks(row, text)));
    for (String key :
        Lists.reverse(
            Splitter.on(',').omitEmptyStrings().splitToList(address.get("sort").orElse("")))) {
      sort(rows, report.columns(), key);
    }
    return new Report(report.columns(), rows, report.notes());
  }

  private static boolean lacks(List<@Nullable Object> row, String text) {
    return row.stream()
        .noneMatch(value -> value instanceof String own && lower(own).contains(text));
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  /** Missing values come last either way. */
  private static void sort(
      List<List<@Nullable Object>> rows, List<ReportColumn> columns, String key) {
    boolean descending = key.startsWith("-");
    int index = ReportRow.index(columns, key.substring(descending ? 1 : 0));
    Content content = columns.get(index).content();
    if (descending && content == Content.TIME) {
      Collections.reverse(rows); // What happened at one instant also goes from last to first.
    }
    Comparator<Object> order = descending ? order(content).reversed() : order(content);
    rows.sort(Comparator.comparing(row -> row.get(index), Comparator.nullsLast(order)));
  }

  private static Comparator<Object> order(Content content) {
    return switch (content) {
      case LABEL, WORD, SENTENCE, CODE ->
          Comparator.comparing(Object::toString, String.CASE_INSENSITIVE_ORDER);
      case TIME -> Comparator.comparing(value -> (Instant) value);
      case COUNT, CREDITS, BYTES, DURATION -> Comparator.comparing(value -> (Long) value);
      case PERCENT, DECIMAL -> Comparator.comparing(value -> (BigDecimal) value);
      case MONEY -> Comparator.comparing(value -> ((Money) value).amount());
    };
  }
}
