package dev.snowfence.reporting.reports.request;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.snowfence.reporting.filter.BadRequestException;
import dev.snowfence.reporting.filter.Dimension;
import dev.snowfence.reporting.filter.SpendFilter;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A report's options, as the user gave them.
 *
 * @param by dimension names
 * @param where conditions of the form DIMENSION=VALUE
 */
public record ReportRequest(
    List<String> by,
    @Nullable LocalDate from,
    @Nullable LocalDate to,
    List<String> where,
    @Nullable Integer top) {
  public static final ReportRequest EVERYTHING =
      new ReportRequest(List.of(), null, null, List.of(), null);

  public ReportRequest {
    if (top != null && top < 1) {
      throw new BadRequestException("--top is %d. Give 1 or more.".formatted(top));
    }
  }

  /** Without the owner rules, which {@link ReportInput#filter} adds. */
  public SpendFilter filter() {
    return SpendFilter.of(from, to, where);
  }

  /** The conditions on labels that are no dimension, such as team=sales. */
  public SetMultimap<String, String> otherLabels() {
    SetMultimap<String, String> values = HashMultimap.create();
    where.stream()
        .filter(ReportRequest::isOnOtherLabel)
        .map(condition -> condition.split("=", 2))
        .forEach(parts -> values.put(parts[0].strip(), parts[1]));
    return values;
  }

  public ReportRequest withoutOtherLabels() {
    return new ReportRequest(
        by, from, to, where.stream().filter(condition -> !isOnOtherLabel(condition)).toList(), top);
  }

  private static boolean isOnOtherLabel(String condition) {
    int equals = condition.indexOf('=');
    return equals > 0 && Dimension.find(condition.substring(0, equals)).isEmpty();
  }

  public boolean isFiltered() {
    return from != null || to != null || !where.isEmpty();
  }
}
