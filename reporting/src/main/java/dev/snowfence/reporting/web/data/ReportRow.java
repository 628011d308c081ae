package dev.snowfence.reporting.web.data;

import static java.util.Objects.requireNonNull;

import dev.snowfence.reporting.filter.BadRequestException;
import dev.snowfence.reporting.print.Report;
import dev.snowfence.reporting.print.ReportColumn;
import dev.snowfence.reporting.print.RoundedValues;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A row of a report, by column name. */
public record ReportRow(List<ReportColumn> columns, List<@Nullable Object> values) {
  public static List<ReportRow> of(Report report) {
    return report.rows().stream().map(values -> new ReportRow(report.columns(), values)).toList();
  }

  /** Has no value in a column that has none, or whose sum means nothing. */
  public static ReportRow total(Report report) {
    List<@Nullable Object> sums = new ArrayList<>();
    for (ReportColumn column : report.columns()) {
      List<@Nullable Object> values = report.values(column);
      boolean summed = column.totalled() && values.stream().anyMatch(Objects::nonNull);
      sums.add(summed ? column.sum(values) : null);
    }
    return new ReportRow(report.columns(), sums);
  }

  static int index(List<ReportColumn> columns, String name) {
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).name().equals(name)) {
        return i;
      }
    }
    throw new BadRequestException(
        "There is no column '%s'. Use one of: %s."
            .formatted(name, String.join(", ", columns.stream().map(ReportColumn::name).toList())));
  }

  public boolean has(String name) {
    return columns.stream().anyMatch(column -> column.name().equals(name)) && get(name) != null;
  }

  public @Nullable Object get(String name) {
    return values.get(index(columns, name));
  }

  /** Empty for a missing value. */
  public String text(String name) {
    return Objects.toString(get(name), "");
  }

  /** 0 for a missing value. */
  public long number(String name) {
    return get(name) instanceof Long number ? number : 0;
  }

  public Instant time(String name) {
    return (Instant) requireNonNull(get(name));
  }

  /** As a person reads it. */
  public String shown(String name) {
    Object value = get(name);
    return value == null
        ? ""
        : RoundedValues.of(columns.get(index(columns, name)).content(), value);
  }
}
